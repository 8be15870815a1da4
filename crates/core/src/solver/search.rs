//! The solver's node: alpha-beta with a null window, which asks whether the score is at least `target`.
//!
//! [`Search::search`] states the contract, and [`Search::search_node`] is the node, step by step. Two things set it
//! apart from a textbook search:
//!
//! - **The horizon takes the place of depth.** A score tells on which ply the game is won, so the question is whether
//!   one side can win by a certain ply. The plies left until then say how large the subtree is.
//! - **Lemmas take the place of the transposition table.** Each answer is a proof for one player, and comes with the
//!   [premises](crate::tactics::LinedNode) that it rests on. Stored as a lemma, it answers for every position that has
//!   the same column heights and in which those premises are true. `docs/solver.md` works one through.
//!
//! Before it goes through the moves of a node that seems lost, it also tries to [retire a column](super::retiring). High
//! in the tree, it refutes the winner's wrong moves with [assumptions](super::assumptions).
//!
//! Everything here is inlined into one function for each CPU tier. The bulky steps are inlined only under
//! `cfg(optimised)`, which keeps the recursing frame small in other builds.

use super::advice::Watch;
use super::bucket::{Lemma, Query};
use super::lemmas::{HeightsHash, Lemmas};
use super::moves::{Columns, Move, Moves, Screened, follow_up_after, holding_out_after, lowest_lane, threats_after};
use super::positions::{Key, Positions};
use super::team::Team;
use crate::book::Book;
use crate::budget::Allowance;
use crate::guide::odds::Odds;
use crate::rules::{Bits, Geometry, Lanes};
use crate::sys::{CAN_PREFETCH, Cpu, compiled_for, read_ahead};
use crate::tactics::{Facts, LineNumbering, LinedNode, MOST_HOLDING_MOVES};

/// Up to this horizon, the children are cheaper to search than to look up. Below it, an answer is not worth storing.
const LEAF_HORIZON: i32 = 4;
/// The follow-up rule is about the whole rest of the game. It seldom helps if more cells than this lie past the horizon.
const FOLLOW_UP_SLACK: i32 = 16;

/// The horizons from which the dearer steps repay their cost. Tests lower them, so that small positions reach those steps.
#[derive(Clone, Copy)]
pub(super) struct Horizons {
    /// The search tries to retire a column, where it asks for a result.
    pub retiring: i32,
    /// Where it asks how soon the game ends, that horizon is further by some steps of this many plies.
    pub retiring_step: i32,
    /// A *far* horizon: the node takes [step 8](super::far).
    pub far: i32,
}

impl Horizons {
    /// A later `far` would miss the last ply of the embedded book.
    pub const BEST: Horizons = Horizons { retiring: 7, retiring_step: 3, far: 25 };
}

/// One thread's search.
pub(super) struct Search<'a, G: Geometry, C> {
    pub geometry: G,
    pub cpu: C,
    pub columns: Columns<'a, G, C>,
    pub lines: &'a LineNumbering<G>,
    pub lemmas: Lemmas<'a, G>,
    pub positions: Positions<'a>,
    /// No position in the books has fewer empty cells.
    pub books_end: i32,
    /// What the latest answer rests on: the second result of [`search`](Self::search).
    pub premises: Facts<G>,
    /// The cell of the latest move that reached its target, as a hint.
    pub best_move: G::Bits,
    pub horizons: Horizons,
    pub odds: Odds,
    /// How often the odds have been too poor to retire a column.
    pub tries_passed_up: u32,
    /// No column is retired in a position with more empty cells.
    pub retiring_start: i32,
    pub nodes: u64,
    /// Up to this count of nodes, none takes step 8: they lie under one that the network expects to be cheap.
    pub plain_until: u64,
    pub team: &'a Team<'a>,
    /// Where the work on the present position must end.
    pub limit: Allowance,
    /// The count of nodes when the work on that position began.
    pub started_at: u64,
    /// The counts of nodes at the latest [poll](Self::poll), and from which the next is due.
    pub last_poll: u64,
    pub next_poll: u64,
    /// Is given the table of positions at each poll.
    pub on_poll: &'a mut dyn FnMut(Positions),
    /// The open questions above the current node, from the root down.
    pub path: Vec<(Key, i32)>,
    /// An index into `path` that another thread has answered, and its answer.
    pub answered: Option<(usize, i32)>,
    /// The moves being tried at the nodes above the current one that have a far horizon, from the root down.
    pub watches: Vec<Watch<G::Bits>>,
}

