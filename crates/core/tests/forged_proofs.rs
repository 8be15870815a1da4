//! Real certificates are changed, and their checksums repaired. Nothing false may be accepted.

use std::io::Cursor;
use std::ops::Range;
use std::process::Command;

use fastrand::Rng;
use fourline::{Analyzer, Budget, CertificateWriter, Outcome, Position, Question};
use fourline_verify::{Claim, Error, Fault};
use rustc_hash::FxHashMap as HashMap;
use tempfile::tempdir;

const HEADER_BYTES: usize = 34;
const KEY: Range<usize> = 18..34;

/// A certificate in parts, without its length and checksum.
#[derive(Clone)]
struct Parts {
    header: Vec<u8>,
    steps: Vec<Vec<u8>>,
    /// From the end of the steps to the score.
    end: Vec<u8>,
}

impl Parts {
    fn of(position: &Position, question: Question, analyzer: &mut Analyzer) -> Parts {
        let folder = tempdir().unwrap();
        let writer = CertificateWriter::open(folder.path().join("proof"), position).unwrap();
        writer.prove(&mut analyzer.within(&Budget::default()), question).unwrap();
        let bytes = std::fs::read(folder.path().join("proof")).unwrap();
        let mut ends = vec![HEADER_BYTES];
        fourline_verify::verify(Cursor::new(&bytes), |checker| ends.push(checker.offset() as usize)).unwrap();
        Parts {
            header: bytes[..HEADER_BYTES].to_vec(),
            steps: ends.windows(2).map(|step| bytes[step[0]..step[1]].to_vec()).collect(),
            end: bytes[ends[ends.len() - 1]..bytes.len() - 12].to_vec(),
        }
    }

