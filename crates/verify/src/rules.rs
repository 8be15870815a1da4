//! The rules of inference. Each works out what one player, the *prover*, is sure of, from what it is sure of later.

use crate::board::{Board, Cells, Lines, each};
use crate::error::{Fault, require};

/// What the prover relies on in a position. Every other filled cell counts as the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    /// The cells that are not empty.
    pub filled: Cells,
    /// Filled cells that are the prover's.
    pub discs: Cells,
    /// Empty cells on which the prover would complete a line.
    pub threats: Cells,
}

/// What the prover is sure of in a [`Spot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guarantee {
    /// Above zero, the prover wins, by a move that is made while at least so many cells are empty. Otherwise the
    /// opponent does not win while more than minus so many are, so zero is a draw or better.
    pub value: i32,
    /// The value holds if none of these lines counts for the opponent.
    pub blocks: Lines,
}

impl Guarantee {
    pub(crate) fn of(value: i32) -> Guarantee {
        Guarantee { value, blocks: Lines::default() }
    }

    /// The value as a score: a win counts the winner's moves that were still to come, the winning one included.
    pub fn score(&self) -> i32 {
        self.value.signum() * ((self.value.abs() + 1) / 2)
    }
}

fn count(cells: Cells) -> i32 {
    cells.count_ones() as i32
}

/// How the prover answers in the columns that it retires.
pub(crate) struct Pairing {
    /// All their empty cells.
    pub cells: Cells,
    /// Those that the opponent may get.
    conceded: Cells,
    /// Those that the prover gets if they are filled.
    sure: Cells,
    /// The sure cells on which the prover wins. Nothing above one is ever filled.
    threats: Cells,
    /// Whether the prover can afford to move first there.
    is_all_conceded: bool,
}

impl Board {
    pub(crate) fn empty_cells(&self, spot: Spot) -> i32 {
        count(self.all & !spot.filled)
    }

    /// The spot with every threat that its discs make, beside those that it states.
    pub(crate) fn with_threats(&self, spot: Spot) -> Spot {
        Spot { threats: (spot.threats & !spot.filled) | self.threats(spot.discs, spot.filled), ..spot }
    }

    /// With the prover to move: a full board, a win at once, or else whatever `go_on` shows.
    pub(crate) fn provers_turn(
        &self,
        spot: Spot,
        go_on: impl FnOnce(Spot) -> Result<Guarantee, Fault>,
    ) -> Result<Guarantee, Fault> {
        if spot.filled == self.all || spot.threats & self.playable(spot.filled) != 0 {
            return Ok(Guarantee::of(self.empty_cells(spot)));
        }
        go_on(spot)
    }

    /// With the prover to move: a disc in `column`, and then whatever `go_on` shows.
    pub(crate) fn reply(
        &self,
        spot: Spot,
        column: u32,
        go_on: impl FnOnce(Spot) -> Result<Guarantee, Fault>,
    ) -> Result<Guarantee, Fault> {
        let cell = self.playable(spot.filled) & self.column(column);
        require(cell != 0, "a reply is in a column that is full, or off the board")?;
        let after = go_on(self.with_threats(Spot { filled: spot.filled | cell, discs: spot.discs | cell, ..spot }))?;
        Ok(Guarantee { blocks: after.blocks - self.lines_through(cell), ..after })
    }

    /// With the opponent to move: the worst of all its moves, each followed by the [prover's turn](Self::provers_turn).
    pub(crate) fn every_move(
        &self,
        spot: Spot,
        mut go_on: impl FnMut(Spot) -> Result<Guarantee, Fault>,
    ) -> Result<Guarantee, Fault> {
        let playable = self.playable(spot.filled);
        // The lines that one of these moves would complete.
        let blocks = self.lines_one_short(spot.filled) - self.lines_through(self.all & !spot.filled & !playable);
        // No move leaves the prover this much. On a full board, which has no moves, it is a draw.
        let mut worst = Guarantee { value: self.empty_cells(spot), blocks };
        for cell in each(playable) {
            let after = Spot { filled: spot.filled | cell, threats: spot.threats & !cell, ..spot };
            let Guarantee { value, blocks } = self.provers_turn(after, &mut go_on)?;
            worst = Guarantee { value: worst.value.min(value), blocks: worst.blocks | blocks };
        }
        Ok(worst)
    }

