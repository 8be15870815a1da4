//! `fourline spsa`

use std::path::PathBuf;

use anyhow::Result;
use fourline_files::FileUses;
use fourline_referee::{
    EngineLogs, EngineSpec, Journal, MAX_GAMES_PER_PAIRING, Openings, Parameter, Tuning, TuningSettings,
    note_engine_files,
};
use serde_json::Value;

use super::common::{UsageError, Verdict, count_from_one, interrupt_on_ctrl_c, note, print, progress_bar, showing};
use super::match_openings::OpeningArguments;
use crate::Rules;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The engine, in the words of match: cmd=PATH (default: Fourline) arg=A option.X=V tc=10+0.1 st=SECONDS depth=N and so on
    #[arg(long, required = true, value_name = "KEY=VALUE", num_args = 0.., action = clap::ArgAction::Set)]
    engine: Vec<String>,
    /// Options to tune. With a decimal point in it, one may get fractions. Fishtest's :C_END:R_END may follow
    #[arg(long, required = true, value_name = "NAME=START:MIN:MAX", num_args = 1..)]
    param: Vec<Parameter>,
    /// Games in all. They are played in pairs
    #[arg(long, required = true, value_name = "N", value_parser = count_from_one::<u64>(MAX_GAMES_PER_PAIRING))]
    games: u64,
    /// Pairs at a time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_from_one::<usize>(1024))]
    concurrency: usize,
    #[command(flatten)]
    openings: OpeningArguments,
    /// Seeds the nudges, the openings, and an engine that has a Seed option
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write the values after each pair to this JSON Lines file
    #[arg(long, value_name = "FILE.jsonl")]
    out: Option<PathBuf>,
    /// Go on from the values in --out
    #[arg(long, requires = "out")]
    resume: bool,
    /// Replace the tuning that --out has
    #[arg(long, requires = "out", conflicts_with = "resume")]
    force: bool,
}

impl Arguments {
    pub fn note_files(&self, uses: &mut FileUses) {
        uses.inputs.extend(self.openings.file().cloned());
        uses.outputs.extend(self.out.clone());
        note_engine_files(&Vec::from_iter(EngineSpec::parse(&[], &self.engine)), uses);
    }
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<Verdict> {
    let settings = TuningSettings {
        engine: EngineSpec::parse(&[], &arguments.engine).map_err(UsageError::new)?,
        parameters: arguments.param.clone(),
        rules: rules.into(),
        games: arguments.games,
        seed: arguments.seed,
    };
    settings.check().map_err(UsageError::new)?;
    let seed = Some(arguments.seed);
    let openings = arguments.openings.read(rules, seed)?.map_or_else(|| Openings::fair(rules, seed), Ok)?;
    let journal =
        arguments.out.as_deref().map(|path| Journal::open(path, arguments.resume, arguments.force)).transpose()?;
    EngineLogs::during(std::slice::from_ref(&settings.engine), || {
        let start = || Tuning::new(&settings, openings, journal, interrupt_on_ctrl_c()?);
        tune(showing("starting the engine", start)?, &arguments)
    })
}

fn tune(mut tuning: Tuning, arguments: &Arguments) -> Result<Verdict> {
    let progress = progress_bar(Some(tuning.games_left()), "games");
    let forfeits = tuning.run(arguments.concurrency, |tuning| {
        progress.inc(2);
        progress.set_message(format!("\n{}", Value::Object(tuning.values())));
    });
    progress.finish_and_clear();

    // The values are worth having even if the run broke off.
    print(Value::Object(tuning.values()))?;
    forfeits?.iter().for_each(|(reason, count)| note(format_args!("{count} games were forfeited: {reason}")));
    let left = tuning.games_left();
    if left > 0 {
        let advice = if arguments.out.is_some() { "; add --resume to go on" } else { "" };
        note(format_args!("interrupted with {left} games to play{advice}"));
    }
    Ok(Verdict::failed_if(left > 0))
}
