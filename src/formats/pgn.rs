//! PGN, as Cute Chess writes and reads it for these games.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};

use super::record::{GameRecord, GameResult};
use super::{TextFile, one_line};
use crate::rules::Player;
use crate::rules::{Game, Notation, Numbering, Rules};

pub(crate) type Tags = HashMap<String, String>;

pub(crate) fn write_game(record: &GameRecord) -> Result<String> {
    let history = record.moves.history()?;
    let (start, rules) = (history.start(), history.start().rules());
    let result = match record.result {
        GameResult::P1Win => "1-0",
        GameResult::P2Win => "0-1",
        GameResult::Draw => "1/2-1/2",
    };
    let placement = record.placement.as_ref();
    let mut tags = vec![
        ("Event", placement.map_or("?".to_owned(), |placement| format!("Fourline match {}", placement.id))),
        ("Site", "?".to_owned()),
        ("Date", "????.??.??".to_owned()),
        ("Round", placement.map_or("?".to_owned(), |placement| placement.game.to_string())),
        ("White", record.p1.clone()),
        ("Black", record.p2.clone()),
        ("Result", result.to_owned()),
        ("Variant", rules.game_name().to_owned()),
    ];
    if start.plies() > 0 || !rules.is_usual_board() {
        tags.extend([("SetUp", "1".to_owned()), ("FEN", start.reserve_fen())]);
    }
    tags.extend(rules.board().unusual_connect().map(|length| ("Connect", length.to_string())));
    if record.detail.is_some() {
        tags.push(("Termination", record.reason.clone()));
    }
    let escape = |value: &str| one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
    let mut text: String = tags.iter().map(|(name, value)| format!("[{name} \"{}\"]\n", escape(value))).collect();
    for (index, (state, choice)) in history.played().enumerate() {
        let number = match state.side_to_move() {
            Player::First => format!("{}. ", state.plies() / 2 + 1),
            Player::Second if index == 0 => format!("{}... ", state.plies() / 2 + 1),
            Player::Second => String::new(),
        };
        text +=
            &format!("{}{number}{}", if index % 8 == 0 { '\n' } else { ' ' }, state.write_move(choice, Notation::Drop));
    }
    Ok(format!("{text}\n{result}\n\n"))
}

fn read_tag(line: &str) -> Option<(String, String)> {
    let (name, value) = line.strip_prefix('[')?.strip_suffix(']')?.trim().split_once(char::is_whitespace)?;
    let value = value.trim().strip_prefix('"')?.strip_suffix('"')?;
    Some((
        name.to_ascii_lowercase(),
        value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\"),
    ))
}

/// Takes comments and variations out of move text, across lines.
#[derive(Default)]
struct Asides {
    in_comment: bool,
    variations: usize,
}

impl Asides {
    fn strip(&mut self, line: &str) -> String {
        let mut kept = String::new();
        for c in line.chars() {
            match c {
                '}' if self.in_comment => self.in_comment = false,
                _ if self.in_comment => {}
                '{' => self.in_comment = true,
                ';' => break,
                '(' => self.variations += 1,
                ')' => self.variations = self.variations.saturating_sub(1),
                _ if self.variations == 0 => {
                    kept.push(c);
                    continue;
                }
                _ => {}
            }
            kept.push(' ');
        }
        kept
    }
}

/// The next game with its tags, whose names are in lower case. `rules` apply where the tags name none.
pub(crate) fn read_game(file: &mut TextFile, rules: Rules) -> Result<Option<(Tags, Game)>> {
    const MAX_TAGS: usize = 256;
    let mut tags = Tags::new();
    while let Some(line) = file.next_content()? {
        match read_tag(&line) {
            Some(_) if tags.len() == MAX_TAGS => bail!("{}: a game has more than {MAX_TAGS} tags", file.place()),
            Some((name, value)) => _ = tags.insert(name, value),
            None => {
                file.put_back(line);
                break;
            }
        }
    }
    let rules = match tags.get("variant") {
        Some(name) => Rules::named(name, Default::default())
            .with_context(|| format!("{}: the variant {name:?} is not cfour or tictactoe", file.place()))?,
        None => rules,
    };
    let fen = tags.get("fen").cloned().unwrap_or_else(|| rules.start().fen());
    let start = format!("fen {fen}{}", tags.get("connect").map_or(String::new(), |length| format!(" c{length}")));
    let mut history = Game::parse(rules, &start).with_context(|| file.place())?;
    let mut asides = Asides::default();
    while let Some(line) = file.next_content()? {
        if !asides.in_comment && read_tag(&line).is_some() {
            file.put_back(line);
            break;
        }
        for word in asides.strip(&line).split_whitespace() {
            if matches!(word, "1-0" | "0-1" | "1/2-1/2" | "*") {
                return Ok(Some((tags, history)));
            }
            let written = word.rsplit('.').next().unwrap_or(word).trim_end_matches(['+', '#', '!', '?']);
            if !written.starts_with('$') {
                history
                    .play_text(written.strip_prefix('@').unwrap_or(written), Numbering::FromOne)
                    .with_context(|| file.place())?;
            }
        }
    }
    Ok((!tags.is_empty() || !history.moves().is_empty()).then_some((tags, history)))
}
