//! The checker's rules against plain minimax, with no solver: steps are made up at random, and each lemma that the
//! checker works out must be true of the game that `docs/certificates.md` says it describes.

use std::collections::BTreeMap;
use std::io::Cursor;

use fastrand::Rng;
use fourline_verify::{Checker, Lemma, Spot};
use rustc_hash::FxHashMap as HashMap;

struct Board {
    width: usize,
    height: usize,
    connect: usize,
    /// The direction of each line, in the checker's order, and its cells.
    lines: Vec<(usize, u128)>,
}

impl Board {
    fn new(width: usize, height: usize, connect: usize) -> Board {
        let mut board = Board { width, height, connect, lines: Vec::new() };
        for (direction, (right, up)) in [(0, 1), (1, -1), (1, 0), (1, 1)].into_iter().enumerate() {
            for (column, row) in (0..width).flat_map(|column| (0..height).map(move |row| (column, row))) {
                let cell = |n: usize| {
                    let row = row.checked_add_signed(up * n as isize).filter(|&row| row < height)?;
                    (column + right * n < width).then(|| board.cell(column + right * n, row))
                };
                let line: Option<u128> = (0..connect).map(cell).sum();
                board.lines.extend(line.map(|cells| (direction, cells)));
            }
        }
        board
    }

    fn cell(&self, column: usize, row: usize) -> u128 {
        1 << (column * (self.height + 1) + row)
    }

    fn column(&self, column: usize) -> u128 {
        (0..self.height).map(|row| self.cell(column, row)).sum()
    }

    fn moves(&self, filled: u128) -> Vec<(usize, u128)> {
        let lowest_empty = |column| (0..self.height).map(|row| self.cell(column, row)).find(|cell| cell & filled == 0);
        (0..self.width).filter_map(|column| Some((column, lowest_empty(column)?))).collect()
    }

    fn empty(&self, filled: u128) -> i32 {
        (self.width * self.height) as i32 - filled.count_ones() as i32
    }

    fn wins(&self, spot: Spot, cell: u128) -> bool {
        spot.threats & cell != 0 || self.lines.iter().any(|&(_, line)| line & !spot.discs == cell)
    }

    fn mirror(&self, cells: u128) -> u128 {
        let all = (0..self.width).flat_map(|column| (0..self.height).map(move |row| (column, row)));
        all.filter(|&(column, row)| cells & self.cell(column, row) != 0)
            .map(|(column, row)| self.cell(self.width - 1 - column, row))
            .sum()
    }

    fn key(&self, spot: Spot) -> u128 {
        spot.discs | (spot.filled + (0..self.width).map(|column| self.cell(column, 0)).sum::<u128>())
    }

    /// The prover's value by minimax, with the opponent to move, and only the `live` lines counting for it.
    fn value(&self, spot: Spot, live: &[u128], known: &mut HashMap<(u128, u128), i32>) -> i32 {
        if let Some(&value) = known.get(&(spot.filled, spot.discs)) {
            return value;
        }
        let after_move = |(_, cell): (usize, u128)| {
            let filled = spot.filled | cell;
            if live.iter().any(|line| line & cell != 0 && line & filled & !spot.discs == *line) {
                return -self.empty(spot.filled);
            }
            let after_reply = |(_, reply): (usize, u128)| match self.wins(spot, reply) {
                true => self.empty(filled),
                false => self.value(Spot { filled: filled | reply, discs: spot.discs | reply, ..spot }, live, known),
            };
            self.moves(filled).into_iter().map(after_reply).max().unwrap_or(0)
        };
        let value = self.moves(spot.filled).into_iter().map(after_move).min().unwrap_or(0);
        known.insert((spot.filled, spot.discs), value);
        value
    }

    fn true_value(&self, Lemma { spot, guarantee }: Lemma) -> i32 {
        let is_blocked =
            |&(direction, line): &(usize, u128)| guarantee.blocks.0[direction] >> line.trailing_zeros() & 1 == 1;
        let live: Vec<u128> = self.lines.iter().filter(|line| !is_blocked(line)).map(|&(_, line)| line).collect();
        self.value(spot, &live, &mut HashMap::default())
    }

    fn random_spot(&self, random: &mut Rng) -> Spot {
        let mut spot = Spot { filled: 0, discs: 0, threats: 0 };
        let empty = random.i32(3..13);
        // Some columns lag, so that they are deep enough for pairs and for threats.
        let weights: Vec<usize> = (0..self.width).map(|_| random.usize(1..6)).collect();
        while self.empty(spot.filled) > empty {
            let weighted = |&(column, cell): &(usize, u128)| vec![cell; weights[column].pow(2)];
            let cell = random.choice(self.moves(spot.filled).iter().flat_map(weighted).collect::<Vec<_>>()).unwrap();
            spot.discs |= if random.bool() && !self.wins(spot, cell) { cell } else { 0 };
            spot.filled |= cell;
        }
        let empty_cells = (0..self.width).map(|column| self.column(column)).sum::<u128>() & !spot.filled;
        spot.threats = empty_cells & random.u128(..) & random.u128(..) & random.u128(..) & random.u128(..);
        spot
    }
}

/// Writes steps that are all kept, and that claim nothing, so that the checker says what they show.
struct Forger<'a> {
    board: &'a Board,
    random: &'a mut Rng,
    bytes: Vec<u8>,
    rules: Vec<u8>,
}

