//! What `fourline solve` prints.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::IsTerminal;

use anyhow::{Context, Result};
use fourline_core::text::Conventions;
use fourline_formats::{Claims, Entry, KeptField, ReadOptions, csv_text, names_position, one_line};
use indicatif::ProgressBar;
use serde_json::value::{RawValue, to_raw_value};

use super::common::{Format, csv_row, note, print, proved_number};
use crate::Bounds;

/// After this many causes, the errors are only counted.
const MAX_CAUSES: u64 = 10;

pub(super) struct Style {
    pub format: Format,
    pub is_weak: bool,
    /// Whether each move is scored.
    pub has_moves: bool,
    pub options: ReadOptions,
}

/// A position's score, and those of its moves if they were asked for.
type Answer = (i32, Vec<Option<i32>>);

/// Writes the results, in input order.
pub(super) struct Printer {
    pub style: Style,
    pub progress: ProgressBar,
    pub file_name: String,
    /// The names of the kept fields, once the header of a CSV is out.
    kept: Option<Vec<String>>,
    items: u64,
    errors: u64,
}

impl Printer {
    pub fn new(style: Style, progress: ProgressBar) -> Result<Printer> {
        let mut printer = Printer { style, progress, file_name: String::new(), kept: None, items: 0, errors: 0 };
        if !printer.style.options.keeps_fields {
            printer.header(&[])?;
        }
        Ok(printer)
    }

    /// Returns the number of positions, and whether anything was wrong.
    pub fn finish(mut self) -> Result<(u64, bool)> {
        self.header(&[])?;
        self.progress.finish_and_clear();
        if self.errors > MAX_CAUSES {
            note(format_args!("error: {} errors in all; only the first {MAX_CAUSES} are shown", self.errors));
        }
        Ok((self.items, self.errors > 0))
    }

    pub fn complain(&mut self, message: impl Display) {
        self.errors += 1;
        if self.errors <= MAX_CAUSES {
            self.progress.suspend(|| note(format_args!("error: {}", one_line(&message.to_string()))));
        }
    }

    /// A good item comes with its own bounds, and those of its moves.
    pub fn item(&mut self, item: &Entry, solved: Option<(Bounds, &[Option<Bounds>])>) -> Result<()> {
        let number = |bounds| proved_number(bounds, self.style.is_weak).context("the search ended without an answer");
        let answer = solved.map(|(own, moves)| {
            anyhow::Ok((
                number(own)?,
                moves.iter().map(|bounds| bounds.map(number).transpose()).collect::<Result<_>>()?,
            ))
        });
        let answer: Option<Answer> = answer.transpose()?;
        self.header(self.kept_fields(item))?;
        let place = |printer: &Printer, cause: &str| format!("{}, line {}: {cause}", printer.file_name, item.line);
        let error = item.game.as_ref().err().map(|failure| place(self, &failure.to_string()));
        let faults = answer
            .as_ref()
            .and_then(|answer| self.difference(&item.claims, answer))
            .into_iter()
            .chain(self.lost_field(item));
        for message in error.iter().cloned().chain(faults.map(|cause| place(self, &cause))).collect::<Vec<_>>() {
            self.complain(message);
        }
        let text = match self.style.format {
            Format::Text => format!("{} {}", one_line(&item.text), self.scores(answer.as_ref(), "-").join(" ")),
            Format::Csv => self.csv(item, answer.as_ref())?,
            Format::Json => self.json(item, answer, error)?,
        };
        self.items += 1;
        self.progress.inc(1);
        self.print(text)
    }

    fn print(&self, text: String) -> Result<()> {
        let is_under_bar = !self.progress.is_hidden() && std::io::stdout().is_terminal();
        Ok(if is_under_bar { self.progress.suspend(|| print(text)) } else { print(text) }?)
    }

    fn difference(&self, claims: &Claims, (score, moves): &Answer) -> Option<String> {
        let asked = |claim: i32| if self.style.is_weak { claim.signum() } else { claim };
        let word = |result: i32| ["a loss", "a draw", "a win"][(result + 1) as usize];
        let show = |score: Option<i32>| score.map_or("-".to_owned(), |score| score.to_string());
        let best = claims.moves.iter().flatten().flatten().copied().max().filter(|_| moves.is_empty());
        if let Some(claim) = claims.score.or(best).map(asked).filter(|claim| claim != score) {
            return Some(format!("the file says {claim}, but the score is {score}"));
        }
        if let Some(claim) = claims.result.filter(|&claim| claim != score.signum()) {
            return Some(format!(
                "the file says {} for the side to move, but it is {}",
                word(claim),
                word(score.signum())
            ));
        }
        let mut pairs = claims
            .moves
            .iter()
            .flatten()
            .map(|claim| claim.map(asked))
            .zip(moves)
            .zip(self.style.options.conventions.numbering as usize..);
        let ((claim, score), choice) = pairs.find(|((claim, score), _)| claim != *score)?;
        Some(format!("for move {choice} the file says {}, but the score is {}", show(claim), show(*score)))
    }