impl<'a, G: Geometry, C: Cpu> Search<'a, G, C> {
    pub fn new(
        geometry: G,
        cpu: C,
        lines: &'a LineNumbering<G>,
        team: &'a Team,
        on_poll: &'a mut dyn FnMut(Positions),
    ) -> Self {
        let last_ply = team.books.books_for(geometry.size()).map(Book::last_ply).max();
        // A virtual position is in no book. And a line without a bit cannot be blocked by a neutral cell.
        let whole_plies = team.books.books_for(geometry.size()).map(Book::plies).max().unwrap_or(0);
        let retiring_start = if lines.lacks_sideways { 0 } else { (geometry.size().cells() - whole_plies) as i32 };
        Search {
            geometry,
            cpu,
            columns: Columns::new(geometry, cpu, lines, team.weights),
            lines,
            lemmas: Lemmas::new(geometry, team.lemmas, team.marks.is_some()),
            positions: Positions::default(),
            books_end: last_ply.map_or(i32::MAX, |ply| (geometry.size().cells() - ply) as i32),
            premises: Facts::none(),
            best_move: G::Bits::ZERO,
            horizons: team.horizons,
            odds: Odds::new(team.odds),
            tries_passed_up: 0,
            retiring_start,
            nodes: 0,
            plain_until: 0,
            team,
            limit: team.share.clone(),
            started_at: 0,
            last_poll: 0,
            next_poll: 0,
            on_poll,
            path: Vec::new(),
            answered: None,
            watches: Vec::new(),
        }
    }

    /// Is the mover's score at least `target`? `heights` is the hash of the node's column heights.
    ///
    /// | Result | Meaning | [`premises`](Self::premises) then holds |
    /// |---|---|---|
    /// | `Some(bound)`, `bound >= target` | The score is at least `bound` | Facts about the mover |
    /// | `Some(bound)`, `bound < target` | The score is at most `bound` | Facts about the opponent |
    /// | `None` | The search was interrupted, and this node has stored nothing | Nothing of use |
    ///
    /// The bound holds in every position with these heights in which the premises are true. They have the assumption
    /// only if `at` has it, so the answer for a strict node is sound.
    ///
    /// The caller sees to it that the mover cannot win at once, and has a *safe* move: one after which the opponent
    /// cannot win at once. So the score, and any bound, is within `node.worst()..=node.best()`.
    #[cfg_attr(optimised, inline(always))]
    pub fn search(&mut self, at: &LinedNode<G>, heights: HeightsHash, target: i32) -> Option<i32> {
        let node = &at.node;
        debug_assert!(node.is_sound(self.geometry, at.is_real), "an illegal node: {node:?}");
        #[cfg(feature = "training")]
        let nodes_before = self.nodes;
        let score = compiled_for!(self.cpu, self.search_node(at, heights, target))?;
        #[cfg(feature = "training")]
        if let Some(answers) = self.team.answers {
            let cell = (score >= target).then_some(self.best_move);
            answers.note(self.geometry, node, target, cell, self.nodes - nodes_before);
        }
        debug_assert!(self.is_possible(at, score, target), "{node:?} cannot score {score} on those premises");
        Some(score)
    }

    /// Whether the latest answer is in range, and its premises are true.
    fn is_possible(&self, at: &LinedNode<G>, score: i32, target: i32) -> bool {
        (at.node.worst()..=at.node.best()).contains(&score)
            && (self.premises & !at.everything(score >= target)).is_empty()
    }

