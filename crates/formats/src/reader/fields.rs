//! The fields of a line or a list, however people and programs have separated them.

use std::borrow::Cow;

use fourline_core::text::{is_quote, whole_number};

#[derive(Clone, Debug)]
pub(super) struct Field<'a> {
    /// Without its quotes, but with its brackets.
    pub text: Cow<'a, str>,
    pub is_quoted: bool,
    /// What follows: `,`, `;`, `|`, a tab, a space, or `\n` at the end.
    pub separator: char,
}

impl<'a> Field<'a> {
    pub fn bare(text: impl Into<Cow<'a, str>>) -> Field<'a> {
        Field { text: text.into(), is_quoted: false, separator: ',' }
    }

    pub fn quoted(text: impl Into<Cow<'a, str>>) -> Field<'a> {
        Field { is_quoted: true, ..Field::bare(text) }
    }

    /// Whether it is empty, or is how pandas, R, JSON or a spreadsheet writes that.
    pub fn is_missing(&self) -> bool {
        matches!(&*self.text, "" | "null" | "None" | "NaN" | "nan" | "NA" | "<NA>" | "N/A" | "n/a" | "#N/A")
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| word.eq_ignore_ascii_case(&self.text))
    }

    pub fn begins_with_digit(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn is_bracketed(&self) -> bool {
        !self.is_quoted && self.text.ends_with([']', ')', '}'])
    }
}

/// A run of fields as the text of one position. A table pads a short game with missing fields.
pub(super) fn joined<'a>(fields: &'a [Field]) -> Cow<'a, str> {
    if let [only] = fields {
        return Cow::Borrowed(&only.text);
    }
    let length = fields.iter().rposition(|field| !field.is_missing()).map_or(0, |last| last + 1);
    let words =
        fields[..length].iter().map(|field| match field.text.contains(',').then(|| whole_number(&field.text)) {
            // Its comma is a decimal one.
            Some(Some(number)) => number.to_string().into(),
            _ => Cow::Borrowed(if field.text.is_empty() { "NaN" } else { &field.text }),
        });
    words.collect::<Vec<_>>().join(" ").into()
}

