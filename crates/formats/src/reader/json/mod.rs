//! The rows of a list or an object.

mod long;
mod search;
mod shape;
mod value;

use std::ops::Range;

use anyhow::Result;
use fourline_core::text::{Conventions, is_digits, whole_number};

pub(super) use long::read_long;
use search::Search;
use shape::{Columns, Shape};
use value::{Members, NanMender};

use super::extent::could_be_score;
use super::fields::Field;
use super::header::{Header, plain_name};
use super::output::Output;
use super::row::Row;
use super::{claims, kaggle};
use crate::{Entry, FieldChoice, ReadOptions, record};

/// No file that people write has its rows any deeper.
const MAX_DEPTH: usize = 8;

/// Reads one list or object, which begins on the line `number`.
pub(super) fn read(text: &str, number: usize, options: &ReadOptions, output: &Output) -> Result<()> {
    let mended = text.contains("NaN").then(|| NanMender::default().mend(text));
    let text = mended.as_deref().unwrap_or(text);
    Values::new(text, number, options, output).value(&Field::bare(text), 0, options)
}

/// The same for a line that is one object, and sooner. `None` if it is anything else.
pub(super) fn read_object(line: &str, number: usize, options: &ReadOptions, output: &Output) -> Option<Result<()>> {
    let members = line.starts_with('{').then(|| serde_json::from_str(line).ok())??;
    Some(Values::new(line, number, options, output).object(line, members, 0, options))
}

/// Gives out the rows of one text. `depth` is 0 for the whole of it, and only there can plain values be several rows.
struct Values<'o> {
    output: &'o Output<'o>,
    /// What the user has said.
    given: Conventions,
    /// The line of the latest value.
    line: usize,
    /// The addresses of the text, and of its line ends that are still to come, the last one first.
    addresses: Range<usize>,
    line_ends: Vec<usize>,
}

