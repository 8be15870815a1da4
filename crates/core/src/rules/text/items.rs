//! Cuts text into words, quoted strings and lists, however people and programs have separated them.

/// No board or list of moves is nested deeper than this.
const MAX_DEPTH: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapping {
    Bare,
    Quotes,
    Brackets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item<'a> {
    /// Without its quotes, but with its brackets.
    pub text: &'a str,
    pub wrapping: Wrapping,
    /// What follows: `,`, `;`, `|`, a tab, a space, or `\n` at the end of a line.
    pub separator: char,
}

fn is_mark(c: char) -> bool {
    matches!(c, ',' | ';' | '|' | '\t')
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '„' | '‘' | '’')
}

fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\t'
}

/// Whether `text` begins with a comment, or with the fence of a Markdown code block.
pub fn is_comment(text: &str) -> bool {
    const SPREADSHEET_ERRORS: [&str; 6] = ["#VALUE!", "#REF!", "#NUM!", "#DIV/0!", "#NAME?", "#N/A"];
    ["#", "//", "```"].iter().any(|mark| text.starts_with(mark))
        && !SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

/// A table's field without the quotes that are not CSV's own. A spreadsheet keeps digits as text with `="4453"` or `'4453`.
pub fn unquoted(field: &str) -> &str {
    let inside = field.strip_prefix('=').unwrap_or(field).strip_prefix(is_quote);
    inside.map_or(field, |inside| inside.strip_suffix(is_quote).unwrap_or(inside).trim())
}

/// Where the opening bracket is, if `text` begins with a list. A name may come first, as in NumPy's `array(`.
pub fn list_start(text: &str) -> Option<usize> {
    let name = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte)).count();
    match text.as_bytes().get(name)? {
        b'[' | b'(' | b'{' if name == 0 => Some(0),
        b'(' if name > 0 && text.starts_with(char::is_alphabetic) => Some(name),
        _ => None,
    }
}

/// Follows brackets and strings through a list. Python and NumPy print lists that are not JSON.
#[derive(Default)]
pub struct Nesting {
    pub depth: usize,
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

/// The length of the list that `text` begins with, if it is ever closed.
fn list_length(text: &str) -> Option<usize> {
    let mut nesting = Nesting::default();
    text.bytes().position(|byte| nesting.closes_at(byte)).map(|last| last + 1)
}

/// What is inside the quotes that `text` begins with, and what follows them.
pub fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix(['=', 'b']).unwrap_or(text);
    let Some(inside) = text.strip_prefix('"') else {
        return text.strip_prefix(is_quote)?.split_once(is_quote);
    };
    let mut at = 0;
    loop {
        at += inside.as_bytes().get(at..)?.iter().position(|byte| b"\"\\".contains(byte))?;
        // JSON escapes a quote with a backslash, and CSV doubles it.
        if inside[at..].starts_with('\\') || inside[at..].starts_with("\"\"") {
            at += 2;
        } else {
            return Some((&inside[..at], &inside[at + 1..]));
        }
    }
}

/// The item that `text` begins with, and what follows it.
fn split_item(text: &str) -> (&str, Wrapping, &str) {
    if let Some((inside, rest)) = split_quoted(text) {
        return (inside.trim(), Wrapping::Quotes, rest);
    }
    if let Some(bracket) = list_start(text) {
        let (list, rest) = text.split_at(list_length(text).unwrap_or(text.len()));
        // NumPy prints a lone number as `np.int64(4)`.
        let argument = list[bracket + 1..].strip_suffix(')').filter(|_| bracket > 0);
        return match argument.filter(|argument| !argument.contains([',', ' ', '[', '('])) {
            Some(word) => (unquoted(word), Wrapping::Bare, rest),
            None => (list, Wrapping::Brackets, rest),
        };
    }
    let word = text.strip_prefix(is_quote).unwrap_or(text);
    let ends_word = |&(at, c): &(usize, char)| is_mark(c) || is_space(c) || (c == '#' && at > 0);
    let (word, rest) = word.split_at(word.char_indices().find(ends_word).map_or(word.len(), |(at, _)| at));
    (word, Wrapping::Bare, rest)
}

