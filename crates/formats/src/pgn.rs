//! Games as PGN, in Cute Chess's style, and what the tags and comments of any PGN say.

use fourline_core::text::pgn::{PgnGame, PgnText};
use fourline_core::{Game, Notation, Outcome, State};

use super::entry::{Details, Entry, KeptField};
use super::record::{GameResult, MoveInfo};
use super::{ReadOptions, one_line};

const RESULTS: [(GameResult, &str); 3] =
    [(GameResult::P1Win, "1-0"), (GameResult::P2Win, "0-1"), (GameResult::Draw, "1/2-1/2")];
/// What is said of a move that was imposed.
pub const OPENING_COMMENT: &str = "book";

/// All that a PGN says beside a game's moves. A tag with no value is written as unknown. The first player is
/// whoever began, and a swap counts as a move.
#[derive(Default)]
pub struct Annotations {
    pub event: Option<String>,
    /// Such as 2026-12-31.
    pub date: Option<String>,
    pub round: Option<String>,
    pub players: Option<[String; 2]>,
    pub outcome: Option<Outcome>,
    pub termination: Option<String>,
    pub has_swap_rule: bool,
    /// One for each move, or for each of the first few.
    pub comments: Vec<String>,
    /// Other games from the same start.
    pub variations: Vec<Game>,
}

impl Annotations {
    pub fn write(&self, game: &Game) -> String {
        let mut text = self.tags(game.start());
        let moves_a_line = if self.comments.is_empty() { 8 } else { 2 };
        let mut needs_number = true;
        for (index, word) in game.written(Notation::Drop).iter().enumerate() {
            text.push(if index % moves_a_line == 0 { '\n' } else { ' ' });
            text += &numbered(game, index, word, needs_number);
            text.extend(self.comments.get(index).map(|comment| format!(" {{{comment}}}")));

            let variations = self.variations.iter().filter(|variation| branching_point(game, variation) == Some(index));
            let variations: String = variations.map(|variation| write_variation(variation, index)).collect();
            needs_number = !variations.is_empty();
            text += &variations;
        }
        format!("{text}\n{}\n\n", self.result())
    }

    fn result(&self) -> &'static str {
        RESULTS.iter().find(|&&(result, _)| Some(result.into()) == self.outcome).map_or("*", |(_, text)| text)
    }

    fn tags(&self, start: &State) -> String {
        let rules = start.rules();
        let known = |value: Option<&String>| value.map_or("?".to_owned(), String::clone);
        let mut tags = vec![
            ("Event", known(self.event.as_ref())),
            ("Site", "?".to_owned()),
            ("Date", self.date.as_ref().map_or("????.??.??".to_owned(), |date| date.replace('-', "."))),
            ("Round", known(self.round.as_ref())),
            ("White", known(self.players.as_ref().map(|[first, _]| first))),
            ("Black", known(self.players.as_ref().map(|[_, second]| second))),
            ("Result", self.result().to_owned()),
            ("Variant", rules.game_name().to_owned()),
        ];
        if start.plies() > 0 || !rules.is_usual_board() {
            tags.extend([("SetUp", "1".to_owned()), ("FEN", start.reserve_fen())]);
        }
        tags.extend(rules.board().unusual_connect().map(|length| ("Connect", length.to_string())));
        tags.extend(self.has_swap_rule.then(|| ("Swap", "1".to_owned())));
        tags.extend(self.termination.clone().map(|reason| ("Termination", reason)));
        let escape = |value: &str| one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
        tags.iter().map(|(name, value)| format!("[{name} \"{}\"]\n", escape(value))).collect()
    }
}

/// The `word` for the move of `game` at `index`. The first player's move always has its number.
fn numbered(game: &Game, index: usize, word: &str, needs_number: bool) -> String {
    let plies = game.start().plies() as usize + index;
    match plies % 2 {
        0 => format!("{}. {word}", plies / 2 + 1),
        _ if needs_number => format!("{}... {word}", plies / 2 + 1),
        _ => word.to_owned(),
    }
}

/// The index of the move of `game` that `variation` replaces. One that only goes further repeats the last move.
fn branching_point(game: &Game, variation: &Game) -> Option<usize> {
    let [played, instead] = [game, variation].map(|game| game.written(Notation::Drop));
    let shared = played.iter().zip(&instead).take_while(|(one, other)| one == other).count();
    (shared < instead.len()).then(|| shared.min(played.len().saturating_sub(1)))
}

fn write_variation(variation: &Game, first: usize) -> String {
    let moves = variation.written(Notation::Drop).into_iter().enumerate().skip(first);
    let moves: Vec<String> = moves.map(|(index, word)| numbered(variation, index, &word, index == first)).collect();
    format!(" ({})", moves.join(" "))
}

/// Such as `+0.35/9 0.050s` or `-M6/30 0.001s`.
pub fn write_comment(info: &MoveInfo) -> String {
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

pub(crate) fn read_entry(text: &PgnText, ReadOptions { conventions, .. }: &ReadOptions) -> Entry {
    let PgnGame { tags, game, comments, variations } = match text.play(conventions) {
        Ok(played) => played,
        Err(cause) => return Entry::failed(cause),
    };
    let name = |tag: &str| tags.get(tag).filter(|name| *name != "?").cloned();
    let result = RESULTS.iter().find(|(_, text)| tags.get("result").is_some_and(|result| result == text));
    let offers_swap = tags.get("swap").is_some_and(|value| value == "1");
    let has_swap_rule = (game.is_swapped() || offers_swap) && game.start().plies() == 0;
    let details = Details {
        players: name("white").zip(name("black")).map(Into::into),
        ending: result.map(|&(result, _)| (result.into(), name("termination").unwrap_or_default())),
        opening_plies: comments
            .iter()
            .take_while(|comment| *comment == OPENING_COMMENT)
            .count()
            .max(has_swap_rule.into()),
        move_info: comments.iter().map(|comment| read_comment(comment)).collect(),
        saved: None,
        variations,
    };
    let fields = tags.into_iter().map(|(name, text)| KeptField { name, text, is_json: false }).collect();
    Entry { fields, ..Entry::of_game(game, details, conventions) }
}
