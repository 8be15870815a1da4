//! Playing below full strength. The mistakes are a person's: a short look ahead, a blurred judgement, and now and then
//! an eye only for one's own lines.

use std::cmp::Reverse;

use super::{Engine, Line, SearchReport, Task, Value};
use crate::budget::Allowance;
use crate::heuristic::{Deepening, Guess};
use crate::rules::{Geometry, Position, State};
use crate::sorting::sort_short_list;

struct Level {
    /// Plies of search.
    depth: u32,
    /// The scale of the noise on each move's value, in the evaluation's units.
    blur: f64,
    /// The chance of not looking at what the opponent can do.
    oversight: f64,
}

const LEVELS: [Level; Engine::MAX_LEVEL as usize - 1] = [
    Level { depth: 1, blur: 500.0, oversight: 0.85 },
    Level { depth: 1, blur: 300.0, oversight: 0.4 },
    Level { depth: 1, blur: 190.0, oversight: 0.18 },
    Level { depth: 1, blur: 122.0, oversight: 0.06 },
    Level { depth: 1, blur: 77.0, oversight: 0.01 },
    Level { depth: 2, blur: 72.0, oversight: 0.0 },
    Level { depth: 2, blur: 40.0, oversight: 0.0 },
    Level { depth: 3, blur: 20.0, oversight: 0.0 },
    Level { depth: 6, blur: 15.0, oversight: 0.0 },
];

/// The levels have a table of their own, so that they never take the memory of the large ones.
pub(super) const LEVEL_TABLE_BYTES: usize = 1 << 18;

/// The least blur in the first plies, so that the strong levels vary their openings too.
const OPENING_BLUR: f64 = 22.0;
const OPENING_PLIES: u32 = 6;

impl Engine {
    /// Gumbel noise: the largest of several noisy values is then a softmax choice.
    fn noise(&mut self, scale: f64) -> i32 {
        (-scale * (-self.chance.random.f64().max(1e-9).ln()).ln()).min(20.0 * scale) as i32
    }

    pub(super) fn fallible_move(&mut self, position: &Position, mut task: Task) -> Option<SearchReport> {
        let level = &LEVELS[usize::from(self.settings.level) - 1];
        let mut deepening = Deepening::new(self.analyzer.cpu_tier(), position, &task.moves);
        deepening.exact_lines = task.moves.len();
        // It remembers nothing, so that its move depends only on the position and the seed.
        self.level_guesses.begin(position.size(), true);
        self.level_guesses.prepare(&Allowance::default());
        let depth = level.depth.min(task.depth.unwrap_or(u32::MAX));
        deepening.deepen_to(depth, &self.level_guesses, &task.allowances.normal);

        let blur = if position.plies() < OPENING_PLIES { level.blur.max(OPENING_BLUR) } else { level.blur };
        let overlooks = self.chance.random.f64() < level.oversight;
        let root = deepening.moves.iter().max_by_key(|root| {
            let value = if overlooks { own_prospects(position, root.column) } else { root.guess.0 };
            // Whoever has seen a win or a loss counts the moves to it, and is not vague about it.
            if value.abs() > Guess::WIN { 2 * value } else { value + self.noise(blur) }
        })?;
        Some(task.tell(SearchReport::of_move(
            position.into(),
            root.column,
            Value::of_guess(root.guess),
            deepening.depth,
            deepening.nodes,
        )))
    }

    /// Tic-tac-toe by minimax. Below the top level, the engine sometimes sees only its own immediate win.
    pub(super) fn choose_cell(&mut self, state: &State, mut task: Task) -> Option<SearchReport> {
        let allowed = state.children().filter(|(cell, _)| task.moves.contains(cell));
        let mut scored: Vec<_> = allowed.map(|(cell, next)| (cell, next, -self.analyzer.score(next))).collect();
        sort_short_list(&mut scored, |&(.., score)| Reverse(score));
        if self.chance.random.u8(..12) < Engine::MAX_LEVEL - self.settings.level {
            self.chance.random.shuffle(&mut scored);
            sort_short_list(&mut scored, |(_, next, _)| Reverse(next.outcome().is_some()));
        }
        let lines = scored.iter().take(self.settings.lines).map(|&(cell, next, score)| Line {
            value: Value::Proven(score.into()),
            moves: [vec![cell], self.analyzer.best_line(next)].concat(),
        });
        Some(task.tell(SearchReport {
            state: *state,
            depth: state.empty_cells(),
            nodes: scored.len() as u64,
            lines: lines.collect(),
        }))
    }
}

/// What a move looks like to a player who sees only their own discs: a win, or the threes that it leaves.
fn own_prospects(position: &Position, column: usize) -> i32 {
    let geometry = position.geometry();
    let (mover, filled) = position.bits::<u128>();
    let cell = geometry.playable(filled) & geometry.column(column);
    if geometry.threats(mover, filled) & cell != 0 {
        return 2 * Guess::WIN;
    }
    200 * geometry.threats(mover | cell, filled | cell).count_ones() as i32 - 25 * position.size().off_centre(column)
}
