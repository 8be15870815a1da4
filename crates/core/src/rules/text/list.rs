//! The words of a position, in a row or in nested brackets.

/// No board or list of moves is nested deeper than this.
const MAX_DEPTH: usize = 6;

pub fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '„' | '‘' | '’')
}

fn is_separator(c: char) -> bool {
    matches!(c, ' ' | ',' | ';' | '|') || c.is_whitespace() || is_quote(c)
}

/// The words of a text, without the quotes and separators between them, and without comments.
pub(super) fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::with_capacity(text.len().min(256) / 2 + 1);
    for line in text.lines() {
        let before_comment = line.split_once('#').map_or(line, |(before, _)| before);
        words.extend(before_comment.split(is_separator).filter(|word| !word.is_empty()));
    }
    words
}

/// Whether `text` begins with a list. A name may come first, as in NumPy's `array([`.
pub fn begins_list(text: &str) -> bool {
    let after_name = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    text.starts_with(['[', '(']) || after_name.starts_with("([")
}

/// Nested lists, as JSON and Python write them, in which all lists of one depth have one length.
pub struct Array<'a> {
    /// Without lengths of 1, since a batch of one or a single channel adds nothing.
    pub shape: Vec<usize>,
    pub words: Vec<&'a str>,
}

impl Array<'_> {
    /// `None` unless `text` is one such list, and nothing more.
    pub fn read(text: &str) -> Option<Array<'_>> {
        // The count of items in each list that is open, the outermost first.
        let mut open: Vec<usize> = Vec::new();
        let mut shape = [None; MAX_DEPTH];
        let mut words = Vec::new();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let after = &rest[first.len_utf8()..];
            rest = match first {
                _ if shape[0].is_some() => return None,
                '[' | '(' => {
                    open.last_mut().into_iter().for_each(|count| *count += 1);
                    open.push(0);
                    Some(after).filter(|_| open.len() <= MAX_DEPTH)?
                }
                ']' | ')' => {
                    let count = open.pop()?;
                    Some(after).filter(|_| *shape[open.len()].get_or_insert(count) == count)?
                }
                _ if is_separator(first) && !is_quote(first) => after,
                _ => {
                    let (word, after) = split_word(rest)?;
                    if let Some(word) = word {
                        *open.last_mut()? += 1;
                        words.push(word);
                    }
                    after
                }
            };
        }
        let lengths = shape.into_iter().flatten();
        let is_whole = shape[0].is_some() && lengths.clone().product::<usize>() == words.len();
        is_whole.then(|| Array { shape: lengths.filter(|&length| length != 1).collect(), words })
    }
}

/// The word that `text` begins with, and what follows. A name such as `array(`, or a `dtype=int8`, is no word.
fn split_word(text: &str) -> Option<(Option<&str>, &str)> {
    if let Some(inside) = text.strip_prefix(is_quote) {
        return inside.split_once(is_quote).map(|(word, after)| (Some(word.trim()), after));
    }
    let (word, after) = text.split_at(text.find(|c| is_separator(c) || matches!(c, '[' | ']' | '(' | ')'))?);
    Some(match word.contains('=') {
        true => (None, &after[after.find([',', ')'])?..]),
        false => (Some(word).filter(|_| !after.starts_with(|c| c == '(' || is_quote(c))), after),
    })
}
