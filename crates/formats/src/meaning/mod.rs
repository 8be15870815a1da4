//! What a row says: its position, under its own rules, with its scores and its other fields.

mod candidates;
mod claims;
mod extent;
mod games;
mod named;
mod stated;
mod unnamed;
mod verdict;

use std::ops::Range;

pub(super) use candidates::{count_positions, count_up, field_flag, other_fields};
pub(super) use extent::{could_be_score, extent};

use fourline_core::text::items::unquoted;
use fourline_core::text::number::is_digits;
use fourline_core::text::sides::{Opener, Side};
use fourline_core::text::{CellOrder, Conventions, Form, Reading, is_one_move, move_words, quoted};

use super::entry::{Entry, KeptField};
use super::failure::{Failure, Fault};
use super::header::Role;
use super::options::{FieldChoice, ReadOptions, Scores};
use super::row::{Origin, Row};
use stated::Turns;
use unnamed::Shapes;

/// A row's position as text, and where it came from.
struct Located {
    text: String,
    /// The fields that it takes.
    fields: Vec<Range<usize>>,
    /// The order of its cells, if the row shows that.
    order: Option<CellOrder>,
    /// Why it may not be the position, or not all of it.
    doubt: Option<Failure>,
}

impl Located {
    fn in_fields(row: &Row, range: Range<usize>) -> Located {
        Located { text: position_text(row, range.clone()), fields: vec![range], order: None, doubt: None }
    }

    fn takes(&self, index: usize) -> bool {
        self.fields.iter().any(|range| range.contains(&index))
    }

    fn end(&self) -> usize {
        self.fields.iter().map(|range| range.end).max().unwrap_or(0)
    }
}

fn position_text(row: &Row, range: Range<usize>) -> String {
    match (&row.origin, row.fields_in(range.clone())) {
        (Origin::Table, [only]) => {
            let text = unquoted(only.text.split(" #").next().unwrap_or_default());
            // After several digits, `,0` is a decimal comma, and no move.
            let is_decimal = |(whole, decimals): &(&str, &str)| whole.len() > 1 && is_digits(whole) && *decimals == "0";
            text.split_once(',').filter(is_decimal).map_or(text, |(whole, _)| whole).to_owned()
        }
        _ => row.joined(range),
    }
}

/// Reads rows under one set of options. It remembers what the rows so far have shown about the file.
#[derive(Clone)]
pub(super) struct Interpreter {
    pub options: ReadOptions,
    shapes: Shapes,
    turns: Turns,
}

impl Interpreter {
    pub fn new(options: ReadOptions) -> Interpreter {
        Interpreter { options, shapes: Shapes::default(), turns: Turns::default() }
    }

    pub fn read(&mut self, rows: &[Row]) -> Vec<Entry> {
        self.turns.survey(rows);
        if self.options.field.is_none() {
            self.shapes.survey(rows, &self.options);
        }
        rows.iter().map(|row| Entry { line: row.line, ..self.read_row(row) }).collect()
    }

    fn read_row(&self, row: &Row) -> Entry {
        let (mut entry, located) = match &row.origin {
            Origin::Settled(entry) => ((**entry).clone(), None),
            _ => match self.locate(row) {
                Ok(located) => (self.read_position(row, &located), Some(located)),
                Err(failure) => (Entry::new("-", Err(failure)), None),
            },
        };
        if let Ok(game) = &entry.game
            && self.options.scores != Scores::None
        {
            match claims::read(row, located.as_ref(), game.state(), &self.options) {
                Ok(claims) => entry.claims = claims,
                Err(cause) => entry.game = Err(cause.into()),
            }
        }
        if self.options.reads_choices && located.is_some() {
            games::complete(&mut entry, row, self.options.conventions.numbering);
        }
        if self.options.keeps_fields && !row.fields.is_empty() {
            entry.fields = kept_fields(row, located.as_ref());
        }
        entry
    }

    fn locate(&self, row: &Row) -> Result<Located, Failure> {
        if let Some(header) = &row.header
            && !row.fits(header)
        {
            let count = if row.fields.len() < header.names.len() { row.fields.len() } else { row.filled_length() };
            let advice = if count > header.names.len() {
                "; put quotes round a field that holds the separator, or give each field a name"
            } else {
                ""
            };
            return Err(Fault::Misfit.because(format!(
                "the row has {}, and the header has {}{advice}",
                count_of_fields(count),
                header.names.len()
            )));
        }
        match &self.options.field {
            Some(FieldChoice::Numbered(range)) if range.end != usize::MAX && range.end > row.fields.len() => {
                Err(format!("there is no field {} in a row of {}", range.end, count_of_fields(row.fields.len())).into())
            }
            Some(FieldChoice::Numbered(range)) => Ok(Located::in_fields(row, range.clone())),
            Some(FieldChoice::Named(name)) => {
                let index = row.header.as_ref().and_then(|header| header.find(name));
                index
                    .map(|index| Located::in_fields(row, index..index + 1))
                    .ok_or_else(|| format!("no field is named {}", quoted(name)).into())
            }
            None if row.has_location() => named::locate(row, &self.options.conventions),
            None if matches!(row.origin, Origin::Object) => Err(named::NO_POSITION.into()),
            None => self.shapes.locate(row, &self.options),
        }
    }

