//! The running score. Its memory is bounded, whatever the number of games.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use fourline_core::Share;
use fourline_formats::one_line;
use fourline_formats::record::GameResult;

use super::record::GameRecord;

use super::Tally;
use super::lineup::NotStarted;
use super::ratings::joint_ratings;
use super::statistics::score_of;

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
    /// The losses, draws and wins against each opponent.
    against: HashMap<String, [u64; 3]>,
    /// The number of the engine's first game, then its colour there: the order in which the engines were named.
    first_seen: (u64, usize),
}

impl Standing {
    /// Its games against `other` alone.
    pub fn against(&self, other: &Standing) -> Tally {
        Tally { games: self.against.get(&other.name).copied().unwrap_or_default(), ..Tally::default() }
    }
}

/// An engine's place on the scale that all share.
#[derive(Clone, Copy)]
pub struct Rating {
    pub elo: f64,
    /// The 95% interval, if the others' ratings are right.
    pub interval: [f64; 2],
}

#[derive(Default)]
pub struct Standings {
    rows: Vec<Standing>,
    row_of: HashMap<String, usize>,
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
            let index = *self.row_of.entry(name.clone()).or_insert_with(|| {
                self.rows.push(Standing { name: name.clone(), first_seen: (game, side), ..Standing::default() });
                self.rows.len() - 1
            });
            let row = &mut self.rows[index];
            row.first_seen = row.first_seen.min((game, side));
            row.tally.games[halves] += 1;
            pair_halves.inspect(|&halves| row.tally.pairs[halves] += 1);
            row.tally.repeats += u64::from(is_repeat);
            row.against.entry([&record.p2, &record.p1][side].clone()).or_default()[halves] += 1;
            if let Some(detail) = record.detail.as_ref().filter(|_| halves == 0) {
                row.first_forfeit = row.first_forfeit.take().into_iter().chain([(game, detail.clone())]).min();
                *row.forfeits.entry(record.reason.clone()).or_default() += 1;
            }
        }
    }

    /// Two engines come in the order in which they were named, and more by their scores.
    pub fn rows(&self) -> Vec<&Standing> {
        let mut rows: Vec<&Standing> = self.rows.iter().collect();
        rows.sort_by_key(|row| row.first_seen);
        if rows.len() > 2 {
            // Scores are not negative, so their bits are in their order.
            rows.sort_by_cached_key(|row| Reverse(row.tally.score().to_bits()));
        }
        rows
    }

    /// The engine called `first`, or else the one that was named first, if there are just two.
    pub fn duel(&self, first: Option<&str>) -> Option<&Standing> {
        let rows = (self.rows.len() == 2).then(|| self.rows())?;
        rows.into_iter().find(|row| first.is_none_or(|name| row.name == name))
    }

    /// In the order of [`rows`](Self::rows), for three engines or more.
    pub fn ratings(&self) -> Vec<Option<Rating>> {
        if !(3..=MAX_RATED).contains(&self.rows.len()) {
            return vec![None; self.rows.len()];
        }
        let rows = self.rows();
        let points = |[_, draws, wins]: [u64; 3]| wins as f64 + draws as f64 / 2.0;
        let points_of = |row: &&Standing| rows.iter().map(|other| points(row.against(other).games)).collect();
        let elos = joint_ratings(&rows.iter().map(points_of).collect::<Vec<_>>());
        let with_interval = |(row, elo): (&&Standing, &Option<f64>)| {
            let elo = (*elo)?;
            // Each game tells the more, the nearer to even it was expected to be.
            let of_opponent = |(other, its_elo): (&&Standing, &Option<f64>)| {
                let expected = score_of(elo - (*its_elo)?);
                Some(row.against(other).game_count() as f64 * expected * (1.0 - expected))
            };
            let information =
                rows.iter().zip(&elos).filter_map(of_opponent).sum::<f64>() * row.tally.share_of_evidence();
            let margin = Share::DEVIATIONS_95 * 400.0 / std::f64::consts::LN_10 / information.sqrt();
            Some(Rating { elo, interval: [elo - margin, elo + margin] })
        };
        rows.iter().zip(&elos).map(with_interval).collect()
    }

    /// What a reader of the table should know: joint ratings, repeats, and why engines forfeited.
    pub fn remarks(&self) -> Vec<String> {
        let rated = self
            .rows()
            .into_iter()
            .zip(self.ratings())
            .filter_map(|(row, rating)| Some(format!("{} {:+.1}", one_line(&row.name), rating?.elo)));
        let ratings = rated.reduce(|all, next| format!("{all}, {next}")).map(|all| format!("joint ratings: {all}"));
        let repeats = (self.distinct_games < self.games).then(|| {
            format!(
                "only {} of {} games are distinct, and repeats add no evidence; vary the games with --openings auto",
                self.distinct_games, self.games
            )
        });
        let forfeits = self.rows().into_iter().filter_map(|row| {
            let (game, detail) = row.first_forfeit.as_ref()?;
            Some(format!("{} in game {game}: {}", one_line(&row.name), printable(detail)))
        });
        ratings.into_iter().chain(repeats).chain(forfeits).collect()
    }

    pub fn table(&self) -> String {
        let width = self.rows.iter().map(|row| one_line(&row.name).chars().count()).max().unwrap_or(0).clamp(4, 200);
        let mut text = format!(
            "{:width$}   games    wins   draws  losses   score      Elo     from       to     LOS  pairs",
            "name"
        );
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
                " {:>8} {:>8} {:>8} {:>7}  {:?}",
                elo(estimate.elo),
                elo(estimate.interval[0]),
                elo(estimate.interval[1]),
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

/// Text of several lines from a record, made safe for a terminal.
pub(super) fn printable(text: &str) -> String {
    text.lines().map(one_line).collect::<Vec<_>>().join("\n")
}

pub(super) fn not_started_lines(not_started: &NotStarted) -> Vec<String> {
    not_started.iter().map(|(name, error)| format!("{} did not play: {}", one_line(name), printable(error))).collect()
}
