//! Random positions, for tests and training.

use crate::rules::{BoardSize, Position};

/// A position with `empty` free cells that is not decided within two plies.
pub fn quiet_position(size: BoardSize, empty: u32, random: &mut fastrand::Rng) -> Position {
    let mut line = vec![Position::new(size)];
    loop {
        let position = line[line.len() - 1];
        if position.empty_cells() == empty {
            return position;
        }
        let quiet: Vec<_> = position.children().filter(|(_, child)| child.obvious_score().is_none()).collect();
        match random.choice(quiet) {
            Some((_, child)) => line.push(child),
            None => {
                let back = if random.u8(..) < 8 { line.len() } else { random.usize(1..12) };
                line.truncate(line.len().saturating_sub(back).max(1));
            }
        }
    }
}