    /// The node. Its steps go from the cheapest to the dearest, and the first that finds an answer ends it.
    ///
    /// A node does not look for its own lemmas: its parent has done that, for all its children at once.
    #[inline(always)]
    fn search_node(&mut self, at: &LinedNode<G>, heights: HeightsHash, target: i32) -> Option<i32> {
        let node = &at.node;
        self.nodes += 1;

        // Step 1. Answer what the number of empty cells decides. Nobody wins on the next two plies, so with two cells
        // left it is a draw, and no loss comes before the fourth ply.
        if node.empty <= 2 {
            return Some(self.proved(0, at.draw_at_the_end(self.lines, target <= 0)));
        }
        if node.worst() >= target {
            return Some(self.proved(node.worst(), at.survival(self.geometry, self.lines)));
        }

        self.lemmas.prepare_to_write(heights);
        let score = 'answer: {
            // Step 2. Generate the safe moves. The others lose at once, and are never tried. If there is only one,
            // there is nothing to rank.
            let safe = self.geometry.safe_moves(node.filled, node.their_threats);
            if !safe.without_lowest().any() {
                break 'answer self.search_only_move(at, heights, safe, target)?;
            }
            let geometry = self.geometry;
            let lines = self.lines;
            let needs_quick_win = node.best() - 1 < target;
            let uses_lemmas = node.horizon(target) > LEAF_HORIZON;

            // Step 3. List the moves, and start to load what later steps read. The lemmas are seldom in the cache,
            // and steps 4 and 5 run while they are on their way.
            let mut moves = Moves::new(geometry, safe);
            if !needs_quick_win {
                self.columns.look_up(&moves, heights, uses_lemmas.then_some(&self.lemmas));
            }

            // Step 4. Look for a quick win: a move that leaves the opponent no safe move, and so wins on the third
            // ply. Without one, the score is below the best. Either way, every child that is searched has a safe move.
            let winning = self.columns.find_threats(node, &mut moves);
            if winning.any() {
                self.best_move = winning;
                break 'answer self.proved(node.best(), at.quick_win(geometry, lines, winning));
            }
            if needs_quick_win {
                break 'answer self.proved(node.best() - 1, at.no_quick_win(geometry, lines, safe));
            }

            // Step 5. Look for a move after which following up reaches the target with no search: by holding out for
            // long enough, or for the whole game. Failing that, rank the moves.
            let may_hold_out = target < 0 && node.horizon(target) <= 2 * MOST_HOLDING_MOVES;
            if may_hold_out && let Some(floor) = self.hold_out(at, &moves, target) {
                break 'answer floor;
            }
            if uses_lemmas {
                self.columns.read_ahead(&moves);
            }
            let may_follow_up = node.empty - node.horizon(target) <= FOLLOW_UP_SLACK && !may_hold_out;
            let mut hopeful = if may_follow_up { self.columns.find_follow_ups(node, &moves, target) } else { 0 };
            while hopeful != 0 {
                let Move { cell, threats, .. } = moves.in_lane(geometry, lowest_lane(hopeful));
                if let Some(floor) = self.follow_up(at, cell, threats, target) {
                    self.best_move = cell;
                    break 'answer floor;
                }
                hopeful &= hopeful - 1;
            }
            if CAN_PREFETCH {
                self.columns.rank(at, &mut moves, target);
            }

            // Step 6. Test the lemmas of all the children before searching any. One for the mover ends the node, even
            // if its move ranks last. One for the opponent spares a search in step 9.
            let screened = if uses_lemmas { self.columns.screen(at, &moves, target) } else { Screened::NONE };
            let mut promising = screened.may_succeed;
            while promising != 0 {
                let Move { column, cell, threats, .. } = moves.in_lane(geometry, lowest_lane(promising));
                let true_after_move = at.own | lines.of_disc(cell) | Facts::holding(threats);
                let query = Query::new(true_after_move, node.empty, target);
                let bucket = self.lemmas.at(self.lemmas.after(heights, column), node.filled | cell);
                if let Some(lemma) = bucket.find(self.cpu, query) {
                    self.best_move = cell;
                    break 'answer self.proved(lemma.floor, at.before_move(geometry, lines, cell, lemma.premises));
                }
                promising &= promising - 1;
            }
            // Without a prefetch there was no wait to fill, and step 6 often spares the ranks.
            if !CAN_PREFETCH {
                self.columns.rank(at, &mut moves, target);
            }

            // Step 7. Now and then, look at the limits and at what the other threads have proved.
            if self.nodes >= self.next_poll {
                self.poll()?;
            }

            // Step 8. A large subtree repays a slower form of step 9, which also reads the books and the table of
            // positions, asks the network's advice, may skip moves, and shares them with other threads.
            if self.is_far(at, target) && self.nodes >= self.plain_until {
                break 'answer self.search_far(at, heights, &mut moves, screened, target)?;
            }

            // Step 9. Search the moves, best first. A move reaches `target` exactly if the opponent then does not
            // reach `1 - target`. One such move is a proof for the mover; the opponent's needs an answer to them all.
            let mut best = node.worst();
            let mut refutations = Facts::none();
            let mut may_retire = self.may_retire(node, target);
            while let Some(Move { lane, column, cell, threats }) = self.columns.take_best(&mut moves) {
                let child = at.child(lines, cell, threats);
                let child_heights = self.lemmas.after(heights, column);
                let may_fail = screened.may_fail >> lane & 1 == 1;
                let recalled = if may_fail { self.recall(&child, child_heights, 1 - target) } else { None };
                let score = -match recalled {
                    Some(score) => score,
                    None => self.search(&child, child_heights, 1 - target)?,
                };
                if score >= target {
                    self.best_move = cell;
                    break 'answer self.proved(score, at.before_move(geometry, lines, cell, self.premises));
                }
                best = best.max(score);
                refutations = refutations | self.premises;

                // Once the best move has failed, the others are likely to. Try to refute them all in a smaller game.
                if std::mem::take(&mut may_retire)
                    && let Some(score) = self.refute_by_retiring(at, heights, &mut moves, screened, target, None)?
                {
                    break 'answer score;
                }
            }
            self.proved(best, refutations | at.restraint(geometry, lines))
        };