    fn sealed(&self) -> Vec<u8> {
        let mut bytes = [&self.header[..], &self.steps.concat(), &self.end].concat();
        bytes.extend((bytes.len() as u64 + 12).to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn verify(&self) -> Result<Claim, Error> {
        fourline_verify::verify(Cursor::new(self.sealed()), |_| {})
    }

    fn changed(&self, change: impl FnOnce(&mut Parts)) -> Parts {
        let mut parts = self.clone();
        change(&mut parts);
        parts
    }

    fn score(&mut self) -> &mut u8 {
        self.end.last_mut().unwrap()
    }

    /// Where a step's replies or retired columns begin.
    fn body_of(&self, step: usize) -> usize {
        let key_bytes = (usize::from(self.header[14]) * (usize::from(self.header[15]) + 1)).div_ceil(8);
        3 + key_bytes + usize::from(self.steps[step][1 + key_bytes])
    }

    /// Swaps the colours of two discs of the position, and so keeps its heights.
    fn recolour(&mut self, random: &mut Rng) {
        let key = u128::from_le_bytes(self.header[KEY].try_into().unwrap());
        let stride = u32::from(self.header[15]) + 1;
        let is_filled = |bit: &u32| key >> bit & ((1 << (stride - bit % stride)) - 1) > 1;
        let filled = (0..u32::from(self.header[14]) * stride).filter(is_filled);
        let (own, theirs): (Vec<u32>, Vec<u32>) = filled.partition(|bit| key >> bit & 1 == 1);
        let swapped: u128 = [own, theirs].into_iter().filter_map(|bits| random.choice(bits)).map(|bit| 1 << bit).sum();
        self.header[KEY].copy_from_slice(&(key ^ swapped).to_le_bytes());
    }

    fn change_a_step(&mut self, random: &mut Rng) {
        let Some(index) = random.choice(0..self.steps.len()) else { return };
        let body = self.body_of(index);
        let step = &mut self.steps[index];
        let anywhere = random.usize(..step.len());
        let in_body = random.choice(body..step.len()).unwrap_or(anywhere);
        match random.u8(..7) {
            0 => step[anywhere] ^= 1 << random.u8(..8),
            1 => step[in_body] = step[in_body].wrapping_add_signed(random.i8(-3..4)),
            2 => step[in_body] = 16 * random.u8(..7) + step[in_body] % 16,
            3 => _ = step.remove(in_body),
            4 => step[body - 1] = step[body - 1].wrapping_add_signed(random.i8(-3..4)),
            5 => _ = self.steps.remove(index),
            _ => self.steps.swap(index, index.saturating_sub(1)),
        }
    }

    /// Most forgeries change the claim, since one that leaves it true shows nothing.
    fn forged(&self, random: &mut Rng) -> Parts {
        let mut forged = self.clone();
        if random.bool() {
            forged.change_a_step(random);
        }
        match random.u8(..10) {
            0..5 => (0..random.u8(1..3)).for_each(|_| forged.recolour(random)),
            5 | 6 => *forged.score() = forged.score().wrapping_add_signed(random.i8(-2..3)),
            7 => forged.header[random.usize(12..18)] ^= 1 << random.u8(..3),
            8 => forged.end[random.usize(..self.end.len())] ^= 1 << random.u8(..8),
            _ => {}
        }
        forged
    }
}

fn minimax(position: Position, known: &mut HashMap<Position, i32>) -> i32 {
    match (position.outcome(), known.get(&position)) {
        (Some(Outcome::Draw), _) => 0,
        (Some(_), _) => -(position.empty_cells() as i32 + 2) / 2,
        (None, Some(&score)) => score,
        (None, None) => {
            let children = || position.legal_moves().map(|column| position.play(column).unwrap());
            // Nothing is better than a win at once.
            let score = match children().find(|child| matches!(child.outcome(), Some(Outcome::Win(_)))) {
                Some(won) => Some(-minimax(won, known)),
                None => children().map(|child| -minimax(child, known)).max(),
            };
            *known.entry(position).or_insert(score.unwrap())
        }
    }
}

/// Certificates of endings that take some steps.
fn genuine(count: usize, random: &mut Rng) -> Vec<Parts> {
    let mut analyzer = Analyzer::new(1).unwrap();
    let mut found = Vec::new();
    while found.len() < count {
        let size = random.choice(["4x4", "5x4", "4x6", "5x5", "5x6", "6x5", "7x6", "4x5c3", "6x5c5"]).unwrap();
        let mut position = Position::new(size.parse().unwrap());
        let empty = random.u32(10..16);
        while position.empty_cells() > empty
            && let children = position.legal_moves().map(|column| position.play(column).unwrap())
            && let Some(child) = random.choice(children.filter(|child| child.outcome().is_none()).collect::<Vec<_>>())
        {
            position = child;
        }
        let question = if random.bool() { Question::SCORE } else { Question::WDL };
        if position.empty_cells() == empty && analyzer.score(position).moves_to_end(position).is_none_or(|n| n > 3) {
            found.push(Parts::of(&position, question, &mut analyzer));
        }
    }
    found
}

#[test]
fn no_forgery_of_anything_false_is_accepted() {
    let mut random = Rng::with_seed(1);
    let mut about_others = 0;
    let mut refused = 0;
    for parts in genuine(120, &mut random) {
        let original = parts.verify().unwrap();
        let mut known = HashMap::default();
        for _ in 0..500 {
            let Ok(claim) = parts.forged(&mut random).verify() else {
                refused += 1;
                continue;
            };
            // The checker takes a few finished positions that no game reaches, and that therefore cannot be read.
            let Ok(position) = claim.header.to_string().parse::<Position>() else { continue };
            let score = minimax(position, &mut known);
            assert_eq!(claim.score, if claim.is_exact { score } else { score.signum() }, "{claim}");
            about_others += usize::from(claim.header.mover != original.header.mover);
        }
    }
    assert!(refused > 30_000 && about_others > 200, "{refused} refused, {about_others} accepted for other positions");
}

#[test]
fn each_kind_of_forgery_is_named() {
    let position = Position::new("6x4".parse().unwrap());
    let parts = Parts::of(&position, Question::SCORE, &mut Analyzer::new(1).unwrap());
    let refusal = |change: &dyn Fn(&mut Parts)| parts.changed(change).verify().unwrap_err().to_string();
    // A step that ends with a reply and the distance 1, and the last step, which has a reply to every move.
    let ends_with_a_lemma =
        |step: &Vec<u8>| step[0] == 1 && step[step.len() - 2] / 16 == 3 && step[step.len() - 1] == 1;
    let index = parts.steps.iter().position(ends_with_a_lemma).unwrap();
    let last = parts.steps[index].len() - 1;
    let is_named = |message: String, cause: &str| {
        assert!(message.starts_with(&format!("step {}, ", index + 1)) && message.contains(cause), "{message}");
    };

    is_named(refusal(&|parts| parts.steps[index].truncate(last - 1)), "");
    is_named(refusal(&|parts| parts.steps[index][last] = 0), "not an earlier one");
    is_named(refusal(&|parts| parts.steps[index][last] = 127), "not an earlier one");
    is_named(refusal(&|parts| parts.steps[index][last - 1] |= 15), "off the board");
    for column in (0..6).filter(|column| *column != parts.steps[index][last - 1] % 16) {
        is_named(refusal(&|parts| parts.steps[index][last - 1] = 48 + column), "column");
    }
    is_named(refusal(&|forged| forged.steps[index][parts.body_of(index) - 1] = 20), "claims a score of at least 20");
    is_named(refusal(&|parts| parts.steps[index][0] = 4), "names no rule");

    for score in [-2, 0, 1] {
        assert!(refusal(&|parts| *parts.score() = score as u8).contains("the conclusion"));
    }
    for rules in [[4, 6, 4], [6, 4, 3], [6, 4, 5], [7, 4, 4], [6, 5, 4], [17, 4, 4], [6, 255, 4], [6, 4, 0]] {
        refusal(&|parts| parts.header[14..17].copy_from_slice(&rules));
    }
    assert!(refusal(&|parts| parts.header[17] = 0).contains("not an earlier one within reach"));
    assert!(refusal(&|parts| parts.header[17] = 27).contains("past the limit"));
    assert!(refusal(&|parts| parts.end.insert(1, 0)).contains("the conclusion"));
}

/// Every step holds here, and only the lines that they leave to the opponent give the forgery away.
#[test]
fn a_strategy_that_ignores_the_opponents_lines_is_refused() {
    let parts = Parts::of(
        &Position::default().play(0).unwrap().play(0).unwrap(),
        Question::WDL,
        &mut Analyzer::new(16).unwrap(),
    );
    // No steps, and the claim that the second player wins by answering each move on top.
    let forged = parts.changed(|parts| {
        parts.steps.clear();
        parts.end = vec![0, 0, 2, 0, -1_i8 as u8];
    });
    assert!(matches!(forged.verify(), Err(Error::Conclusion { fault: Fault::OpenLine(_), .. })));
}

#[test]
#[ignore = "needs Python 3"]
fn the_python_checker_agrees_on_genuine_and_forged_certificates() {
    let mut random = Rng::with_seed(2);
    let folder = tempdir().unwrap();
    let mut expected = String::new();
    let mut names = Vec::new();
    for parts in genuine(100, &mut random) {
        for parts in (0..40).map(|_| parts.forged(&mut random)).chain([parts.clone()]) {
            names.push(names.len().to_string());
            std::fs::write(folder.path().join(&names[names.len() - 1]), parts.sealed()).unwrap();
            expected.extend(parts.verify().map(|claim| format!("verified: {claim}\n")));
        }
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/verify_proof.py");
    let python = Command::new("python3").arg(script).args(&names).current_dir(&folder).output().unwrap();
    let refusals = String::from_utf8(python.stderr).unwrap();
    assert!(refusals.lines().all(|line| line.starts_with("error: cannot verify")), "{refusals}");
    assert_eq!(String::from_utf8(python.stdout).unwrap(), expected);
    assert_eq!(refusals.lines().count() + expected.lines().count(), names.len());
}
