//! What we write reads back the same in every legal style.

use fastrand::Rng;
use fourline_core::{Game, Notation, Outcome, Rules};

use super::{entries, pick, random_game};
use crate::pgn::Annotations;
use crate::{Entry, ReadOptions, Scores};

fn random_games(random: &mut Rng) -> Vec<Game> {
    let rules = Rules::connect_four(pick(random, &["7x6", "7x6", "9x7", "11x4", "6x5c3"]).parse().unwrap());
    (0..random.usize(1..5)).map(|_| random_game(random, rules, 29)).collect()
}

#[test]
fn any_table_reads_back() {
    for mut random in (0..3000).map(Rng::with_seed) {
        let games = random_games(&mut random);
        let random = &mut random;
        let mut order: Vec<usize> = (0..4).collect();
        random.shuffle(&mut order);
        let ends = [csv::Terminator::CRLF, csv::Terminator::Any(b'\n'), csv::Terminator::Any(b'\r')];
        let title = pick(random, &["", "\u{feff}", "My positions\n\n", "# from a script\n"]);
        let mut writer = csv::WriterBuilder::new()
            .delimiter(pick(random, &[",", ";", "\t", "|"]).as_bytes()[0])
            .quote_style(random.choice([csv::QuoteStyle::Always, csv::QuoteStyle::Necessary]).unwrap())
            .terminator(ends[random.usize(..3)])
            .from_writer(title.as_bytes().to_vec());
        let names = [
            pick(random, &["position", "Moves", "FEN"]),
            pick(random, &["score", "Value"]),
            pick(random, &["id", "", "#", "p1"]),
            "note 1",
        ];
        writer.write_record(order.iter().map(|&column| names[column])).unwrap();
        let mut expected = Vec::new();
        for (number, game) in games.iter().enumerate() {
            let list = game.written(random.choice([Notation::Digit, Notation::Letter, Notation::Square]).unwrap());
            let forms = [
                game.packed(),
                game.state().fen(),
                format!("[{}]", list.join(", ")),
                format!("startpos moves {}", list.join(" ")),
            ];
            let score = random.i32(-9..9);
            let note = pick(random, &["", "4453", "a, \"b\"; c|d", "# 1", "5\" tall", "position"]);
            let row = [forms[random.usize(..4)].clone(), score.to_string(), number.to_string(), note.to_owned()];
            writer.write_record(order.iter().map(|&column| &row[column])).unwrap();
            expected.push(Ok((*game.state(), Some(score), Some(note.to_owned()))));
        }
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let rules = games[0].state().rules();
        let read =
            entries(text.clone(), ReadOptions { scores: Scores::Own, keeps_fields: true, ..ReadOptions::plain(rules) });
        let note =
            |entry: &Entry| entry.fields.iter().find(|field| field.name == "note 1").map(|field| field.text.clone());
        let found = |entry: Entry| (*entry.game.as_ref().unwrap().state(), entry.claims.score, note(&entry));
        assert_eq!(read.into_iter().map(|entry| entry.map(found)).collect::<Vec<_>>(), expected, "{text}");
    }
}

#[test]
fn any_pgn_reads_back() {
    for mut random in (0..3000).map(Rng::with_seed) {
        let games = random_games(&mut random);
        let random = &mut random;
        let mut text = pick(random, &["", "% escaped\n", "{a comment}\n", "; another\n"]).to_owned();
        for game in &games {
            let players = Some(["a \"b\" [c] {d", "\\"].map(str::to_owned));
            let outcome = game.state().outcome().or(Some(Outcome::Draw));
            let written = Annotations { players, outcome, ..Annotations::default() }.write(game);
            let (tags, moves) = written.split_once("\n\n").unwrap();
            text += &tags.replace('\n', pick(random, &["\n", " ", "", "\r\n\r\n"]));
            let stops = pick(random, &[".", "", " .", "..."]);
            let has_numbers = random.bool();
            for word in moves.split_whitespace().filter(|word| has_numbers || !word.ends_with('.')) {
                let asides = [
                    " ",
                    " ",
                    "\n",
                    "\t",
                    "$12 ",
                    "{1-0 ) [x]}",
                    " {two\nlines} ",
                    " (1. P@a1 {(} (P@b1 *)) ",
                    ";[rest] {\n",
                    "\n%skip\n",
                ];
                let is_after_stop = text.ends_with('.') && random.bool();
                text = text + if is_after_stop { "" } else { pick(random, &asides) } + &word.replace('.', stops);
                text += if word.contains('@') { pick(random, &["", "", "!", "?!", "+", "#"]) } else { "" };
            }
            text += pick(random, &["\n\n", "\n", " ", "\n{between games}\n"]);
        }
        let read = entries(text.clone(), ReadOptions::plain(Rules::STANDARD)).into_iter();
        let found: Vec<_> = read
            .map(|entry| entry.map(|entry| (entry.game.unwrap(), entry.details.unwrap().players.unwrap())))
            .collect();
        let players = || ["a \"b\" [c] {d", "\\"].map(str::to_owned);
        assert_eq!(found, games.into_iter().map(|game| Ok((game, players()))).collect::<Vec<_>>(), "{text}");
    }
}

#[test]
fn any_line_gives_at_most_one_answer() {
    let words =
        ["4", "44", "0", "123", "a", "h", "P@", "/", "é", "=", ".", "#", "\"", "'", "“", "?", "(", ")", "[", "]", "-"];
    let words = [&words[..], &["moves", "fen", "startpos", "position", "7/7", "pos="]].concat();
    for mut random in (0..5000).map(Rng::with_seed) {
        let mut word = || pick(&mut random, &words).to_owned() + pick(&mut random, &["", " ", ",", ";", "\t", ", "]);
        let line: String = std::iter::repeat_with(&mut word).take(12).collect();
        let line = &line[..line.floor_char_boundary(random.usize(..40))];
        let scores = random.choice([Scores::None, Scores::Own, Scores::OfMoves]).unwrap();
        let read = entries(format!("4453 1\nx{line}"), ReadOptions { scores, ..ReadOptions::plain(Rules::STANDARD) });
        assert!((1..=2).contains(&read.len()), "{line}");
    }
}
