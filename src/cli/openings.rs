//! `fourline openings`

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::common::{SolverArguments, count_from_one, print, progress_bar};
use crate::board::Position;
use crate::engine::Oracle;
use crate::game::{Bounds, Budget};
use crate::search::{Deepening, Memo};
use crate::state::{History, Notation, Rules, State};

/// A value by search that is no further from 0 than this counts as even.
const EVEN: i32 = 40;
const SEARCH_DEPTH: u32 = 10;
/// Once the solver has failed this often, and more often than not, the board is taken to be too large for it.
const PATIENCE: usize = 2;
/// The most openings that are listed in full; past it they are sampled.
const MAX_LISTED: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Wanted {
    Draw,
    P1win,
    P2win,
    Any,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Style {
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
    #[arg(long, value_name = "N", value_parser = count_from_one::<usize>(MAX_LISTED as u64))]
    count: Option<usize>,
    /// The result with best play
    #[arg(long, value_enum, default_value = "draw")]
    value: Wanted,
    #[arg(long, value_enum, default_value = "moves")]
    format: Style,
    /// Seeds the random choice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The most that the solver may spend on one opening, before a search judges it instead
    #[arg(long, value_name = "N", default_value_t = 20_000_000)]
    nodes: u64,
    #[command(flatten)]
    solver: SolverArguments,
}

/// Every unfinished game of `plies` moves, one of each mirror pair.
fn list(history: &mut History, plies: u32, seen: &mut HashSet<u128>, found: &mut Vec<Vec<usize>>) -> Result<()> {
    let state = *history.state();
    if state.outcome().is_none() && seen.insert(state.canonical_key()) {
        if state.plies() == plies {
            found.push(history.moves().collect());
        }
        ensure!(seen.len() <= 2 * MAX_LISTED, "there are too many openings to list: give --count");
        for (choice, _) in state.children().filter(|_| state.plies() < plies) {
            history.play(choice)?;
            list(history, plies, seen, found)?;
            history.undo(1);
        }
    }
    Ok(())
}

/// Distinct random games, until it becomes hard to find another.
fn sample(start: State, plies: u32, mut random: fastrand::Rng) -> impl Iterator<Item = Vec<usize>> {
    let mut seen = HashSet::new();
    let mut attempt = move || {
        let (mut state, mut moves) = (start, Vec::new());
        for _ in 0..plies {
            let (choice, next) =
                random.choice(state.children().filter(|(_, next)| next.outcome().is_none()).collect::<Vec<_>>())?;
            state = next;
            moves.push(choice);
        }
        seen.insert(state.canonical_key()).then_some(moves)
    };
    std::iter::from_fn(move || (0..10_000).find_map(|_| attempt())).take(MAX_LISTED)
}

struct Judge {
    oracle: Oracle,
    memo: Memo,
    nodes: u64,
    solved: usize,
    searched: usize,
}

impl Judge {
    /// -1, 0 or 1 for the side to move.
    fn result(&mut self, state: &State) -> i32 {
        let is_hopeless = self.searched >= PATIENCE && self.searched > self.solved;
        let proved = self
            .oracle
            .bounds(state, Bounds::RESULT, &Budget::of_nodes(if is_hopeless { 0 } else { self.nodes }))
            .result();
        *(if proved.is_some() { &mut self.solved } else { &mut self.searched }) += 1;
        proved.or_else(|| Some(self.guess(&state.position()?))).unwrap_or(0)
    }

    fn guess(&mut self, position: &Position) -> i32 {
        self.memo.begin(position.size(), true);
        let mut search = Deepening::of_all_moves(position);
        search.deepen_to(SEARCH_DEPTH, &self.memo, &Budget::default());
        search.moves.first().map_or(0, |root| (root.guess.0 / (EVEN + 1)).signum())
    }
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<()> {
    let Arguments { plies, count, value, .. } = arguments;
    let (start, mut random) = (rules.start(), fastrand::Rng::with_seed(arguments.seed));
    ensure!(plies < start.empty_cells(), "an opening must leave a move, and {rules} has {} cells", start.empty_cells());
    let is_sampled = count.is_some()
        && (rules.move_count() as f64).powi(plies as i32) > MAX_LISTED as f64
        && rules != Rules::TicTacToe;
    let candidates: Box<dyn Iterator<Item = Vec<usize>>> = if is_sampled {
        Box::new(sample(start, plies, random))
    } else {
        let mut all = Vec::new();
        list(&mut History::new(start), plies, &mut HashSet::new(), &mut all)?;
        count.inspect(|_| random.shuffle(&mut all));
        Box::new(all.into_iter())
    };

    let mut judge = Judge {
        oracle: arguments.solver.oracle()?,
        memo: Memo::new(1 << 20)?,
        nodes: arguments.nodes,
        solved: 0,
        searched: 0,
    };
    judge.memo.prepare(&Budget::default());
    let (progress, mut written) = (progress_bar(count.map(|count| count as u64), "openings"), 0);
    for moves in candidates {
        let history = History::from_moves(start, moves)?;
        let mut outcome = || {
            [Wanted::P2win, Wanted::Draw, Wanted::P1win]
                [(1 + judge.result(history.state()) * if plies % 2 == 0 { 1 } else { -1 }) as usize]
        };
        if value != Wanted::Any && value != outcome() {
            continue;
        }
        let line = match arguments.format {
            Style::Moves => history.packed(),
            Style::Epd => history.state().reserve_fen().rsplitn(3, ' ').last().unwrap_or_default().to_owned(),
            Style::Cutegames if plies == 0 => history.packed(),
            Style::Cutegames => format!("startpos moves {}", history.written(Notation::Letter).join(" ")),
            Style::Fen => history.state().fen(),
        };
        progress.suspend(|| print(line))?;
        progress.inc(1);
        written += 1;
        if Some(written) == count {
            break;
        }
    }
    progress.finish_and_clear();
    if judge.searched > 0 {
        log::warn!(
            "{} openings were too hard to solve, so a {SEARCH_DEPTH}-ply search judged them: their values are not proven",
            judge.searched
        );
    }
    ensure!(written > 0, "no opening of {plies} plies has that value; try other --plies, or --value any");
    if count.is_some_and(|count| written < count) {
        log::warn!("only {written} such openings were found");
    }
    Ok(())
}
