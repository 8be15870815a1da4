use super::*;
use crate::board::naive::all_sizes;
use crate::game::StopToken;

fn parse(rules: Rules, text: &str) -> Result<State, String> {
    History::parse(rules, text, Numbering::FromOne).map(|history| *history.state()).map_err(|error| error.0)
}

fn board(size: &str) -> Rules {
    Rules::ConnectFour(size.parse().unwrap())
}

#[test]
fn perft_matches_the_reference() {
    let table = [
        (board("7x6"), [823536, 5673234, 39394572]),
        (board("4x4"), [15540, 57504, 206904]),
        (board("5x4"), [76300, 363308, 1718544]),
        (board("6x5"), [279720, 1644750, 9751500]),
        (board("8x7"), [2097152, 16553656, 131465088]),
        (board("9x7"), [4782969, 42569784, 380622960]),
        (Rules::TicTacToe, [148176, 200448, 127872]),
    ];
    for (rules, counts) in table {
        let counted = [7, 8, 9].map(|depth| perft::perft(&rules.start(), depth, &StopToken::default()));
        assert_eq!(counted, counts, "{rules}");
    }
}

#[test]
fn every_spelling_gives_the_same_position() {
    let groups: [(Rules, &[&str]); 4] = [
        (
            Rules::STANDARD,
            &["4453", "4 4 5 3", "4,4, 5,3", "DDec", "d1d2e1c1", "P@d1 p@D2 e 3", "fen startpos moves d d moves e c"],
        ),
        (
            Rules::STANDARD,
            &["44", "7/7/7/7/3y3/3r3 r", "7/7/7/7/3O3/3X3 x 2", "7/7/7/7/3p3/3P3[PPpp] w - - 0 2", "7/7/7/7/3y3/3r3"],
        ),
        (Rules::TicTacToe, &["5", "b2", "P@B2", "3/1X1/3 o", "3/1P1/3[PPPPpppp] b - - 0 1"]),
        (board("12x4"), &["10 1 12", "jal", "j1a1l1", "12/12/12/y8r1r y"]),
    ];
    for (rules, spellings) in groups {
        for spelling in spellings {
            assert_eq!(parse(rules, spelling).unwrap(), parse(rules, spellings[0]).unwrap(), "{spelling}");
        }
    }
    assert_eq!(parse(Rules::TicTacToe, "7 3"), parse(Rules::TicTacToe, "a1c3"));
}

#[test]
fn what_cannot_be_is_refused_with_the_cause() {
    for (text, cause) in [
        ("4444444", "move 7, '4': the column is full"),
        ("12121212", "move 8, '2': the game is already over"),
        ("8", "move 1, '8': it is off the board; the columns are 1 to 7, or a to g"),
        ("40", "move 2, '0': it is off the board"),
        ("d2", "would land on d1"),
        ("4 hello", "move 2, 'hello': it is not a move"),
        ("P@", "it is not a move"),
        ("é", "it is not a move"),
        ("fen", "missing"),
        ("7/7/7/7/3r3/7", "d2 is floating"),
        ("7/7/7/7/7/rr5", "wrong counts"),
        ("7/7/7/7/7/3r3 r", "wrong side to move"),
        ("7/7/ry5/ry5/ry5/ry5", "two winners"),
        ("7/7/r6/ry5/ry5/ryy4", "went on after the first player had won"),
        ("7/y6/r6/ry5/ry5/ry4r", "went on after the game was won"),
        ("7/7/7/7/3r3/3y3", "no disc on top"),
        ("7/7/7/7/7/6", "row 6 from the top has 6 cells"),
        ("7/7/7/7/7/3q3", "'q' is not a disc"),
        ("7/7/7/7/7/7 z", "'z' is neither"),
        ("7/7", "at least 4x4"),
        ("99999999999999999999999/7", "too wide"),
        ("XXX/OOO/3", "two winners"),
    ] {
        let error = parse(Rules::STANDARD, text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn what_is_written_reads_back() {
    let mut random = fastrand::Rng::with_seed(2);
    for rules in all_sizes().map(Rules::ConnectFour).chain([Rules::TicTacToe; 20]) {
        let mut history = History::new(rules.start());
        while let Some((choice, _)) = random.choice(history.state().children().collect::<Vec<_>>()) {
            history.play(choice).unwrap();
            let state = *history.state();
            assert_eq!(parse(Rules::STANDARD, &state.fen()), Ok(state));
            assert_eq!(parse(Rules::STANDARD, &state.reserve_fen()), Ok(state));
            assert_eq!(State::from_cell_string(rules, &state.cell_string()), Ok(state));
        }
        for notation in [Notation::Digit, Notation::Letter, Notation::Square, Notation::Drop] {
            assert_eq!(parse(rules, &history.written(notation).join(" ")), Ok(*history.state()), "{rules}");
        }
        assert_eq!(parse(rules, &history.packed()), Ok(*history.state()));
    }
}

#[test]
fn a_bad_list_changes_nothing() {
    let mut history = History::parse(Rules::STANDARD, "44", Numbering::FromOne).unwrap();
    let before = history.clone();
    assert!(history.play_text("1 2 9", Numbering::FromOne).is_err());
    assert!(!history.undo(3));
    assert_eq!(history, before);
}
