//! A game in a link, as on connect4.gamesolver.org. Columns count from 1, and unusual rules are named.

use super::error::{ParseError, syntax};
use super::{Conventions, Reading, quoted};
use crate::rules::{BoardSize, Game, Rules};

impl Game {
    /// What follows the `?` of a link that [`parse`](Self::parse) reads.
    ///
    /// ```
    /// let game = fourline::Game::parse("9x7c5".parse()?, "5 5")?;
    /// assert_eq!(game.link_query(), "pos=55&board=9x7&connect=5");
    /// assert_eq!(game, format!("https://example.org/?{}", game.link_query()).parse()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn link_query(&self) -> String {
        let rules = self.state().rules();
        let moves = self.packed();
        let mut query = form_urlencoded::Serializer::new(String::new());
        let (width, height) = rules.shape();
        query.append_pair("pos", if moves == "startpos" { "" } else { &moves });
        if rules.shape() != Rules::STANDARD.shape() {
            query.append_pair("board", &format!("{width}x{height}"));
        }
        if let Some(length) = rules.size().and_then(BoardSize::unusual_connect) {
            query.append_pair("connect", &length.to_string());
        }
        query.finish()
    }
}

/// A link that is copied from a message comes with the end of its sentence, or in brackets that open before `address`.
pub(super) fn without_punctuation<'a>(address: &str, query: &'a str) -> &'a str {
    const PAIRS: [(char, char); 7] =
        [('<', '>'), ('(', ')'), ('[', ']'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    let closes = |last: char| PAIRS.iter().any(|&(opening, closing)| last == closing && address.contains(opening));
    query.trim_end_matches(|last| matches!(last, '.' | ',' | ';' | '!') || closes(last))
}

pub(super) fn read(query: &str, conventions: &Conventions) -> Result<Game, ParseError> {
    let pairs = form_urlencoded::parse(query.split('#').next().unwrap_or_default().as_bytes());
    let value = |name: &str| pairs.into_iter().find(|(key, _)| key == name).map(|(_, value)| value);
    let board = value("board").map(|text| text.parse::<Rules>().map_err(ParseError::from)).transpose()?;
    let connect = value("connect")
        .map(|text| text.parse().map_err(|_| syntax(format!("connect must be a number, not {}", quoted(&text)))))
        .transpose()?;
    let moves = value("pos").ok_or_else(|| syntax("the link has no pos"))?;
    Ok(Reading::of_words(&moves, &Conventions::plain(conventions.rules_for(board, connect)?))?.game)
}

#[cfg(test)]
mod tests {
    use crate::rules::Game;

    #[test]
    fn a_link_from_a_message_reads_as_the_bare_one() {
        for query in ["pos=4453", "pos=55&board=9x7", "pos=55&board=9x7&connect=5"] {
            let link = format!("https://example.org/?{query}");
            for frame in ["<@>", "@.", "<@>.", "(@),", "[game](@)", "“@”!"] {
                let text = frame.replace('@', &link);
                assert_eq!(text.parse::<Game>().expect(&text), link.parse().unwrap(), "{text}");
            }
        }
    }
}
