//! A bot for CodinGame's Connect 4 arena. It has no handshake, and is a new process for each game.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fourline_core::{Game, Player, Rules, StopToken};
use fourline_formats::record::MoveInfo;

use super::client::{Clocks, start_process};
use super::process::{Process, Silence};
use super::{EngineSpec, MatchRules};

pub const CODINGAME_BOARD: &str = "9x7";
/// How the arena writes a swap.
const STEAL: i32 = -2;
/// The first move has this much more time than the others, since the program has to start.
const START_TIME: Duration = Duration::from_millis(900);

pub(super) struct ArenaBot {
    pub process: Process,
    has_swap_rule: bool,
    has_moved: bool,
}

impl ArenaBot {
    pub fn start(spec: &EngineSpec, rules: MatchRules, interrupt: &StopToken) -> Result<ArenaBot> {
        ensure!(
            rules.game == Rules::from(CODINGAME_BOARD.parse::<fourline_core::BoardSize>()?),
            "a CodinGame bot plays only lines of four on {CODINGAME_BOARD}, and not {}: give --board {CODINGAME_BOARD} --swap",
            rules.game
        );
        let mut process = start_process(spec, interrupt)?;
        process.understands_quit = false;
        Ok(ArenaBot { process, has_swap_rule: rules.has_swap, has_moved: false })
    }

    /// The lines that ask for a move.
    fn request(&self, history: &Game) -> String {
        let state = history.state();
        let (width, _) = state.rules().shape();
        let mut lines = Vec::new();
        if !self.has_moved {
            let own_id = history.player_of(state.side_to_move()).index();
            lines.push(format!("{own_id} {}", 1 - own_id));
        }
        lines.push((state.plies() + u32::from(history.is_swapped())).to_string());
        let symbol = |owner: &Option<Player>| owner.map_or('.', |side| ['0', '1'][history.player_of(side).index()]);
        lines.extend(state.to_cells().chunks(width).map(|row| row.iter().map(symbol).collect::<String>()));

        let mut actions: Vec<i32> = state.legal_moves().map(|column| column as i32).collect();
        actions.extend((self.has_swap_rule && history.can_swap()).then_some(STEAL));
        let last_action = match history.moves() {
            [_] if history.is_swapped() => STEAL,
            [.., last] => *last as i32,
            [] => -1,
        };
        lines.push(actions.len().to_string());
        lines.extend(actions.iter().chain([&last_action]).map(i32::to_string));
        lines.join("\n")
    }

    /// The first word of the bot's answer, with a swap in our spelling.
    pub fn ask(&mut self, history: &Game, spec: &EngineSpec, clocks: &Clocks) -> Result<(String, MoveInfo), Silence> {
        if self.process.has_unread(|line| !line.is_empty()) {
            return Err(Silence::ExtraMove);
        }
        self.process.send(&self.request(history))?;
        let start = Instant::now();
        let start_time = if std::mem::replace(&mut self.has_moved, true) { Duration::ZERO } else { START_TIME };
        let deadline = start + start_time + clocks.time_for_move(history, spec);
        let first_word = |line: &str| Some(line.split(' ').next().unwrap_or_default().to_owned());
        let (word, came) = self.process.wait_for(deadline, first_word)?;
        let is_steal = word.eq_ignore_ascii_case("steal") || word.parse() == Ok(STEAL);
        let info = MoveInfo::after(came.saturating_duration_since(start + start_time));
        Ok((if is_steal { Game::SWAP.to_owned() } else { word }, info))
    }
}
