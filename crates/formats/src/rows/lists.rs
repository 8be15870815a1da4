//! The rows of a file that is no table: lines, lists in brackets, and JSON.

use anyhow::{Result, bail};
use fourline_core::Rules;
use fourline_core::text::items::{Item, Wrapping, items, list_items, list_start};
use fourline_core::text::number::whole_number;
use fourline_core::text::{Conventions, Reading, is_one_position};

use super::frame::Frame;
use super::layout::Layout;
use super::objects::{Objects, field_of};
use super::values::{Opened, Reach, measure, take_value};
use crate::TextFile;
use crate::meaning::could_be_score;
use crate::record::begins_record;
use crate::row::{Field, Origin, Row};

/// The value whose rows are being given.
enum Within {
    /// A list of rows, or an object with a row under each key.
    Rows(Opened),
    Frame(Box<Frame>),
}

#[derive(Default)]
pub(super) struct Lists {
    within: Option<Within>,
    objects: Objects,
    has_begun: bool,
    /// Whether the user has said which field is the position.
    has_chosen_field: bool,
}

/// Whether a word is no part of any position.
fn is_prose(item: &Item) -> bool {
    let is_keyword = ["fen", "startpos", "moves", "position"].iter().any(|word| word.eq_ignore_ascii_case(item.text));
    let is_late_letter = |c: char| c.is_alphabetic() && !('a'..='g').contains(&c.to_ascii_lowercase());
    item.wrapping == Wrapping::Bare
        && item.text.len() > 1
        && !is_keyword
        && item.text.chars().all(char::is_alphabetic)
        && item.text.contains(is_late_letter)
}

/// Whether a line has only separators or a comment. Between bars, blanks may be the empty cells of a drawing.
pub(super) fn holds_nothing(line: &str, items: &[Item]) -> bool {
    items.iter().all(Item::is_blank) && !(line.starts_with('|') && line.ends_with('|') && items.len() > 3)
}

fn line_row(line: String) -> Row {
    let items = items(&line);
    if holds_nothing(&line, &items) {
        return Row::gap();
    }
    // Between commas, a name or a note with spaces in it is one field.
    let has_marks = items.iter().any(|item| !matches!(item.separator, ' ' | '\n'));
    if !has_marks || items.iter().all(|item| item.separator != ' ') {
        let fields = items.iter().map(Field::from).collect();
        return Row::new(Origin::Line(line), fields);
    }
    let mut fields: Vec<Field> = Vec::with_capacity(items.len());
    for words in items.split_inclusive(|item| item.separator != ' ') {
        match words {
            [first, .., last] if is_prose(first) => {
                let text = words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
                fields.push(Field { text: text.into(), is_quoted: true, separator: last.separator });
            }
            _ => fields.extend(words.iter().map(Field::from)),
        }
    }
    Row::new(Origin::Line(line), fields)
}

/// Whether a list's items are rows, and not the parts of one position or the fields of one row.
pub(super) fn holds_rows(list: &str, rules: Rules) -> bool {
    let Some(items) = list_items(list).filter(|_| !is_one_position(list, rules)) else { return false };
    let is_score_or_cell =
        |item: &Item| item.wrapping == Wrapping::Bare && whole_number(item.text).is_some_and(|n| n <= 0);
    items.iter().all(|item| item.wrapping == items[0].wrapping || item.text == "...")
        && !items.iter().any(is_score_or_cell)
}

/// Whether a list holds objects or boards, which are rows wherever they stand.
fn holds_records(list: &str, rules: Rules) -> bool {
    let is_record = |item: &Item| {
        item.text.starts_with('{') || item.text.len() > 6 * rules.shape().1 && is_one_position(item.text, rules)
    };
    list_items(list).is_some_and(|items| !items.is_empty() && items.iter().all(is_record))
}

/// The field that could be the position, if a list of numbers could be one row that ends with that and its score.
fn field_before_score(list: &str, rules: Rules) -> Option<usize> {
    let items = list_items(list)?;
    let [.., position, score] = &items[..] else { return None };
    let are_bare = items.iter().all(|item| item.wrapping == Wrapping::Bare);
    let ends_with_score = could_be_score(score.text, rules) && !could_be_score(position.text, rules);
    (are_bare && ends_with_score && items.len() <= 3).then_some(items.len() - 1)
}

impl Lists {
    pub fn new(has_chosen_field: bool) -> Lists {
        Lists { has_chosen_field, ..Lists::default() }
    }

    pub fn is_within_value(&self) -> bool {
        self.within.is_some()
    }

    pub fn next(&mut self, file: &mut TextFile, conventions: &Conventions) -> Result<Option<Row>> {
        let row = match &mut self.within {
            None => return self.next_at_top(file, conventions),
            Some(Within::Frame(frame)) => frame.next(&mut self.objects, conventions)?,
            Some(Within::Rows(opened)) => match opened.next_key(file)? {
                Some(key) => Some(keyed_row(&key, self.objects.row_of(&take_value(file)?, conventions), conventions)),
                None => None,
            },
        };
        self.within.take_if(|_| row.is_none());
        Ok(Some(row.unwrap_or_else(Row::gap)))
    }

