mod cases;
mod contract;
mod fuzz;
mod restyling;

use std::io::Read;

use fastrand::Rng;
use fourline_core::text::Conventions;
use fourline_core::{Game, Rules};

use crate::{Entry, Input, ReadOptions};

const PLAIN: ReadOptions = ReadOptions::plain(Rules::STANDARD);

fn with(change: impl FnOnce(&mut Conventions)) -> ReadOptions {
    let mut options = PLAIN;
    change(&mut options.conventions);
    options
}

/// Each good row, the cause for each bad one, and then whatever has ended the reading. `solve` reads in just this way.
fn entries_of(source: impl Read + 'static, options: ReadOptions) -> Vec<Result<Entry, String>> {
    let mut entries = Vec::new();
    let outcome = Input::of_stream("test", source).read_batches(&options, |batch| {
        entries.extend(batch.iter().map(|entry| match &entry.game {
            Ok(_) => Ok(entry.clone()),
            Err(cause) => Err(format!("test, line {}: {cause}", entry.line)),
        }));
        Ok(())
    });
    entries.extend(outcome.unwrap().err().map(|error| Err(format!("{error:#}"))));
    entries
}

fn entries(bytes: impl Into<Vec<u8>>, options: ReadOptions) -> Vec<Result<Entry, String>> {
    entries_of(std::io::Cursor::new(bytes.into()), options)
}

/// Gives a few bytes at a time, as a pipe may.
struct Trickle(std::vec::IntoIter<u8>, Rng);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let most = 1 << self.1.usize(..8);
        let count = self.1.usize(1..=most).min(buffer.len());
        Ok(buffer[..count].iter_mut().zip(&mut self.0).map(|(place, byte)| *place = byte).count())
    }
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn random_game(random: &mut Rng, rules: Rules, most_moves: usize) -> Game {
    let mut game = Game::new(rules);
    for _ in 0..random.usize(..=most_moves) {
        random.choice(game.state().legal_moves().collect::<Vec<_>>()).inspect(|&column| game.play(column).unwrap());
    }
    game
}
