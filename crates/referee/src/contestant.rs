//! An engine that has shown that it starts, and that it can play a match's rules.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fourline_core::{Dialect, Game, StopToken};
use fourline_formats::one_line;

use super::client::{Client, Clocks, find_dialect};
use super::codingame::ArenaBot;
use super::listing::Listing;
use super::match_files::program_files;
use super::pause::repeat_if_paused;
use super::spec::Platform;
use super::{EngineSpec, MatchRules};

pub(super) struct Contestant {
    pub spec: EngineSpec,
    pub dialect: Dialect,
    pub listing: Listing,
    /// Others may have the same.
    pub name: String,
    /// Of its files, as they were when it was tried.
    pub checksum: Option<String>,
}

/// `None` if the engine's words name no file.
fn checksum(spec: &EngineSpec) -> Option<String> {
    let contents: Vec<Vec<u8>> = program_files(spec).iter().filter_map(|path| std::fs::read(path).ok()).collect();
    (!contents.is_empty()).then(|| format!("{:08x}", crc32fast::hash(&contents.concat())))
}

impl Contestant {
    /// Starts the engine once, to learn its dialect and its name. An error begins with what the user calls it.
    pub fn try_out(spec: &EngineSpec, rules: MatchRules, interrupt: &StopToken) -> Result<Contestant> {
        Contestant::try_unnamed(spec, rules, interrupt).with_context(|| one_line(spec.label()))
    }

    pub fn try_unnamed(spec: &EngineSpec, rules: MatchRules, interrupt: &StopToken) -> Result<Contestant> {
        let checksum = checksum(spec);
        let (dialect, listing) = repeat_if_paused(|| match spec.platform() {
            _ if spec.local.is_some() => Ok((Dialect::Plain, Listing::default())),
            Some(Platform::CodinGame) => {
                try_arena_bot(spec, rules, interrupt).map(|()| (Dialect::Plain, Listing::default()))
            }
            _ => try_engine(spec, rules, interrupt),
        })?;
        let script = spec.args.last().or(spec.cmd.as_ref()).filter(|_| spec.platform().is_some());
        let file_name = script.and_then(|path| Some(Path::new(path).file_stem()?.to_string_lossy().into_owned()));
        let name = spec.name.clone().or(listing.name.clone()).or(file_name).or(spec.cmd.clone()).unwrap_or_default();
        Ok(Contestant { spec: spec.clone(), dialect, listing, name, checksum })
    }

    pub fn check_unchanged(&self) -> Result<()> {
        ensure!(checksum(&self.spec) == self.checksum, "its file has changed since the match began");
        Ok(())
    }
}

/// Also warns of what the engine will not be told.
fn try_engine(spec: &EngineSpec, rules: MatchRules, interrupt: &StopToken) -> Result<(Dialect, Listing)> {
    let client = Client::start(spec, find_dialect(spec, interrupt)?, rules, interrupt)?;
    let name = one_line(spec.name.as_deref().or(client.listing.name.as_deref()).unwrap_or(spec.label()));
    if client.listing.is_empty() && !spec.options.is_empty() {
        log::warn!("{name} lists no options, and may ignore those that it is given");
    }
    if !rules.game.is_usual_board() && !client.listing.has("Board") && client.dialect != Dialect::Cfp {
        log::warn!(
            "{name} has no option Board, so it gets each position as a FEN; if it reads only startpos, it plays blind"
        );
    }
    if rules.has_swap && !client.knows_swap() {
        log::warn!("{name} has no option Swap, so it never swaps; after its opponent does, it plays the other side");
    }
    Ok((client.dialect, client.listing.clone()))
}

/// It says nothing until it is asked for a move.
fn try_arena_bot(spec: &EngineSpec, rules: MatchRules, interrupt: &StopToken) -> Result<()> {
    let mut bot = ArenaBot::start(spec, rules, interrupt)?;
    if let Err(silence) = bot.ask(&Game::new(rules.game), &spec.with_patience(), &Clocks::default()) {
        bail!("{} gave no first move: {silence}{}", spec.program(), bot.process.last_words(Some(&silence)));
    }
    Ok(())
}
