//! Lines up the rows of a file with its header.

use fourline_core::text::{is_digits, is_one_move};

use super::extent::{could_be_score, extent};
use super::fields::{Field, joined};
use super::header::{Header, Location};
use super::row::Row;
use crate::ReadOptions;

/// The header of a file. R, and pandas when it prints, give no name to the rows' numbers.
pub(super) struct Heading {
    plain: Header,
    after_row_number: Header,
    is_indented: bool,
}

impl Heading {
    pub fn new(plain: Header, is_indented: bool, options: &ReadOptions) -> Heading {
        let after_row_number = Header::new([&[String::new()], &plain.names[..]].concat(), options);
        Heading { plain, after_row_number, is_indented }
    }

    pub fn header(&self) -> &Header {
        &self.plain
    }

    pub fn length(&self) -> usize {
        self.plain.names.len()
    }

    pub fn begins_with_other_field(&self) -> bool {
        self.plain.first_position_field() > Some(0)
    }

    pub fn is_repeated_by<'a>(&self, texts: impl Iterator<Item = &'a str>) -> bool {
        texts.eq(&self.plain.names)
    }

    /// A field too many is the row's number if it is in quotes, or if the header leaves room for it.
    fn header_for(&self, fields: &[Field], options: &ReadOptions) -> &Header {
        let [first, second, ..] = fields else { return &self.plain };
        let surplus = fields.len().saturating_sub(self.length());
        if surplus == 0 || !is_digits(&first.text) {
            return &self.plain;
        }
        let position = || &fields[self.after_row_number.first_position_field().unwrap_or(1)].text;
        let is_too_long = !self.plain.fits(fields);
        // What stands where the position would be is no score, so the surplus is not at the row's end.
        let is_shifted = || self.plain.has_cells() || !could_be_score(position(), options.rules());
        let is_by_r = is_too_long && (first.is_quoted || first.separator == '\t' && is_shifted());
        let is_printed = || self.is_indented && (surplus == 1 || !is_one_move(&second.text, options.rules()));
        let is_by_pandas = self.plain.names[0] == "0" || is_printed();
        if is_by_r || is_by_pandas { &self.after_row_number } else { &self.plain }
    }

    pub fn row<'a>(&'a self, fields: &'a [Field], options: &ReadOptions) -> Row<'a> {
        Row { header: Some(self.header_for(fields, options)), ..Row::unnamed(fields) }
    }

    /// The same between spaces, where a FEN or a list of moves takes several words, and is still one field.
    pub fn row_of_words<'a>(&'a self, fields: &'a mut Vec<Field>, options: &ReadOptions) -> Row<'a> {
        let header = self.header_for(fields, options);
        if let Some(Location::Named(named)) = header.location.as_ref().filter(|_| fields.len() > header.names.len()) {
            let range = named[0]..named[0] + 1 + fields.len() - header.names.len();
            let words = &fields[range.clone()];
            let are_moves = words.iter().all(|word| is_one_move(&word.text, options.rules()));
            if are_moves || extent(words, &ReadOptions::plain(options.rules())) == words.len() {
                let position = Field::quoted(joined(words).into_owned());
                fields.splice(range, [position]);
            }
        }
        // One name above longer rows is a title, which places nothing.
        let is_title = header.names.len() == 1 && fields.len() > 1 && fields[0].separator != '\t';
        Row { header: (!is_title).then_some(header), ..Row::unnamed(fields) }
    }
}
