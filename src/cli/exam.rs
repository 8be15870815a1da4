//! `fourline exam`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fourline_files::{FileUses, ReplacedFile};
use fourline_formats::{Input, ReadOptions};
use fourline_referee::{EngineLogs, EngineSpec, Entrant, note_engine_files};
use fourline_study::exam_files::{FAILURES, PAGE, failures_csv, report_card_json};
use indicatif::ProgressBar;

use super::common::{
    ReadArguments, SolverArguments, UsageError, Verdict, count_from_one, interrupt_on_ctrl_c, note, ply_range, print,
    progress_bar, seconds, show_steps, showing,
};
use crate::{Analyzer, Budget, Exam, ExamStage, Game, Paper, PaperChoice, ReportCard, Rules};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The engine, in the words of match: cmd=PATH (default: Fourline) arg=A dir=FOLDER name=N proto=ugi|uci|cfp|kaggle|codingame
    /// option.X=V st=SECONDS depth=N nodes=N tc=10+0.1 timemargin=MS timeout=SECONDS memory=MB stderr=FILE. With no limit, it is
    /// asked to move in 10 ms, and may take 5 s
    #[arg(long, required = true, value_name = "KEY=VALUE", num_args = 0.., action = clap::ArgAction::Set)]
    engine: Vec<String>,
    /// Set these positions, in any format that solve reads, and play no games
    #[arg(long, value_name = "FILE", conflicts_with_all = ["count", "seed", "plies"])]
    positions: Option<PathBuf>,
    /// Write the positions that it failed, which --positions sets again
    #[arg(long, value_name = "FILE")]
    failures: Option<PathBuf>,
    /// Write the report as one page, with plots and boards
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// JSON is one object
    #[arg(long, default_value = "text", value_parser = ["text", "json"])]
    format: String,
    /// Print an example of every kind of failure, and every game that it lost
    #[arg(long)]
    details: bool,
    /// Exit with 1 unless it keeps the result in at least this share of the positions
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    require: Option<f64>,
    /// Set this many positions [default: 3000 on 7x6, and otherwise 1000]
    #[arg(long, value_name = "N", value_parser = count_from_one::<usize>(Paper::MAX_COUNT as u64))]
    count: Option<usize>,
    /// Make a new paper from this seed, instead of the fixed one
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Make a new paper of positions with so many discs, such as 8-20
    #[arg(long, value_name = "FIRST-LAST", value_parser = ply_range)]
    plies: Option<RangeInclusive<u32>>,
    /// Play no games, and so give no level
    #[arg(long)]
    no_games: bool,
    /// Copies of the engine to run at a time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_from_one::<usize>(256))]
    concurrency: usize,
    /// The longest time to spend on solving one of your positions, or one of a game
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    time: Duration,
    #[command(flatten)]
    reading: ReadArguments,
    #[command(flatten)]
    solver: SolverArguments,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<Verdict> {
    let spec = EngineSpec::parse_for_exam(&arguments.engine).map_err(UsageError::new)?;
    EngineLogs::during(std::slice::from_ref(&spec), || examine(&spec, arguments, rules))
}

fn examine(spec: &EngineSpec, arguments: Arguments, rules: Rules) -> Result<Verdict> {
    let own_games = arguments.positions.as_ref().map(|path| read_positions(path, arguments.reading.options(rules)));
    let own_games = own_games.transpose()?;
    let rules = own_games.as_ref().map_or(rules, |games| games[0].state().rules());
    let open = |path: &Option<PathBuf>, format| {
        path.as_ref().map(|path| ReplacedFile::open_file_or_stream(path, format)).transpose()
    };
    let failures_file = open(&arguments.failures, FAILURES)?;
    let page_file = open(&arguments.html, PAGE)?;

    let interrupt = interrupt_on_ctrl_c()?;
    let unlimited = Budget::default().stop_token(&interrupt);
    let limited = unlimited.clone().time_per_position(arguments.time);
    let entrant = showing("starting the engine", || Entrant::new(spec, rules, interrupt))?;
    let mut analyzer = arguments.solver.analyzer()?;
    let paper = match own_games.zip(arguments.positions.as_ref()) {
        Some((games, path)) => {
            Paper::of_games(games, &mut analyzer.within(&limited).watch(show_steps("positions solved")))
                .with_context(|| format!("cannot set {}", path.display()))?
        }
        None => {
            let choice = PaperChoice { count: arguments.count, seed: arguments.seed, plies: arguments.plies.clone() };
            Paper::new(rules, &choice, &mut analyzer.within(&unlimited).watch(show_steps("positions solved")))?
        }
    };
    let exam = if arguments.no_games { Exam::new(paper).with_games(false) } else { Exam::new(paper) };
    let card = sit(&exam, &entrant, arguments.concurrency, &mut analyzer, &limited)?;

    // Each output is worth having, whatever becomes of the others.
    let failures = failures_csv(&card);
    let failures_saved = failures_file.map(|mut file| file.replace(failures.as_bytes())).transpose();
    let page_saved = page_file.map(|mut file| file.replace(card.page().as_bytes())).transpose();
    let printed = arguments.show(&card);
    failures_saved?;
    page_saved?;
    let is_short = |percent: &f64| 100.0 * (card.kept.count() as f64) < percent * card.kept.total() as f64;
    if let Some(percent) = arguments.require.filter(is_short) {
        note(format_args!("it keeps {}, and {percent}% is required", card.kept.percent()));
        return Ok(Verdict::Failed);
    }
    Ok(printed.map(|()| Verdict::Passed)?)
}

fn read_positions(path: &Path, options: ReadOptions) -> Result<Vec<Game>> {
    let mut games = Vec::new();
    Input::open(path)?.read_games(&options, |game, _| {
        ensure!(games.len() < Paper::MAX_COUNT, "{} has more than {} positions", path.display(), Paper::MAX_COUNT);
        games.push(game.clone());
        Ok(())
    })?;
    ensure!(!games.is_empty(), "{} has no positions", path.display());
    Ok(games)
}

fn sit(
    exam: &Exam,
    entrant: &Entrant,
    processes: usize,
    analyzer: &mut Analyzer,
    budget: &Budget,
) -> Result<ReportCard> {
    let mut examinee = entrant.examinee(processes);
    let mut shown: Option<(ExamStage, ProgressBar)> = None;
    let card = exam.run(entrant.name(), &mut examinee, &mut analyzer.within(budget), |stage, done, total| {
        shown.take_if(|(earlier, _)| *earlier != stage);
        let (_, bar) = shown.get_or_insert_with(|| (stage, progress_bar(Some(total as u64), stage.unit())));
        bar.set_position(done as u64);
    });
    examinee.error.take().map_or(Ok(()), Err)?;
    Ok(card?)
}

impl Arguments {
    pub fn note_files(&self, uses: &mut FileUses) {
        uses.inputs.extend(self.positions.clone());
        uses.outputs.extend(self.failures.iter().chain(&self.html).cloned());
        note_engine_files(&Vec::from_iter(EngineSpec::parse_for_exam(&self.engine)), uses);
    }

    fn show(&self, card: &ReportCard) -> std::io::Result<()> {
        match (self.format.as_str(), self.details) {
            ("json", _) => print(report_card_json(card)),
            (_, true) => print(format_args!("{card:#}")),
            (_, false) => print(card),
        }
    }
}
