//! The tokens of PGN's import format, a line at a time.

pub(super) const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    OpenTag,
    CloseTag,
    OpenVariation,
    CloseVariation,
    /// Between quotes, with its escapes undone.
    Text(String),
    /// The part of a comment that is on this line.
    Comment(&'a str),
    /// A number with its full stops.
    MoveNumber(&'a str),
    Symbol(&'a str),
}

#[derive(Default)]
pub(super) struct Tokenizer {
    pub is_in_comment: bool,
}

impl Tokenizer {
    /// Leaves out what carries nothing for us: escaped lines, glyphs such as `$1`, and suffixes such as `!?`.
    pub fn split<'a>(&mut self, line: &'a str) -> Result<Vec<Token<'a>>, &'static str> {
        let mut tokens = Vec::new();
        let mut rest = line.trim_start();
        if !self.is_in_comment && ["%", "#", "//", "```"].iter().any(|mark| rest.starts_with(mark)) {
            return Ok(tokens);
        }
        while let Some(first) = rest.chars().next() {
            let after = &rest[first.len_utf8()..];
            let (token, next) = match first {
                _ if self.is_in_comment => {
                    let closed = rest.split_once('}');
                    self.is_in_comment = closed.is_none();
                    closed.map_or((Some(Token::Comment(rest)), ""), |(text, next)| (Some(Token::Comment(text)), next))
                }
                '{' => {
                    self.is_in_comment = true;
                    (None, after)
                }
                ';' => (None, ""),
                '[' => (Some(Token::OpenTag), after),
                ']' => (Some(Token::CloseTag), after),
                '(' => (Some(Token::OpenVariation), after),
                ')' => (Some(Token::CloseVariation), after),
                '"' => read_text(after).map(|(text, next)| (Some(Token::Text(text)), next))?,
                '$' => (None, after.trim_start_matches(|c: char| c.is_ascii_digit())),
                '*' => (Some(Token::Symbol("*")), after),
                _ if is_filler(first) => (None, after),
                _ => {
                    let is_end = |c: char| is_filler(c) || "{;[]()\"$*".contains(c);
                    let (word, next) = rest.split_at(rest.find(is_end).unwrap_or(rest.len()));
                    let is_number =
                        next.trim_start().starts_with('.') && word.bytes().all(|byte| byte.is_ascii_digit());
                    (Some(if is_number { Token::MoveNumber(word) } else { Token::Symbol(word) }), next)
                }
            };
            tokens.extend(token);
            rest = next;
        }
        Ok(tokens)
    }
}

fn is_filler(c: char) -> bool {
    c.is_whitespace() || ".,!?+#…".contains(c)
}

/// People leave quotes inside a name unescaped, so only one that could end the tag ends the text.
fn read_text(after_quote: &str) -> Result<(String, &str), &'static str> {
    let mut text = String::new();
    let mut chars = after_quote.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        match c {
            '\\' if rest.starts_with(['\\', '"']) => text.extend(chars.next()),
            '"' if rest.trim_start().chars().next().is_none_or(|next| "]{;".contains(next)) => return Ok((text, rest)),
            _ => text.push(c),
        }
    }
    Err("a tag's quotes are not closed")
}
