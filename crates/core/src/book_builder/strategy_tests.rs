//! Strategies against the solver with no book.

use std::fs::File;

use crate::book::strategy::StoredStrategy;
use crate::budget::Allowance;
use crate::{
    Analyzer, BoardSize, Book, Bounds, Budget, CertificateWriter, Engine, Game, Limits, Position, Question, Score,
    StopToken, Value,
};

/// Wins of either player and draws, with odd and even heights and three lengths of line.
const BOARDS: [&str; 8] = ["6x4", "5x5", "6x5", "6x6", "6x7", "8x4", "5x4c3", "6x5c5"];

fn cut(size: BoardSize, question: Question, most_steps: u32) -> Book {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    CertificateWriter::open(&path, &Position::new(size)).unwrap().prove(&mut analysis, question).unwrap();
    Book::from_certificate(File::open(path).unwrap(), most_steps, &mut analysis).unwrap()
}

/// Games in which a player mostly follows its strategy, if it has one. The other moves are random.
fn positions_near(book: &Book, games: usize, random: &mut fastrand::Rng) -> Vec<Position> {
    let mut analyzer = Analyzer::new(1).unwrap();
    analyzer.use_only(book.clone());
    let mut positions = Vec::new();
    for _ in 0..games {
        let follower = random.u32(..2);
        let mut position = Position::new(book.size());
        while position.obvious_score().is_none() {
            positions.push(position);
            let follows = position.plies() % 2 == follower && random.u8(..12) > 0;
            let planned = follows.then(|| analyzer.follow_strategy(&position, &Allowance::default())).flatten();
            let quiet: Vec<_> = position.children().filter(|(_, child)| child.obvious_score().is_none()).collect();
            let Some((column, _)) = planned.or(random.choice(quiet).map(|(column, _)| (column, 0))) else { break };
            position = position.play(column).unwrap();
        }
    }
    positions
}

/// Returns how many of `positions` the strategy says something of, and in how many it leads to a move.
fn check_claims(book: &Book, positions: &[Position], judge: &mut Analyzer) -> [usize; 2] {
    let mut analyzer = Analyzer::new(1).unwrap();
    analyzer.use_only(book.clone());
    let mut counts = [0, 0];
    for position in positions {
        let claimed = book.strategy().unwrap().bounds(position);
        let truth = judge.wdl(position).value();
        assert!(claimed.lower <= truth && truth <= claimed.upper, "{}", position.fen());
        assert_eq!(analyzer.wdl(position).value(), truth, "{}", position.fen());
        counts[0] += usize::from(claimed != Bounds::ANY);
        if let Some((column, floor)) = analyzer.follow_strategy(position, &Allowance::default()) {
            assert!(-judge.wdl(position.play(column).unwrap()).value() >= floor, "{}", position.fen());
            counts[1] += 1;
        }
    }
    counts
}

fn judge() -> Analyzer {
    let mut judge = Analyzer::new(64).unwrap();
    judge.set_uses_books(false);
    judge
}

#[test]
fn all_that_a_strategy_says_is_true() {
    let mut random = fastrand::Rng::with_seed(1);
    for (index, board) in BOARDS.into_iter().enumerate() {
        let question = if index == 0 { Question::SCORE } else { Question::WDL };
        for most_steps in [0, 30] {
            let book = cut(board.parse().unwrap(), question, most_steps);
            let mut judge = judge();
            book.verify(usize::MAX, &mut judge.within(&Budget::default())).unwrap();
            let counts = check_claims(&book, &positions_near(&book, 40, &mut random), &mut judge);
            assert!(counts.iter().all(|&count| count >= 15), "{board}: {counts:?}");
        }
    }
}

