//! What engines are called.
//!
//! Engines that call themselves the same have two spellings. The *numbered* one, `Bot (2)`, is in the settings that
//! identify a match, and in the games of older records. The *telling* one, `Bot (Level=4)`, is in the games of new ones.

use std::collections::HashMap;

use super::record::GameRecord;
use fourline_formats::one_line;
use serde::Deserialize;

use super::EngineSpec;

/// The most characters that a name says about its engine's settings.
const LONGEST_DETAIL: usize = 200;

/// `name`, with a number after it if it is taken.
pub(super) fn numbered(name: &str, is_taken: impl Fn(&String) -> bool) -> String {
    let mut spellings = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name} ({number})")));
    spellings.find(|spelling| !is_taken(spelling)).unwrap_or_default()
}

/// A numbered name without the number that it was given.
fn stem<'a>(name: &'a str, all: &[String]) -> &'a str {
    match name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")) {
        Some((stem, number)) if number.parse::<u32>().is_ok() && all.iter().any(|other| other == stem) => stem,
        _ => name,
    }
}

/// The telling name of each engine. None is the numbered name of another, so either spelling identifies its engine.
pub(super) fn telling(specs: &[EngineSpec], numbered_names: &[String]) -> Vec<String> {
    let engines = || specs.iter().zip(numbered_names);
    let mut names: Vec<String> = Vec::new();
    for (spec, name) in engines() {
        let own_stem = stem(name, numbered_names);
        let namesakes = engines().filter(|(_, other)| stem(other, numbered_names) == own_stem);
        let namesakes: Vec<Vec<String>> = namesakes.map(|(other, _)| other.description()).collect();
        let mut own_words = spec.description();
        if spec.name.is_some() || namesakes.iter().all(|words| *words == own_words) {
            names.push(name.clone());
            continue;
        }
        own_words.retain(|word| !namesakes.iter().all(|words| words.contains(word)));
        let detail = if own_words.is_empty() { "default".to_owned() } else { one_line(&own_words.join(" ")) };
        let detail: String = detail.chars().take(LONGEST_DETAIL).collect();
        let is_taken = |spelling: &String| names.contains(spelling) || numbered_names.contains(spelling);
        names.push(numbered(&format!("{own_stem} ({detail})"), is_taken));
    }
    names
}

/// Gives each engine one name in a report, where the shards of its match spell it in both ways.
#[derive(Default)]
pub struct Spellings {
    /// By the match's checksum.
    matches: HashMap<String, Vec<Spelling>>,
}

struct Spelling {
    numbered: String,
    telling: String,
    first_seen: Option<String>,
}

/// The part of a match's settings that the names come from.
#[derive(Deserialize)]
pub(super) struct Entrants {
    pub engines: Vec<EngineSpec>,
    pub names: Vec<String>,
}

impl Entrants {
    fn spellings(self) -> Vec<Spelling> {
        let telling_names = telling(&self.engines, &self.names);
        let spelling = |(numbered, telling)| Spelling { numbered, telling, first_seen: None };
        self.names.into_iter().zip(telling_names).map(spelling).collect()
    }
}

impl Spellings {
    /// Spells the players of a game as they were spelt first.
    pub fn unify(&mut self, record: &mut GameRecord) {
        let Some(placement) = &record.placement else { return };
        if let Some(entrants) = record.settings.as_ref().and_then(|settings| Entrants::deserialize(settings).ok()) {
            self.matches.entry(placement.id.clone()).or_insert_with(|| entrants.spellings());
        }
        let Some(engines) = self.matches.get_mut(&placement.id) else { return };
        for name in [&mut record.p1, &mut record.p2] {
            if let Some(engine) = engines.iter_mut().find(|engine| engine.numbered == *name || engine.telling == *name)
            {
                *name = engine.first_seen.get_or_insert_with(|| name.clone()).clone();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names of engines that all call themselves `Bot`.
    fn names_of(engines: &[&str]) -> Vec<String> {
        let parse = |words: &&str| {
            let words: Vec<String> = words.split_whitespace().map(str::to_owned).collect();
            EngineSpec::parse(&["option.Hash=1".to_owned(), "depth=2".to_owned()], &words).unwrap()
        };
        let specs: Vec<EngineSpec> = engines.iter().map(parse).collect();
        let mut names = Vec::new();
        for spec in &specs {
            names.push(numbered(spec.name.as_deref().unwrap_or("Bot"), |name| names.contains(name)));
        }
        telling(&specs, &names)
    }

    #[test]
    fn a_name_tells_what_differs_and_nothing_else() {
        assert_eq!(names_of(&["option.Level=2", ""]), ["Bot (Level=2)", "Bot (default)"]);
        assert_eq!(names_of(&["option.Hash=8", ""]), ["Bot (Hash=8)", "Bot (Hash=1)"]);
        assert_eq!(names_of(&["tc=40/1:00+0.5", "st=0.1"]), ["Bot (tc=40/60+0.5)", "Bot (st=0.1)"]);
        assert_eq!(names_of(&["nodes=5", "proto=uci"]), ["Bot (nodes=5)", "Bot (depth=2 proto=uci)"]);
        assert_eq!(names_of(&["cmd=a arg=-d arg=1", "cmd=a arg=-d arg=2"]), ["Bot (-d 1)", "Bot (-d 2)"]);
        assert_eq!(names_of(&["cmd=old/bot", "cmd=new/bot"]), ["Bot (cmd=old/bot)", "Bot (cmd=new/bot)"]);
    }

    #[test]
    fn given_names_stay_and_equal_engines_are_numbered() {
        assert_eq!(names_of(&["name=a depth=1", "name=a", "depth=3"]), ["a", "a (2)", "Bot"]);
        assert_eq!(names_of(&["option.A=1 option.B=2", "option.B=2 option.A=1"]), ["Bot", "Bot (2)"]);
        assert_eq!(names_of(&["", "", "depth=3"]), ["Bot (depth=2)", "Bot (depth=2) (2)", "Bot (depth=3)"]);
        assert_eq!(names_of(&["arg=2", "arg=1"]), ["Bot (2) (2)", "Bot (1)"]);
    }
}
