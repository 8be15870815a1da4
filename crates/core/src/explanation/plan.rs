//! The winner's plan: the cell that most often decides the game, when perfect play meets many defences.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::lines::lines_completed_by;
use super::patterns::trap;
use crate::analysis::Analysis;
use crate::budget::Allowance;
use crate::heuristic::{Deepening, GuessTable};
use crate::rules::{Cell, Player, State};
use crate::score::Question;
use crate::sorting::sort_short_list;
use crate::sys::CpuTier;

const TRIAL_GAMES: u32 = 20;
/// A cell that decides fewer than one game in this many is no plan.
const LEAST_SHARE: u32 = 5;
/// The defender looks this many plies ahead, and misjudges each move by up to this much, as a fair player does.
const DEFENDERS_DEPTH: u32 = 2;
const DEFENDERS_BLUR: i32 = 400;
const DEFENDERS_BYTES: usize = 64 << 10;

/// The threat that a win keeps coming back to. It is counted in trial games, and is not a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct Plan {
    /// The winner.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::serde_impls::player_number"))]
    #[cfg_attr(feature = "typescript", tsify(type = "1 | 2"))]
    pub player: Player,
    /// The cell that decided the most games: it was among the threats that left the loser without a safe move.
    pub cell: Cell,
    /// The line that it would most often have completed.
    pub line: Vec<Cell>,
    /// How many games were played.
    pub games: u32,
    /// How many of them the cell decided.
    pub decided: u32,
    /// Whether the cell falls to the winner if all other columns fill up first.
    pub row_favours: bool,
    /// One of those games, up to where the loser has no safe move. It begins after the move that is explained.
    pub example: Vec<usize>,
}

struct Trial {
    moves: Vec<usize>,
    end: State,
    threats: Vec<Cell>,
}

/// Varied, sensible moves, which depend on nothing but the positions that it has been given.
struct Defender {
    guesses: GuessTable,
    tier: CpuTier,
    random: fastrand::Rng,
}

impl Defender {
    fn choose(&mut self, state: &State) -> Option<usize> {
        let safe: Vec<usize> = state.safe_moves().collect();
        let Some(position) = state.position().filter(|_| safe.len() > 1) else {
            return safe.get(self.random.u32(..safe.len().max(1) as u32) as usize).copied();
        };
        let mut search = Deepening::new(self.tier, &position, &safe);
        search.exact_lines = safe.len();
        search.deepen_to(DEFENDERS_DEPTH, &self.guesses, &Allowance::default());
        search
            .moves
            .iter()
            .max_by_key(|root| root.guess.0 + self.random.i32(0..=DEFENDERS_BLUR))
            .map(|root| root.column)
    }
}

impl Analysis<'_> {
    /// `None` if no cell stands out, or the budget ends first. So the same position always gets the same plan.
    pub(super) fn plan(&mut self, start: &State, winner: Player) -> Option<Plan> {
        let guesses = GuessTable::new(DEFENDERS_BYTES).ok()?;
        let mut defender = Defender { guesses, tier: self.cpu_tier(), random: fastrand::Rng::with_seed(1) };
        let trials = (0..TRIAL_GAMES).map(|_| self.trial(start, winner, &mut defender)).collect::<Option<Vec<_>>>()?;

        let favours = |cell: Cell| last_column_owner(start, cell) == Some(winner);
        let counts = counted(trials.iter().flat_map(|trial| trial.threats.iter().copied()));
        let (cell, decided) =
            counts.into_iter().max_by_key(|&(cell, count)| (count, favours(cell), Reverse(cell.row)))?;
        let lines_of = |trial: &Trial| match trial.threats.contains(&cell) {
            true => lines_completed_by(&trial.end, cell, winner),
            false => Vec::new(),
        };
        let (line, _) = counted(trials.iter().flat_map(lines_of)).into_iter().max_by_key(|&(_, count)| count)?;
        let with_line = trials.iter().filter(|trial| lines_of(trial).contains(&line));
        let example = with_line.min_by_key(|trial| trial.moves.len())?.moves.clone();
        let plan =
            Plan { player: winner, cell, line, games: TRIAL_GAMES, decided, row_favours: favours(cell), example };
        (decided * LEAST_SHARE >= TRIAL_GAMES).then_some(plan)
    }

    /// One game in which the winner is as fast as can be, and picks among equal moves by chance.
    fn trial(&mut self, start: &State, winner: Player, defender: &mut Defender) -> Option<Trial> {
        let mut state = *start;
        let mut moves = Vec::new();
        loop {
            let choice = if state.side_to_move() == winner {
                let score = self.prove(&state, Question::SCORE, u64::MAX).exact()?;
                let mut children = state.likeliest_children();
                sort_short_list(&mut children, |_| defender.random.u32(..));
                children.into_iter().find(|(_, child)| self.reaches(&state, child, score))?.0
            } else if let Some(reason) = trap(&state) {
                return Some(Trial { moves, end: state, threats: reason.cells });
            } else {
                defender.choose(&state)?
            };
            moves.push(choice);
            state = state.play(choice).ok()?;
        }
    }
}

fn counted<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, u32> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// Who gets `cell` if all other columns fill up before any more of its own. Nobody, if it can be played already.
fn last_column_owner(state: &State, cell: Cell) -> Option<Player> {
    let size = state.position()?.size();
    let plies_before = (size.width() - 1) * size.height() + cell.row;
    (state.cell_of(cell.column) != cell).then(|| Player::after_plies(plies_before as u32))
}
