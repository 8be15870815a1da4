//! What an engine says about itself in its handshake.

use fourline_core::text::quoted;
use fourline_formats::one_line;

use super::spec::option_key;

const MAX_OPTIONS: usize = 1024;

/// The rest of a line that begins with `words`, however they are spaced.
pub(super) fn after_words<'a>(line: &'a str, words: &str) -> Option<&'a str> {
    let step = |line: &'a str, word| {
        line.strip_prefix(word).filter(|rest| rest.chars().next().is_none_or(char::is_whitespace)).map(str::trim)
    };
    words.split(' ').try_fold(line, step)
}

#[derive(Clone, Default)]
pub(super) struct Listing {
    pub name: Option<String>,
    /// Each option's name, and the words from its type on.
    options: Vec<(String, Vec<String>)>,
}

impl Listing {
    pub fn read(&mut self, line: &str) {
        if let Some(name) = after_words(line, "id name").filter(|name| !name.is_empty()) {
            self.name = Some(one_line(name).chars().take(200).collect());
        }
        if let Some(rest) = after_words(line, "option name") {
            let mut words = rest.split_whitespace();
            let name = words.by_ref().take_while(|word| *word != "type").collect::<Vec<_>>().join(" ");
            // An engine may list an option again when another has changed its choices.
            self.options.retain(|(own, _)| *own != name);
            self.options.extend((self.options.len() < MAX_OPTIONS).then(|| (name, words.map(str::to_owned).collect())));
        }
    }

    fn words(&self, name: &str) -> Option<&[String]> {
        self.options.iter().find(|(own, _)| option_key(own) == option_key(name)).map(|(_, words)| &words[..])
    }

    pub fn has(&self, name: &str) -> bool {
        self.words(name).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.options.is_empty()
    }

    pub fn is_button(&self, name: &str) -> bool {
        self.words(name).and_then(<[String]>::first).is_some_and(|kind| kind == "button")
    }

    pub fn is_spin(&self, name: &str) -> bool {
        self.words(name).and_then(<[String]>::first).is_some_and(|kind| kind == "spin")
    }

    /// What the option would take instead, if its listing rules this value out.
    pub fn objection(&self, name: &str, value: &str) -> Option<String> {
        let (kind, words) = self.words(name)?.split_first()?;
        let limit = |word: &str| words.iter().skip_while(|own| *own != word).nth(1)?.parse::<f64>().ok();
        let choices: Vec<String> = match kind.as_str() {
            "spin" => {
                let min = limit("min").unwrap_or(f64::NEG_INFINITY);
                let max = limit("max").unwrap_or(f64::INFINITY);
                let is_within = value.parse().is_ok_and(|number| (min..=max).contains(&number));
                return (!is_within).then(|| format!("a number from {min} to {max}"));
            }
            "check" => vec!["true".to_owned(), "false".to_owned()],
            "combo" => words.split(|word| word == "var").skip(1).map(|choice| choice.join(" ")).collect(),
            _ => return None,
        };
        let is_listed = choices.is_empty() || choices.iter().any(|choice| choice.eq_ignore_ascii_case(value));
        (!is_listed).then(|| format!("one of {}", quoted(&choices.join(", "))))
    }
}