/// Whether `text` begins with a comment, or with the fence of a Markdown code block.
pub(super) fn is_comment(text: &str) -> bool {
    const SPREADSHEET_ERRORS: [&str; 6] = ["#VALUE!", "#REF!", "#NUM!", "#DIV/0!", "#NAME?", "#N/A"];
    ["#", "//", "```"].iter().any(|mark| text.starts_with(mark))
        && !SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

/// A table's field without a comment, and without the quotes by which a spreadsheet keeps digits as text: `="4453"`.
pub(super) fn unquoted(field: &str) -> &str {
    let field = field.split_once('#').filter(|(before, _)| before.ends_with(' ')).map_or(field, |(it, _)| it.trim());
    let inside = field.strip_prefix('=').unwrap_or(field).strip_prefix(is_quote);
    inside.map_or(field, |inside| inside.strip_suffix(is_quote).unwrap_or(inside).trim())
}

/// Follows brackets and strings through a list. Python and NumPy print lists that are not JSON.
#[derive(Default)]
pub(super) struct Nesting {
    depth: usize,
    pub is_in_string: bool,
    is_escaped: bool,
}

impl Nesting {
    /// Returns whether this byte closes the outermost bracket.
    pub fn closes_at(&mut self, byte: u8) -> bool {
        match byte {
            _ if std::mem::take(&mut self.is_escaped) => {}
            b'\\' => self.is_escaped = self.is_in_string,
            b'"' => self.is_in_string ^= true,
            _ if self.is_in_string => {}
            b'[' | b'(' | b'{' => self.depth += 1,
            b']' | b')' | b'}' => {
                self.depth = self.depth.saturating_sub(1);
                return self.depth == 0;
            }
            _ => {}
        }
        false
    }
}

/// The length of the string in double quotes that `text` begins with. JSON escapes a quote, and CSV doubles it.
fn string_length(text: &str) -> Option<usize> {
    let mut nesting = Nesting::default();
    let is_end =
        |(at, byte): (usize, u8)| !nesting.closes_at(byte) && !nesting.is_in_string && !text[at + 1..].starts_with('"');
    text.bytes().enumerate().position(is_end).map(|last| last + 1)
}

/// The field that `text` begins with, and what follows it.
fn split_field(text: &str, is_mark: impl Fn(char) -> bool) -> (Field<'_>, &str) {
    let unprefixed = text.strip_prefix(['=', 'b']).unwrap_or(text);
    if unprefixed.starts_with('"')
        && let Some((string, rest)) = string_length(unprefixed).map(|length| unprefixed.split_at(length))
    {
        let unescaped = string.contains('\\').then(|| serde_json::from_str::<String>(string).ok()).flatten();
        return (Field::quoted(unescaped.map_or(string[1..string.len() - 1].trim().into(), Cow::Owned)), rest);
    }
    if let Some((inside, rest)) = unprefixed.strip_prefix(is_quote).and_then(|inside| inside.split_once(is_quote)) {
        return (Field::quoted(inside.trim()), rest);
    }
    let after_name = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._".contains(c));
    if text.starts_with(['[', '(', '{']) || text.starts_with(char::is_alphabetic) && after_name.starts_with('(') {
        let mut nesting = Nesting::default();
        let (list, rest) =
            text.split_at(text.bytes().position(|byte| nesting.closes_at(byte)).map_or(text.len(), |last| last + 1));
        // NumPy prints a lone number as `np.int64(4)`.
        let number = list.strip_prefix("np.").and_then(|call| call.split(['(', ')']).nth(1));
        return (Field::bare(number.map_or(list, unquoted)), rest);
    }
    let word = text.strip_prefix(is_quote).unwrap_or(text);
    let ends_word = |&(at, c): &(usize, char)| is_mark(c) || c.is_whitespace() || c == '#' && at > 0;
    let (word, rest) = word.split_at(word.char_indices().find(ends_word).map_or(word.len(), |(at, _)| at));
    (Field::bare(word), rest)
}

/// Two marks in a row have an empty field between them, and a comment runs to the end.
pub(super) fn split(text: &str) -> Vec<Field<'_>> {
    let is_space = |c: char| c.is_whitespace() && c != '\t';
    // Beside semicolons, a comma is a decimal one.
    let has_semicolons = text.split(['#', '"']).next().is_some_and(|start| start.contains(';'));
    let is_mark = |c: char| matches!(c, ';' | '|' | '\t') || c == ',' && !has_semicolons;
    let mut fields: Vec<Field> = Vec::with_capacity((text.len() / 2).min(64) + 1);
    let mut rest = text.trim_start_matches(is_space);
    let is_at_end = |rest: &str| rest.is_empty() || rest.starts_with(['#', '/']) && is_comment(rest);
    while !is_at_end(rest) {
        // Most of a large file is digits, with one separator before the next number.
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        if let [separator @ (b',' | b' '), b'0'..=b'9' | b'-', ..] = rest.as_bytes()[digits..]
            && digits > 0
            && !has_semicolons
        {
            fields.push(Field { separator: separator.into(), ..Field::bare(&rest[..digits]) });
            rest = &rest[digits + 1..];
            continue;
        }
        let (field, after) = if digits == rest.len() { (Field::bare(rest), "") } else { split_field(rest, is_mark) };
        let next = after.trim_start_matches(is_space);
        let mark = next.chars().next().filter(|&c| is_mark(c) || c == ',');
        fields.push(Field { separator: mark.unwrap_or(if next.is_empty() { '\n' } else { ' ' }), ..field });
        rest = next[usize::from(mark.is_some())..].trim_start_matches(is_space);
    }
    fields
}

/// The same for a line, in which a name or a note between two marks is one field, whatever spaces it has.
pub(super) fn split_line(line: &str) -> Vec<Field<'_>> {
    let words = split(line);
    let has = |is_space: bool| words.iter().any(|word| word.separator != '\n' && (word.separator == ' ') == is_space);
    if !has(true) || !has(false) {
        return words;
    }
    let is_prose = |word: &Field| {
        let is_no_column = |c: char| !('a'..='g').contains(&c.to_ascii_lowercase());
        let is_word = word.text.len() > 1 && word.text.chars().all(char::is_alphabetic);
        is_word && word.text.contains(is_no_column) && !word.is_any(&["fen", "startpos", "moves", "position"])
    };
    let mut fields = Vec::new();
    for run in words.split_inclusive(|word| word.separator != ' ') {
        match run {
            [first, .., last] if is_prose(first) => {
                fields.push(Field { separator: last.separator, ..Field::quoted(joined(run).into_owned()) });
            }
            _ => fields.extend_from_slice(run),
        }
    }
    fields
}

/// The items of a list, or `None` if `text` is none. Of `array([…], dtype=int8)`, they are the inner list's.
pub(super) fn items(text: &str) -> Option<Vec<Field<'_>>> {
    let inside = match text.split_once("([").filter(|(name, _)| name.starts_with(char::is_alphabetic)) {
        Some((_, arguments)) => arguments.rsplit_once(']')?.0,
        None => text.strip_prefix(['[', '('])?.strip_suffix([']', ')'])?,
    };
    let mut items = split(inside);
    items.retain(|item| item.is_quoted || !item.text.is_empty());
    items.iter_mut().for_each(|item| item.separator = ',');
    Some(items)
}
