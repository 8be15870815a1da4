//! What one row says: its position under its own rules, and its other fields.

use std::borrow::Cow;
use std::ops::Range;

use fourline_core::Game;
use fourline_core::text::{
    CellOrder, Conventions, Form, Numbering, Opener, Reading, Symbol, as_if_one_began, is_digits, is_one_move,
    move_words, quoted, whole_number,
};

use super::fields::{Field, joined, unquoted};
use super::header::{Header, Location, Role, plain_name};
use super::output::OtherReading;
use super::stated::rules_named;
use super::{claims, unnamed};
use crate::{Entry, FieldChoice, KeptField, ReadOptions, Scores};

/// The most fields in a row.
const MAX_FIELDS: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub fields: &'a [Field<'a>],
    pub header: Option<&'a Header>,
    /// Whether it is a list or an object, in which a field without quotes is a value of JSON's.
    pub is_json: bool,
}

/// Why a row has no position.
pub(super) enum Fault {
    /// It is reported, and passed.
    Bad(String),
    Ambiguous(OtherReading),
}

impl<T: ToString> From<T> for Fault {
    fn from(cause: T) -> Fault {
        Fault::Bad(cause.to_string())
    }
}

impl<'a> Row<'a> {
    pub fn unnamed(fields: &'a [Field<'a>]) -> Row<'a> {
        Row { fields, header: None, is_json: false }
    }

    /// The name and the text of each field that has this role, and a value.
    pub fn values(self, role: Role) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.header.into_iter().flat_map(move |header| {
            let field = move |index: usize| Some((&*header.names[index], self.fields.get(index)?));
            header
                .fields_of(role)
                .filter_map(field)
                .filter(|(_, it)| !it.is_missing())
                .map(|(name, it)| (name, &*it.text))
        })
    }

    pub fn value(self, role: Role) -> Option<&'a str> {
        self.values(role).next().map(|(_, text)| text)
    }

    /// Whether a field's name says that it is something other than the position.
    pub fn is_other_field(self, index: usize) -> bool {
        self.header.is_some_and(|header| header.is_other_field(index))
    }

    pub fn entry(self, options: &ReadOptions) -> Result<Entry, OtherReading> {
        let mut range = 0..0;
        let mut entry = match self.read(options, &mut range) {
            Ok(entry) => entry,
            Err(Fault::Ambiguous(doubt)) => return Err(doubt),
            Err(Fault::Bad(cause)) => {
                let text = self.text_of(range.clone());
                let is_board = text.contains('\n') || text.len() > 80 && text.contains([' ', ',']);
                Entry::new(if is_board || text.is_empty() { "-" } else { &text }, Err(cause))
            }
        };
        if options.keeps_fields {
            entry.fields = self.other_fields(range);
        }
        Ok(entry)
    }

    /// Sets `range` to the fields of the position, as soon as that is known.
    fn read(self, options: &ReadOptions, range: &mut Range<usize>) -> Result<Entry, Fault> {
        let own_options;
        let mut stated = options;
        if self.fields.len() > MAX_FIELDS {
            return Err(format!("the row has more than {MAX_FIELDS} fields").into());
        }
        if let Some(header) = self.header {
            // The lines that follow would be taken for rows.
            if self.fields.iter().any(|it| it.text.starts_with("[[") && it.text.matches(']').count() == 1) {
                return Err(Fault::Ambiguous(OtherReading(
                    "a printed array breaks off; put quotes round it".to_owned(),
                )));
            }
            self.check_fit(header)?;
            own_options = ReadOptions { conventions: self.rules_stated(&options.conventions)?, ..options.clone() };
            stated = &own_options;
        }
        *range = self.locate(stated)?;
        let (game, text) = self.position_in(range.clone(), stated)?;
        let is_as_typed = stated.rules() == options.rules();
        let text = text.filter(|_| is_as_typed).unwrap_or_else(|| game.shown(&options.conventions));
        let mut entry = Entry::new(text, Ok(game));
        if options.scores != Scores::None {
            entry = claims::of_row(entry, self, range.end, options);
        }
        Ok(if options.reads_choices { claims::with_details(entry, self, options.conventions.numbering) } else { entry })
    }

    fn check_fit(self, header: &Header) -> Result<(), String> {
        let (count, wanted) = (self.fields.len(), header.names.len());
        let advice = "; put quotes round a field that holds the separator, or give each field a name";
        match count {
            _ if header.fits(self.fields) => Ok(()),
            1 => Err(format!("the row has 1 field, and the header has {wanted}")),
            _ => Err(format!(
                "the row has {count} fields, and the header has {wanted}{}",
                if count > wanted { advice } else { "" }
            )),
        }
    }

    fn locate(self, options: &ReadOptions) -> Result<Range<usize>, Fault> {
        let count = self.fields.len();
        match (&options.field, self.header.and_then(|header| header.location.as_ref())) {
            (Some(FieldChoice::Numbered(range)), _)
                if range.start < count && (range.end <= count || range.end == usize::MAX) =>
            {
                Ok(range.start..range.end.min(count))
            }
            (Some(choice @ FieldChoice::Numbered(_)), _) => {
                Err(format!("there is no field {choice} in a row of {count}").into())
            }
            (Some(FieldChoice::Named(name)), None) => Err(format!("no field is named {}", quoted(name)).into()),
            (_, Some(Location::Numbered(range) | Location::Squares(range, _))) => Ok(range.clone()),
            (_, Some(Location::Named(fields))) => self.among_named(fields, options).map(|index| index..index + 1),
            (None, None) => unnamed::locate(self, options),
        }
    }

    /// The preferred field is the position. Any other must be the same position, the number of its moves, or none at all.
    fn among_named(self, fields: &[usize], options: &ReadOptions) -> Result<usize, Fault> {
        if let [only] = *fields {
            return Ok(only);
        }
        // `board` may be the board's size.
        let mut candidates = fields.iter().copied().filter(|&index| rules_named(&self.fields[index].text).is_none());
        let preferred = candidates.next().ok_or("the position is missing")?;
        let Some(own) = unnamed::state_in(self, preferred..preferred + 1, options) else { return Ok(preferred) };
        let is_rival = |&index: &usize| {
            let is_count = whole_number(&self.fields[index].text) == Some(own.plies().into());
            !is_count && unnamed::state_in(self, index..index + 1, options).is_some_and(|other| other != own)
        };
        match candidates.find(is_rival) {
            Some(rival) => Err(unnamed::any_of(self, &[preferred..preferred + 1, rival..rival + 1])),
            None => Ok(preferred),
        }
    }

    pub fn text_of(self, range: Range<usize>) -> Cow<'a, str> {
        match self.fields.get(range).unwrap_or_default() {
            [only] if !is_digits(&only.text) && !only.text.contains('\n') => {
                let text = unquoted(&only.text);
                // After several digits, `,0` is a decimal comma, and no move.
                text.strip_suffix(",0").filter(|whole| whole.len() > 1 && is_digits(whole)).unwrap_or(text).into()
            }
            fields => joined(fields),
        }
    }

    /// The game in these fields, and its text if that is shown as it was typed.
    fn position_in(self, range: Range<usize>, options: &ReadOptions) -> Result<(Game, Option<String>), Fault> {
        let turn = self.side_to_move(&options.conventions);
        let mut conventions = Conventions { turn: turn.clone().ok().flatten(), ..options.conventions };
        let Reading { game, form } = match self.cells_in(range.clone(), options)? {
            Some(symbols) => Reading::of_cells(self.in_order(symbols, range.end, &mut conventions), &conventions)?,
            None => self.read_text(&self.text_of(range.clone()), &conventions)?,
        };
        let state = game.state();
        let is_turn_chosen = range.len() > 1 && options.field.is_some();
        let is_turn_two = || self.values(Role::Turn).any(|(name, text)| plain_name(name) == "turn" && text == "2");
        match form {
            Form::Words => return Ok((game, as_typed(&self.text_of(range), &conventions))),
            Form::Cells(Opener::Assumed) => drop(turn?),
            Form::Cells(Opener::Trailing) if is_turn_chosen => {}
            // The boards with equal counts that stand beside such a one do not show who began.
            Form::Cells(Opener::Second | Opener::Signed | Opener::Trailing) if state.outcome().is_none() => {
                return Err(format!("{}, and no field such as player gives the turn", as_if_one_began(state)).into());
            }
            Form::Cells(_) if state.plies() == 2 && conventions.first.is_none() && is_turn_two() => {
                return Err("its turn is 2, which could be a side, or the count of its moves".into());
            }
            Form::Cells(_) | Form::Wrapped => {}
        }
        Ok((game, None))
    }

    /// The cells, if there is a field for each. `None` if the fields are something else, such as the moves of a whole game.
    fn cells_in(self, range: Range<usize>, options: &ReadOptions) -> Result<Option<Vec<Symbol>>, Fault> {
        let Some(fields) = self.fields.get(range).filter(|fields| fields.len() == options.cell_count()) else {
            return Ok(None);
        };
        let is_odd = |it: &&Field| {
            Symbol::read(&it.text).is_none() && !it.is_missing() && !is_one_move(&it.text, options.rules())
        };
        match fields.iter().map(|field| Symbol::read(&field.text)).collect() {
            None if let Some(odd) = fields.iter().find(is_odd) => {
                Err(format!("{} is not a cell", quoted(&odd.text)).into())
            }
            symbols => Ok(symbols),
        }
    }

    fn read_text(self, text: &str, conventions: &Conventions) -> Result<Reading, Fault> {
        const MISSING: &str = "the position is missing; the empty board is startpos";
        match self.value(Role::Start) {
            _ if text.trim().is_empty() => Err(MISSING.into()),
            Some(fen) if fen.matches('/').count() > 2 && !text.contains('/') => {
                let whole = format!("{fen} moves {}", text.trim_matches(['[', ']']));
                Ok(Reading { form: Form::Wrapped, ..Reading::of(&whole, conventions)? })
            }
            _ => Reading::of(text, conventions)
                .map_err(|cause| if Field::bare(text).is_missing() { MISSING.into() } else { cause.into() }),
        }
    }

    /// Cells go in columns if the header names their squares. So do those of John Tromp's data set, in the UCI
    /// repository, which is known by its blanks and by the result after them.
    fn in_order(self, symbols: Vec<Symbol>, end: usize, conventions: &mut Conventions) -> Vec<Symbol> {
        let has_result = || self.fields.get(end).is_some_and(|next| next.is_any(&claims::RESULTS));
        match self.header.and_then(|header| header.location.as_ref()) {
            _ if conventions.cell_order.is_some() => {}
            Some(Location::Squares(range, squares)) if range.end == end => {
                conventions.cell_order = Some(CellOrder::Columns);
                return squares.iter().map(|index| symbols[index - range.start]).collect();
            }
            None if has_result() && self.fields.iter().any(|it| it.text == "b") => {
                conventions.cell_order = Some(CellOrder::Columns)
            }
            _ => {}
        }
        symbols
    }

    pub fn other_fields(self, position: Range<usize>) -> Vec<KeptField> {
        let filled = self.fields.iter().rposition(|field| !field.text.is_empty()).map_or(0, |last| last + 1);
        let length = self.header.map_or(0, |header| header.names.len()).max(filled);
        let keep = |(index, number): (usize, usize)| {
            let name = self.header.and_then(|header| header.names.get(index)).filter(|name| !name.is_empty());
            let number = if self.header.is_some() { index + 1 } else { number };
            let field = self.fields.get(index);
            KeptField {
                name: name.cloned().unwrap_or_else(|| format!("field{number}")),
                text: field.map_or(String::new(), |field| field.text.to_string()),
                is_json: self.is_json && field.is_some_and(|field| !field.is_quoted),
            }
        };
        (0..length).filter(|index| !position.contains(index)).zip(2..).map(keep).collect()
    }
}

