//! What the names of a table's columns, or of a JSON object's fields, say.

use std::ops::Range;

use fourline_core::{Cell, Rules};

/// The most fields in a row.
pub(super) const MAX_FIELDS: usize = 1024;

/// In their order of preference. Where a row has several, they must agree.
const POSITION_NAMES: [&str; 9] =
    ["position", "pos", "fen", "board", "moves", "move list", "move sequence", "sequence", "positions"];
/// These hold the position only where none of those is there.
const FALLBACK_NAMES: [&str; 9] =
    ["opening", "link", "url", "observation", "state", "grid", "cells", "planes", "boards"];

/// What a field says about its row's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The row's number or name.
    Label,
    Score,
    MoveScores,
    Turn,
    Width,
    Height,
    Connect,
    /// Such as `9x7` or `tictactoe`.
    Board,
    Variant,
    /// Where the moves begin.
    Start,
    Winner,
    /// A move that was chosen in the position.
    Choice,
    /// The same, counted from 0, as in every environment that has the word.
    Action,
    Agent,
    FirstPlayer,
    SecondPlayer,
    Result,
    Reason,
    OpeningPlies,
}

/// Of several names for one role, the earliest wins.
const ROLES: [(Role, &[&str]); 19] = [
    (Role::Label, &["", "#", "id", "index", "unnamed: 0"]),
    (Role::Score, &["score", "value"]),
    (Role::MoveScores, &["scores", "move score", "move scores"]),
    (Role::Turn, &["to move", "side to move", "to play", "current player", "next player", "mark", "turn", "player"]),
    (Role::Width, &["columns", "cols", "width"]),
    (Role::Height, &["rows", "height"]),
    (Role::Connect, &["connect", "inarow", "in a row", "x in row"]),
    (Role::Board, &["board size", "rules", "size", "board"]),
    (Role::Variant, &["variant"]),
    (Role::Start, &["start"]),
    (Role::Winner, &["winner"]),
    (Role::Choice, &["move", "played", "choice", "chosen", "column"]),
    (Role::Action, &["action"]),
    (Role::Agent, &["agent", "player", "engine", "model", "name"]),
    (Role::FirstPlayer, &["p1", "white"]),
    (Role::SecondPlayer, &["p2", "black"]),
    (Role::Result, &["result"]),
    (Role::Reason, &["reason"]),
    (Role::OpeningPlies, &["opening plies"]),
];

/// Where a header puts the position.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Location {
    /// The fields that are named for it, the preferred one first.
    Named(Vec<usize>),
    /// The field of each cell, from `a1` up and then to the right.
    Squares(Vec<usize>),
    /// As many numbered fields as there are cells.
    Numbered(Range<usize>),
}

#[derive(Debug)]
pub(super) struct Header {
    pub names: Vec<String>,
    pub location: Option<Location>,
    /// Such as `move1` to `move7`.
    pub move_scores: Option<Range<usize>>,
    /// The fields of each role, in the order of `ROLES`.
    roles: Vec<Vec<usize>>,
}

/// A name without regard to case, and with spaces between its words.
pub(super) fn plain_name(name: &str) -> String {
    name.trim().replace(['_', '-', '.'], " ").to_lowercase()
}

/// Whether a reader would look for a position under this name.
pub fn names_position(name: &str) -> bool {
    POSITION_NAMES.contains(&plain_name(name).as_str())
}

impl Header {
    pub fn new(names: Vec<String>, rules: Rules) -> Header {
        let plain: Vec<String> = names.iter().map(|name| plain_name(name)).collect();
        let all_named = |wanted: &[&str]| -> Vec<usize> {
            wanted.iter().flat_map(|wanted| (0..plain.len()).filter(|&index| plain[index] == *wanted)).collect()
        };
        let (width, height) = rules.shape();
        let named = |fields: Vec<usize>| (!fields.is_empty()).then_some(Location::Named(fields));
        let mut positions = all_named(&POSITION_NAMES);
        let cells = squares(&plain, rules)
            .map(Location::Squares)
            .or_else(|| numbered_run(&plain, width * height, |_| true).map(Location::Numbered));
        // Beside cells, these are a board's size or number, and a count of moves.
        if cells.is_some() {
            positions.retain(|&index| !["board", "moves"].contains(&plain[index].as_str()));
        }
        let fallback = || named(all_named(&FALLBACK_NAMES).into_iter().take(1).collect());
        let is_score_stem = |stem: &str| ["move", "col", "score"].iter().any(|start| stem.starts_with(start));
        Header {
            location: named(positions).or(cells).or_else(fallback),
            move_scores: numbered_run(&plain, rules.move_count(), is_score_stem),
            roles: ROLES.iter().map(|(_, wanted)| all_named(wanted)).collect(),
            names,
        }
    }

    /// Without the columns at its end that have no name.
    pub fn named_length(&self) -> usize {
        self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn all(&self, role: Role) -> &[usize] {
        &self.roles[role as usize]
    }

    pub fn field(&self, role: Role) -> Option<usize> {
        self.all(role).first().copied()
    }

    /// Whether a field's name says that it is something other than the position.
    pub fn has_role(&self, index: usize) -> bool {
        const CERTAIN: [Role; 8] = [
            Role::Label,
            Role::Score,
            Role::MoveScores,
            Role::Turn,
            Role::Width,
            Role::Height,
            Role::Connect,
            Role::Winner,
        ];
        CERTAIN.iter().any(|&role| self.all(role).contains(&index))
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let wanted = plain_name(name);
        self.names.iter().position(|own| plain_name(own) == wanted)
    }

    /// The first field of the position.
    pub fn first_position_field(&self) -> Option<usize> {
        Some(match self.location.as_ref()? {
            Location::Named(fields) | Location::Squares(fields) => fields[0],
            Location::Numbered(fields) => fields.start,
        })
    }
}

fn squares(names: &[String], rules: Rules) -> Option<Vec<usize>> {
    let (width, height) = rules.shape();
    let cells = (0..width).flat_map(|column| (0..height).map(move |row| Cell { column, row }.to_string()));
    let fields: Vec<usize> = cells.map(|cell| names.iter().position(|name| *name == cell)).collect::<Option<_>>()?;
    // A game that is written as squares can have them all too, but not in the order of rows or columns.
    let steps_evenly = |column: &[usize]| column.windows(3).all(|run| run[0] + run[2] == 2 * run[1]);
    fields.chunks(height).all(steps_evenly).then_some(fields)
}

/// Exactly `length` names in a row that have one stem and count up from 0 or 1.
pub(super) fn numbered_run(names: &[String], length: usize, is_stem: impl Fn(&str) -> bool) -> Option<Range<usize>> {
    let parts = |index: usize| {
        let stem = names.get(index)?.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((stem, names[index][stem.len()..].parse::<usize>().ok()?))
    };
    let run_from = |start: usize| {
        let (stem, first) = parts(start).filter(|&(stem, first)| first <= 1 && is_stem(stem))?;
        let goes_on = first == 1 && start > 0 && parts(start - 1) == Some((stem, 0));
        let count = (0..=length).take_while(|offset| parts(start + offset) == Some((stem, first + offset))).count();
        (count == length && !goes_on).then_some(start..start + length)
    };
    (0..names.len()).find_map(run_from)
}
