//! Damaged files of every kind. `FUZZ_SECONDS=1800 cargo test fuzz` goes on for longer, with new seeds.

use std::time::{Duration, Instant};

use fastrand::Rng;
use fourline_core::text::{CellOrder, Conventions, Numbering};
use fourline_core::{First, State};

use super::{Trickle, entries, entries_of};
use crate::{Entry, ReadOptions, Scores};

const SEEDS: [&str; 24] = [
    "4453 -2\n44 1\n1 2\nstartpos 1\n",
    "4453 -2 1234 56\n44 1 77 12\n",
    "444444 -1 0 1 - 1 0 -1\n4 4 5 3\n4,4\n12. ddec\n",
    "My games\n# id,position\n612,44\n613,4.453e+03\n",
    "\"position\" \"score\"\n\"1\" \"4453\" -2\n\"2\" \"44\" 1\n",
    "id;moves;score;note;rows;columns;inarow\n7;33;-1;\"a;\nb\";4;5;3\n",
    "| | fen | move |\n|---|---|---|\n| 0 | 7/7/7/7/3y3/3r3 r | 4 |\n",
    "5/5/5/5 r c3 moves 31 6\n7/7/7/7/3p3/3P3[Pp] w - - 0 2 1\nposition startpos moves d d\n",
    "https://example.org/?pos=4453&board=9x7&connect=5\n",
    "0000000\n0000000\n0000000\n0002000\n0002000\n1102001\n2\n",
    "O to move\n1 2 3 4\n|.|.|.|.|\n| | | | |\n|.|.|.|.|\n|x|o|.|.|\n+-------+\n",
    ",0,1,2,3\n0,0,0,0,0\n1,0,0,0,0\n2,0,0,0,0\n3,0,1,-1,0\n",
    "array([[0., 0., 0., 0.],\n       [0., 0., 0., 0.],\n       [0., 0., 0., 0.],\n       [1., -1., 0., 0.]], dtype=float32)\n",
    "[[[0,0,0],[0,1,0],[0,0,0]],[[0,0,0],[0,0,0],[1,0,0]]]\n",
    "board,player\n\"[CELLS]\",2\n\"[CELLS]\",1\n",
    "CELLS,-1\n0,CELLS\nCELLS,win\n",
    "[\"4453\", \"44\", \"532\"]",
    "[[\"4453\",-2],[[4,4],1]]\n[np.int64(4), np.int64(4)]\n",
    r#"{"position":{"0":"4453","1":"44"},"score":{"0":-2,"1":NaN}}"#,
    r#"{"columns":["id","pos"],"index":[0],"data":[[1,4453]]} {"0":{"moves":[4,4]},"1":{"0":[4]}} {"4453":-2}"#,
    r#"[{"observation":{"board":[CELLS],"mark":1},"configuration":{"rows":6},"move score":[1,-99,0,0,0,0,0],"action":3}]"#,
    r#"{"steps":[[{"observation":{"board":[CELLS]}}]],"info":{"actionHistory":["3","3"]},"rewards":[1,-1]}"#,
    include_str!("../../../../tests/samples/match-v1.jsonl"),
    "[Event \"a\"]\n[FEN \"7/7/7/7/7/3P3[Pp] b - - 0 1\"]\n1... P@d2 {+0.35/9 0.050s} (1. a) 2. e1 1-0\n1. 4 4 *\n",
];
const PIECES: &str = "0§1§2§4§7§-1§-§.§e+03§,§;§\t§|§ §\n§\r\n§\n\n§\"§'§[§]§{§}§(§)§:§#§/§\\§=§x§b§é§🔴§\u{feff}§\0§null§NaN§moves§fen§\
                      startpos§position§player§score§data§steps§array(§c5§P@§9x7§99999999999999999999";

