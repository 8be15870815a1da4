//! The contract of `docs/files.md`: each row alone reads as it does in its file, however the bytes arrive.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

use fastrand::Rng;
use fourline_core::text::Numbering;
use fourline_core::{Notation, Rules, State};

use super::{PLAIN, Trickle, entries, entries_of, pick, random_game, with};
use crate::{Entry, Input, ReadOptions, Scores};

/// What stands above the rows, and one row. `P` is a position and `S` is a score.
const STYLES: [(&str, &[&str]); 9] = [
    (
        "",
        &[
            "P",
            "P S",
            "P,S",
            "P S 1234 56",
            "P;S;note",
            "P # note",
            "S,P",
            "12. P",
            "\"P\",S",
            "{\"moves\": \"P\"}",
            "D",
        ],
    ),
    ("moves\n", &["P", "\"P\"", "P S"]),
    ("My games, 2024\n\nID;Position;Score\n", &["S;P;S", "7;\"P\";", "7;P"]),
    (",fen,player\n", &["0,\"P\",S", "1,\"P\",ann"]),
    ("game,score\n", &["\"P\",S", "P,S,S"]),
    ("\"position\" \"score\"\n", &["\"7\" \"P\" S", "\"P\" S"]),
    ("# id position\n1 4453\n", &["S P"]),
    ("| moves | score |\n|---|---|\n", &["| P | S |"]),
    ("[Event \"a\"]\n*\n", &["[Event \"b\"]\nG *", "G 1-0"]),
];

/// A position in any form, which now and then is mistyped, counts from 0, or was begun by side 2.
fn any_row(random: &mut Rng, pattern: &str) -> String {
    let most_moves = random.choice([2, 5, 40]).unwrap();
    let game = random_game(random, Rules::STANDARD, most_moves);
    let notation = random
        .choice([[Notation::Digit; 6].as_slice(), &[Notation::Letter, Notation::Square, Notation::ZeroBased]].concat());
    let moves = game.written(notation.unwrap());
    let symbols =
        random.choice([["0", "1", "2"], ["0", "1", "2"], [".", "x", "o"], ["0", "1", "-1"], ["0", "2", "1"]]).unwrap();
    let cells: Vec<&str> =
        game.state().to_cells().iter().map(|owner| symbols[owner.map_or(0, |it| it.index() + 1)]).collect();
    let separator = pick(random, &["", " ", ","]);
    let position = match random.u8(..10) {
        _ if moves.is_empty() => "startpos".to_owned(),
        0..4 => moves.join(separator),
        4 => format!("[{}]", moves.join(", ")),
        5 => format!("startpos moves {}", moves.join(" ")),
        6 => game.state().fen(),
        7 => cells.join(if symbols[2] == "-1" { " " } else { separator }),
        8 => format!("[{}]", cells.join(",")),
        _ => pick(random, &["48", "4444444", "1122112", "2211221", "hello", "4,4,,3"]).to_owned(),
    };
    let drawing: String = cells.chunks(7).map(|row| row.join(" ") + "\n").collect();
    let numbered = moves.chunks(2).zip(1..).map(|(pair, number)| format!("{number}. {} ", pair.join(" ")));
    let part = |c: char| match c {
        'P' => position.clone(),
        'S' => random.i32(-3..13).to_string(),
        'D' => drawing.clone(),
        'G' => numbered.clone().collect(),
        _ => c.to_string(),
    };
    pattern.chars().map(part).collect::<String>() + "\n"
}

/// The position and its score, or the cause without its place.
fn meanings(entries: Vec<Result<Entry, String>>) -> Vec<Result<(State, Option<i32>), String>> {
    let meaning = |entry: Entry| (*entry.game.unwrap().state(), entry.claims.score);
    entries
        .into_iter()
        .map(|entry| entry.map(meaning).map_err(|cause| cause.split_once(": ").unwrap().1.to_owned()))
        .collect()
}