    fn lost_field(&self, item: &Entry) -> Option<String> {
        let kept = self.kept.as_ref()?;
        let name = &self.kept_fields(item).iter().find(|field| !kept.contains(&field.name))?.name;
        Some(format!("the first row has no field {name:?}, so a CSV cannot keep it; use --format json"))
    }

    fn has_own_score(&self) -> bool {
        !self.style.has_moves || self.style.options.keeps_fields
    }

    fn score_names(&self) -> Vec<String> {
        let Conventions { rules, numbering, .. } = self.style.options.conventions;
        let moves = (0..rules.move_count())
            .filter(|_| self.style.has_moves)
            .map(|choice| format!("move{}", choice + numbering as usize));
        self.has_own_score().then(|| "score".to_owned()).into_iter().chain(moves).collect()
    }

    fn scores(&self, answer: Option<&Answer>, unplayable: &str) -> Vec<String> {
        let Some((own, moves)) = answer else { return vec!["error".to_owned()] };
        let scores = self.has_own_score().then_some(Some(*own)).into_iter().chain(moves.iter().copied());
        scores.map(|score| score.map_or(unplayable.to_owned(), |score| score.to_string())).collect()
    }

    /// Prints it if it is still due. The first item decides which fields are kept.
    fn header(&mut self, fields: &[KeptField]) -> Result<()> {
        if self.style.format != Format::Csv || self.kept.is_some() {
            return Ok(());
        }
        let mut names = [vec!["position".to_owned()], self.score_names()].concat();
        for field in fields {
            let is_taken = |name: &str| names.iter().any(|taken| taken.eq_ignore_ascii_case(name));
            names.push(csv_text(&self.free_name(&field.name, is_taken)));
        }
        self.kept = Some(fields.iter().map(|field| field.name.clone()).collect());
        self.print(csv_row(names)?)
    }

    fn csv(&self, item: &Entry, answer: Option<&Answer>) -> Result<String> {
        let mut row = [vec![csv_text(&item.text)], self.scores(answer, "")].concat();
        row.resize(row.len().max(1 + self.score_names().len()), String::new());
        for (index, name) in self.kept.iter().flatten().enumerate() {
            // A table's columns may share a name, so the one in the same place comes first.
            let field = item.fields.get(index).into_iter().chain(&item.fields).find(|field| field.name == *name);
            row.push(field.map_or(String::new(), |field| csv_text(&field.text)));
        }
        csv_row(row)
    }

    fn json(&self, item: &Entry, answer: Option<Answer>, error: Option<String>) -> Result<String> {
        let mut object = BTreeMap::from([("position".to_owned(), to_raw_value(&item.text)?)]);
        if let Some(error) = error {
            object.insert("error".to_owned(), to_raw_value(&error)?);
        }
        if let Some((score, moves)) = answer {
            object.insert("score".to_owned(), to_raw_value(&score)?);
            object.extend(self.style.has_moves.then_some(("scores".to_owned(), to_raw_value(&moves)?)));
        }
        for field in self.kept_fields(item) {
            let name =
                self.free_name(&field.name, |name| object.contains_key(name) || ["score", "error"].contains(&name));
            // As it was written, so that a long number keeps its digits, but on one line.
            let raw = field.is_json.then(|| RawValue::from_string(field.text.lines().map(str::trim).collect()).ok());
            object.insert(name, raw.flatten().map_or_else(|| to_raw_value(&field.text), Ok)?);
        }
        Ok(serde_json::to_string(&object)?)
    }

    fn kept_fields<'a>(&self, item: &'a Entry) -> &'a [KeptField] {
        if self.style.options.keeps_fields { &item.fields } else { &[] }
    }

    /// An input field gives way to one of ours that has its name. One that `--field` has passed over must not be taken
    /// for the position when the output is read.
    fn free_name(&self, name: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let is_passed_over = self.style.options.field.is_some() && names_position(name);
        let numbered = (2..).map(|number| format!("input{number}_{name}"));
        let mut names =
            [name.to_owned(), format!("input_{name}")].into_iter().skip(is_passed_over.into()).chain(numbered);
        names.find(|name| !is_taken(name)).unwrap_or_default()
    }
}
