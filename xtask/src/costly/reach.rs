//! How often each position comes up.

use fourline_core::BoardSize;
use fourline_core::internals::children;

use super::slots::Slots;

/// For each ply through `last`, and each of its slots, the chance that a game of random moves gets there.
pub fn chances_by_ply(size: BoardSize, last: u32) -> Vec<Vec<f32>> {
    let mut by_ply = vec![vec![1.0]];
    let mut slots = Slots::new(size, 0);
    for ply in 1..=last {
        let next_slots = Slots::new(size, ply);
        let mut next = vec![0.0; next_slots.count()];
        for (slot, &chance) in by_ply[ply as usize - 1].iter().enumerate().filter(|&(_, &chance)| chance > 0.0) {
            let position = slots.position(slot).expect("a game gets there");
            let share = chance / position.legal_moves().count() as f32;
            children(&position).for_each(|child| next[next_slots.of(&child)] += share);
        }
        by_ply.push(next);
        slots = next_slots;
    }
    by_ply
}
