//! A game between people and the engine, and the commands that steer it.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;

use super::Side;
use super::console::Console;
use crate::engine::{Engine, Limits, MAX_LEVEL, Settings, Strategy, Value};
use crate::files::games::GameReader;
use crate::files::record::{Moves, SavedGame, VERSION};
use crate::files::{ReadOptions, replace_file};
use crate::game::{Bounds, Budget, Outcome, Player, StopToken};
use crate::state::{History, Notation, Numbering, Rules, State, quoted};

const HELP: &str = "\
undo                     take back your last move
hint                     suggest a move
values                   show or hide every move's value
save FILE, load FILE     keep a game, or go on with one
new                      start again
level 1-10               the engine's strength
strategy NAME            best, classic or random
side WHICH               you play first, second, both or none
board, help, quit";

const COMMANDS: [&str; 12] =
    ["undo", "hint", "values", "save", "load", "new", "level", "strategy", "side", "board", "help", "quit"];

pub(super) struct Table {
    pub console: Console,
    pub engine: Engine,
    pub history: History,
    pub side: Side,
    pub time: Duration,
    pub shows_values: bool,
}

enum Next {
    Redraw,
    /// Say this, and ask again.
    Reply(String),
    Quit,
}

fn written(state: &State, choice: usize) -> String {
    state.write_move(choice, Notation::plain(state.rules()))
}

impl Table {
    pub fn run(&mut self) -> Result<()> {
        let Settings { level, strategy, .. } = self.engine.settings;
        let opponent = if strategy == Strategy::Best {
            format!("level {level} of {MAX_LEVEL}")
        } else {
            Strategy::NAMES[strategy as usize].to_owned()
        };
        self.console.say(format_args!(
            "Fourline, {}, {opponent}. {} to move, or help.",
            self.rules(),
            self.how_to_move()
        ))?;
        loop {
            self.let_engine_move()?;
            self.console.show_board(&self.history)?;
            let state = *self.history.state();
            let prompt = match state.outcome() {
                Some(outcome) => {
                    self.console.say(self.verdict(outcome))?;
                    if self.side == Side::None {
                        return Ok(());
                    }
                    "new, undo, save or quit> ".to_owned()
                }
                None => {
                    if self.shows_values {
                        let values = self.values();
                        self.console.say(values)?;
                    }
                    format!("{} to move> ", self.console.symbol(state.rules(), state.side_to_move()))
                }
            };
            loop {
                let Some(line) = self.console.ask(&prompt)? else { return Ok(()) };
                match self.obey(line.trim()) {
                    Ok(Next::Redraw) => break,
                    Ok(Next::Quit) => return Ok(()),
                    Ok(Next::Reply(text)) => self.console.say(text)?,
                    Err(error) => self.console.say(format_args!("Sorry, {error:#}."))?,
                }
            }
        }
    }

    fn rules(&self) -> Rules {
        self.history.state().rules()
    }

    fn how_to_move(&self) -> String {
        match self.rules() {
            Rules::ConnectFour(size) => format!("Type a column from 1 to {}", size.width()),
            Rules::TicTacToe => "Type a cell such as b2".to_owned(),
        }
    }

    fn is_person(&self, player: Player) -> bool {
        self.side == Side::Both || self.side == [Side::First, Side::Second][player.index()]
    }

    fn verdict(&self, outcome: Outcome) -> String {
        match outcome {
            Outcome::Draw => "The board is full: a draw.".to_owned(),
            Outcome::Win(player) if matches!(self.side, Side::Both | Side::None) => {
                format!("{} wins.", self.console.symbol(self.rules(), player))
            }
            Outcome::Win(player) if self.is_person(player) => "You win!".to_owned(),
            Outcome::Win(_) => "Fourline wins.".to_owned(),
        }
    }

    fn think(&mut self) -> Option<(usize, Option<Value>)> {
        let (limits, mut value) = (Limits::default().move_time(self.time), None);
        let mut note = |report: crate::engine::Report| value = report.lines.first().map(|line| line.value);
        let choice =
            self.engine.choose(self.history.state(), &limits, Instant::now(), &StopToken::default(), &mut note)?;
        Some((choice, value))
    }

    fn let_engine_move(&mut self) -> Result<()> {
        while !self.is_person(self.history.state().side_to_move())
            && let Some((choice, _)) = self.think()
        {
            let state = *self.history.state();
            if self.side == Side::None {
                self.console.show_board(&self.history)?;
                if self.console.is_terminal() {
                    std::thread::sleep(Duration::from_millis(400));
                }
            }
            self.console.say(format_args!(
                "Fourline ({}) plays {}.",
                self.console.symbol(state.rules(), state.side_to_move()),
                written(&state, choice)
            ))?;
            self.history.play(choice)?;
        }
        Ok(())
    }

