//! `fourline openings`

use anyhow::{Result, bail, ensure};

use super::common::{SolverArguments, count_from_one, print, progress_bar, showing};
use crate::{Budget, Notation, OpeningChoice, OpeningsError, Outcome, Player, Rules};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Wanted {
    Draw,
    P1win,
    P2win,
    Any,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OpeningFormat {
    /// Packed move lists, for `fourline match`
    Moves,
    /// EPD with the reserve, for Cute Chess
    Epd,
    /// `startpos moves ...`, for Cute Games
    Cutegames,
    /// Plain FENs
    Fen,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The length of each opening
    #[arg(long, value_name = "N")]
    plies: u32,
    /// Write this many, chosen at random [default: all]
    #[arg(long, value_name = "N", value_parser = count_from_one::<usize>(OpeningChoice::MAX_COUNT as u64))]
    count: Option<usize>,
    /// The result with best play
    #[arg(long, value_enum, default_value = "draw")]
    value: Wanted,
    #[arg(long, value_enum, default_value = "moves")]
    format: OpeningFormat,
    /// Seeds the random choice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The most that the solver may spend on one opening, before a search judges it instead
    #[arg(long, value_name = "N", default_value_t = 20_000_000)]
    nodes: u64,
    #[command(flatten)]
    solver: SolverArguments,
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<()> {
    let Arguments { plies, count, .. } = arguments;
    let all = OpeningChoice::new(rules, plies);
    let wanted = match arguments.value {
        Wanted::Draw => all.outcome(Outcome::Draw),
        Wanted::P1win => all.outcome(Outcome::Win(Player::First)),
        Wanted::P2win => all.outcome(Outcome::Win(Player::Second)),
        Wanted::Any => all,
    };
    let choice = count.into_iter().fold(wanted, |wanted, count| wanted.sample(count, arguments.seed));
    let mut analyzer = arguments.solver.analyzer()?;
    let analysis = analyzer.within(&Budget::default().nodes_per_position(arguments.nodes));
    let mut openings = match showing("listing the openings", || analysis.openings(&choice)) {
        Err(error @ OpeningsError::TooMany) => bail!("{error}: give --count"),
        openings => openings?,
    };
    let progress = progress_bar(count.map(|count| count as u64), "openings");
    let mut written = 0;
    for game in &mut openings {
        let line = match arguments.format {
            OpeningFormat::Moves => game.packed(),
            OpeningFormat::Epd => game.state().reserve_fen().rsplitn(3, ' ').last().unwrap_or_default().to_owned(),
            OpeningFormat::Cutegames if plies == 0 => game.packed(),
            OpeningFormat::Cutegames => format!("startpos moves {}", game.written(Notation::Letter).join(" ")),
            OpeningFormat::Fen => game.state().fen_for(game.state().rules()),
        };
        progress.suspend(|| print(line))?;
        progress.inc(1);
        written += 1;
    }
    progress.finish_and_clear();
    if openings.guessed() > 0 {
        log::warn!(
            "{} openings were too hard to solve, so a {}-ply search judged them: their values are not proven",
            openings.guessed(),
            OpeningChoice::SEARCH_DEPTH
        );
    }
    ensure!(written > 0, "no opening of {plies} plies has that value; try other --plies, or --value any");
    if count.is_some_and(|count| written < count) {
        log::warn!("only {written} such openings were found");
    }
    Ok(())
}