/// A position as it was typed, with a list packed into one word. `None` if a score after it could be taken for a move.
fn as_typed(text: &str, conventions: &Conventions) -> Option<String> {
    if is_digits(text) {
        return Some(text.to_owned());
    }
    let lowered = |text: String| text.to_ascii_lowercase().replace("p@", "P@");
    let words: Vec<&str> = text.split_whitespace().collect();
    let keyword = words.iter().position(|word| ["startpos", "moves"].iter().any(|it| it.eq_ignore_ascii_case(word)));
    let (start, moves) = words.split_at(keyword.unwrap_or(words.len()));
    if keyword.is_some() || text.contains('/') {
        let has_numbers = moves.iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        let has_counters = start.iter().any(|word| is_digits(word) || *word == "-");
        let has_whole_counters = matches!(start, [.., "w" | "b", "-", "-"] | [.., "w" | "b", "-", "-", _, _]);
        let reads_back = !has_numbers && (!has_counters || has_whole_counters || keyword.is_some());
        let text =
            if text.contains('/') { Some(words.join(" ")) } else { start.is_empty().then(|| lowered(words.join(" "))) };
        return text.filter(|_| reads_back);
    }
    let words = move_words(text).ok()?;
    let numbers = words.iter().filter(|word| is_digits(word)).count();
    let is_list = words.iter().all(|word| is_one_move(word, conventions.rules)) && [0, words.len()].contains(&numbers);
    let is_narrow = conventions.rules.move_count() <= 9 + usize::from(conventions.numbering == Numbering::FromZero);
    let is_packable = words.iter().all(|word| word.len() == 1) && (numbers == 0 || is_narrow);
    (words.len() == 1 || is_list && !words.is_empty()).then(|| lowered(words.join(if is_packable { "" } else { "," })))
}
