use super::*;
use crate::budget::StopToken;
use crate::rules::naive::all_sizes;

fn parse(rules: Rules, text: &str) -> Result<State, String> {
    State::parse(rules, text).map_err(|error| error.to_string())
}

fn board(size: &str) -> Rules {
    Rules::connect_four(size.parse().unwrap())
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
        (Rules::TIC_TAC_TOE, [148176, 200448, 127872]),
    ];
    for (rules, counts) in table {
        let counted = [7, 8, 9].map(|depth| rules.start().perft(depth, &StopToken::default()).unwrap());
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
        (Rules::TIC_TAC_TOE, &["5", "b2", "P@B2", "3/1X1/3 o", "3/1P1/3[PPPPpppp] b - - 0 1"]),
        (board("12x4"), &["10 1 12", "jal", "j1a1l1", "12/12/12/y8r1r y"]),
    ];
    for (rules, spellings) in groups {
        for spelling in spellings {
            assert_eq!(parse(rules, spelling).unwrap(), parse(rules, spellings[0]).unwrap(), "{spelling}");
        }
    }
    assert_eq!(parse(Rules::TIC_TAC_TOE, "7 3"), parse(Rules::TIC_TAC_TOE, "a1c3"));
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
    for rules in all_sizes().map(Rules::connect_four).chain([Rules::TIC_TAC_TOE; 20]) {
        let mut game = Game::new(rules);
        while let Some((choice, _)) = random.choice(game.state().children().collect::<Vec<_>>()) {
            game.play(choice).unwrap();
            let state = *game.state();
            let same_length = BoardSize::new(8, 8).unwrap().with_connect(rules.board().connect()).unwrap().into();
            assert_eq!(parse(same_length, &state.fen()), Ok(state));
            assert_eq!(parse(same_length, &state.reserve_fen()), Ok(state));
            assert_eq!(state.to_string().parse(), Ok(state));
            assert_eq!(State::from_cells(rules, &state.to_cells()), Ok(state));
            assert_eq!(game.to_string().parse().as_ref(), Ok(&game));
            assert_eq!(State::from_cell_string(rules, &state.cell_string()), Ok(state));
        }
        for notation in [Notation::Digit, Notation::Letter, Notation::Square, Notation::Drop] {
            assert_eq!(parse(rules, &game.written(notation).join(" ")), Ok(*game.state()), "{rules}");
        }
        assert_eq!(parse(rules, &game.packed()), Ok(*game.state()));
    }
}

#[test]
fn a_bad_list_changes_nothing() {
    let mut game = Game::parse(Rules::STANDARD, "44").unwrap();
    let before = game.clone();
    assert!(game.play_text("1 2 9", Numbering::FromOne).is_err());
    assert_eq!(game, before);
}

/// The cells of each line whose owners `is_wanted` accepts, found by walking the board.
fn lines_where(state: &State, is_wanted: impl Fn(&[Option<Player>]) -> bool) -> Vec<Cell> {
    let (width, height) = state.rules().shape();
    let length = state.rules().size().map_or(3, BoardSize::connect);
    let mut found = Vec::new();
    for (column, row) in (0..width).flat_map(|column| (0..height).map(move |row| (column, row))) {
        for (right, up) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
            let cell =
                |step: usize| Cell { column: column + step * right, row: row.wrapping_add_signed(step as isize * up) };
            let line: Vec<Cell> =
                (0..length).map(cell).filter(|cell| cell.column < width && cell.row < height).collect();
            if line.len() == length
                && is_wanted(&line.iter().map(|cell| state.disc(cell.column, cell.row)).collect::<Vec<_>>())
            {
                found.extend(line);
            }
        }
    }
    found.sort();
    found.dedup();
    found
}

#[test]
fn threats_and_winning_cells_match_a_walk_over_the_lines() {
    let mut random = fastrand::Rng::with_seed(14);
    for rules in all_sizes().map(Rules::connect_four).chain([Rules::TIC_TAC_TOE; 50]) {
        let mut state = rules.start();
        while let Some(choice) = random.choice(state.legal_moves().collect::<Vec<_>>()) {
            let Cell { column, row } = state.landing_cell(choice).unwrap();
            let before = state;
            state = state.play(choice).unwrap();
            assert_eq!((before.disc(column, row), state.disc(column, row)), (None, Some(before.side_to_move())));
            assert_eq!(
                state.winning_cells(),
                lines_where(&state, |line| line.iter().all(|owner| owner.is_some() && *owner == line[0]))
            );
            for player in [Player::First, Player::Second] {
                let lacks_one =
                    |line: &[Option<Player>]| line.iter().filter(|owner| **owner != Some(player)).eq([&None]);
                let mut expected = lines_where(&state, lacks_one);
                expected.retain(|cell| state.disc(cell.column, cell.row).is_none());
                assert_eq!(state.threats(player), expected, "{state}");
            }
        }
        assert_eq!(
            (state.landing_cell(0), state.landing_cell(usize::MAX), state.disc(usize::MAX, 99)),
            (None, None, None)
        );
    }
}

#[test]
fn cells_that_cannot_be_are_refused_with_the_cause() {
    let refusal = |cells: &[Option<Player>]| Position::from_cells(BoardSize::STANDARD, cells).unwrap_err().to_string();
    assert_eq!(refusal(&[None; 41]), "there are 41 cells, and 7x6 Connect Four has 42");
    assert_eq!(refusal(&[&[Some(Player::First)][..], &[None; 41]].concat()), "the disc on a6 is floating");
    assert!(refusal(&[&[None; 41][..], &[Some(Player::Second)]].concat()).starts_with("wrong counts"));
}
