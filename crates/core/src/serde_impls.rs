//! `serde` for the types that must be checked when they are read, and for the answers, which are written as their views.
//! `docs/library.md` gives the forms.

use std::ops::RangeInclusive;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::rules::{BoardSize, Game, Player, Position, Rules, State};
use crate::score::{Bounds, Score};
use crate::view::{self, NAMES};
use crate::{Explanation, MoveReview, Review, SearchReport};

macro_rules! as_text {
    ($($name:ty),+) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )+};
}

as_text!(BoardSize, Position, State, Game);

const TIC_TAC_TOE: &str = Rules::GAME_NAMES[1];

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.size().map_or(TIC_TAC_TOE.to_owned(), |size| size.to_string()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Score, D::Error> {
        let value = i32::deserialize(deserializer)?;
        Score::new(value).ok_or_else(|| D::Error::custom(format!("no board has the score {value}")))
    }
}

impl<'de> Deserialize<'de> for Bounds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Bounds, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename = "Bounds")]
        struct Ends {
            lower: Score,
            upper: Score,
        }
        let Ends { lower, upper } = Ends::deserialize(deserializer)?;
        if lower > upper {
            return Err(D::Error::custom(format!("the lower bound {lower} is above the upper bound {upper}")));
        }
        Ok(Bounds { lower: lower.0, upper: upper.0 })
    }
}

impl Serialize for SearchReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        view::SearchReport::new(self).serialize(serializer)
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        view::Explanation::new(self, NAMES).serialize(serializer)
    }
}

impl Serialize for MoveReview {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        view::MoveReview::new(self, NAMES).serialize(serializer)
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        view::Review::new(self, NAMES).moves.serialize(serializer)
    }
}

/// An answer calls the players 1 and 2, as an array of cells does.
pub(crate) fn player_number<S: Serializer>(player: &Player, serializer: S) -> Result<S::Ok, S::Error> {
    player.number().serialize(serializer)
}

pub(crate) fn each_of<S: Serializer>(range: &RangeInclusive<usize>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(range.clone())
}