    fn next_at_top(&mut self, file: &mut TextFile, conventions: &Conventions) -> Result<Option<Row>> {
        let Some(line) = file.peek_line()? else { return Ok(None) };
        let opens_quoted_list =
            line.rsplit_once('"').is_some_and(|(_, last)| last.starts_with('[')) && has_open_quote(line);
        if list_start(line.trim_start()).is_some() {
            let is_first = !std::mem::replace(&mut self.has_begun, true);
            file.skip_indentation();
            return self.begin_value(file, is_first, conventions).map(Some);
        }
        if opens_quoted_list {
            return quoted_list_row(file).map(Some);
        }
        let row = file.next_line()?.map(|line| line.map_or_else(Row::failed, line_row));
        self.has_begun |= row.as_ref().is_some_and(|row| !row.is_gap());
        Ok(row)
    }

    fn begin_value(&mut self, file: &mut TextFile, is_first: bool, conventions: &Conventions) -> Result<Row> {
        let is_object = file.ahead().starts_with('{');
        let layout = match measure(file)? {
            Reach::Broken(length) => {
                file.take(length);
                return Ok(Row::failed(if is_object { "the object is cut short" } else { "the list is never closed" }));
            }
            Reach::CutShort => {
                let rest = file.take(file.ahead().len());
                // That is what a killed match leaves.
                if begins_record(rest) && !rest.trim_end().contains('\n') {
                    log::warn!("{}: the last game is cut short, and is left out", file.place());
                    return Ok(Row::gap());
                }
                bail!("{}: the {} is cut short", file.place(), if is_object { "last object" } else { "list" });
            }
            Reach::TooLong if is_object => Layout::of_start(file.ahead(), conventions.rules),
            Reach::TooLong => Layout::Rows,
            Reach::Whole(length) if is_object => match self.objects.read(&file.ahead()[..length], conventions) {
                Ok(row) => {
                    file.take(length);
                    return Ok(row);
                }
                Err(layout) => layout,
            },
            Reach::Whole(length) => return self.begin_list(file, length, is_first, conventions),
        };
        self.within = match layout {
            Layout::Frame => Some(Within::Frame(Frame::read(file, conventions)?.into())),
            _ => Opened::open(file)?.map(Within::Rows),
        };
        Ok(Row::gap())
    }

    /// Only a list that is the whole file can hold plain positions. Where lists follow each other, each is a row.
    fn begin_list(
        &mut self,
        file: &mut TextFile,
        length: usize,
        is_first: bool,
        conventions: &Conventions,
    ) -> Result<Row> {
        /// How much of what follows the list is looked at.
        const REACH: usize = 4096;
        while file.ahead().len() < length + REACH && (!file.ahead()[length..].contains('\n') || file.has_more_at_hand())
        {
            if !file.read_more()? {
                break;
            }
        }
        let (list, after) = file.ahead().split_at(length);
        let after = &after[..after.floor_char_boundary(REACH)];
        let has_nothing = |text: &str| items(text).iter().all(Item::is_blank);
        if !has_nothing(after.lines().next().unwrap_or_default()) {
            return rest_of_line(length, file);
        }
        let is_whole_file = is_first && has_nothing(after);
        let rules = conventions.rules;
        let mut is_list_of_rows = is_whole_file && holds_rows(list, rules);
        if is_list_of_rows && let Some(field) = field_before_score(list, rules) {
            if !self.has_chosen_field {
                file.take(length);
                return Ok(Row::failed(format!(
                    "this could be several positions, or one row that ends with a score; put quotes round each \
                     position, or for one row use --field {field}"
                )));
            }
            is_list_of_rows = false;
        }
        if holds_records(list, rules) && !is_one_position(list, rules) || is_list_of_rows {
            self.within = Opened::open(file)?.map(Within::Rows);
            return Ok(Row::gap());
        }
        let row = self.objects.row_of(file.take(length), conventions);
        let line = file.line_number();
        file.next_line()?;
        Ok(Row { line, ..row })
    }
}

fn has_open_quote(text: &str) -> bool {
    text.matches('"').count() % 2 == 1
}

/// A row with an array in quotes that is printed on several lines.
fn quoted_list_row(file: &mut TextFile) -> Result<Row> {
    /// Two planes of the tallest board take fewer.
    const MAX_LINES: usize = 100;
    let mut text = String::new();
    let mut line = 0;
    for _ in 0..MAX_LINES {
        let Some(Ok(next)) = file.next_line()? else { break };
        line = if text.is_empty() { file.line_number() } else { line };
        text.extend([&next, " "]);
        if !has_open_quote(&text) {
            return Ok(Row { line, ..line_row(text) });
        }
    }
    bail!("{}, line {line}: a quote is never closed", file.name())
}

/// A row whose first field takes `length` bytes, which may be on several lines.
fn rest_of_line(length: usize, file: &mut TextFile) -> Result<Row> {
    let first_field = file.take(length).to_owned();
    let line = file.line_number();
    let row = match file.next_line()?.transpose() {
        Ok(rest) => line_row(format!("{first_field} {}", rest.unwrap_or_default())),
        Err(fault) => Row::failed(fault),
    };
    Ok(Row { line, ..row })
}

/// A key is only the label of its row, unless it could be the position, as in `{"4453": -2}`.
fn keyed_row(key: &str, mut row: Row, conventions: &Conventions) -> Row {
    let could_be_position = key.len() > 3 && Reading::of(key, conventions).is_ok();
    let is_score = |field: &Field| !field.is_quoted && whole_number(&field.text).is_some_and(|score| score.abs() <= 64);
    let has_only_scores = !key.is_empty() && key != "0" && matches!(&row.fields[..], [only] if is_score(only));
    if row.header.is_none() && matches!(row.origin, Origin::List) && (could_be_position || has_only_scores) {
        row.fields.insert(0, field_of(&format!("{key:?}")));
    }
    row
}
