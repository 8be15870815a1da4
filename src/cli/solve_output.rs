//! What `fourline solve` prints.

use std::fmt::Display;
use std::io::IsTerminal;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde_json::{Map, Value, json};

use super::common::{Format, csv_row, note, print, proved_number};
use crate::formats::{Claims, Entry, ReadOptions, csv_text, one_line, plain_text};
use crate::{Bounds, State};

/// After this many causes, the errors are only counted.
const MAX_CAUSES: u64 = 10;

/// An entry without its moves, which a large group has no room for.
pub(super) struct Item {
    text: String,
    pub state: Result<State, String>,
    claims: Claims,
    fields: Vec<(String, Value)>,
    line: usize,
}

impl Item {
    pub fn new(Entry { text, game, claims, fields, .. }: Entry, line: usize) -> Item {
        Item { text, state: game.map(|game| *game.state()), claims, fields, line }
    }
}

#[derive(Clone, Copy)]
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
        if !style.options.keeps_fields {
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
    pub fn item(&mut self, item: &Item, solved: Option<(Bounds, &[Option<Bounds>])>) -> Result<()> {
        let number = |bounds| proved_number(bounds, self.style.is_weak).context("the search ended without an answer");
        let answer = solved.map(|(own, moves)| {
            anyhow::Ok((
                number(own)?,
                moves.iter().map(|bounds| bounds.map(number).transpose()).collect::<Result<_>>()?,
            ))
        });
        let answer: Option<Answer> = answer.transpose()?;
        self.header(&item.fields)?;
        let place = |printer: &Printer, cause: &str| format!("{}, line {}: {cause}", printer.file_name, item.line);
        let error = item.state.as_ref().err().map(|cause| place(self, cause));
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
            Format::Json => self.json(item, answer, error),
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
            .zip(self.style.options.numbering as usize..);
        let ((claim, score), choice) = pairs.find(|((claim, score), _)| claim != *score)?;
        Some(format!("for move {choice} the file says {}, but the score is {}", show(claim), show(*score)))
    }

    fn lost_field(&self, item: &Item) -> Option<String> {
        let kept = self.kept.as_ref()?;
        let (name, _) = item.fields.iter().find(|(name, _)| !kept.contains(name))?;
        Some(format!("the first row has no field {name:?}, so a CSV cannot keep it; use --format json"))
    }

    fn has_own_score(&self) -> bool {
        !self.style.has_moves || self.style.options.keeps_fields
    }

    fn score_names(&self) -> Vec<String> {
        let ReadOptions { rules, numbering, .. } = self.style.options;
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
    fn header(&mut self, fields: &[(String, Value)]) -> Result<()> {
        if self.style.format != Format::Csv || self.kept.is_some() {
            return Ok(());
        }
        let mut names = [vec!["position".to_owned()], self.score_names()].concat();
        for (name, _) in fields {
            names.push(csv_text(&free_name(name, |name| names.iter().any(|taken| taken.eq_ignore_ascii_case(name)))));
        }
        self.kept = Some(fields.iter().map(|(name, _)| name.clone()).collect());
        self.print(csv_row(names)?)
    }

    fn csv(&self, item: &Item, answer: Option<&Answer>) -> Result<String> {
        let mut row = [vec![csv_text(&item.text)], self.scores(answer, "")].concat();
        row.resize(row.len().max(1 + self.score_names().len()), String::new());
        for (index, name) in self.kept.iter().flatten().enumerate() {
            // A table's columns may share a name, so the one in the same place comes first.
            let field = item.fields.get(index).into_iter().chain(&item.fields).find(|(own, _)| own == name);
            row.push(field.map_or(String::new(), |(_, value)| csv_text(&plain_text(value))));
        }
        csv_row(row)
    }

    fn json(&self, item: &Item, answer: Option<Answer>, error: Option<String>) -> String {
        let mut object = Map::from_iter([("position".to_owned(), json!(item.text))]);
        object.extend(error.map(|error| ("error".to_owned(), json!(error))));
        if let Some((score, moves)) = answer {
            object.insert("score".to_owned(), json!(score));
            object.extend(self.style.has_moves.then(|| ("scores".to_owned(), json!(moves))));
        }
        for (name, value) in &item.fields {
            object.insert(
                free_name(name, |name| object.contains_key(name) || ["score", "error"].contains(&name)),
                value.clone(),
            );
        }
        Value::Object(object).to_string()
    }
}

/// An input field gives way to one of ours that has its name.
fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("input{number}_{name}"));
    [name.to_owned(), format!("input_{name}")]
        .into_iter()
        .chain(numbered)
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}
