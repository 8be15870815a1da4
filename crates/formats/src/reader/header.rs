//! What the names of a table's columns, or of a JSON object's members, say.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use fourline_core::{Cell, Rules};

use super::fields::Field;
use crate::{FieldChoice, ReadOptions};

/// In their order of preference. Where a row has several, they must agree.
const POSITION_NAMES: [&str; 9] =
    ["position", "pos", "fen", "board", "moves", "move list", "move sequence", "sequence", "positions"];
/// These hold the position only where none of those is there.
const FALLBACK_NAMES: [&str; 9] =
    ["opening", "link", "url", "observation", "state", "grid", "cells", "planes", "boards"];

/// What a field says about its row's position. Up to `Winner`, such a field is never the position itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// The row's number or name.
    Label,
    Score,
    MoveScores,
    Turn,
    Width,
    Height,
    Connect,
    Winner,
    /// Such as `9x7` or `tictactoe`.
    Board,
    Variant,
    /// Where the moves begin.
    Start,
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
    (Role::Winner, &["winner"]),
    (Role::Board, &["board size", "rules", "size", "board"]),
    (Role::Variant, &["variant"]),
    (Role::Start, &["start"]),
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
#[derive(Debug)]
pub(super) enum Location {
    /// The fields that are named for it, the preferred one first.
    Named(Vec<usize>),
    /// As many numbered fields as there are cells.
    Numbered(Range<usize>),
    /// Fields named `a1` and so on, and the one for each cell, from `a1` up and then to the right.
    Squares(Range<usize>, Vec<usize>),
}

#[derive(Debug)]
pub(super) struct Header {
    pub names: Vec<String>,
    pub location: Option<Location>,
    /// Such as `move1` to `move7`.
    pub move_scores: Option<Range<usize>>,
    /// Each field that has a role, in the order of `ROLES`.
    roles: Vec<(Role, usize)>,
}

/// A name without regard to case, and with spaces between its words.
pub(super) fn plain_name(name: &str) -> String {
    name.trim().replace(['_', '-', '.'], " ").to_lowercase()
}

/// Whether a reader would look for a position under this name.
pub(crate) fn names_position(name: &str) -> bool {
    POSITION_NAMES.contains(&plain_name(name).as_str())
}

impl Header {
    pub fn new(names: Vec<String>, options: &ReadOptions) -> Header {
        let rules = options.rules();
        let plain: Vec<String> = names.iter().map(|name| plain_name(name)).collect();
        let all_named = |wanted: &[&str]| -> Vec<usize> {
            wanted.iter().flat_map(|wanted| (0..plain.len()).filter(|&index| plain[index] == *wanted)).collect()
        };
        let named = |fields: Vec<usize>| (!fields.is_empty()).then_some(Location::Named(fields));
        let location = if let Some(FieldChoice::Named(name)) = &options.field {
            named(all_named(&[&plain_name(name)]).into_iter().take(1).collect())
        } else {
            let cells = squares(&plain, rules)
                .or_else(|| numbered_run(&plain, options.cell_count(), |_| true).map(Location::Numbered));
            let mut positions = all_named(&POSITION_NAMES);
            // Beside cells, these are a board's size or number, and a count of moves.
            positions.retain(|&index| cells.is_none() || !["board", "moves"].contains(&plain[index].as_str()));
            named(positions).or(cells).or_else(|| named(all_named(&FALLBACK_NAMES).into_iter().take(1).collect()))
        };
        let is_score_stem = |stem: &str| ["move", "col", "score"].iter().any(|start| stem.starts_with(start));
        let with_role = |(role, wanted): (Role, &[&str])| all_named(wanted).into_iter().map(move |index| (role, index));
        Header {
            location,
            move_scores: numbered_run(&plain, rules.move_count(), is_score_stem),
            roles: ROLES.into_iter().flat_map(with_role).collect(),
            names,
        }
    }

    pub fn fields_of(&self, role: Role) -> impl Iterator<Item = usize> {
        self.roles.iter().filter(move |(own, _)| *own == role).map(|&(_, index)| index)
    }

    /// Whether a field's name says that it is something other than the position.
    pub fn is_other_field(&self, index: usize) -> bool {
        self.roles.iter().any(|&(role, own)| own == index && role <= Role::Winner)
    }

    pub fn is_position_field(&self, index: usize) -> bool {
        match &self.location {
            Some(Location::Named(fields)) => fields.contains(&index),
            Some(Location::Numbered(range) | Location::Squares(range, _)) => range.contains(&index),
            None => false,
        }
    }

    /// Whether a field's name is one of those that `docs/files.md` lists.
    pub fn knows(&self, index: usize) -> bool {
        self.is_position_field(index) || self.roles.iter().any(|&(_, own)| own == index)
    }

    pub fn has_cells(&self) -> bool {
        matches!(self.location, Some(Location::Numbered(_) | Location::Squares(..)))
    }

    pub fn names_besides_cells(&self) -> impl Iterator<Item = &String> {
        self.names.iter().enumerate().filter(|&(index, _)| !self.is_position_field(index)).map(|(_, name)| name)
    }

    pub fn first_position_field(&self) -> Option<usize> {
        Some(match self.location.as_ref()? {
            Location::Named(fields) => fields[0],
            Location::Numbered(range) | Location::Squares(range, _) => range.start,
        })
    }

    /// Whether a row has a field for each name, and nothing beyond the last column.
    pub fn fits(&self, fields: &[Field]) -> bool {
        let unnamed_or_empty = self.names.iter().skip(fields.len()).all(String::is_empty);
        unnamed_or_empty && fields.iter().skip(self.names.len()).all(|field| field.text.is_empty())
    }
}

/// The headers of the latest objects. One takes far longer to make than a row does to read.
#[derive(Default)]
pub(super) struct Headers(RefCell<Vec<(ReadOptions, Rc<Header>)>>);

impl Headers {
    pub fn of(&self, names: &[Cow<str>], options: &ReadOptions) -> Rc<Header> {
        let mut latest = self.0.borrow_mut();
        let is_same = |(own, header): &&(ReadOptions, Rc<Header>)| {
            header.names == names && own.field == options.field && own.rules() == options.rules()
        };
        if let Some((_, header)) = latest.iter().find(is_same) {
            return header.clone();
        }
        let header = Rc::new(Header::new(names.iter().map(Cow::to_string).collect(), options));
        latest.truncate(7);
        latest.insert(0, (options.clone(), header.clone()));
        header
    }
}

fn squares(names: &[String], rules: Rules) -> Option<Location> {
    let (width, height) = rules.shape();
    let cells = (0..width).flat_map(|column| (0..height).map(move |row| Cell { column, row }.to_string()));
    let fields: Vec<usize> = cells.map(|cell| names.iter().position(|name| *name == cell)).collect::<Option<_>>()?;
    let range = *fields.iter().min()?..fields.iter().max()? + 1;
    // A game that is written as squares can have them all too, but not in the order of rows or columns.
    let steps_evenly = |column: &[usize]| column.windows(3).all(|run| run[0] + run[2] == 2 * run[1]);
    (range.len() == fields.len() && fields.chunks(height).all(steps_evenly)).then_some(Location::Squares(range, fields))
}

/// Exactly `length` names in a row that have one stem and count up from 0 or 1.
fn numbered_run(names: &[String], length: usize, is_stem: impl Fn(&str) -> bool) -> Option<Range<usize>> {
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
