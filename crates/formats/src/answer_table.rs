//! Solved positions as lines of text, CSV or JSON, in a form that reads back.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use anyhow::Result;
use fourline_core::Notation;
use fourline_core::text::Conventions;
use serde_json::value::{RawValue, to_raw_value};

use super::reader::names_position;
use super::{Answer, Entry, KeptField, ReadOptions, csv_row, csv_text, one_line};

/// Writes a line for each entry. One with no answer is a position that could not be read.
pub struct AnswerTable {
    /// Whether each move is scored.
    has_moves: bool,
    /// How the entries were read.
    options: ReadOptions,
    /// The names of the kept fields, once the header of a CSV is out.
    kept: Option<Vec<String>>,
}

impl AnswerTable {
    pub fn new(has_moves: bool, options: ReadOptions) -> AnswerTable {
        AnswerTable { has_moves, options, kept: None }
    }

    pub fn text(&self, entry: &Entry, answer: Option<&Answer>) -> String {
        let mut line = one_line(&entry.text);
        self.for_each_score(answer, "-", |score| _ = write!(line, " {score}"));
        self.in_letters(entry, line.get(entry.text.len()..).unwrap_or_default()).unwrap_or(line)
    }

    /// The line of a FEN with its moves in letters, if in digits the `scores` after them would read as more moves.
    fn in_letters(&self, entry: &Entry, scores: &str) -> Option<String> {
        let has_fen = entry.game.as_ref().is_ok_and(|game| !game.moves().is_empty()) && entry.text.contains('/');
        let (fen, moves) = has_fen.then(|| entry.text.split_once(" moves "))??;
        let mut game = entry.game.clone().ok().filter(|_| !moves.contains(char::is_alphabetic))?;
        let letters = game.written(Notation::Letter).concat();
        let is_move = game.play_text(scores, self.options.conventions.numbering).is_ok();
        is_move.then(|| format!("{fen} moves {letters}{scores}"))
    }

    /// The header of a CSV, unless it has been given out. The `first` entry decides which fields are kept.
    pub fn take_csv_header(&mut self, first: Option<&Entry>) -> Result<Option<String>> {
        if self.kept.is_some() {
            return Ok(None);
        }
        let fields = first.map_or(&[][..], |entry| self.kept_fields(entry));
        let mut names = [vec!["position".to_owned()], self.score_names()].concat();
        for field in fields {
            let is_taken = |name: &str| names.iter().any(|taken| taken.eq_ignore_ascii_case(name));
            names.push(csv_text(&self.free_name(&field.name, is_taken)));
        }
        self.kept = Some(fields.iter().map(|field| field.name.clone()).collect());
        csv_row(names).map(Some)
    }

    pub fn csv(&self, entry: &Entry, answer: Option<&Answer>) -> Result<String> {
        let mut row = vec![csv_text(&entry.text)];
        self.for_each_score(answer, "", |score| row.push(score.to_string()));
        row.resize(row.len().max(1 + self.score_names().len()), String::new());
        for (index, name) in self.kept.iter().flatten().enumerate() {
            // A table's columns may share a name, so the one in the same place comes first.
            let field = entry.fields.get(index).into_iter().chain(&entry.fields).find(|field| field.name == *name);
            row.push(field.map_or(String::new(), |field| csv_text(&field.text)));
        }
        csv_row(row)
    }

    pub fn json(&self, entry: &Entry, answer: Option<&Answer>, error: Option<&str>) -> Result<String> {
        let mut object = BTreeMap::from([("position".to_owned(), to_raw_value(&entry.text)?)]);
        if let Some(error) = error {
            object.insert("error".to_owned(), to_raw_value(&error)?);
        }
        if let Some(Answer { score, moves, .. }) = answer {
            object.insert("score".to_owned(), to_raw_value(&score)?);
            object.extend(self.has_moves.then_some(("scores".to_owned(), to_raw_value(&moves)?)));
        }
        for field in self.kept_fields(entry) {
            let name =
                self.free_name(&field.name, |name| object.contains_key(name) || ["score", "error"].contains(&name));
            // As it was written, so that a long number keeps its digits, but on one line.
            let raw = field.is_json.then(|| RawValue::from_string(field.text.lines().map(str::trim).collect()).ok());
            object.insert(name, raw.flatten().map_or_else(|| to_raw_value(&field.text), Ok)?);
        }
        Ok(serde_json::to_string(&object)?)
    }

    /// Says that the header of a CSV has no column for one of the entry's fields, if that is so.
    pub fn lost_field(&self, entry: &Entry) -> Option<String> {
        let kept = self.kept.as_ref()?;
        let name = &self.kept_fields(entry).iter().find(|field| !kept.contains(&field.name))?.name;
        Some(format!("the first row has no field {name:?}, so a CSV cannot keep it; use --format json"))
    }

    fn has_own_score(&self) -> bool {
        !self.has_moves || self.options.keeps_fields
    }

    fn score_names(&self) -> Vec<String> {
        let Conventions { rules, numbering, .. } = self.options.conventions;
        let moves = (0..rules.move_count())
            .filter(|_| self.has_moves)
            .map(|choice| format!("move{}", choice + numbering as usize));
        self.has_own_score().then(|| "score".to_owned()).into_iter().chain(moves).collect()
    }

    fn for_each_score(&self, answer: Option<&Answer>, unplayable: &str, mut take: impl FnMut(&dyn Display)) {
        let Some(Answer { score: own, moves, .. }) = answer else { return take(&"error") };
        for score in self.has_own_score().then_some(Some(*own)).iter().chain(moves) {
            take(score.as_ref().map_or(&unplayable, |score| score));
        }
    }

    fn kept_fields<'a>(&self, entry: &'a Entry) -> &'a [KeptField] {
        if self.options.keeps_fields { &entry.fields } else { &[] }
    }

    /// An input field gives way to one of ours that has its name. One that `--field` has passed over must not be taken
    /// for the position when the output is read.
    fn free_name(&self, name: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let is_passed_over = self.options.field.is_some() && names_position(name);
        let numbered = (2..).map(|number| format!("input{number}_{name}"));
        let mut names =
            [name.to_owned(), format!("input_{name}")].into_iter().skip(is_passed_over.into()).chain(numbered);
        names.find(|name| !is_taken(name)).unwrap_or_default()
    }
}