    fn obey(&mut self, line: &str) -> Result<Next> {
        let (word, rest) = line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let file = || {
            Some(Path::new(rest.trim_matches('"')))
                .filter(|_| !rest.is_empty())
                .with_context(|| format!("{word} needs a file name"))
        };
        match word.to_lowercase().as_str() {
            "" => return Ok(Next::Reply(format!("{}, or help.", self.how_to_move()))),
            "help" | "?" => return Ok(Next::Reply(format!("{}, or one of these:\n{HELP}", self.how_to_move()))),
            "quit" | "exit" | "q" => return Ok(Next::Quit),
            "hint" => return self.hint().map(Next::Reply),
            "save" => return self.save(file()?).map(|()| Next::Reply(format!("Saved to {rest}."))),
            "level" => {
                let level = rest.parse().ok().filter(|level| (1..=MAX_LEVEL).contains(level));
                self.engine.set_level(level.with_context(|| format!("the levels are 1 to {MAX_LEVEL}"))?);
                return Ok(Next::Reply(format!("The level is {rest}.")));
            }
            "strategy" => return self.set_strategy(rest).map(|()| Next::Reply(format!("The strategy is {rest}."))),
            "side" => self.set_side(rest)?,
            "load" => self.load(file()?)?,
            "undo" => self.undo()?,
            "values" => {
                self.shows_values = if rest.is_empty() { !self.shows_values } else { !rest.eq_ignore_ascii_case("off") }
            }
            "new" => self.history = History::new(self.rules().start()),
            "board" => {}
            word => self.play(line, word)?,
        }
        Ok(Next::Redraw)
    }

    fn play(&mut self, line: &str, word: &str) -> Result<()> {
        match self.history.state().read_move(line, Numbering::FromOne) {
            Ok((choice, _)) => Ok(self.history.play(choice)?),
            Err(cause) => match COMMANDS
                .iter()
                .find(|command| word.len() > 2 && strsim::damerau_levenshtein(command, word) <= 1 + word.len() / 5)
            {
                Some(command) => bail!("{} is not a command; perhaps you meant {command}", quoted(word)),
                None => bail!("you cannot play {}: {cause}. Type help for the commands", quoted(line)),
            },
        }
    }

    /// Goes back to the last position in which a person was to move.
    fn undo(&mut self) -> Result<()> {
        let back = self.history.played().iter().rev().position(|(before, _)| self.is_person(before.side_to_move()));
        self.history.undo(1 + back.context("there is no move of yours to take back")?);
        Ok(())
    }

    fn hint(&mut self) -> Result<String> {
        let settings = std::mem::replace(&mut self.engine.settings, Settings::DEFAULT);
        let advice = self.think();
        self.engine.settings = settings;
        let ((choice, value), state) = (advice.context("the game is over")?, self.history.state());
        let outlook = match value {
            Some(Value::Proven(bounds)) => {
                let moves = bounds.exact().and_then(|score| score.moves_to_win(state.empty_cells()));
                let distance = moves.map_or(String::new(), |moves| format!(" in {moves}"));
                [
                    format!("against best play you lose{distance}"),
                    "you can hold a draw".to_owned(),
                    format!("you can win{distance}"),
                ][(bounds.lower.signum() + 1) as usize]
                    .clone()
            }
            _ => "it looks best, but nothing is proven".to_owned(),
        };
        Ok(format!("Try {}: {outlook}.", written(state, choice)))
    }

    fn values(&mut self) -> String {
        let state = *self.history.state();
        self.engine.prepare(&Budget::default());
        let share = self.time / state.children().count().max(1) as u32;
        let describe = |(choice, child): (usize, State)| {
            let bounds = -self.engine.oracle.bounds(&child, Bounds::ANY, &Budget::of_time(share));
            format!("{:>4}  {}\n", written(&state, choice), bounds.in_words(state.empty_cells()))
        };
        state.children().map(describe).collect()
    }

    pub fn set_strategy(&mut self, name: &str) -> Result<()> {
        let index = Strategy::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
        self.engine.settings.strategy = Strategy::ALL[index.context("the strategies are best, classic and random")?];
        Ok(())
    }

    fn set_side(&mut self, name: &str) -> Result<()> {
        self.side = Side::from_str(name, true).map_err(|_| anyhow!("the sides are first, second, both and none"))?;
        Ok(())
    }

    fn save(&self, path: &Path) -> Result<()> {
        // Saving over one's own game is routine; saving over anything else is a slip.
        let read_old = || GameReader::open(path, ReadOptions::plain(self.rules())).ok()?.next_game().ok()??.saved?.side;
        let is_free = path.metadata().map_or(true, |old| old.is_file() && (old.len() == 0 || read_old().is_some()));
        ensure!(is_free, "{} exists and is not a saved game", path.display());
        let game = SavedGame {
            version: VERSION,
            moves: Moves::of(&self.history),
            side: self.side.to_possible_value().map(|value| value.get_name().to_owned()),
            level: Some(self.engine.settings.level),
            strategy: Some(Strategy::NAMES[self.engine.settings.strategy as usize].to_owned()),
        };
        replace_file(path, (serde_json::to_string(&game)? + "\n").as_bytes())
    }

    /// Takes the first game of any file that `fourline review` reads.
    pub fn load(&mut self, path: &Path) -> Result<()> {
        ensure!(path != Path::new("-"), "a game must be loaded from a file");
        let game = GameReader::open(path, ReadOptions::plain(self.rules()))?.next_game()?;
        let game = game.with_context(|| format!("{} has no game", path.display()))?;
        self.history = game.history;
        // Settings that make no sense are no reason to lose the moves.
        if let Some(SavedGame { side, level, strategy, .. }) = game.saved {
            side.inspect(|name| _ = self.set_side(name));
            strategy.inspect(|name| _ = self.set_strategy(name));
            level.inspect(|&level| self.engine.set_level(level));
        }
        Ok(())
    }
}
