//! Takes over where a book's [strategy](crate::book::strategy) ends.

use super::Solver;
use super::dispatch::with_geometry_and_cpu;
use super::far::Work;
use super::lemmas::HeightsHash;
use super::positions::Positions;
use super::search::Search;
use super::team::Team;
use crate::book::BooksInUse;
use crate::book::strategy::{Goal, Lead, StoredStrategy};
use crate::budget::{Allowance, Cap};
use crate::guide::odds::OddsWeights;
use crate::rules::{Geometry, Position};
use crate::score::{Bounds, Question};
use crate::sorting::sort_short_list;
use crate::sys::{Cpu, compiled_for};
use crate::tactics::{LineNumbering, LinedNode};

/// Each lead gets so many nodes in a round. Any of them may be false, and must not hold up the others. After the first,
/// each move is a lead of its own: one of them has a short proof, but the search may be deep in another that also wins.
const ROUNDS: [u64; 6] = [10_000, 1_000, 2_500, 5_000, 10_000, 40_000];

/// What the search of a goal has found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// On the prover's turn, the cell is that of a move that meets it.
    Met(u128),
    Missed,
    Unknown,
}

/// Work for one search on the calling thread, whatever the board and the processor.
pub(super) trait Errand {
    type Outcome;

    fn run<G: Geometry, C: Cpu>(&mut self, search: &mut Search<G, C>) -> Self::Outcome;
}

struct Follow<'a> {
    leads: &'a [Lead],
    rounds: &'a [u64],
}

impl Errand for Follow<'_> {
    type Outcome = Verdict;

    fn run<G: Geometry, C: Cpu>(&mut self, search: &mut Search<G, C>) -> Verdict {
        (search as &mut dyn GoalSearch).follow(self.leads.to_vec(), self.rounds)
    }
}

impl Solver {
    /// Searches until one of the `leads` of `position` is met.
    pub(crate) fn follow(
        &mut self,
        position: &Position,
        leads: &[Lead],
        books: BooksInUse,
        allowance: &Allowance,
    ) -> Verdict {
        self.run_errand(position, books, allowance, Follow { leads, rounds: &ROUNDS })
    }

    /// Searches an open goal, with no book.
    pub(crate) fn judge(&mut self, goal: &Goal, allowance: &Allowance) -> Verdict {
        let errand = Follow { leads: &[Lead::of(*goal)], rounds: &[u64::MAX] };
        self.run_errand(&Position::new(goal.geometry.size()), BooksInUse::default(), allowance, errand)
    }

    pub(super) fn run_errand<E: Errand>(
        &mut self,
        position: &Position,
        books: BooksInUse,
        allowance: &Allowance,
        mut errand: E,
    ) -> E::Outcome {
        fn run<G: Geometry, E: Errand>(
            geometry: G,
            cpu: impl Cpu,
            team: &Team,
            allowance: &Allowance,
            errand: &mut E,
        ) -> (E::Outcome, u64, OddsWeights) {
            let lines = &LineNumbering::shared(geometry);
            let on_poll = &mut |_: Positions| {};
            let mut search = Search::new(geometry, cpu, lines, team, on_poll);
            search.limit = allowance.clone();
            (errand.run(&mut search), search.nodes, search.odds.weights)
        }
        let tier = self.tier;
        let size = position.size();
        self.with_team(&[*position], books, allowance, &mut |_| {}, |team, _| {
            with_geometry_and_cpu!(size, tier, |geometry, cpu| run(geometry, cpu, team, allowance, &mut errand))
        })
    }
}

impl<G: Geometry, C: Cpu> Search<'_, G, C> {
    /// What the leads of a book's strategy prove about `position` in one round, as far as that helps with `question`.
    pub fn narrow_by_strategy(&mut self, position: &Position, question: Question) -> Bounds {
        let strategy = self.team.books.strategy_for(position.size());
        strategy.map_or(Bounds::ANY, |strategy| (self as &mut dyn GoalSearch).narrow(strategy, position, question))
    }

    /// A goal's position as the search takes it.
    pub fn node_of(&self, goal: &Goal) -> (LinedNode<G>, HeightsHash) {
        let node = goal.node.narrowed();
        let at = LinedNode::new(self.geometry, self.lines, node);
        let at = if goal.is_real { at } else { at.with_neutral_cells(self.lines) };
        (at, self.lemmas.after_all(self.geometry, HeightsHash::OF_EMPTY_BOARD, node.filled))
    }
}

