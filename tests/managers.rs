//! Whole games in the dialogues of the real managers, as their logs and sources show them.

#![cfg(feature = "cli")]

mod common;

use common::Live;
use fourline::{Outcome, Player, Position};

const CLOCK: u32 = 1000;

#[test]
fn cute_chess_plays_both_games() {
    for (variant, start, plies, result) in [
        ("cfour", "startpos", 7..=41, "p1win"),
        ("cfour", "fen 7/7/7/7/7/2P4[PPPPPPPPPPPPPPPPPPPPppppppppppppppppppppp] b - - 0 1", 41..=41, "draw"),
        ("tictactoe", "startpos", 9..=9, "draw"),
    ] {
        let mut engine = Live::start("");
        let handshake = engine.until("uci", "uciok");
        assert!(
            handshake
                .iter()
                .any(|line| line == "option name UCI_Variant type combo default cfour var cfour var tictactoe")
        );
        engine.ask("isready", "readyok");
        engine.send(&format!("setoption name UCI_Variant value {variant};ucinewgame;position {start}"));
        let mut moves: Vec<String> = Vec::new();
        while engine.ask("query gameover", "response") == "false" {
            engine.ask("isready", "readyok");
            // The node limit stands in for the clock's, which a busy machine would make uneven.
            let choice =
                engine.ask(&format!("go wtime {CLOCK}00 btime {CLOCK}00 winc 10 binc 10 nodes 2000000"), "bestmove");
            assert!(choice.starts_with("P@") && choice.len() == 4, "{choice}");
            moves.push(choice);
            engine.send(&format!("position {start} moves {}", moves.join(" ")));
        }
        assert!(plies.contains(&moves.len()), "{moves:?}");
        assert_eq!(engine.ask("query result", "response"), result);
        engine.send("quit");
        assert!(engine.child.wait().unwrap().success());
    }
}

#[test]
fn cute_games_plays_from_an_opening() {
    let mut engines = [Live::start(""), Live::start("")];
    for engine in &mut engines {
        engine.ask("ugi", "ugiok");
        engine.ask("isready;uginewgame", "readyok");
    }
    let mut position: Position = "dd".parse().unwrap();
    let mut moves = String::new();
    loop {
        let command = format!("position fen startpos moves d d{}{moves}", if moves.is_empty() { "" } else { " moves" });
        let is_first = engines[0].ask(&format!("{command};query p1turn"), "response");
        assert_eq!(is_first, (position.side_to_move() == Player::First).to_string());
        let mover = &mut engines[usize::from(is_first == "false")];
        mover.ask("isready", "readyok");
        assert_eq!(
            mover.ask(&format!("{command};{command};query gameover"), "response"),
            position.outcome().is_some().to_string()
        );
        if let Some(outcome) = position.outcome() {
            let word = match outcome {
                Outcome::Win(Player::First) => "p1win",
                Outcome::Win(Player::Second) => "p2win",
                Outcome::Draw => "draw",
            };
            return engines
                .iter_mut()
                .for_each(|engine| assert_eq!(engine.ask(&format!("{command};query result"), "response"), word));
        }
        let choice = mover.ask(&format!("go p1time {CLOCK} p2time {CLOCK} p1inc 10 p2inc 10"), "bestmove");
        assert_eq!(choice.len(), 1);
        position = position.play(usize::from(choice.as_bytes()[0] - b'a')).unwrap();
        moves += &format!(" {choice}");
    }
}

#[test]
fn konnect4_gets_each_move_only_after_stop() {
    let mut engine = Live::start("");
    let handshake = engine.until("cfp", "cfpok");
    assert!(handshake[0].starts_with("id name ") && handshake[1].starts_with("id author "));
    engine.ask("isready;cfpnewgame", "readyok");
    let mut position = Position::default();
    while position.outcome().is_none() {
        let digit = |owner| {
            ['0', '1', '2']
                [[None, Some(Player::First), Some(Player::Second)].iter().position(|known| *known == owner).unwrap()]
        };
        let cells: String = (0..42)
            .map(|cell| position.disc(cell % 7, 5 - cell / 7))
            .chain([Some(position.side_to_move())])
            .map(digit)
            .collect();
        let mut lines = engine.until(&format!("position {cells};go movetime 0.010000"), "info depth");
        lines.extend(engine.until("isready", "readyok"));
        assert!(!lines.iter().any(|line| line.starts_with("bestmove") || line.contains("error")), "{lines:?}");
        position = position.play(engine.ask("stop", "bestmove").parse().unwrap()).unwrap();
    }
}