impl<'o> Values<'o> {
    fn new(text: &str, line: usize, options: &ReadOptions, output: &'o Output<'o>) -> Values<'o> {
        let start = text.as_ptr().addr();
        let line_ends = text.rmatch_indices('\n').map(|(offset, _)| start + offset).collect();
        Values { output, given: options.conventions, line, addresses: start..start + text.len(), line_ends }
    }

    /// Moves on to the line of a field.
    fn go_to(&mut self, field: &Field) {
        let address = field.text.as_ptr().addr();
        while self.addresses.contains(&address) && self.line_ends.pop_if(|end| *end < address).is_some() {
            self.line += 1;
        }
    }

    fn search<'a>(&self, options: &'a ReadOptions) -> Search<'a>
    where
        'o: 'a,
    {
        Search { options, headers: &self.output.headers }
    }

    fn row(&mut self, fields: &[Field], header: Option<&Header>, options: &ReadOptions) -> Result<()> {
        let row = Row { fields, header, is_json: true };
        self.output.give(self.line, options, |options| Ok(self.shown(row.entry(options)?, options)))
    }

    /// An object round the row may have named other rules, and the text must read back without that object.
    fn shown(&self, entry: Entry, options: &ReadOptions) -> Entry {
        match &entry.game {
            Ok(game) if options.rules() != self.given.rules => Entry { text: game.shown(&self.given), ..entry },
            _ => entry,
        }
    }

    fn each(&mut self, values: &[Field], depth: usize, options: &ReadOptions) -> Result<()> {
        values.iter().try_for_each(|value| self.value(value, depth + 1, options))
    }

    fn value(&mut self, value: &Field, depth: usize, options: &ReadOptions) -> Result<()> {
        self.go_to(value);
        let is_nested = |list: &Members| list.fields.iter().any(|item| item.is_quoted || item.is_bracketed());
        let is_ones_and_twos = |list: &Members| {
            list.fields.len() > 3 && is_nested(list) && value.text.bytes().all(|byte| b"[]12, \n".contains(&byte))
        };
        let is_one_field =
            |list: &Members| list.fields.is_empty() || is_nested(list) && self.search(options).is_position(value);
        match Members::of(value) {
            _ if depth > MAX_DEPTH => self.output.bad_row(self.line, "it is nested too deeply"),
            Some(members) if value.is_object() => self.object(&value.text, members, depth, options),
            None if value.is_object() => {
                let cause = serde_json::from_str::<Members>(&value.text).err().map(|error| error.to_string());
                self.output.bad_row(self.line, format!("it is not an object in JSON: {}", cause.unwrap_or_default()))
            }
            Some(list) if !is_one_field(&list) => self.list(&list.fields, depth, options),
            Some(list) if depth == 0 && is_ones_and_twos(&list) => {
                let cause = "this could be a full board, or lists of moves; name it board, or each list moves";
                self.output.stop(self.line, cause)
            }
            _ => self.row(std::slice::from_ref(value), None, options),
        }
    }

    /// A list is many rows if its items are alike, and none is a score or a cell. Otherwise they are one row's fields.
    fn list(&mut self, items: &[Field], depth: usize, options: &ReadOptions) -> Result<()> {
        let kind = |item: &Field| (item.is_quoted, item.is_bracketed());
        let is_score_or_cell =
            |item: &Field| !item.is_quoted && whole_number(&item.text).is_some_and(|number| number <= 0);
        let are_rows = depth == 0
            && items.iter().all(|item| kind(item) == kind(&items[0]) || item.text == "..." || item.is_missing())
            && !items.iter().any(is_score_or_cell)
            && !self.search(options).are_one_position(items);
        let is_score = |item: &Field| !item.is_quoted && could_be_score(&item.text, options.rules());
        match items {
            [position, score] | [_, position, score] if are_rows && is_score(score) && !is_score(position) => {
                let advice = format!("put quotes round each position, or for one row use --field {}", items.len() - 1);
                match options.field {
                    Some(_) => self.row(items, None, options),
                    None => self.output.stop(
                        self.line,
                        format!("this could be several positions, or one row that ends with a score; {advice}"),
                    ),
                }
            }
            _ if are_rows || items.iter().all(Field::is_object) => self.each(items, depth, options),
            _ => self.row(items, None, options),
        }
    }

    fn object(&mut self, text: &str, mut members: Members, depth: usize, options: &ReadOptions) -> Result<()> {
        let has_list = |name| members.get(name).is_some_and(Field::is_bracketed) && options.field.is_none();
        if has_list("moves") && record::is_ours(|name| Some(&*members.get(name)?.text)) {
            return self.game(record::read_entry(text, &options.conventions), members, "moves", options);
        } else if has_list("steps") {
            return self.game(kaggle::read_episode(text, &options.conventions), members, "steps", options);
        }

        // `--field` may lead down. Kaggle keeps the board one level down too, and its rules beside it.
        let mut options = options.clone();
        let find =
            |members: &Members, name: &str| members.names.iter().position(|own| plain_name(own) == plain_name(name));
        while let Some(FieldChoice::Named(path)) = options.field.clone()
            && find(&members, &path).is_none()
            && let Some((index, rest)) =
                path.split_once('.').and_then(|(name, rest)| Some((find(&members, name)?, rest)))
        {
            options.field = Some(FieldChoice::Named(rest.to_owned()));
            if members.lift(index).is_none() {
                return self.shaped(Shape::Within(vec![index]), &members, depth, &options);
            }
        }
        members.names.iter().position(|name| name == "observation").and_then(|index| members.lift(index));
        if let Some(settings) = members.get("configuration").and_then(Members::of)
            && !self.take_rules(&settings, &mut options)?
        {
            return Ok(());
        }

        let is_whole_file = depth == 0;
        if !members.names.is_empty() && members.names.iter().all(|name| is_digits(name) || name.contains('/')) {
            let shape = shape::of_numbered(&members, is_whole_file, self.search(&options));
            return self.shaped(shape, &members, depth, &options);
        }
        // The member that the user has chosen may hold records, which name their positions in the usual way.
        let header = self.output.headers.of(&members.names, &options);
        let unchosen = ReadOptions { field: None, ..options.clone() };
        if let Some(index) = header.first_position_field().filter(|_| options.field.is_some())
            && self.search(&unchosen).has_records(&members.fields[index], 0)
        {
            return self.shaped(Shape::Within(vec![index]), &members, depth, &unchosen);
        }
        let shape = shape::of_named(&members, &header, is_whole_file, self.search(&options));
        self.shaped(shape, &members, depth, &options)
    }

    fn shaped(&mut self, shape: Shape, members: &Members, depth: usize, options: &ReadOptions) -> Result<()> {
        let headers = &self.output.headers;
        // The other members may name the rules of all the rows.
        let mut shared = options.clone();
        if matches!(shape, Shape::Split(..) | Shape::Columns(_) | Shape::Within(_))
            && !self.take_rules(members, &mut shared)?
        {
            return Ok(());
        }
        match shape {
            Shape::Record => self.row(&members.fields, Some(&headers.of(&members.names, options)), options),
            Shape::List if members.fields.iter().all(Field::is_bracketed) && depth == 0 => {
                self.each(&members.fields, depth, options)
            }
            Shape::List => self.list(&members.fields, depth, options),
            Shape::Scores => members.names.iter().zip(&members.fields).try_for_each(|(position, score)| {
                self.go_to(score);
                self.row(&[Field::quoted(&**position), score.clone()], None, options)
            }),
            Shape::Split(names, rows) => {
                let header = headers.of(&Vec::from_iter(names.fields.into_iter().map(|name| name.text)), &shared);
                rows.fields.iter().try_for_each(|row| {
                    self.go_to(row);
                    self.row(&Members::of(row).unwrap_or_default().fields, Some(&header), &shared)
                })
            }
            Shape::Columns(Columns { names, values }) => {
                let header = headers.of(&names.names, &shared);
                (0..values[0].len()).try_for_each(|index| {
                    self.go_to(&values[0][index]);
                    self.row(&Vec::from_iter(values.iter().map(|column| column[index].clone())), Some(&header), &shared)
                })
            }
            Shape::Within(holders) => {
                holders.iter().map(|&index| &members.fields[index]).try_for_each(|holder| match Members::of(holder) {
                    Some(list) if !holder.is_object() => self.each(&list.fields, depth, &shared),
                    _ => self.value(holder, depth + 1, &shared),
                })
            }
            Shape::Unclear(holders) => {
                let flag = |&index: &usize| FieldChoice::Named(self.search(options).path(members, index)).flag();
                let flags = holders.iter().take(10).map(flag).collect::<Vec<_>>().join(" or ");
                match &options.field {
                    Some(choice) => self.output.bad_row(self.line, format!("{} names no position here", choice.flag())),
                    None if flags.is_empty() => {
                        self.output.bad_row(self.line, "no field is named position, fen, board or moves")
                    }
                    None => self
                        .output
                        .stop(self.line, format!("it is not clear which member holds the positions; use {flags}")),
                }
            }
            Shape::GamesOrColumns => self.output.stop(
                self.line,
                "each key could be a game, or a column of moves; name the games moves, or choose one with --field",
            ),
        }
    }

    /// One of Fourline's records or saved games, or one of Kaggle's episodes. The game is from the member `source`.
    fn game(&mut self, entry: Entry, members: Members, source: &str, options: &ReadOptions) -> Result<()> {
        let header = self.output.headers.of(&members.names, options);
        let index = members.names.iter().position(|name| name == source).unwrap_or_default();
        let row = Row { fields: &members.fields, header: Some(&header), is_json: true };
        let fields = if options.keeps_fields { row.other_fields(index..index + 1) } else { Vec::new() };
        self.output.entry(self.line, claims::of_game(Entry { fields, ..self.shown(entry, options) }, options))
    }

    /// Puts the rules that these members name into `options`. Returns false if they are wrong, which it then reports.
    fn take_rules(&self, members: &Members, options: &mut ReadOptions) -> Result<bool> {
        let header = self.output.headers.of(&members.names, options);
        let row = Row { fields: &members.fields, header: Some(&header), is_json: true };
        match row.rules_stated(&options.conventions) {
            Ok(conventions) => options.conventions = conventions,
            Err(cause) => return self.output.bad_row(self.line, cause).map(|()| false),
        }
        Ok(true)
    }
}