    /// With the opponent to move: one move ahead, after which a prover who cannot win at once plays anywhere.
    pub(crate) fn glance(&self, spot: Spot) -> Result<Guarantee, Fault> {
        self.every_move(spot, |after| Ok(Guarantee::of(1 - self.empty_cells(after))))
    }

    /// With the opponent to move: the prover retires every column.
    pub(crate) fn follow_up(&self, spot: Spot) -> Result<Guarantee, Fault> {
        Ok(self.retire(spot, &self.pair(spot, self.all)?, Guarantee::of(0)))
    }

    /// Pairs the empty cells of some whole `columns` from the top down. The prover answers a lower cell with the upper
    /// one, and a cell that is left over at the bottom with another such.
    pub(crate) fn pair(&self, spot: Spot, columns: Cells) -> Result<Pairing, Fault> {
        let cells = columns & !spot.filled;
        let unplayable = cells & !self.playable(spot.filled);
        let mut upper = self.upper_rows;
        if count(cells) % 2 == 1 {
            // One column is paired from a threat down instead, which leaves out an odd number of cells above it.
            let pivots = spot.threats & unplayable & !upper;
            require(pivots != 0, "it pairs an odd number of cells, and has no threat to make that even")?;
            upper ^= self.column(pivots.trailing_zeros() / (self.height + 1));
        }
        let mut threats = 0;
        let mut reachable = cells;
        for threat in each(spot.threats & unplayable & upper) {
            if threat & reachable != 0 {
                threats |= threat;
                let above = self.column(threat.ilog2() / (self.height + 1)) & !(threat | (threat - 1));
                reachable &= !above;
            }
        }
        let sure = reachable & unplayable & upper;
        Ok(Pairing { cells, conceded: reachable & !sure, sure, threats, is_all_conceded: false })
    }

    /// Gives the opponent all the empty cells of some whole `columns`. The prover answers each move there with another,
    /// on top of it if there is room.
    pub(crate) fn concede(&self, spot: Spot, columns: Cells) -> Result<Pairing, Fault> {
        let cells = columns & !spot.filled;
        require(count(cells) % 2 == 0, "it concedes an odd number of cells")?;
        Ok(Pairing { cells, conceded: cells, sure: 0, threats: 0, is_all_conceded: true })
    }

    /// With the opponent to move: the prover follows `pairing` in its columns. In the rest it plays for the `smaller`
    /// guarantee, which is that of the same spot with those columns full.
    pub(crate) fn retire(&self, spot: Spot, pairing: &Pairing, smaller: Guarantee) -> Guarantee {
        let Pairing { cells, conceded, sure, threats, is_all_conceded } = *pairing;

        // The opponent may complete a line in the smaller game, or with conceded cells alone.
        let mut by_conceding = self.lines_within(spot.filled | conceded) - self.lines_within(spot.filled);
        if is_all_conceded {
            // Each disc there is covered at once, so a vertical line can gain only one.
            by_conceding.0[0] &= self.lines_one_short(spot.filled).0[0];
        }
        // But it completes none that has a cell that it never gets, or that lies just above a line of the prover's.
        let own_lines = self.lines_within(spot.discs | sure);
        let Lines([_, falling, across, rising]) = own_lines;
        let too_late = Lines([0, falling << 1, across << 1, rising << 1]);
        let blocks = (smaller.blocks | by_conceding) - self.lines_through(cells & !conceded) - too_late;

        // The opponent puts off a loss by filling all that it can: not a threat, the cell below it, or those above.
        let never_filled = count(cells & !conceded & !sure) + 2 * count(threats);
        let has_last_move = (self.empty_cells(spot) - count(cells)) % 2 == 0;
        let value = match smaller.value {
            win @ 1.. => win + never_filled,
            // It hastens a win by leaving the retired cells empty.
            loss @ ..0 => loss - count(cells),
            0 if is_all_conceded => 0,
            // The prover would have to move first in the pairs, and then nothing is sure.
            0 if !has_last_move => (1 - count(cells)).min(0),
            0 if threats != 0 => never_filled - 1,
            0 => i32::from(own_lines != Lines::default()),
        };
        Guarantee { value, blocks }
    }
}
