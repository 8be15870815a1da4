//! Finds a position in a strategy, whatever the order of its moves was.
//!
//! The strategy is played from the empty board. The opponent may play on any cell on which the position has a disc of the
//! opponent's, and a line of play ends if the prover's reply is not in the position too. A line that uses up all the discs
//! is a game in which the prover has followed its certificate, so the position is as good for it as the empty board.
//!
//! A line that leaves the stored steps sooner proves nothing. But it tells which columns the prover has retired, and the
//! position without those is far less work for the solver.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{Goal, Link, Root, StoredStrategy};
use crate::rules::{Bits, Geometry, Position};
use crate::score::Bounds;
use crate::sorting::sort_short_list;
use crate::tactics::{Node, Retirement};

/// A position of a real game takes a few hundred at most. This bounds the work for a file of nonsense.
const MOST_STEPS: usize = 20_000;
/// Only the leads from the longest lines are kept.
const MOST_LEADS: usize = 4;

/// A goal that gives the prover its result in some real position, if it is met. It is open.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    pub goal: Goal,
    /// The cell of a move that the prover must make first, such as its answer in a retired column, if there is one.
    pub owed: u128,
    /// How many discs of the position its line of play has left unexplained.
    unexplained: u32,
}

impl Lead {
    pub fn of(goal: Goal) -> Lead {
        Lead { goal, owed: 0, unexplained: 0 }
    }

    /// On the prover's turn, a lead for each of its moves, from the centre outwards. Otherwise just this one.
    pub fn by_move(self) -> Vec<Lead> {
        let Goal { geometry, is_provers_turn, .. } = self.goal;
        if !is_provers_turn {
            return vec![self];
        }
        let after =
            |column| Some(Lead { goal: self.goal.after_move_in(column)?, owed: self.goal.landing(column), ..self });
        geometry.size().centre_first().filter_map(after).collect()
    }
}

/// What one player's strategy says of a position.
pub(crate) struct Finding {
    /// The position's bounds, if the prover gets its result.
    pub bounds: Bounds,
    /// Whether the strategy shows that it does.
    pub is_sure: bool,
    /// Whether it also has the prover's move, if that is next.
    pub has_move: bool,
    /// The likeliest first.
    pub leads: Vec<Lead>,
}

impl StoredStrategy<'_> {
    /// For each player that has a strategy. `position` must be on its board, and have no obvious score.
    pub fn findings(self, position: &Position) -> impl Iterator<Item = Finding> {
        self.roots().map(move |root| Replay::run(self, root, position))
    }

    /// What it shows with no search.
    pub fn bounds(self, position: &Position) -> Bounds {
        let sure = self.findings(position).filter(|finding| finding.is_sure);
        sure.fold(Bounds::ANY, |known, finding| known.intersect(finding.bounds))
    }
}

struct Replay<'a> {
    strategy: StoredStrategy<'a>,
    /// The position's discs.
    provers: u128,
    opponents: u128,
    is_provers_turn: bool,
    seen: HashSet<u128>,
    is_sure: bool,
    leads: Vec<Lead>,
}

