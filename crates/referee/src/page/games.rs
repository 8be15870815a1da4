//! The games as the page's script gets them. It knows no rules, so each disc comes with its cell.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use fourline_core::{Analyzer, Budget, Cell, Game, Notation, Player, Rules};
use fourline_formats::record::GameResult;
use serde::Serialize;

use super::decision::{Decision, decide};
use crate::record::GameRecord;
use crate::standings::printable;

/// Later games are in the standings, and cannot be replayed.
pub(super) const MAX_GAMES: usize = 100_000;
/// What the solver may spend on one game: about a hundredth of a second.
const NODES_PER_GAME: u64 = 100_000;

/// The forfeits of one engine for one reason.
pub(super) struct Forfeits {
    pub count: u64,
    /// The first of them: its index among the games, and what happened.
    pub first: (usize, String),
}

pub(super) struct Games {
    /// Each as an object in JSON.
    pub objects: Vec<String>,
    /// By the engine and the reason.
    pub forfeits: BTreeMap<(String, String), Forfeits>,
    /// In words.
    pub rules: BTreeSet<String>,
    analyzer: Analyzer,
}

#[derive(Serialize)]
struct Shown<'a> {
    number: u64,
    /// Whoever began comes first.
    players: [String; 2],
    result: GameResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    forfeit: Option<[String; 2]>,
    /// None if another program's record has moves that are not in our form.
    #[serde(flatten)]
    replay: Option<&'a Replay>,
}

/// A cell is `row * width + column`, with rows from the bottom.
#[derive(Serialize)]
struct Replay {
    shape: (usize, usize),
    /// Those that each side had before the first move.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<[Vec<usize>; 2]>,
    /// The side that makes the first move.
    side: usize,
    discs: Vec<usize>,
    opening: usize,
    swapped: bool,
    line: Vec<usize>,
    decision: Option<Decision>,
    /// The cell of the decision's better move, and where that is in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    better: Option<(usize, String)>,
}

impl Replay {
    fn new(game: &Game, opening: usize, decision: Option<Decision>) -> Replay {
        let start = game.start();
        let rules: Rules = start.rules();
        let (width, height) = rules.shape();
        let index = |Cell { column, row }: Cell| row * width + column;
        let discs_of =
            |side| (0..width * height).filter(|cell| start.disc(cell % width, cell / width) == Some(side)).collect();
        let better = match decision {
            Some(Decision::Mistake { disc, better: Some(choice), .. }) => {
                let before = game.states()[disc - 1];
                let place = if rules == Rules::TIC_TAC_TOE { "on" } else { "in column" };
                Some((
                    index(before.cell_of(choice)),
                    format!("{place} {}", before.write_move(choice, Notation::plain(rules))),
                ))
            }
            _ => None,
        };
        Replay {
            shape: (width, height),
            start: (start.plies() > 0).then(|| [Player::First, Player::Second].map(discs_of)),
            side: start.side_to_move().index(),
            discs: game.played().map(|(before, choice)| index(before.cell_of(choice))).collect(),
            opening,
            swapped: game.is_swapped(),
            line: game.state().winning_cells().into_iter().map(index).collect(),
            decision,
            better,
        }
    }
}

impl Games {
    pub fn new() -> Result<Games> {
        let mut analyzer = Analyzer::new(16)?;
        analyzer.set_threads(1);
        Ok(Games { objects: Vec::new(), forfeits: BTreeMap::new(), rules: BTreeSet::new(), analyzer })
    }

    pub fn add(&mut self, record: &GameRecord) {
        let index = self.objects.len();
        let loser = if record.result == GameResult::P1Win { &record.p2 } else { &record.p1 };
        if let Some(detail) = &record.detail {
            let first = || Forfeits { count: 0, first: (index, printable(detail)) };
            self.forfeits.entry((loser.clone(), record.reason.clone())).or_insert_with(first).count += 1;
        }
        if index == MAX_GAMES {
            return;
        }
        let replay = record.moves.history().ok().map(|game| {
            let swap_rule = if record.moves.swap { ", with the swap rule" } else { "" };
            self.rules.insert(format!("{}{swap_rule}", game.start().rules()));
            let mut analysis = self.analyzer.within(&Budget::default().nodes(NODES_PER_GAME));
            let decision = decide(&game, record.moves.unjudged(record.opening_plies), &mut analysis);
            Replay::new(&game, record.opening_plies, decision)
        });
        let shown = Shown {
            number: record.placement.as_ref().map_or(index as u64 + 1, |placement| placement.game),
            players: [&record.p1, &record.p2].map(|name| fourline_formats::one_line(name)),
            result: record.result,
            forfeit: record.detail.as_ref().map(|detail| [&record.reason, detail].map(|text| printable(text))),
            replay: replay.as_ref(),
        };
        // With no `<` in it, no name can end the element that holds the games.
        self.objects.extend(serde_json::to_string(&shown).map(|object| object.replace('<', "\\u003c")));
    }
}
