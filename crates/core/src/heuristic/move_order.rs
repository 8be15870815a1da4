//! The moves of one node of the time-limited search, in the order in which they are tried.

use crate::rules::MAX_WIDTH;

/// Sends a move behind all that have not had a turn.
const PUT_OFF: u16 = 1 << 15;
const NO_MOVE: u16 = u16::MAX;
const COLUMN_BITS: u32 = MAX_WIDTH.ilog2();

pub(super) struct MoveOrder {
    /// By column: a move's rank, or its index once it is put off, above the column. The least comes next.
    keys: [u16; MAX_WIDTH],
    turns: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    pub column: usize,
    /// How many moves had a turn before this one's first.
    pub index: u16,
    pub was_put_off: bool,
}

impl MoveOrder {
    #[inline(always)]
    pub fn new() -> MoveOrder {
        MoveOrder { keys: [NO_MOVE; MAX_WIDTH], turns: 0 }
    }

    /// A lower rank comes sooner. Ranks are at most 256.
    #[inline(always)]
    pub fn add(&mut self, column: usize, rank: u16) {
        self.keys[column % MAX_WIDTH] = rank << COLUMN_BITS | column as u16;
    }

    #[inline(always)]
    pub fn take(&mut self) -> Option<Turn> {
        let key = self.keys.into_iter().fold(NO_MOVE, u16::min);
        if key == NO_MOVE {
            return None;
        }
        let column = usize::from(key) % MAX_WIDTH;
        let was_put_off = key >= PUT_OFF;
        let index = if was_put_off { (key ^ PUT_OFF) >> COLUMN_BITS } else { self.turns };
        self.keys[column] = NO_MOVE;
        self.turns += 1;
        Some(Turn { column, index, was_put_off })
    }

    #[inline(always)]
    pub fn put_off(&mut self, Turn { column, index, .. }: Turn) {
        self.add(column, PUT_OFF >> COLUMN_BITS | index);
    }

    /// Keeps only the moves that were put off.
    #[inline(always)]
    pub fn drop_the_rest(&mut self) {
        self.keys = self.keys.map(|key| if key < PUT_OFF { NO_MOVE } else { key });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_that_is_put_off_comes_last_and_keeps_its_index() {
        let mut order = MoveOrder::new();
        [(15, 0), (0, 256), (3, 7), (2, 7)].into_iter().for_each(|(column, rank)| order.add(column, rank));
        let turns = [(); 3].map(|()| order.take().unwrap());
        assert_eq!(turns.map(|turn| (turn.column, turn.index)), [(15, 0), (2, 1), (3, 2)]);
        order.put_off(turns[2]);
        order.put_off(turns[1]);
        assert_eq!(order.take(), Some(Turn { column: 0, index: 3, was_put_off: false }));
        order.add(5, 1);
        order.drop_the_rest();
        let again = |turn| Some(Turn { was_put_off: true, ..turn });
        assert_eq!([(); 3].map(|()| order.take()), [again(turns[1]), again(turns[2]), None]);
    }
}