    fn read_position(&self, row: &Row, located: &Located) -> Entry {
        let is_board = located.text.contains('\n') || located.text.len() > 80 && located.text.contains([' ', ',']);
        let failed =
            |cause| Entry::new(if is_board || located.text.is_empty() { "-" } else { &located.text }, Err(cause));
        if let Some(doubt) = &located.doubt {
            return failed(doubt.clone());
        }
        if located.text.trim().is_empty() {
            return failed("the position is missing; the empty board is startpos".into());
        }
        let given = &self.options.conventions;
        let turn = self.turns.side_to_move(row);
        let stated = match stated::conventions(row, given) {
            Ok(stated) => stated,
            Err(cause) => return failed(cause),
        };
        let cell_order = stated.cell_order.or(located.order);
        let conventions = Conventions { turn: turn.clone().ok().flatten(), cell_order, ..stated };
        let Reading { game, form } = match stated::read_from_start(row, &located.text, &conventions) {
            Ok(reading) => reading,
            Err(cause) => return failed(cause),
        };
        let opener = match form {
            Form::Cells(Opener::Assumed) if let Err(cause) = turn => return failed(cause.into()),
            // Games that are kept with their winner are often begun by either side.
            Form::Cells(Opener::Unexpected)
                if row.header.as_ref().is_some_and(|header| header.field(Role::Winner).is_some()) =>
            {
                Some(Opener::Shown(Side::Two))
            }
            Form::Cells(opener) => Some(opener),
            Form::Words | Form::Wrapped => None,
        };
        let as_typed =
            (form == Form::Words && stated.rules == given.rules).then(|| as_typed(&located.text, given)).flatten();
        Entry { opener, ..Entry::new(as_typed.unwrap_or_else(|| game.shown(given)), Ok(game)) }
    }
}

fn count_of_fields(count: usize) -> String {
    format!("{count} field{}", if count == 1 { "" } else { "s" })
}

/// A position as it was typed, with a list packed into one word. `None` if a score after it could be taken for a move.
fn as_typed(text: &str, conventions: &Conventions) -> Option<String> {
    if is_digits(text) {
        return Some(text.to_owned());
    }
    let is_keyword = |word: &str| word.eq_ignore_ascii_case("startpos") || word.eq_ignore_ascii_case("moves");
    let words: Vec<&str> = text.split_whitespace().collect();
    if let Some(keyword) = words.iter().position(|word| is_keyword(word)) {
        let are_numbers = words[keyword + 1..].iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        let joined =
            if text.contains('/') { words.join(" ") } else { words.join(" ").to_ascii_lowercase().replace("p@", "P@") };
        let has_start_first = keyword == 0 || words[..keyword].iter().any(|word| word.contains('/'));
        return (has_start_first && !are_numbers).then_some(joined);
    }
    if text.contains('/') {
        let has_counters = words.iter().any(|word| is_digits(word) || *word == "-");
        let has_whole_counters = matches!(words[..], [.., "w" | "b", "-", "-"] | [.., "w" | "b", "-", "-", _, _]);
        return (!has_counters || has_whole_counters).then(|| words.join(" "));
    }
    let words = move_words(text).ok()?;
    let numbers = words.iter().filter(|word| is_digits(word)).count();
    let is_list = words.iter().all(|word| is_one_move(word, conventions.rules)) && [0, words.len()].contains(&numbers);
    let is_packable = words.iter().all(|word| word.len() == 1) && (numbers == 0 || conventions.rules.move_count() <= 9);
    let joined = words.join(if is_packable { "" } else { "," }).to_ascii_lowercase().replace("p@", "P@");
    (words.len() == 1 || is_list && !words.is_empty()).then_some(joined)
}

fn kept_fields(row: &Row, located: Option<&Located>) -> Vec<KeptField> {
    let is_from_json = matches!(row.origin, Origin::Object | Origin::List | Origin::Settled(_));
    let length = row.header.as_ref().map_or(0, |header| header.names.len()).max(row.filled_length());
    let others = (0..length).filter(|&index| !located.is_some_and(|located| located.takes(index)));
    let keep = |(index, number): (usize, usize)| {
        let name = match &row.header {
            Some(header) => header
                .names
                .get(index)
                .filter(|name| !name.is_empty())
                .cloned()
                .unwrap_or_else(|| format!("field{}", index + 1)),
            None => format!("field{number}"),
        };
        let field = row.fields.get(index);
        let text = field.map_or(String::new(), |field| field.text.to_string());
        KeptField { name, text, is_json: is_from_json && field.is_some_and(|field| !field.is_quoted) }
    };
    others.zip(2..).map(keep).collect()
}
