//! One engine's settings, in Cute Chess's `key=value` words.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::local::{LocalPlayer, LocalSource};
use crate::stderr::EngineLog;
use fourline_core::Dialect;
use fourline_core::Notation;
use fourline_core::text::{Numbering, quoted};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// The time is given again after this many moves.
    pub moves: Option<u32>,
    pub seconds: f64,
    pub increment: f64,
    /// Whether the increment is only for its own move, and the clock runs once that is used up.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_delay: bool,
}

/// A site whose bots speak none of our dialects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Kaggle,
    CodinGame,
}

impl Platform {
    /// As `proto=` has it.
    pub fn word(self) -> &'static str {
        ["kaggle", "codingame"][self as usize]
    }

    fn named(word: &str) -> Option<Platform> {
        [Platform::Kaggle, Platform::CodinGame].into_iter().find(|platform| platform.word().eq_ignore_ascii_case(word))
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", self.seconds)?;
        if self.increment > 0.0 { write!(f, "+{}", self.increment) } else { Ok(()) }
    }
}

/// Serialized, this is part of the settings that `--resume` compares. So that old records still resume, a new field must
/// be left out when it is not set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EngineSpec {
    /// `None` is Fourline itself.
    pub cmd: Option<String>,
    pub args: Vec<String>,
    pub dir: Option<String>,
    pub name: Option<String>,
    proto: Option<String>,
    notation: Option<String>,
    pub options: Vec<(String, String)>,
    pub tc: Option<Clock>,
    st: Option<f64>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    timemargin: Option<u32>,
    timeout: Option<f64>,
    /// It changes no game, so a match may be resumed with another.
    #[serde(skip)]
    pub stderr: Option<EngineLog>,
    /// In megabytes. A match may be resumed with another limit too.
    #[serde(skip)]
    pub memory: Option<u64>,
    /// Whether it is a file of `--bots`.
    #[serde(skip)]
    pub is_from_folder: bool,
    /// What runs a Python file, if not the Python that is on PATH.
    #[serde(skip)]
    pub python: Option<PathBuf>,
    /// If it is no program, but plays within this process.
    #[serde(skip)]
    pub(super) local: Option<LocalSource>,
}

/// The same for all spellings of an option's name.
pub(super) fn option_key(name: &str) -> String {
    name.replace(' ', "").to_ascii_lowercase()
}

fn seconds(text: &str) -> Option<f64> {
    let seconds = match text.split_once(':') {
        Some((minutes, seconds)) => 60.0 * f64::from(minutes.parse::<u32>().ok()?) + seconds.parse::<f64>().ok()?,
        None => text.parse().ok()?,
    };
    (0.0..1e7).contains(&seconds).then_some(seconds)
}

/// `[MOVES/]TIME[+INCREMENT]`
fn clock(text: &str) -> Option<Clock> {
    let (moves, rest) = match text.split_once('/') {
        Some((moves, rest)) => (Some(moves.parse().ok().filter(|&moves| moves > 0)?), rest),
        None => (None, text),
    };
    let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
    Some(Clock { moves, seconds: seconds(time)?, increment: seconds(increment)?, is_delay: false })
        .filter(|clock| clock.seconds + clock.increment > 0.0)
}

fn is_limit(word: &str) -> bool {
    ["tc=", "st=", "depth=", "plies=", "nodes="].iter().any(|key| word.starts_with(key))
}

impl EngineSpec {
    /// A player within this process. `make` is called for each table at which it plays.
    pub fn local(
        name: &str,
        make: impl Fn() -> anyhow::Result<Box<dyn LocalPlayer>> + Send + Sync + 'static,
    ) -> EngineSpec {
        EngineSpec { name: Some(name.to_owned()), local: Some(LocalSource(Arc::new(make))), ..EngineSpec::default() }
    }

    /// An exam asks for thousands of moves, so with no limit an engine is told to be quick. One that takes no notice of
    /// that is not failed for it.
    pub fn parse_for_exam(words: &[String]) -> Result<EngineSpec, String> {
        let defaults = ["st=0.01", "timemargin=5000"].map(String::from);
        EngineSpec::parse(if words.iter().any(|word| is_limit(word)) { &[] } else { &defaults }, words)
    }

