//! Which engines play each game, and from what opening. It is worked out from the game's number, and never stored.

use std::str::FromStr;

use super::{MatchSettings, Openings};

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

/// How large a match is.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Extent {
    pub engines: usize,
    pub games_per_pairing: u64,
}

/// A match may grow. The games that each of its stages adds are numbered after those of the stages before it, so no
/// number ever changes.
pub(super) struct Schedule {
    /// Not empty.
    stages: Vec<StageGames>,
    pub openings: Openings,
    seed: Option<u64>,
    pub shard: Shard,
}

/// All the games of a match of one extent.
struct StageGames {
    extent: Extent,
    pairings: Vec<[usize; 2]>,
    /// Its pairs are numbered from here.
    pairs_before: u64,
}

pub(super) struct Fixture {
    /// From 1.
    pub game: u64,
    pub pair: u64,
    /// The first player, then the second.
    pub engines: [usize; 2],
    /// From 0. Each round gives every pairing one opening, with each colour.
    pub round: u64,
    /// For engines that have a `Seed` option.
    pub seed: Option<u32>,
}

/// SplitMix64's output function. Written here because records depend on it: it must never change with a crate's version.
pub(super) fn mix(seed: u64, index: u64) -> u64 {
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

impl StageGames {
    fn games(&self) -> u64 {
        self.extent.games_per_pairing * self.pairings.len() as u64
    }

    fn pairs(&self) -> u64 {
        self.extent.games_per_pairing.div_ceil(2) * self.pairings.len() as u64
    }

    /// Whether it has a pairing's game with this number, from 0.
    fn has(&self, [_, guest]: [usize; 2], number: u64) -> bool {
        guest < self.extent.engines && number < self.extent.games_per_pairing
    }

    /// Each game in order, as the index of its pairing and its number there.
    fn games_in_order(&self) -> impl Iterator<Item = (usize, u64)> + use<> {
        let (pairings, games) = (self.pairings.len(), self.extent.games_per_pairing);
        let of_round = move |round: u64| {
            (0..pairings)
                .flat_map(move |pairing| (2 * round..games.min(2 * round + 2)).map(move |game| (pairing, game)))
        };
        (0..games.div_ceil(2)).flat_map(of_round)
    }

    fn pair(&self, pairing: usize, round: u64) -> u64 {
        self.pairs_before + round * self.pairings.len() as u64 + pairing as u64
    }
}

impl Schedule {
    /// Each of the `extents` is at least the one before it.
    pub fn new(extents: &[Extent], settings: &MatchSettings, mut openings: Openings) -> Schedule {
        let mut stages: Vec<StageGames> = Vec::new();
        for &extent in extents {
            let pairs_before = stages.last().map_or(0, |last| last.pairs_before + last.pairs());
            stages.push(StageGames {
                extent,
                pairings: pairings(extent.engines, settings.is_gauntlet).collect(),
                pairs_before,
            });
        }
        settings.seed.inspect(|&seed| openings.shuffle(seed));
        Schedule { stages, openings, seed: settings.seed, shard: settings.shard }
    }

    /// In all shards.
    pub fn games(&self) -> u64 {
        self.stages.last().map_or(0, StageGames::games)
    }

    /// How many [`fixtures`](Self::fixtures) there are. Only a match with one stage has shards.
    pub fn games_in_shard(&self) -> u64 {
        let own_among = |pairs: u64| (pairs + self.shard.count - self.shard.number) / self.shard.count;
        // Every pair has a first game, and those of whole rounds have a second.
        self.stages.last().map_or(0, |stage| own_among(stage.pairs()) + own_among(stage.games() - stage.pairs()))
    }

    /// The number of the pair, from 0, of a game that the stage with this `index` adds. An earlier one may have begun it.
    fn pair(&self, index: usize, pairing: usize, round: u64) -> u64 {
        let engines = self.stages[index].pairings[pairing];
        let in_earlier = self.stages[..index]
            .iter()
            .find(|stage| stage.has(engines, 2 * round))
            .and_then(|stage| Some(stage.pair(stage.pairings.iter().position(|&other| other == engines)?, round)));
        in_earlier.unwrap_or(self.stages[index].pair(pairing, round))
    }

    /// This shard's games, in order.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send {
        let added = self.stages.iter().enumerate().flat_map(move |(index, stage)| {
            let earlier = self.stages[..index].last();
            let is_new = move |&(pairing, number): &(usize, u64)| {
                !earlier.is_some_and(|it| it.has(stage.pairings[pairing], number))
            };
            stage.games_in_order().filter(is_new).map(move |(pairing, number)| (index, pairing, number))
        });
        (0..).zip(added).filter_map(move |(game, (index, pairing, number))| {
            let [host, guest] = self.stages[index].pairings[pairing];
            let pair = self.pair(index, pairing, number / 2);
            (pair % self.shard.count == self.shard.number - 1).then(|| Fixture {
                game: game + 1,
                pair: pair + 1,
                engines: if number % 2 == 1 { [guest, host] } else { [host, guest] },
                round: number / 2,
                seed: self.seed.map(|seed| (mix(seed, game) >> 33) as u32),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    fn schedule(extents: &[(usize, u64)], is_gauntlet: bool, shard: Shard) -> Schedule {
        let extents =
            Vec::from_iter(extents.iter().map(|&(engines, games_per_pairing)| Extent { engines, games_per_pairing }));
        let rules = fourline_core::Rules::STANDARD.into();
        let settings =
            MatchSettings { engines: Vec::new(), rules, games: None, is_gauntlet, seed: None, sprt: None, shard };
        Schedule::new(&extents, &settings, Openings::empty_board(rules.game))
    }

    #[test]
    fn a_shard_counts_its_own_games() {
        for (engines, games, count) in
            (2..5).flat_map(|engines| (1..8).map(move |games| (engines, games, 1 + games % 4)))
        {
            for shard in (1..=count).map(|number| Shard { number, count }) {
                let schedule = schedule(&[(engines, games)], false, shard);
                assert_eq!(schedule.games_in_shard(), schedule.fixtures().count() as u64);
            }
        }
    }

    #[test]
    fn a_match_that_grows_keeps_its_numbers_and_ends_as_the_large_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let is_gauntlet = random.bool();
            let games = |extents: &[(usize, u64)]| -> Vec<_> {
                let schedule = schedule(extents, is_gauntlet, Shard { number: 1, count: 1 });
                assert_eq!(schedule.games_in_shard(), schedule.fixtures().count() as u64);
                schedule.fixtures().map(|it| ((it.round, it.engines), it.game, it.pair)).collect()
            };
            let mut extents = vec![(2, 1)];
            for _ in 0..3 {
                let (engines, count) = extents[extents.len() - 1];
                let before = games(&extents);
                extents.push((engines + random.usize(..3), count + random.u64(..4)));
                assert!(games(&extents).starts_with(&before));
            }
            let [mut grown, mut whole] = [games(&extents), games(&extents[3..])];
            let mut pairs = HashMap::new();
            for &((round, [one, other]), _, pair) in &grown {
                assert_eq!(*pairs.entry((round, one.min(other), one.max(other))).or_insert(pair), pair);
            }
            assert_eq!(pairs.values().collect::<std::collections::HashSet<_>>().len(), pairs.len());
            grown.sort();
            whole.sort();
            assert!(grown.iter().map(|it| it.0).eq(whole.iter().map(|it| it.0)));
        }
    }
}
