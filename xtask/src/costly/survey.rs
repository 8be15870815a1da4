//! The result of every position of one ply, with the work that it took.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{Context, Result};
use fourline_core::internals::{
    TrialSolver, available_cores, children, discs_of, lines_of, map_in_parallel, obvious_score,
};
use fourline_core::{BoardSize, Position, Question, Wdl};

use super::slots::Slots;
use super::survey_file::SurveyFile;

const TABLE_MEGABYTES: usize = 128;
/// The shapes that one thread takes at a time, and that are solved between two writes.
const SHAPES_PER_RUN: usize = 4;
const SHAPES_PER_STAGE: usize = 256;
/// A position may be cheap only because it uses its neighbour's lemmas, so it is charged this share of that one's work.
const INHERITED: f32 = 0.7;
/// A win takes the proof of one move, and about this share of the work on all of them before that one is found.
const FALSE_STARTS: f32 = 0.25;

/// A position's result in the low two bits, and the logarithm of its work above. Zero is a slot with no position.
#[derive(Clone, Copy, Default)]
pub struct Finding(u8);

impl Finding {
    const STEPS_PER_DOUBLING: f32 = 3.0;

    pub fn new(result: Wdl, nodes: f32) -> Finding {
        let steps = ((nodes + 1.0).log2() * Finding::STEPS_PER_DOUBLING).round().min(63.0);
        Finding((steps as u8) << 2 | (result.value() + 2) as u8)
    }

    /// Every finding, in the order of [`index`](Self::index).
    pub fn all() -> impl Iterator<Item = Finding> {
        (0..=u8::MAX).map(Finding)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn result(self) -> Option<Wdl> {
        [None, Some(Wdl::Loss), Some(Wdl::Draw), Some(Wdl::Win)][usize::from(self.0 & 3)]
    }

    pub fn nodes(self) -> f32 {
        (f32::from(self.0 >> 2) / Finding::STEPS_PER_DOUBLING).exp2() - 1.0
    }
}

pub struct Survey {
    pub slots: Slots,
    pub findings: Vec<Finding>,
}

impl Survey {
    /// Solves every position of `ply`. The findings go to `path` as they come, and a later call goes on from them.
    pub fn solve(size: BoardSize, ply: u32, path: &Path, mut progress: impl FnMut(usize, usize)) -> Result<Survey> {
        let slots = Slots::new(size, ply);
        let mut file = SurveyFile::open(path, size, ply)?;
        let mut bytes = Vec::with_capacity(slots.count());

        let solvers = (0..available_cores()).map(|_| TrialSolver::new(TABLE_MEGABYTES));
        let mut solvers = solvers.collect::<Result<Vec<_>, _>>()?;
        while bytes.len() < slots.count() {
            progress(bytes.len(), slots.count());
            let first = bytes.len() / slots.per_shape();
            let shapes: Vec<usize> = (first..slots.shapes()).take(SHAPES_PER_STAGE).collect();
            if let Some(stage) = file.read_stage(shapes.len() * slots.per_shape())? {
                bytes.extend(stage);
                continue;
            }
            let runs: Vec<&[usize]> = shapes.chunks(SHAPES_PER_RUN).collect();
            let solve_run = |solver: &mut TrialSolver, run: usize| -> Vec<Finding> {
                runs[run].iter().flat_map(|&shape| solve_shape(&slots, shape, solver)).collect()
            };
            let found = map_in_parallel(&mut solvers, runs.len(), solve_run, |_| true).context("a thread stopped")?;
            let stage: Vec<u8> = found.iter().flatten().map(|finding| finding.0).collect();
            file.add_stage(&stage)?;
            bytes.extend(stage);
        }
        Ok(Survey { slots, findings: bytes.into_iter().map(Finding).collect() })
    }

    /// The findings of the ply before, by minimax.
    pub fn one_ply_earlier(&self) -> Result<Survey> {
        let slots = Slots::new(self.slots.size, self.slots.ply - 1);
        let back_up_shape = |(): &mut (), shape: usize| -> Vec<Finding> {
            let positions = (0..slots.per_shape()).map(|place| slots.position(shape * slots.per_shape() + place));
            positions.map(|position| position.map_or(Finding::default(), |position| self.back_up(&position))).collect()
        };
        let by_shape = map_in_parallel(&mut vec![(); available_cores()], slots.shapes(), back_up_shape, |_| true);
        let findings = by_shape.context("a thread stopped")?.concat();
        Ok(Survey { slots, findings })
    }

    /// The finding for a position one ply before this survey's.
    fn back_up(&self, position: &Position) -> Finding {
        if let Some(score) = obvious_score(position) {
            return Finding::new(score.wdl(), 0.0);
        }
        let mut result = Wdl::Loss;
        let mut all_moves = 0.0;
        let mut cheapest_win = f32::MAX;
        for child in children(position) {
            let finding = self.findings[self.slots.of(&child)];
            let own_result = -finding.result().expect("every position is surveyed");
            result = result.max(own_result);
            all_moves += finding.nodes();
            if own_result == Wdl::Win {
                cheapest_win = cheapest_win.min(finding.nodes());
            }
        }
        let nodes = if result == Wdl::Win { cheapest_win + FALSE_STARTS * all_moves } else { all_moves };
        Finding::new(result, nodes)
    }

    pub fn result_of(&self, position: &Position) -> Wdl {
        self.findings[self.slots.of(position)].result().expect("every position is surveyed")
    }
}

fn solve_shape(slots: &Slots, shape: usize, solver: &mut TrialSolver) -> Vec<Finding> {
    let first = shape * slots.per_shape();
    let mut findings = vec![Finding::default(); slots.per_shape()];
    let mut positions = Vec::new();
    for (place, position) in (0..slots.per_shape()).filter_map(|place| Some((place, slots.position(first + place)?))) {
        match obvious_score(&position) {
            Some(score) => findings[place] = Finding::new(score.wdl(), 0.0),
            None => positions.push((place, position)),
        }
    }
    if let Some((_, any)) = positions.first() {
        let cells = cells_by_importance(any);
        positions.sort_by_cached_key(|(_, position)| gray_code(discs_of(position).0, &cells));
    }
    let mut latest_work = [0.0; 3];
    for (place, position) in positions {
        let (bounds, nodes) = solver.narrow(&position, Question::WDL, u64::MAX);
        let result = bounds.wdl().expect("the search has no limit");
        let work = &mut latest_work[(result.value() + 1) as usize];
        *work = nodes as f32 + INHERITED * *work;
        findings[place] = Finding::new(result, *work);
    }
    findings
}

/// The filled cells, first those in the most lines that still have an empty cell.
fn cells_by_importance(position: &Position) -> Vec<u64> {
    let (_, filled) = discs_of(position);
    let open_lines: Vec<u64> = lines_of(position.size()).into_iter().filter(|line| line & !filled != 0).collect();
    let mut cells: Vec<u64> = (0..64).map(|bit| 1 << bit).filter(|cell| cell & filled != 0).collect();
    cells.sort_by_key(|cell| Reverse(open_lines.iter().filter(|&line| line & cell != 0).count()));
    cells
}

/// A place in an order in which neighbours mostly differ in the last of `cells`, and so share their lemmas.
fn gray_code(mover: u64, cells: &[u64]) -> u64 {
    cells.iter().fold(0, |code, cell| code << 1 | (code & 1 ^ u64::from(mover & cell != 0)))
}