    /// An engine's `own` words win over those for `each` engine. With no limit at all, a platform's bot has that platform's, and
    /// any other the clock 10+0.1.
    pub fn parse(each: &[String], own: &[String]) -> Result<EngineSpec, String> {
        let has_own_limit = own.iter().any(|word| is_limit(word));
        let mut spec = EngineSpec::default();
        // Fourline itself is no platform's bot, so it can join those whose words are given for each.
        let is_fourline = !each.iter().chain(own).any(|word| word.starts_with("cmd="));
        let names_platform = |word: &str| word.strip_prefix("proto=").and_then(Platform::named).is_some();
        let is_overruled = |word: &str| (has_own_limit && is_limit(word)) || (is_fourline && names_platform(word));
        each.iter().filter(|word| !is_overruled(word)).chain(own).try_for_each(|word| spec.set(word))?;
        if spec.tc.is_some() && spec.st.is_some() {
            return Err("an engine cannot have both tc= and st=".to_owned());
        }
        if let Some(proto) = spec.proto.as_ref().filter(|_| spec.platform().is_some()) {
            if is_fourline {
                return Err(format!("proto={proto} needs cmd="));
            }
            if let Some((name, _)) = spec.options.first() {
                return Err(format!("a bot of proto={proto} has no options, and is given {}", quoted(name)));
            }
        }
        if spec.tc.is_none() && spec.st.is_none() && spec.depth.is_none() && spec.nodes.is_none() {
            match spec.platform() {
                Some(Platform::Kaggle) => spec.tc = clock("60+2").map(|clock| Clock { is_delay: true, ..clock }),
                Some(Platform::CodinGame) => (spec.st, spec.timemargin) = (Some(0.1), spec.timemargin.or(Some(50))),
                None => spec.tc = clock("10+0.1"),
            }
        }
        Ok(spec)
    }

    fn set(&mut self, word: &str) -> Result<(), String> {
        // A button takes no value.
        let button = word.starts_with("option.").then_some((word, ""));
        let (key, value) =
            word.split_once('=').or(button).ok_or_else(|| format!("{} is not KEY=VALUE", quoted(word)))?;
        let needs = |what: &str| format!("{key}= needs {what}, not {}", quoted(value));
        let text = || Some(value.to_owned());
        let time = || seconds(value).filter(|&time| time > 0.0).ok_or_else(|| needs("seconds above 0"));
        let count =
            || value.parse::<u64>().ok().filter(|&count| count > 0).ok_or_else(|| needs("a whole number above 0"));
        match key {
            "cmd" | "name" | "stderr" if value.is_empty() => return Err(needs("some text")),
            "cmd" => self.cmd = text(),
            "arg" => self.args.push(value.to_owned()),
            "dir" => self.dir = text(),
            "stderr" => self.stderr = Some(EngineLog::new(value)),
            "name" => self.name = text(),
            "proto" if Dialect::named(value).is_some() || Platform::named(value).is_some() => self.proto = text(),
            "proto" => return Err(needs("ugi, uci, cfp, kaggle or codingame")),
            "memory" => self.memory = Some(count().map_err(|_| needs("a number of megabytes"))?),
            "notation" => {
                self.notation =
                    Notation::named(value).ok_or_else(|| needs("digit, letter, square or drop")).map(|_| text())?
            }
            "tc" if value == "inf" => self.tc = None,
            "tc" => self.tc = Some(clock(value).ok_or_else(|| needs("[MOVES/]SECONDS[+INCREMENT]"))?),
            "st" => self.st = Some(time()?),
            "depth" | "plies" => self.depth = Some(count()?.try_into().unwrap_or(u32::MAX)),
            "nodes" => self.nodes = Some(count()?),
            "timemargin" => self.timemargin = Some(value.parse().map_err(|_| needs("milliseconds"))?),
            "timeout" => self.timeout = Some(time()?),
            _ => match key.strip_prefix("option.") {
                Some(_) if word.contains(['\n', '\r']) => return Err("an option must be on one line".to_owned()),
                Some(name) => self.options.push((name.to_owned(), value.to_owned())),
                None => return Err(format!("unknown engine setting {}", quoted(key))),
            },
        }
        Ok(())
    }