impl Forger<'_> {
    /// The code of a ground, and the number of its step if it is a lemma.
    fn ground(&mut self, spot: Spot, depth: u32) -> (u8, Option<usize>) {
        let is_even = self.board.empty(spot.filled) % 2 == 0;
        match self.random.u8(..if depth == 0 { 8 } else { 24 }) {
            0 => (0, None),
            1 | 2 => (1, None),
            // With an odd number of empty cells this is often refused.
            3..8 => (if is_even || self.random.u8(..8) == 0 { 2 } else { 1 }, None),
            8..11 => {
                let [filled, discs, threats] = [spot.filled, spot.discs, spot.threats].map(|it| self.board.mirror(it));
                (self.random.u8(5..7), Some(self.step(Spot { filled, discs, threats }, depth - 1)))
            }
            _ => (self.random.u8(3..5), Some(self.step(spot, depth - 1))),
        }
    }

    /// Returns the step's number.
    fn step(&mut self, mut spot: Spot, depth: u32) -> usize {
        let board = self.board;
        // A lemma may need less than there is. If it needs more, it must be refused.
        match self.random.u8(..40) {
            0..8 => spot.discs &= self.random.u128(..) | self.random.u128(..) | self.random.u128(..),
            8 => spot.discs |= spot.filled & 1 << self.random.u32(..40),
            9 => spot.threats |= self.random.choice(board.moves(spot.filled)).map_or(0, |(_, cell)| cell),
            _ => {}
        }
        let rule = self.random.choice([1, 1, 2, 2, 2, 3]).unwrap();
        let mut body = Vec::new();
        let mut grounds = Vec::new();
        if rule == 1 {
            for (_, cell) in board.moves(spot.filled) {
                let replies = board.moves(spot.filled | cell);
                if !replies.iter().any(|&(_, reply)| board.wins(spot, reply))
                    && let Some((column, reply)) = self.random.choice(replies)
                {
                    let filled = spot.filled | cell | reply;
                    let after = Spot { filled, discs: spot.discs | reply, threats: spot.threats & !filled };
                    let (code, number) = self.ground(after, depth);
                    grounds.push((16 * code + column as u8, number));
                }
            }
        } else {
            let cells_of =
                |bits: u16| (0..board.width).filter(|c| bits >> c & 1 == 1).map(|c| board.column(c)).sum::<u128>();
            let tries = if rule == 2 && self.random.u8(..3) == 0 { 1 } else { 20 };
            let choices: Vec<u16> = (0..tries).map(|_| self.random.u16(..1 << board.width)).collect();
            let is_even = |&&bits: &&u16| (cells_of(bits) & !spot.filled).count_ones().is_multiple_of(2);
            let bits = *choices.iter().find(is_even).unwrap_or(&choices[0]);
            body.extend(bits.to_le_bytes());
            let smaller =
                Spot { filled: spot.filled | cells_of(bits), threats: spot.threats & !cells_of(bits), ..spot };
            grounds.push(self.ground(smaller, depth));
        }

        let threats: Vec<u8> = (0..128).filter(|bit| spot.threats >> bit & 1 == 1).collect();
        self.bytes.push(128 + rule);
        self.bytes.extend(&board.key(spot).to_le_bytes()[..(board.width * (board.height + 1)).div_ceil(8)]);
        self.bytes.extend([&[threats.len() as u8], &threats[..], &[i8::MIN as u8], &body].concat());
        for (byte, number) in grounds {
            self.bytes.push(byte);
            if let Some(distance) = number.map(|number| self.rules.len() - number) {
                self.bytes.extend([128 | distance as u8, (distance >> 7) as u8]);
            }
        }
        self.rules.push(rule);
        self.rules.len() - 1
    }
}

#[test]
fn every_lemma_of_random_steps_is_true() {
    let mut random = Rng::with_seed(1);
    let sizes =
        [(4, 4, 3), (4, 4, 4), (4, 5, 4), (5, 4, 4), (4, 6, 4), (4, 7, 3), (5, 5, 4), (5, 6, 5), (6, 7, 4), (4, 31, 4)];
    let boards = sizes.map(|(width, height, connect)| Board::new(width, height, connect));
    let rounds = std::env::var("FORGERY_ROUNDS").map_or(6000, |rounds| rounds.parse().unwrap());
    // For each rule and result, the lemmas that claim all that is true: an error of one ply would show in those.
    let mut tight = BTreeMap::new();
    for board in boards.iter().cycle().take(rounds) {
        let numbers = [board.width as u8, board.height as u8, board.connect as u8, 20];
        let empty_board = board.key(Spot { filled: 0, discs: 0, threats: 0 });
        let header = [&b"FOURLINECERT\x01\x00"[..], &numbers, &empty_board.to_le_bytes()].concat();
        let spot = board.random_spot(&mut random);
        let mut forger = Forger { board, random: &mut random, bytes: header, rules: Vec::new() };
        forger.step(spot, 3);

        let mut checker = Checker::new(Cursor::new(&forger.bytes)).unwrap();
        while checker.check_step().is_ok_and(|goes_on| goes_on) {}
        for (&lemma, &rule) in checker.kept().iter().zip(&forger.rules) {
            // A lemma whose prover has a line already is about no position.
            if board.lines.iter().all(|&(_, line)| line & !lemma.spot.discs != 0) {
                let truth = board.true_value(lemma);
                assert!(lemma.guarantee.value <= truth, "{lemma:?} by rule {rule} on {numbers:?} is worth {truth}");
                *tight.entry((rule, truth.signum())).or_insert(0) += usize::from(lemma.guarantee.value == truth);
            }
        }
    }
    assert!(tight.len() == 9 && tight.values().all(|&count| count >= 10), "{tight:?}");
}