/// The part of the work on goals that is compiled for each geometry and processor. The rest is compiled once.
trait GoalSearch {
    /// The count of nodes, and where the work must end.
    fn budget(&mut self) -> (u64, &mut Allowance);

    /// Whether an open goal is met, and the cell of the latest move that worked, as a hint. `None` is an interruption.
    fn is_met(&mut self, goal: &Goal) -> Option<(bool, u128)>;
}

impl<G: Geometry, C: Cpu> GoalSearch for Search<'_, G, C> {
    fn budget(&mut self) -> (u64, &mut Allowance) {
        (self.nodes, &mut self.limit)
    }

    fn is_met(&mut self, goal: &Goal) -> Option<(bool, u128)> {
        // A line without a bit cannot be blocked by a neutral cell.
        self.poll().filter(|()| goal.is_real || !self.lines.lacks_sideways)?;
        let (at, heights) = self.node_of(goal);
        let target = goal.target();
        // Only a search tells the prover's move. After that move, the tables have the answer.
        let score = if goal.is_provers_turn {
            self.search(&at, heights, target)?
        } else if let Some(score) = compiled_for!(self.cpu, self.recall_for_either(&at, heights, target)) {
            score
        } else if self.is_far(&at, target) {
            self.visit(&at, heights, target, Work::OF_CALLER)?
        } else {
            self.search(&at, heights, target)?
        };
        Some(((score >= target) == goal.is_provers_turn, self.best_move.into()))
    }
}

impl dyn GoalSearch + '_ {
    fn narrow(&mut self, strategy: StoredStrategy, position: &Position, question: Question) -> Bounds {
        let mut known = Bounds::ANY;
        for finding in strategy.findings(position) {
            // The caller is about to search the real position.
            let leads = finding.leads.into_iter().filter(|lead| !lead.goal.is_real).collect();
            let is_news = question.within(finding.bounds) != question;
            if is_news && (finding.is_sure || matches!(self.follow(leads, &ROUNDS[..1]), Verdict::Met(_))) {
                known = known.intersect(finding.bounds);
            }
        }
        known
    }

    /// Searches until one of `leads` is met. They count as missed only if the first round shows that.
    #[inline(never)]
    fn follow(&mut self, mut leads: Vec<Lead>, rounds: &[u64]) -> Verdict {
        let mut is_in_doubt = false;
        for &nodes in rounds {
            let mut index = 0;
            while let Some(lead) = leads.get(index) {
                match self.judge(&lead.goal, nodes) {
                    Verdict::Met(cell) => return Verdict::Met(cell | lead.owed),
                    Verdict::Missed => _ = leads.remove(index),
                    Verdict::Unknown => index += 1,
                }
            }
            is_in_doubt |= !leads.is_empty();
            leads = leads.into_iter().flat_map(Lead::by_move).collect();
        }
        if is_in_doubt { Verdict::Unknown } else { Verdict::Missed }
    }

    /// Searches an open goal, with at most `nodes`.
    fn judge(&mut self, goal: &Goal, nodes: u64) -> Verdict {
        let (nodes_used, limit) = self.budget();
        let whole = std::mem::replace(limit, limit.capped_by(Cap { time: None, nodes: Some(nodes) }, nodes_used));
        let verdict = self.verdict(goal);
        *self.budget().1 = whole;
        verdict.unwrap_or(Verdict::Unknown)
    }

    fn verdict(&mut self, goal: &Goal) -> Option<Verdict> {
        let (is_met, hint) = self.is_met(goal)?;
        if !is_met || !goal.is_provers_turn {
            return Some(if is_met { Verdict::Met(0) } else { Verdict::Missed });
        }
        let mut moves: Vec<u128> = goal.safe_moves().collect();
        sort_short_list(&mut moves, |&cell| cell != hint);
        for cell in moves {
            // After a safe move, a game that is not open is won, unless that was the last move of a draw.
            let child = goal.after(cell);
            if !child.is_open() || self.is_met(&child)?.0 {
                return Some(Verdict::Met(cell));
            }
        }
        None
    }
}