#[test]
fn each_row_alone_reads_as_it_does_in_its_file_however_the_bytes_arrive() {
    for mut random in (0..1500).map(Rng::with_seed) {
        let (top, patterns) = random.choice(STYLES).unwrap();
        let from_zero = with(|given| given.numbering = Numbering::FromZero);
        let options = random.choice([PLAIN, PLAIN, ReadOptions { scores: Scores::Own, ..PLAIN }, from_zero]).unwrap();
        let options = ReadOptions { drops_moves: true, ..options };
        // A header that names no position is known by its first row.
        let top = if top.starts_with("game") { format!("{top}4453,-2\n") } else { top.to_owned() };
        let mut expected = meanings(entries(top.clone(), options.clone()));
        let rows_at_top = expected.len();
        let mut text = top.clone();
        for _ in 0..random.usize(1..12) {
            let pattern = pick(&mut random, patterns);
            let row = any_row(&mut random, pattern);
            text = text + pick(&mut random, &["", "", "", "\n", "# a note\n"]) + &row;
            let alone = meanings(entries(top.clone() + &row, options.clone())).split_off(rows_at_top);
            assert_eq!(alone.len(), 1, "one answer: {top}{row}: {alone:?}");
            let stops = alone[0].as_ref().is_err_and(|cause| {
                cause.contains("The whole file") || cause.contains("could be '") || cause.contains("A header")
            });
            expected.extend(alone);
            if stops {
                text += "4453\n";
                break;
            }
        }
        let text = text.replace('\n', pick(&mut random, &["\n", "\r\n", "\r"]));
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let bytes = if random.u8(..4) == 0 { utf16 } else { text.clone().into_bytes() };
        assert_eq!(meanings(entries_of(Trickle(bytes.into_iter(), random), options)), expected, "{text}");
    }
}

/// A writer that has sent these bytes, and waits. It notes how many rows have been answered by then.
struct Waiting(Trickle, Rc<Cell<usize>>, Rc<Cell<Option<usize>>>);

impl Read for Waiting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.2.set(self.2.get().or((count == 0).then(|| self.1.get())));
        Ok(count)
    }
}

#[test]
fn a_whole_row_is_answered_without_a_wait_for_more() {
    let rows = ["4", "48", "4 4 5 3", "[4, 4]", r#"{"moves": "4453"}"#, "id,position\n1,4", "moves\n44", "1. d1 d2 *"];
    for (seed, row) in (0..).zip(rows) {
        for ending in ["\n", "\r", "\r\n\r\n", "\n44", "\r\n# a note\r\n ", "\n#é", "\n[\n"] {
            let text = format!("{row}{ending}");
            let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
            for bytes in [text.as_bytes().to_vec(), utf16] {
                let (answered, at_the_wait) = (Rc::new(Cell::new(0)), Rc::default());
                let source = Waiting(
                    Trickle(bytes.into_iter(), Rng::with_seed(seed)),
                    answered.clone(),
                    Rc::clone(&at_the_wait),
                );
                let count = |batch: &[Entry]| {
                    answered.update(|count| count + batch.len());
                    Ok(())
                };
                Input::of_stream("test", source).read_batches(&PLAIN, count).unwrap().unwrap();
                assert!(at_the_wait.get() > Some(0), "{text:?}");
            }
        }
    }
}

#[test]
fn the_shortcut_gives_what_the_full_reading_does() {
    let cell_names = (0..42).map(|cell| format!("c{cell},")).collect::<String>() + "score\n";
    let styles = [("", "P"), ("", "P S"), ("moves\n", "P"), ("id,pos,score\n", "S,P,S"), (&*cell_names, "P,S")];
    for mut random in (0..3000).map(Rng::with_seed) {
        let (top, pattern) = random.choice(styles).unwrap();
        // The first row is read ahead, and so never by the shortcut.
        let first = if top.starts_with("c0") { "0,".repeat(41) + "0" } else { "4453".to_owned() };
        let text =
            format!("{top}{}\n{}", pattern.replace('P', &first).replace('S', "0"), any_row(&mut random, pattern));
        let options = random.choice([PLAIN, with(|given| given.numbering = Numbering::FromZero)]).unwrap();
        let [quick, full] = [false, true].map(|keeps_fields| {
            let read = entries(text.clone(), ReadOptions { keeps_fields, drops_moves: true, ..options.clone() });
            Vec::from_iter(read.into_iter().map(|entry| entry.map(|it| (it.line, it.text, *it.game.unwrap().state()))))
        });
        assert_eq!(quick, full, "{text}");
    }
}
