//! The running score. Its memory is bounded, whatever the number of games.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use fourline_formats::one_line;
use fourline_formats::record::GameResult;

use super::record::GameRecord;

use super::ratings::joint_ratings;
use super::{Sprt, Tally};

/// Only this many different games are remembered. A later one counts as new unless it repeats one of those.
const REMEMBERED_GAMES: usize = 50_000;
/// More engines than this get no joint ratings.
const MAX_RATED: usize = 200;

#[derive(Default)]
pub struct Standing {
    pub name: String,
    /// Against everyone.
    pub tally: Tally,
    pub forfeits: BTreeMap<String, u64>,
    /// The number of its first forfeit, and what happened.
    first_forfeit: Option<(u64, String)>,
    /// The half points taken from each opponent.
    halves_from: HashMap<String, u64>,
    /// The number of the engine's first game, then its colour there: the order in which the engines were named.
    first_seen: (u64, usize),
}

#[derive(Default)]
pub struct Standings {
    rows: Vec<Standing>,
    /// For each pair with one game played, the first player's half points in it.
    half_pairs: HashMap<(String, u64), usize>,
    seen: HashSet<u64>,
    pub games: u64,
    pub distinct_games: u64,
    /// How many of the latest games were all repeats.
    pub repeats_in_a_row: u64,
}

impl Standings {
    pub fn add(&mut self, record: &GameRecord) {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((&record.p1, &record.p2, &record.moves));
        let is_repeat =
            if self.seen.len() < REMEMBERED_GAMES { !self.seen.insert(hash) } else { self.seen.contains(&hash) };
        self.games += 1;
        self.distinct_games += u64::from(!is_repeat);
        self.repeats_in_a_row = if is_repeat { self.repeats_in_a_row + 1 } else { 0 };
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
                self.rows.push(Standing { name: name.clone(), first_seen: (game, side), ..Standing::default() });
                self.rows.len() - 1
            });
            let row = &mut self.rows[index];
            row.first_seen = row.first_seen.min((game, side));
            row.tally.games[halves] += 1;
            pair_halves.inspect(|&halves| row.tally.pairs[halves] += 1);
            row.tally.repeats += u64::from(is_repeat);
            *row.halves_from.entry([&record.p2, &record.p1][side].clone()).or_default() += halves as u64;
            if let Some(detail) = record.detail.as_ref().filter(|_| halves == 0) {
                row.first_forfeit = row.first_forfeit.take().into_iter().chain([(game, detail.clone())]).min();
                *row.forfeits.entry(record.reason.clone()).or_default() += 1;
            }
        }
        self.rows.sort_by_key(|row| row.first_seen);
    }

    /// Two engines come in the order in which they were named, and more by their scores.
    pub fn rows(&self) -> Vec<&Standing> {
        let mut rows: Vec<&Standing> = self.rows.iter().collect();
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

    /// In the order of [`rows`](Self::rows), for three engines or more.
    pub fn ratings(&self) -> Vec<Option<f64>> {
        let rows = self.rows();
        if !(3..=MAX_RATED).contains(&rows.len()) {
            return vec![None; rows.len()];
        }
        let points = |row: &&Standing| {
            rows.iter()
                .map(|other| row.halves_from.get(&other.name).map_or(0.0, |&halves| halves as f64 / 2.0))
                .collect()
        };
        joint_ratings(&rows.iter().map(points).collect::<Vec<_>>())
    }

    /// What a reader of the table should know: joint ratings, repeats, and why engines forfeited.
    pub fn remarks(&self) -> Vec<String> {
        let rated = self
            .rows()
            .into_iter()
            .zip(self.ratings())
            .filter_map(|(row, rating)| Some(format!("{} {:+.1}", one_line(&row.name), rating?)));
        let ratings = rated.reduce(|all, next| format!("{all}, {next}")).map(|all| format!("joint ratings: {all}"));
        let repeats = (self.distinct_games < self.games).then(|| {
            format!(
                "only {} of {} games are distinct, and repeats add no evidence; vary the games with --openings",
                self.distinct_games, self.games
            )
        });
        let forfeits = self.rows().into_iter().filter_map(|row| {
            let (game, detail) = row.first_forfeit.as_ref()?;
            Some(format!(
                "{} in game {game}: {}",
                one_line(&row.name),
                detail.lines().map(one_line).collect::<Vec<_>>().join("\n")
            ))
        });
        ratings.into_iter().chain(repeats).chain(forfeits).collect()
    }

    pub fn table(&self) -> String {
        let width = self.rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0).clamp(4, 200);
        let mut text =
            format!("{:width$}   games    wins   draws  losses   score      Elo      +/-     LOS  pairs", "name");
        for Standing { name, tally, .. } in self.rows() {
            let [losses, draws, wins] = tally.games;
            let estimate = tally.estimate();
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
                " {:>8} {:>8} {:>7}  {:?}",
                elo(estimate.elo),
                elo(estimate.margin),
                if estimate.superiority.is_nan() {
                    "-".to_owned()
                } else {
                    format!("{:.2}%", 100.0 * estimate.superiority)
                },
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
        let [lower, upper] = self.bounds();
        let model = if self.normalized { "normalized" } else { "logistic" };
        let verdict = self.verdict(tally).map_or("no verdict yet".to_owned(), |name| format!("{name} accepted"));
        format!(
            "SPRT ({model} Elo {} against {}): LLR {:.2} in ({lower:.2}, {upper:.2}), {verdict}",
            self.elo0,
            self.elo1,
            self.ratio(tally)
        )
    }
}
