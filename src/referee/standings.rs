//! The running score. Its memory does not grow with the number of games.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use super::{Sprt, Tally};
use crate::formats::one_line;
use crate::formats::record::{GameRecord, GameResult};

#[derive(Default)]
pub(crate) struct Row {
    pub name: String,
    /// Against everyone.
    pub tally: Tally,
    pub forfeits: BTreeMap<String, u64>,
    /// The number of the engine's first game, then its colour there: the order in which the engines were named.
    first_seen: (u64, usize),
}

#[derive(Default)]
pub(crate) struct Standings {
    rows: Vec<Row>,
    /// For each pair with one game played, the first player's half points in it.
    half_pairs: HashMap<(String, u64), usize>,
    pub games: u64,
}

impl Standings {
    pub fn add(&mut self, record: &GameRecord) {
        self.games += 1;
        let halves = match record.result {
            GameResult::P1Win => 2,
            GameResult::Draw => 1,
            GameResult::P2Win => 0,
        };
        let mut pair_halves = None;
        if let Some(placement) = &record.placement {
            let key = (placement.id.clone(), placement.pair);
            pair_halves = self.half_pairs.remove(&key).map(|opponents| halves + 2 - opponents);
            if pair_halves.is_none() {
                self.half_pairs.insert(key, halves);
            }
        }
        let game = record.placement.as_ref().map_or(self.games, |placement| placement.game);
        let sides = [(&record.p1, halves, pair_halves), (&record.p2, 2 - halves, pair_halves.map(|halves| 4 - halves))];
        for (side, (name, halves, pair_halves)) in sides.into_iter().enumerate() {
            let index = self.rows.iter().position(|row| row.name == *name).unwrap_or_else(|| {
                self.rows.push(Row { name: name.clone(), first_seen: (game, side), ..Row::default() });
                self.rows.len() - 1
            });
            let row = &mut self.rows[index];
            row.first_seen = row.first_seen.min((game, side));
            row.tally.games[halves] += 1;
            pair_halves.inspect(|&halves| row.tally.pairs[halves] += 1);
            if halves == 0 && record.detail.is_some() {
                *row.forfeits.entry(record.reason.clone()).or_default() += 1;
            }
        }
        self.rows.sort_by_key(|row| row.first_seen);
    }

    /// Two engines come in the order in which they were named, and more by their scores.
    pub fn rows(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.rows.iter().collect();
        if rows.len() > 2 {
            rows.sort_by(|a, b| b.tally.score().total_cmp(&a.tally.score()));
        }
        rows
    }

    /// The results of the engine called `first`, or else of the one that was named first, if there are just two.
    pub fn duel(&self, first: Option<&str>) -> Option<&Tally> {
        let row = self.rows.iter().find(|row| first.is_none_or(|name| row.name == name));
        row.filter(|_| self.rows.len() == 2).map(|row| &row.tally)
    }

    pub fn table(&self) -> String {
        let width = self.rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0).max(4);
        let mut text =
            format!("{:width$}   games    wins   draws  losses   score      Elo      +/-     LOS  pairs", "name");
        for Row { name, tally, .. } in self.rows() {
            let ([losses, draws, wins], estimate) = (tally.games, tally.estimate());
            let elo = |elo: f64| if elo.is_nan() { "-".to_owned() } else { format!("{elo:.2}") };
            let _ = write!(
                text,
                "\n{:width$} {:7} {wins:7} {draws:7} {losses:7} {:6.1}%",
                one_line(name),
                tally.game_count(),
                100.0 * tally.score()
            );
            let _ = write!(
                text,
                " {:>8} {:>8} {:6.2}%  {:?}",
                elo(estimate.elo),
                elo(estimate.margin),
                100.0 * estimate.superiority,
                tally.pairs
            );
        }
        for row in self.rows() {
            for (reason, count) in &row.forfeits {
                let _ = write!(text, "\n{} forfeited {count}: {}", one_line(&row.name), one_line(reason));
            }
        }
        text
    }
}

impl Sprt {
    pub fn summary(&self, tally: &Tally) -> String {
        let ([lower, upper], model) = (self.bounds(), if self.normalized { "normalized" } else { "logistic" });
        let verdict = self.verdict(tally).map_or("no verdict yet".to_owned(), |name| format!("{name} accepted"));
        format!(
            "SPRT ({model} Elo {} against {}): LLR {:.2} in ({lower:.2}, {upper:.2}), {verdict}",
            self.elo0,
            self.elo1,
            self.ratio(tally)
        )
    }
}