impl Replay<'_> {
    fn run(strategy: StoredStrategy, root: Root, position: &Position) -> Finding {
        let (mover, filled) = position.bits::<u128>();
        let is_provers_turn = position.side_to_move() == root.prover;
        let provers = if is_provers_turn { mover } else { mover ^ filled };
        let (seen, leads) = Default::default();
        let mut replay =
            Replay { strategy, provers, opponents: provers ^ filled, is_provers_turn, seen, is_sure: false, leads };

        let start = Goal::on_empty_board(position.size(), root.prover, root.floor);
        let has_move = [false, true].into_iter().any(|is_mirrored| {
            let step = root.step.mirrored_if(is_mirrored);
            if start.is_provers_turn {
                replay.reply(&start, strategy.first_move(step), 0)
            } else {
                replay.step(&start, step, 0)
            }
        });
        let for_prover = Bounds { lower: root.floor, ..Bounds::ANY };
        Finding {
            bounds: if is_provers_turn { for_prover } else { -for_prover },
            is_sure: has_move || replay.is_sure,
            has_move,
            leads: replay.leads,
        }
    }

    /// The position's discs that a line of play has not come to.
    fn unexplained(&self, goal: &Goal) -> u128 {
        (self.provers | self.opponents) & !goal.node.filled
    }

    /// With the opponent to move. Returns whether some line of play leads to the position, and has the prover's move there.
    fn step(&mut self, goal: &Goal, step: Link, owed: u128) -> bool {
        if self.unexplained(goal) == 0 {
            return true;
        }
        // Two visits that are taken for one only lose a line of play.
        let visit = goal.geometry.key(goal.node.mover, goal.node.filled)
            ^ (2 * step.place as u128 + u128::from(step.is_mirrored)).rotate_right(32);
        if self.seen.len() >= MOST_STEPS || !self.seen.insert(visit) {
            return false;
        }
        let strategy = self.strategy;
        if let Some((retirement, smaller, next)) = strategy.retirement(step, goal) {
            let Some(unanswered) = self.play_out(goal, &retirement) else { return false };
            return (owed == 0 || unanswered == 0) && self.step(&smaller, next, owed | unanswered);
        }
        goal.safe_moves().any(|cell| {
            cell & self.opponents != 0
                && self.reply(&goal.after(cell), strategy.reply(step, goal.geometry.column_of(cell)), owed)
        })
    }

    /// The same with the prover to move. `reply` is its column and the next step, unless the move is left to the solver.
    fn reply(&mut self, goal: &Goal, reply: Option<(usize, Link)>, owed: u128) -> bool {
        let is_position = self.unexplained(goal) == 0;
        self.is_sure |= is_position;
        let Some((column, next)) = reply else {
            self.add_lead(goal, owed);
            return false;
        };
        let cell = goal.landing(column);
        is_position || (cell & self.provers != 0 && self.step(&goal.after(cell), next, owed))
    }

    /// Checks that the position's discs in the retired columns are moves of the opponent's, each with the prover's answer.
    /// The last may still lack that, and then the cell of the answer is returned.
    fn play_out(&self, goal: &Goal, retirement: &Retirement<u128>) -> Option<u128> {
        let geometry = goal.geometry;
        let mut filled = goal.node.filled;
        loop {
            let moves = geometry.playable(filled) & retirement.conceded() & self.opponents;
            let answer = |cell| retirement.answer(geometry, filled, cell);
            match moves.cells().find(|&cell| answer(cell) & self.provers != 0) {
                Some(cell) => filled |= cell | answer(cell),
                None => {
                    let left = (self.provers | self.opponents) & retirement.cells & !filled;
                    let is_owed = self.is_provers_turn && left == moves && left.count() == 1;
                    return if left == 0 { Some(0) } else { is_owed.then(|| answer(left)) };
                }
            }
        }
    }

    /// `left_at` is where a line of play has left the stored steps, with the prover to move.
    fn add_lead(&mut self, left_at: &Goal, owed: u128) {
        let unexplained = self.unexplained(left_at);
        let Node { mover, opponent, filled, .. } = left_at.node;
        let mut discs = [mover | (self.provers & unexplained), opponent | (self.opponents & unexplained)];
        let is_provers_turn = self.is_provers_turn && owed == 0;
        if !is_provers_turn {
            discs.reverse();
        }
        let node = Node::of_discs(left_at.geometry, discs, filled | unexplained);
        let lead = Lead { goal: Goal { node, is_provers_turn, ..*left_at }, owed, unexplained: unexplained.count() };
        // With the conceded cells, the opponent may have a line that it lacks on the real board.
        let geometry = left_at.geometry;
        let opponents = discs[usize::from(is_provers_turn)];
        if !lead.goal.is_open()
            || geometry.fitting_sideways_steps().any(|step| geometry.line_starts(opponents, step) != 0)
        {
            return;
        }
        let identity = |lead: &Lead| (lead.goal.node.filled, lead.goal.node.mover, lead.goal.node.opponent);
        match self.leads.iter_mut().find(|other| identity(other) == identity(&lead)) {
            Some(same) => same.unexplained = same.unexplained.min(lead.unexplained),
            None => self.leads.push(lead),
        }
        sort_short_list(&mut self.leads, |lead| (lead.unexplained, Reverse(lead.goal.node.filled.count())));
        self.leads.truncate(MOST_LEADS);
    }
}