/// A shortcut for most of the items of a large file: digits, with one mark or space before the next digit, or the end.
#[inline]
fn split_plain_number(text: &str) -> Option<(Item<'_>, &str)> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    let (separator, rest) = match text.as_bytes()[length..] {
        _ if length == 0 => return None,
        [] => ('\n', ""),
        [separator @ (b',' | b' '), b'0'..=b'9' | b'-', ..] => (separator.into(), &text[length + 1..]),
        [b',', b' ', b'0'..=b'9' | b'-', ..] => (',', &text[length + 2..]),
        _ => return None,
    };
    Some((Item { text: &text[..length], wrapping: Wrapping::Bare, separator }, rest))
}

/// Two marks in a row have an empty item between them, and a comment runs to the end of its line.
pub fn items(text: &str) -> Vec<Item<'_>> {
    let mut items: Vec<Item> = Vec::with_capacity((text.len() / 2).min(64));
    let mut rest = text.trim_start_matches(is_space);
    while !rest.is_empty() {
        if let Some((number, after)) = split_plain_number(rest) {
            items.push(number);
            rest = after;
            continue;
        }
        if is_comment(rest) {
            rest = rest.split_once('\n').map_or("", |(_, next_line)| next_line.trim_start_matches(is_space));
            items.last_mut().into_iter().for_each(|last| last.separator = '\n');
            continue;
        }
        let (text, wrapping, after) = split_item(rest);
        let next = after.trim_start_matches(is_space);
        let mark = next.chars().next().filter(|&c| is_mark(c));
        let ends_line = next.is_empty() || after[..after.len() - next.len()].contains('\n');
        items.push(Item { text, wrapping, separator: mark.unwrap_or(if ends_line { '\n' } else { ' ' }) });
        rest = next[mark.map_or(0, char::len_utf8)..].trim_start_matches(is_space);
    }
    items
}

impl Item<'_> {
    /// Whether nothing at all was written, not even quotes.
    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && self.wrapping == Wrapping::Bare
    }
}

/// The items of a list, or `None` if `text` is not one whole list. Of `array([…], dtype=int8)`, they are the inner list's.
pub fn list_items(mut text: &str) -> Option<Vec<Item<'_>>> {
    for _ in 0..MAX_DEPTH {
        let bracket = list_start(text).filter(|_| list_length(text) == Some(text.len()))?;
        let mut inside = items(&text[bracket + 1..text.len() - 1]);
        inside.retain(|item| !item.is_blank());
        if bracket == 0 {
            return Some(inside);
        }
        let is_keyword = |item: &Item| item.wrapping == Wrapping::Bare && item.text.contains('=');
        inside.truncate(inside.iter().position(is_keyword).unwrap_or(inside.len()));
        match inside[..] {
            [Item { text: only, wrapping: Wrapping::Brackets, .. }] => text = only,
            _ => return Some(inside),
        }
    }
    None
}

/// Nested lists in which all lists of one depth have one length.
pub(super) struct Array<'a> {
    pub shape: Vec<usize>,
    pub words: Vec<&'a str>,
}

impl Array<'_> {
    pub fn read(text: &str) -> Option<Array<'_>> {
        let mut shape = Vec::new();
        let mut level = vec![Item { text, wrapping: Wrapping::Brackets, separator: '\n' }];
        while level.iter().any(|item| item.wrapping == Wrapping::Brackets) {
            let lists: Vec<Vec<Item>> = level.iter().map(|item| list_items(item.text)).collect::<Option<_>>()?;
            let length = lists[0].len();
            if shape.len() == MAX_DEPTH || lists.iter().any(|list| list.len() != length) {
                return None;
            }
            shape.push(length);
            level = lists.concat();
        }
        // A batch of one, or a single channel, adds nothing.
        shape.retain(|&length| length != 1);
        Some(Array { shape, words: level.iter().map(|item| item.text).collect() })
    }
}
