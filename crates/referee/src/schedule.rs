//! Which engines play each game, and from what opening. It is worked out from the game's number, and never stored.

use std::str::FromStr;

use fourline_core::Game;

/// In all pairings and shards.
pub const MAX_GAMES: u64 = 1_000_000_000;

/// One of several parts of a schedule. Both games of a pair are in the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub number: u64,
    pub count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, &'static str> {
        let shard = text
            .split_once('/')
            .and_then(|(number, count)| Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? }));
        shard.filter(|shard| (1..=shard.count).contains(&shard.number)).ok_or("a shard is I/N, with I from 1 to N")
    }
}

pub struct Schedule {
    pairings: Vec<[usize; 2]>,
    games_per_pairing: u64,
    /// Not empty.
    openings: Vec<Game>,
    seed: Option<u64>,
    pub shard: Shard,
}

pub(super) struct Fixture<'a> {
    /// From 1.
    pub game: u64,
    pub pair: u64,
    /// The first player, then the second.
    pub engines: [usize; 2],
    pub opening: &'a Game,
    /// For engines that have a `Seed` option.
    pub seed: Option<u32>,
}

/// SplitMix64's output function. Written here because records depend on it: it must never change with a crate's version.
fn mix(seed: u64, index: u64) -> u64 {
    let mut x = seed.wrapping_add(index.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}

/// The engines that meet, by their numbers. In a gauntlet, only the first engine meets the others.
pub fn pairings(engines: usize, is_gauntlet: bool) -> impl Iterator<Item = [usize; 2]> {
    let hosts = if is_gauntlet { 1 } else { engines };
    (0..hosts).flat_map(move |host| (host + 1..engines).map(move |guest| [host, guest]))
}

impl Schedule {
    /// A seed shuffles the openings.
    pub fn new(
        engines: usize,
        is_gauntlet: bool,
        games_per_pairing: u64,
        mut openings: Vec<Game>,
        seed: Option<u64>,
        shard: Shard,
    ) -> Schedule {
        let pairings = pairings(engines, is_gauntlet).collect();
        if let Some(seed) = seed {
            (1..openings.len())
                .for_each(|index| openings.swap(index, (mix(!seed, index as u64) % (index as u64 + 1)) as usize));
        }
        Schedule { pairings, games_per_pairing, openings, seed, shard }
    }

    /// In all shards.
    pub fn games(&self) -> u64 {
        self.games_per_pairing * self.pairings.len() as u64
    }

    /// How many [`fixtures`](Self::fixtures) there are.
    pub(super) fn games_in_shard(&self) -> u64 {
        let own_among = |pairs: u64| (pairs + self.shard.count - self.shard.number) / self.shard.count;
        let [whole_rounds, begun_rounds] = [self.games_per_pairing / 2, self.games_per_pairing.div_ceil(2)];
        // Every pair has a first game, and those of whole rounds have a second.
        own_among(begun_rounds * self.pairings.len() as u64) + own_among(whole_rounds * self.pairings.len() as u64)
    }

    /// This shard's games, in order. Each round gives every pairing one opening, with each colour.
    pub(super) fn fixtures(&self) -> impl Iterator<Item = Fixture<'_>> + Send {
        let pairings = self.pairings.len() as u64;
        let in_pairs = self.games_per_pairing / 2 * 2 * pairings;
        let fixture = move |index: u64| {
            // With an odd number of games, the last round has one game for each pairing.
            let (pair, is_swapped) =
                if index < in_pairs { (index / 2, index % 2 == 1) } else { (index - in_pairs / 2, false) };
            let [host, guest] = self.pairings[(pair % pairings) as usize];
            (pair % self.shard.count == self.shard.number - 1).then(|| Fixture {
                game: index + 1,
                pair: pair + 1,
                engines: if is_swapped { [guest, host] } else { [host, guest] },
                opening: &self.openings[(pair / pairings % self.openings.len() as u64) as usize],
                seed: self.seed.map(|seed| (mix(seed, index) >> 33) as u32),
            })
        };
        (0..self.games()).filter_map(fixture)
    }
}

#[test]
fn a_shard_counts_its_own_games() {
    for (engines, games, count) in (2..5).flat_map(|engines| (1..8).map(move |games| (engines, games, 1 + games % 4))) {
        for shard in (1..=count).map(|number| Shard { number, count }) {
            let schedule = Schedule::new(engines, false, games, vec!["4".parse().unwrap()], None, shard);
            assert_eq!(schedule.games_in_shard(), schedule.fixtures().count() as u64);
        }
    }
}
