//! Cuts a line into fields, however they are separated and quoted.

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

/// Two marks in a row have an empty field between them. A `#` or `//` begins a comment.
pub(super) fn split_fields(line: &str) -> Vec<Field<'_>> {
    let (mut fields, mut rest) = (Vec::<Field>::new(), line);
    while !(rest.is_empty() || rest.starts_with('#') || rest.starts_with("//")) {
        // A spreadsheet keeps digits as text by writing ="4453" or '4453.
        let inside = rest.strip_prefix('=').unwrap_or(rest).strip_prefix(is_quote);
        let closed = inside.and_then(|inside| inside.split_once(is_quote));
        let (text, after) = closed.unwrap_or_else(|| {
            let word = inside.unwrap_or(rest);
            word.split_at(word.find(|c| is_mark(c) || is_space(c) || c == '#').unwrap_or(word.len()))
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