    pub fn program(&self) -> &str {
        self.cmd.as_deref().unwrap_or("fourline")
    }

    /// What a message calls it, before it has said its name.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(self.program())
    }

    pub fn platform(&self) -> Option<Platform> {
        Platform::named(self.proto.as_deref()?)
    }

    /// A Kaggle agent speaks through an adapter.
    pub fn dialect(&self) -> Option<Dialect> {
        if self.platform() == Some(Platform::Kaggle) {
            Some(Dialect::Ugi)
        } else {
            Dialect::named(self.proto.as_deref()?)
        }
    }

    /// How it counts columns, if it speaks `dialect`.
    pub(super) fn numbering(&self, dialect: Dialect) -> Numbering {
        if self.platform().is_some() { Numbering::FromZero } else { dialect.numbering() }
    }

    /// Whether a record would not tell the two apart.
    pub(super) fn has_words_of(&self, other: &EngineSpec) -> bool {
        serde_json::to_value(self).ok() == serde_json::to_value(other).ok()
    }

    /// The same engine, with as long for a move as for a handshake.
    pub(super) fn with_patience(&self) -> EngineSpec {
        EngineSpec { tc: None, st: Some(self.reply_timeout().as_secs_f64()), ..self.clone() }
    }

    pub fn notation(&self) -> Option<Notation> {
        Notation::named(self.notation.as_deref()?)
    }

    pub fn move_time(&self) -> Option<Duration> {
        self.st.map(Duration::from_secs_f64)
    }

    /// How late a move may be. An engine may use all of a fixed move time, so that needs some margin by default.
    pub fn margin(&self, has_fixed_time: bool) -> Duration {
        Duration::from_millis(self.timemargin.unwrap_or(if has_fixed_time { 100 } else { 0 }).into())
    }

    /// The wait for a move that has no time limit.
    pub fn move_timeout(&self) -> Duration {
        Duration::from_secs_f64(self.timeout.unwrap_or(30.0))
    }

    /// The wait for a handshake or for `readyok`.
    pub fn reply_timeout(&self) -> Duration {
        // Kaggle lets an agent take a minute to load.
        Duration::from_secs_f64(self.timeout.unwrap_or(if self.platform() == Some(Platform::Kaggle) {
            60.0
        } else {
            10.0
        }))
    }

    /// The value that the user's words leave an option with.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().rfind(|(own, _)| option_key(own) == option_key(name)).map(|(_, value)| value.as_str())
    }

    pub fn sets_option(&self, name: &str) -> bool {
        self.option(name).is_some()
    }

    /// A short word for each setting that can change a game, in an order that does not depend on the user's.
    pub fn description(&self) -> Vec<String> {
        fn word(key: &str, value: Option<impl fmt::Display>) -> Option<String> {
            value.map(|value| format!("{key}={value}"))
        }
        let option = |(name, value): &(String, String)| {
            (option_key(name), if value.is_empty() { name.clone() } else { format!("{name}={value}") })
        };
        let options: BTreeMap<String, String> = self.options.iter().map(option).collect();
        let program = [
            word("cmd", self.cmd.as_ref()),
            (!self.args.is_empty()).then(|| self.args.join(" ")),
            word("dir", self.dir.as_ref()),
        ];
        let conditions = [
            word("tc", self.tc),
            word("st", self.st),
            word("depth", self.depth),
            word("nodes", self.nodes),
            word("proto", self.proto.as_ref()),
            word("notation", self.notation.as_ref()),
            word("timemargin", self.timemargin),
            word("timeout", self.timeout),
        ];
        program.into_iter().flatten().chain(options.into_values()).chain(conditions.into_iter().flatten()).collect()
    }
}