        // Step 10. Store the answer as a lemma.
        if node.horizon(target) >= LEAF_HORIZON {
            self.learn(at, heights, score, target);
        }
        Some(score)
    }

    /// Whether a question has a far horizon, and a key for the table of positions.
    #[cfg_attr(optimised, inline(always))]
    pub fn is_far(&self, at: &LinedNode<G>, target: i32) -> bool {
        at.node.horizon(target) >= self.horizons.far && (at.is_real || Key::has_room_for_virtual(self.geometry.size()))
    }

    /// Steps 3 to 6 and 9 of [the node](Self::search_node), when `cell` is the only safe move. They need no vectors.
    #[cfg_attr(optimised, inline(always))]
    fn search_only_move(&mut self, at: &LinedNode<G>, heights: HeightsHash, cell: G::Bits, target: i32) -> Option<i32> {
        let geometry = self.geometry;
        let lines = self.lines;
        let node = &at.node;

        // Step 3. Start to load the child's lemmas.
        let child_heights = self.lemmas.after(heights, geometry.column_of(cell));
        let bucket = self.lemmas.prefetch(child_heights);

        // Step 4. Look for a quick win.
        let (threats, winning) = threats_after(geometry, node, cell);
        if winning.any() {
            return Some(self.proved(node.best(), at.quick_win(geometry, lines, cell)));
        }
        if node.best() - 1 < target {
            return Some(self.proved(node.best() - 1, at.no_quick_win(geometry, lines, cell)));
        }

        // Step 5. Try the follow-up rule.
        bucket.iter().for_each(read_ahead);
        if let Some(floor) = self.follow_up(at, cell, threats, target) {
            return Some(floor);
        }

        // Steps 6 and 9. Ask the child's lemmas, first for the mover and then for the opponent, or else search it.
        let child = at.child(lines, cell, threats);
        let query = Query::new(child.everything(false), node.empty, target);
        let score = match self.lemmas.at(child_heights, node.filled | cell).find(self.cpu, query) {
            Some(lemma) => self.proved(lemma.floor, lemma.premises),
            None => -match self.recall(&child, child_heights, 1 - target) {
                Some(score) => score,
                None => self.search(&child, child_heights, 1 - target)?,
            },
        };
        if score >= target {
            Some(self.proved(score, at.before_move(geometry, lines, cell, self.premises)))
        } else {
            Some(self.proved(score, self.premises | at.restraint(geometry, lines)))
        }
    }

    /// The score `target`, which is a loss, if one of `moves` secures it by the rule for holding out.
    #[cfg_attr(optimised, inline(always))]
    fn hold_out(&mut self, at: &LinedNode<G>, moves: &Moves<G::Bits>, target: i32) -> Option<i32> {
        let its_moves = at.node.horizon(target) / 2;
        let holds = self.columns.find_holds(&at.node, moves, its_moves);
        if holds == 0 {
            return None;
        }
        let Move { cell, threats, .. } = moves.in_lane(self.geometry, lowest_lane(holds));
        let proof = holding_out_after(self.geometry, &at.node, cell, threats, its_moves);
        self.best_move = cell;
        Some(self.proved(target, at.holding_out(self.geometry, self.lines, cell, &proof)))
    }

    /// A score of at least `target`, if a disc on `cell` secures one by the follow-up rule. `threats` are the mover's
    /// after that move.
    #[cfg_attr(optimised, inline(always))]
    pub fn follow_up(&mut self, at: &LinedNode<G>, cell: G::Bits, threats: G::Bits, target: i32) -> Option<i32> {
        let proof = follow_up_after(self.geometry, &at.node, cell, threats);
        if !proof.holds().any() {
            return None;
        }
        // A draw needs fewer premises than a win with no threat, so claim no more than was asked.
        let settles_for_draw = target <= 0 && !proof.sure_threats.any();
        let floor = if settles_for_draw { 0 } else { proof.floor(at.node.empty - 1) };
        if floor < target {
            return None;
        }
        Some(self.proved(floor, at.following_up(self.geometry, self.lines, cell, &proof, target > 0)))
    }

    /// A score of at least `target`, if a stored lemma gives the mover one.
    #[cfg_attr(optimised, inline(always))]
    pub fn recall(&mut self, at: &LinedNode<G>, heights: HeightsHash, target: i32) -> Option<i32> {
        let query = Query::new(at.everything(true), at.node.empty, target);
        let lemma = self.lemmas.at(heights, at.node.filled).find(self.cpu, query)?;
        Some(self.proved(lemma.floor, lemma.premises))
    }

    /// A score on either side of `target`, if a stored lemma gives one.
    #[inline(always)]
    pub fn recall_for_either(&mut self, at: &LinedNode<G>, heights: HeightsHash, target: i32) -> Option<i32> {
        let query = Query::new(at.everything(false), at.node.empty - 1, 1 - target);
        match self.lemmas.at(heights, at.node.filled).find(self.cpu, query) {
            Some(lemma) => Some(self.proved(-lemma.floor, lemma.premises)),
            None => self.recall(at, heights, target),
        }
    }

    /// Stores the latest answer as a lemma. A lemma is always a lower bound for its player, so an upper bound for the
    /// mover is turned round.
    #[cfg_attr(optimised, inline(always))]
    fn learn(&self, at: &LinedNode<G>, heights: HeightsHash, score: i32, target: i32) {
        let node = &at.node;
        let is_movers = score >= target;
        let floor = if is_movers { score } else { -score };
        let mut lemma = Lemma { floor, premises: self.premises };
        // Only these boards can have lines without a bit. No premise can say that such a line is blocked, so the lemma
        // asks for all the player's discs in it.
        if G::Bits::IS_WIDE || !G::IS_FOUR {
            let discs = if is_movers { node.mover } else { node.opponent };
            lemma.premises = lemma.premises | Facts::holding(discs & self.lines.unnumbered);
        }
        let empty_on_players_turn = node.empty - i32::from(!is_movers);
        self.lemmas.at(heights, node.filled).add(lemma, empty_on_players_turn);
    }

    /// Gives an answer: returns its `score`, and leaves its `premises` for the caller.
    #[cfg_attr(optimised, inline(always))]
    pub fn proved(&mut self, score: i32, premises: Facts<G>) -> i32 {
        self.premises = premises;
        score
    }
}
