//! Cuts a line that is in no table into fields, however people have separated and quoted them.

/// The most fields in a row.
pub(super) const MAX_COLUMNS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Field<'a> {
    pub text: &'a str,
    /// What follows: `,`, `;`, `|`, a tab, a space, or `\n` at the end of the line.
    pub separator: char,
    pub is_quoted: bool,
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
pub(super) fn is_comment(text: &str) -> bool {
    const SPREADSHEET_ERRORS: [&str; 6] = ["#VALUE!", "#REF!", "#NUM!", "#DIV/0!", "#NAME?", "#N/A"];
    ["#", "//", "```"].iter().any(|mark| text.starts_with(mark))
        && !SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

/// A table's field without the quotes that are not CSV's own. A spreadsheet keeps digits as text with `="4453"` or `'4453`.
pub(super) fn bare(field: &str) -> &str {
    let inside = field.strip_prefix('=').unwrap_or(field).strip_prefix(is_quote);
    inside.map_or(field, |inside| inside.strip_suffix(is_quote).unwrap_or(inside).trim())
}

/// A list with its brackets, and what follows it.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (mut depth, _) = (0, text.strip_prefix(['[', '('])?);
    let closes = |c: char| {
        depth += i32::from(matches!(c, '[' | '(')) - i32::from(matches!(c, ']' | ')'));
        depth == 0
    };
    Some(text.split_at(text.find(closes).map_or(text.len(), |end| end + 1)))
}

/// Two marks in a row have an empty field between them.
pub(super) fn split_fields(line: &str) -> Vec<Field<'_>> {
    let (mut fields, mut rest) = (Vec::<Field>::new(), line);
    while !(rest.is_empty() || is_comment(rest)) {
        let inside = rest.strip_prefix('=').unwrap_or(rest).strip_prefix(is_quote);
        let closed = inside.and_then(|inside| inside.split_once(is_quote)).or_else(|| bracketed(rest));
        let (text, after) = closed.unwrap_or_else(|| {
            let word = inside.unwrap_or(rest);
            let ends_word = |&(at, c): &(usize, char)| is_mark(c) || is_space(c) || (c == '#' && at > 0);
            word.split_at(word.char_indices().find(ends_word).map_or(word.len(), |(at, _)| at))
        });
        let after = after.trim_start_matches(is_space);
        let mark = after.chars().next().filter(|&c| is_mark(c));
        rest = after[mark.map_or(0, char::len_utf8)..].trim_start_matches(is_space);
        fields.push(Field { text: text.trim(), separator: mark.unwrap_or(' '), is_quoted: closed.is_some() });
    }
    while fields.pop_if(|field| field.text.is_empty()).is_some() {}
    if let Some(last) = fields.last_mut() {
        last.separator = '\n';
    }
    fields
}
