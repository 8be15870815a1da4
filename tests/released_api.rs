//! A program written against the whole public API of release 574b8ef. It passes there, and must for ever: add to it for
//! a later release, and never change it.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::time::Duration;

use fourline::{
    BoardSize, Book, BookError, Engine, Limits, MemoryError, MoveError, Outcome, ParseError, Player, Position, Score,
    SizeError, Solver, StopToken,
};

/// Compiles only if each type has all the traits, and the automatic ones.
macro_rules! has_traits {
    ($($name:ty),+: $($bounds:tt)+) => {{
        fn check<T: Send + Sync + Unpin + 'static + $($bounds)+>() {}
        $(check::<$name>();)+
    }};
}

const _: fn() = || {
    has_traits!(BoardSize, Position, Player, Outcome, Score: Copy + Debug + Eq + Hash + UnwindSafe + RefUnwindSafe);
    has_traits!(BoardSize: Default + Display + FromStr<Err = SizeError>);
    has_traits!(Position: Default + FromStr<Err = ParseError>);
    has_traits!(Player: Display);
    has_traits!(Score: Ord + Display + std::ops::Neg<Output = Score>);
    has_traits!(MoveError: Copy);
    has_traits!(MoveError, SizeError, ParseError: Clone + Eq + Error);
    has_traits!(MemoryError: Error);
    has_traits!(BookError: Error + From<std::io::Error>);
    has_traits!(Limits: Clone + Debug + Default + Eq);
    has_traits!(StopToken: Clone + Debug + Default);
    has_traits!(Book: Clone);
    has_traits!(Book, Engine, Solver, Limits, StopToken: UnwindSafe + RefUnwindSafe);

    let _: fn(usize, usize) -> Result<BoardSize, SizeError> = BoardSize::new;
    let _: fn(BoardSize, &str) -> Result<Position, ParseError> = Position::parse;
    let _: fn(&Position, usize) -> Result<Position, MoveError> = Position::play;
    let _: fn(&Book, &Position) -> Option<Score> = Book::score;
    let _: fn(usize) -> Result<Solver, MemoryError> = Solver::new;
    let _: fn(&mut Solver, usize) -> Result<(), MemoryError> = Solver::set_threads;
    let _: fn(&mut Solver, &Position) -> Score = Solver::solve;
    let _: fn(&mut Solver, &Position, &StopToken) -> Option<Score> = Solver::try_solve;
    let _: fn(usize) -> Result<Engine, MemoryError> = Engine::new;
    let _: fn(&mut Engine, &Position, &Limits) -> Option<usize> = Engine::best_move;
    #[cfg(feature = "cli")]
    let _: fn() -> std::process::ExitCode = fourline::run_program;
};

#[test]
fn boards_and_positions() -> Result<(), Box<dyn Error>> {
    let size: BoardSize = "9x7".parse()?;
    assert_eq!((size.width(), size.height(), size.to_string()), (9_usize, 7_usize, "9x7".to_owned()));
    assert!(BoardSize::new(17, 4).is_err() && BoardSize::default() == BoardSize::STANDARD);
    assert_eq!((Position::new(size).size(), Position::default()), (size, Position::new(BoardSize::STANDARD)));

    let position = Position::parse(BoardSize::STANDARD, "4453")?;
    assert_eq!((position.fen().as_str(), position), ("7/7/7/7/3y3/2yrr2 r", "ddec".parse()?));
    assert_eq!((position.plies(), position.side_to_move(), position.outcome()), (4_u32, Player::First, None));
    assert_eq!([position.disc(3, 1), position.disc(0, 0), position.disc(99, 0)], [Some(Player::Second), None, None]);
    assert_eq!("111111".parse::<Position>()?.legal_moves().collect::<Vec<usize>>(), [1, 2, 3, 4, 5, 6]);
    assert!("3/3/3".parse::<Position>().is_err());
    assert!("48".parse::<Position>().unwrap_err().to_string().starts_with("move 2, '8': it is off the board"));

    let won: Position = "1212121".parse()?;
    // These two enums can be matched in full.
    let winner = match won.outcome() {
        Some(Outcome::Win(Player::First)) => Player::Second.opponent().to_string(),
        Some(Outcome::Win(Player::Second) | Outcome::Draw) | None => String::new(),
    };
    assert_eq!(winner, "the first player");
    let refusals = [won.play(0), position.play(7), "111111".parse::<Position>()?.play(0)];
    assert_eq!(refusals, [MoveError::GameOver, MoveError::OffBoard, MoveError::ColumnFull].map(Err));
    assert_eq!(MoveError::CellTaken.to_string(), "the cell is taken");
    Ok(())
}

#[test]
fn the_solver() -> Result<(), Box<dyn Error>> {
    let (mut solver, stop) = (Solver::new(16)?, StopToken::default());
    solver.set_threads(2)?;
    let score = solver.solve(&"226744515337".parse()?);
    assert!(solver.nodes() > 0_u64 && -score < score);
    assert_eq!((score.value(), (-score).to_string()), (7_i32, "-7".to_owned()));
    assert_eq!(solver.try_solve(&"11224455".parse()?, &stop).map(Score::value), Some(17));
    stop.clone().stop();
    assert!(stop.is_stopped() && solver.try_solve(&Position::default(), &stop).is_none());
    assert!(Solver::new(0).is_err() && Engine::new(usize::MAX).is_err());
    Ok(())
}

#[test]
fn the_engine() -> Result<(), Box<dyn Error>> {
    let (mut engine, none, second) = (Engine::new(16)?, Limits::default, Duration::from_secs(1));
    for limits in
        [none(), none().depth(3_u32), none().nodes(9_u64), none().move_time(second), none().clock(second, second)]
    {
        assert_eq!(engine.best_move(&"121212".parse()?, &limits), Some(0));
        assert_eq!(engine.best_move(&"1212121".parse()?, &limits), None);
    }
    assert_eq!(engine.best_move(&"226744515337".parse()?, &none().nodes(10_000_000)), Some(3));
    engine.set_level(0_u8);
    let mut seeded_moves = || {
        engine.set_seed(7_u64);
        (0..20).map(|_| engine.best_move(&Position::default(), &none().nodes(1000))).collect::<Vec<_>>()
    };
    let moves = seeded_moves();
    assert!(moves == seeded_moves() && moves.iter().any(|column| *column != Some(3)));
    Ok(())
}

#[test]
fn books() -> Result<(), Box<dyn Error>> {
    let book = Book::embedded();
    assert!(book.size() == BoardSize::STANDARD && book.plies() >= 10_u32);
    assert_eq!(book.score(&"4".parse()?).map(Score::value), Some(-1));

    let stored = Book::open("tests/samples/book-v1.book")?;
    assert_eq!(stored.score(&Position::new(stored.size())).map(Score::value), Some(-1));
    assert_eq!(stored.score(&Position::default()), None);
    assert!(matches!(Book::open("Cargo.toml"), Err(BookError::NotABook)));
    assert!(matches!(Book::open(std::path::PathBuf::from("missing")), Err(BookError::Io(_))));
    let wrong_board = BookError::WrongBoard { book: stored.size(), wanted: book.size() };
    for (error, cause) in [
        (BookError::UnknownVersion(9_u16), "version 9"),
        (BookError::Truncated, "truncated"),
        (BookError::Damaged("torn"), "torn"),
        (wrong_board, "6x4"),
    ] {
        assert!(error.to_string().contains(cause));
    }
    Ok(())
}