fn damaged(random: &mut Rng) -> Vec<u8> {
    let cells = format!("{}2,0,0,0,0,0,2,1,1,0,0", "0,".repeat(31));
    let seed = |random: &mut Rng| SEEDS[random.usize(..SEEDS.len())].replace("CELLS", &cells).into_bytes();
    let pieces: Vec<&str> = PIECES.split('§').collect();
    let mut bytes = seed(random);
    for _ in 0..random.usize(..8) {
        let start = random.usize(..=bytes.len());
        let end = (start + random.usize(..1 << random.clone().usize(..7))).min(bytes.len());
        let (range, new) = match random.u8(..7) {
            0 => (start..end, Vec::new()),
            1 => (start..start, bytes[start..end].repeat(random.usize(1..45))),
            2 => (start..end, vec![random.u8(..)]),
            3 => (start..end, seed(random).into_iter().skip(random.usize(..3) * random.usize(..20)).collect()),
            4 => (start..bytes.len().min(start + 1), pieces[random.usize(..pieces.len())].into()),
            _ => (start..start, pieces[random.usize(..pieces.len())].into()),
        };
        bytes.splice(range, new);
    }
    bytes
}

fn any_options(random: &mut Rng) -> ReadOptions {
    let mut sometimes = || random.u8(..5) == 0;
    let flags = [(); 6].map(|()| sometimes());
    let rules = random.choice(["7x6", "7x6", "7x6", "4x4", "5x4c3", "12x4", "tictactoe"]).unwrap().parse().unwrap();
    let conventions = Conventions {
        is_board_given: flags[0],
        is_connect_given: flags[1],
        numbering: if flags[2] { Numbering::FromZero } else { Numbering::FromOne },
        cell_order: random.choice(CellOrder::ALL).filter(|_| flags[3]),
        first: random.choice(First::ALL).filter(|_| flags[4]),
        ..Conventions::plain(rules)
    };
    ReadOptions {
        conventions,
        field: random
            .choice(["1", "2", "2-", "2-43", "score", "observation.board"])
            .filter(|_| flags[5])
            .map(|text| text.parse().unwrap()),
        scores: random.choice([Scores::None, Scores::None, Scores::Own, Scores::OfMoves]).unwrap(),
        drops_moves: random.bool(),
        keeps_fields: random.bool(),
        reads_choices: random.u8(..5) == 0,
    }
}

fn states(entries: &[Result<Entry, String>]) -> Vec<Option<State>> {
    entries.iter().map(|entry| Some(*entry.as_ref().ok()?.game.as_ref().ok()?.state())).collect()
}

fn try_one(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let bytes = damaged(&mut random);
    let options = any_options(&mut random);
    let case = format!("seed {seed}: {:?} under {options:?}", String::from_utf8_lossy(&bytes));
    let read =
        std::panic::catch_unwind(|| entries(bytes.clone(), options.clone())).unwrap_or_else(|_| panic!("{case}"));

    let in_pieces = entries_of(Trickle(bytes.into_iter(), random), options.clone());
    assert_eq!(states(&in_pieces), states(&read), "it depends on how the bytes come: {case}");

    // What `solve` prints for a position is that position, whatever score follows it.
    let conventions = Conventions { cell_order: None, first: None, ..options.conventions };
    let with_score = ReadOptions { conventions, scores: Scores::Own, ..ReadOptions::plain(options.rules()) };
    for entry in read.iter().flatten().filter(|_| !options.reads_choices).take(3) {
        let again = entries(format!("{} 3", entry.text), with_score.clone());
        assert_eq!(states(&again), states(&[Ok(entry.clone())]), "{:?} does not read back: {case}", entry.text);
    }
}

#[test]
fn fuzzed_files_cause_no_panic_and_read_back() {
    (0..5000).for_each(try_one);
    if let Ok(seconds) = std::env::var("FUZZ_SECONDS") {
        let end = Instant::now() + Duration::from_secs(seconds.parse().unwrap());
        let seeds = std::iter::repeat_with(|| fastrand::u64(..)).take_while(|_| Instant::now() < end);
        // A long run goes on after a fault, to show the others too.
        let mut tried = 0;
        let mut failed = Vec::new();
        for seed in seeds {
            tried += 1;
            failed.extend(std::panic::catch_unwind(|| try_one(seed)).is_err().then_some(seed));
        }
        println!("{tried} more files were tried");
        assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    }
}
