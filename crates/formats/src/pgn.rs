//! A match's games as PGN, in Cute Chess's style, and what the tags and comments of any PGN say.

use anyhow::Result;
use fourline_core::text::Conventions;
use fourline_core::text::pgn::{PgnGame, PgnReader};
use fourline_core::{Notation, Player};

use super::entry::{Details, Entry, KeptField};
use super::record::{GameRecord, GameResult, MoveInfo};
use super::row::Row;
use super::{TextFile, one_line};

const RESULTS: [(GameResult, &str); 3] =
    [(GameResult::P1Win, "1-0"), (GameResult::P2Win, "0-1"), (GameResult::Draw, "1/2-1/2")];
const OPENING_COMMENT: &str = "book";

/// The value of the `Event` tag.
pub fn event_name(match_id: &str) -> String {
    format!("Fourline match {match_id}")
}

pub fn write_game(record: &GameRecord) -> Result<String> {
    let history = record.moves.history()?;
    let start = history.start();
    let rules = history.start().rules();
    let placement = record.placement.as_ref();
    let result = RESULTS.iter().find(|(result, _)| *result == record.result).map_or("*", |(_, text)| text);
    let mut tags = vec![
        ("Event", placement.map_or("?".to_owned(), |placement| event_name(&placement.id))),
        ("Site", "?".to_owned()),
        ("Date", record.date.as_ref().map_or("????.??.??".to_owned(), |date| date.replace('-', "."))),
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
    tags.extend(record.detail.as_ref().map(|_| ("Termination", termination(&record.reason).to_owned())));
    let escape = |value: &str| one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
    let mut text: String = tags.iter().map(|(name, value)| format!("[{name} \"{}\"]\n", escape(value))).collect();
    let moves_a_line = if record.move_info.is_empty() { 8 } else { 2 };
    for (index, (state, choice)) in history.played().enumerate() {
        let number = match state.side_to_move() {
            Player::First => format!("{}. ", state.plies() / 2 + 1),
            Player::Second if index == 0 => format!("{}... ", state.plies() / 2 + 1),
            Player::Second => String::new(),
        };
        let comment =
            record.move_info.get(index).map(|info| info.as_ref().map_or(OPENING_COMMENT.to_owned(), write_comment));
        let space = if index % moves_a_line == 0 { '\n' } else { ' ' };
        let comment = comment.map_or(String::new(), |text| format!(" {{{text}}}"));
        text += &format!("{space}{number}{}{comment}", state.write_move(choice, Notation::Drop));
    }
    Ok(format!("{text}\n{result}\n\n"))
}

/// The standard's word for the reason of a forfeit.
fn termination(reason: &str) -> &'static str {
    match reason {
        "time forfeit" => "time forfeit",
        "illegal move" => "rules infraction",
        _ => "abandoned",
    }
}

/// Such as `+0.35/9 0.050s` or `-M6/30 0.001s`.
fn write_comment(info: &MoveInfo) -> String {
    let score = match info
        .score
        .as_ref()
        .and_then(|score| score.split_once(' '))
        .map(|(kind, number)| (kind, number.parse::<i64>()))
    {
        Some(("cp", Ok(points))) => format!("{:+.2}", points as f64 / 100.0),
        Some(("mate", Ok(distance))) => format!("{}M{}", if distance > 0 { '+' } else { '-' }, distance.unsigned_abs()),
        _ => return format!("{:.3}s", info.ms / 1e3),
    };
    format!("{score}/{} {:.3}s", info.depth.unwrap_or(0), info.ms / 1e3)
}

fn read_comment(comment: &str) -> Option<MoveInfo> {
    let (score, rest) = comment.split_once('/')?;
    let (depth, time) = rest.split_once(' ')?;
    let score = match score.split_once('M') {
        Some((sign, distance)) => format!("mate {}", format!("{sign}{distance}").parse::<i64>().ok()?),
        None => format!("cp {}", (score.parse::<f64>().ok()? * 100.0).round() as i64),
    };
    let seconds: f64 = time.split_once('s')?.0.parse().ok()?;
    Some(MoveInfo { ms: seconds * 1e3, score: Some(score), depth: depth.parse().ok(), nodes: None })
}

fn read_entry(PgnGame { tags, game, comments }: PgnGame, conventions: &Conventions) -> Entry {
    let name = |tag: &str| tags.get(tag).filter(|name| *name != "?").cloned();
    let result = RESULTS.iter().find(|(_, text)| tags.get("result").is_some_and(|result| result == text));
    let details = Details {
        players: name("white").zip(name("black")).map(Into::into),
        ending: result.map(|&(result, _)| (result.into(), name("termination").unwrap_or_default())),
        opening_plies: comments.iter().take_while(|comment| *comment == OPENING_COMMENT).count(),
        move_info: comments.iter().map(|comment| read_comment(comment)).collect(),
        saved: None,
    };
    let fields = tags.into_iter().map(|(name, text)| KeptField { name, text, is_json: false }).collect();
    Entry { fields, ..Entry::of_game(game, details, conventions) }
}

/// Reads on by a line, unless a game is waiting. `None` at the end of the file.
pub(super) fn next_row(reader: &mut PgnReader, file: &mut TextFile, conventions: &Conventions) -> Result<Option<Row>> {
    let mut has_ended = false;
    if reader.games.is_empty() {
        match file.next_line()? {
            Some(Ok(line)) => reader.read_line(&line),
            Some(Err(fault)) => return Ok(Some(Row::failed(fault))),
            None => {
                reader.finish();
                has_ended = true;
            }
        }
    }
    Ok(match reader.games.pop_front() {
        Some(read) => Some(read.map_or_else(Row::failed, |game| Row::settled(read_entry(game, conventions)))),
        None => (!has_ended).then(Row::gap),
    })
}