#[test]
fn a_forged_strategy_is_refused_or_still_true() {
    let book = cut("6x4".parse().unwrap(), Question::WDL, 2);
    let mut random = fastrand::Rng::with_seed(2);
    let mut judge = judge();
    let mut refused = 0;
    for _ in 0..300 {
        let mut bytes = book.strategy_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let place = random.usize(..bytes.len());
            bytes[place] ^= 1 << random.u8(..8);
        }
        if StoredStrategy::read(book.size(), &bytes).is_none() {
            continue;
        }
        let forged = book.with_strategy(&bytes);
        // Until it is verified, a book is trusted. But not even a false one may cause a panic here.
        let positions = positions_near(&book, 3, &mut random);
        positions.iter().for_each(|position| _ = forged.wdl(position));
        let _ = forged.verify(3, &mut judge.within(&Budget::default()));
        let verdict = forged.verify(usize::MAX, &mut judge.within(&Budget::default()));
        match verdict {
            Ok(_) => _ = check_claims(&forged, &positions, &mut judge),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn the_embedded_strategies_are_whole_and_fit_in_8_megabytes() {
    let books: Vec<&Book> = fourline_books::BOARDS
        .iter()
        .map(|&(width, height)| {
            let size = BoardSize::new(width, height).unwrap();
            let book = Book::embedded_for(size).unwrap();
            assert_eq!(Book::from_bytes(book.as_bytes()).unwrap().size(), size);
            assert_eq!(book.verify(30, &mut judge().within(&Budget::default())).unwrap(), 30);
            book
        })
        .collect();
    assert!(books.iter().map(|book| book.as_bytes().len()).sum::<usize>() <= 8_000_000);
}

fn search(moves: &str, board: &str, nodes: u64) -> (Position, usize, Value) {
    let start = Position::new(board.parse().unwrap());
    let position = moves.bytes().fold(start, |position, digit| position.play(usize::from(digit - b'1')).unwrap());
    let limits = Limits::default().nodes(nodes);
    let report = Engine::new(4).unwrap().search(position, &limits, &StopToken::default(), |_| {}).unwrap();
    (position, report.best_move(), report.value())
}

#[test]
fn a_short_proof_is_found_although_another_winning_move_looks_better() {
    for moves in ["8545645", "651525542"] {
        assert!(matches!(search(moves, "8x8", 50_000).2, Value::Proven(bounds) if bounds.lower > 0), "{moves}");
    }
}

#[test]
fn a_side_that_the_book_says_is_lost_still_resists() {
    for nodes in [100, 10_000] {
        let (position, column, value) = search("4444233346655", "8x7", nodes);
        assert!(matches!(value, Value::Proven(bounds) if bounds.upper < 0) || nodes < 1000);
        assert_eq!(position.play(column).unwrap().obvious_score(), None);
    }
}

#[test]
fn a_quick_win_comes_before_the_strategy() {
    let book = Book::embedded_for("8x7".parse().unwrap()).unwrap();
    let mut engine = Engine::new(4).unwrap();
    let mut judge = judge();
    let mut quick_wins = 0;
    for position in positions_near(book, 60, &mut fastrand::Rng::with_seed(3)).iter().filter(|it| it.plies() < 16) {
        let within_4_moves = Question { lower: Score::winning_now(position.empty_cells()).0 - 4, ..Question::SCORE };
        let bounds = judge.within(&Budget::default()).bounds(position, within_4_moves);
        if let Some(score) = bounds.exact() {
            let column = engine.best_move(position, &Limits::default().nodes(50_000)).unwrap();
            let kept =
                judge.within(&Budget::default()).bounds(position.play(column).unwrap(), within_4_moves.reversed());
            assert_eq!(kept.exact(), Some(-score), "{}", position.fen());
            quick_wins += 1;
        }
    }
    assert!(quick_wins > 10, "{quick_wins}");
}

/// The engine's own moves lead here, long after the stored steps. One move has a far shorter proof than the central ones.
#[test]
fn a_hard_position_past_the_strategy_is_proved_from_empty_tables() {
    let game = Game::parse("9x7".parse::<BoardSize>().unwrap().into(), "5564455844655666").unwrap();
    let limits = Limits::default().nodes(100_000);
    let report = Engine::new(64).unwrap().search(*game.state(), &limits, &StopToken::default(), |_| {}).unwrap();
    assert!(matches!(report.value(), Value::Proven(bounds) if bounds.lower > 0));
}
