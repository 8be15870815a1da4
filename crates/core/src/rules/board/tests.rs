use super::naive::{NaiveBoard, all_sizes};
use super::*;
use crate::rules::{Outcome, Player};

#[test]
fn every_size_plays_like_the_naive_board() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in all_sizes() {
        for _ in 0..6 {
            let mut position = Position::new(size);
            let mut naive = NaiveBoard::of(&position);
            while naive.outcome().is_none() {
                assert_eq!(position.legal_moves().collect::<Vec<_>>(), naive.moves());
                let wins = |column: &usize| matches!(naive.play(*column).outcome(), Some(Outcome::Win(_)));
                let (winning, quiet): (Vec<_>, Vec<_>) = naive.moves().into_iter().partition(wins);

                let geometry = position.geometry();
                let (mover, filled) = position.bits::<u128>();
                let threats = geometry.threats(mover, filled) & geometry.playable(filled);
                assert_eq!(threats.cells().map(|cell| geometry.column_of(cell)).collect::<Vec<_>>(), winning);

                let choices = if quiet.is_empty() || random.u8(..) < 8 { naive.moves() } else { quiet };
                let column = random.choice(choices).unwrap();
                position = position.play(column).unwrap();
                naive = naive.play(column);
                assert!(NaiveBoard::of(&position) == naive, "{size}");
                assert_eq!(position.outcome(), naive.outcome(), "{size}");
            }
            naive.columns.reverse();
            assert!(NaiveBoard::of(&position.mirrored()) == naive, "{size}");
            assert_eq!(position.play(0), Err(MoveError::GameOver));
        }
    }
}

#[test]
fn sizes_beyond_the_limits_are_refused_with_the_limits() {
    for text in ["3x6", "7x3", "17x4", "16x8", "4x32", "7", "x", "99999999999999999999x4", "-7x6"] {
        assert!(text.parse::<BoardSize>().unwrap_err().to_string().contains("<= 128"), "{text}");
    }
    for text in ["4x4", "16x7", "4x31", "8X15"] {
        assert_eq!(text.parse::<BoardSize>().unwrap().to_string(), text.to_lowercase());
    }
}

#[test]
fn hard_endings_have_the_right_outcome() {
    let outcome = |moves: &str| moves.parse::<Position>().unwrap().outcome();
    assert_eq!(outcome("211131416572345677654327654322345677654321"), Some(Outcome::Win(Player::Second)));
    assert_eq!(outcome("5474754346556"), Some(Outcome::Win(Player::First)));
    assert_eq!(outcome("212111171"), None);
    assert_eq!(outcome("112244553"), Some(Outcome::Win(Player::First)));
}

#[test]
fn mirror_images_share_one_key() {
    let size = BoardSize::new(8, 8).unwrap();
    let [left, right, other] = ["4848", "5151", "4847"].map(|moves| Position::parse(size, moves).unwrap());
    assert_eq!(left.mirrored(), right);
    assert_eq!(left.canonical_key(), right.canonical_key());
    assert_ne!(left.canonical_key(), other.canonical_key());
}
