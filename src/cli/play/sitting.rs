//! A game between people and the engine, and the commands that steer it.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;

use super::Side;
use super::console::Console;
use crate::formats::games::save_game;
use crate::formats::record::{Moves, SavedGame, VERSION};
use crate::formats::{ReadOptions, Reader};
use crate::rules::{Numbering, quoted};
use crate::{
    Bounds, Budget, Engine, Game, Limits, Notation, Outcome, Player, Question, Rules, State, StopToken, Strategy,
    Value, Wdl,
};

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

pub(super) struct Sitting {
    pub console: Console,
    pub engine: Engine,
    pub game: Game,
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

impl Sitting {
    pub fn run(&mut self) -> Result<()> {
        let (level, strategy) = (self.engine.level(), self.engine.strategy());
        let opponent = if strategy == Strategy::Best {
            format!("level {level} of {}", Engine::MAX_LEVEL)
        } else {
            strategy.to_string()
        };
        self.console.say(format_args!(
            "Fourline, {}, {opponent}. {} to move, or help.",
            self.rules(),
            self.how_to_move()
        ))?;
        loop {
            self.let_engine_move()?;
            self.console.show_board(&self.game)?;
            let state = *self.game.state();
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
        self.game.state().rules()
    }

    fn how_to_move(&self) -> String {
        match self.rules().size() {
            Some(size) => format!("Type a column from 1 to {}", size.width()),
            None => "Type a cell such as b2".to_owned(),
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

    fn limits(&self) -> Limits {
        Limits::default().move_time(self.time)
    }

    fn let_engine_move(&mut self) -> Result<()> {
        while !self.is_person(self.game.state().side_to_move())
            && let Some(report) = self.engine.search(&self.game, &self.limits(), &StopToken::default(), |_| {})
        {
            let (state, choice) = (*self.game.state(), report.best_move());
            if self.side == Side::None {
                self.console.show_board(&self.game)?;
                if self.console.is_terminal() {
                    std::thread::sleep(Duration::from_millis(400));
                }
            }
            self.console.say(format_args!(
                "Fourline ({}) plays {}.",
                self.console.symbol(state.rules(), state.side_to_move()),
                written(&state, choice)
            ))?;
            self.game.play(choice)?;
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
                let level = rest.parse().ok().filter(|level| (1..=Engine::MAX_LEVEL).contains(level));
                self.engine.set_level(level.with_context(|| format!("the levels are 1 to {}", Engine::MAX_LEVEL))?);
                return Ok(Next::Reply(format!("The level is {rest}.")));
            }
            "strategy" => return self.set_strategy(rest).map(|()| Next::Reply(format!("The strategy is {rest}."))),
            "side" => self.set_side(rest)?,
            "load" => self.load(file()?)?,
            "undo" => self.undo()?,
            "values" => {
                self.shows_values = if rest.is_empty() { !self.shows_values } else { !rest.eq_ignore_ascii_case("off") }
            }
            "new" => self.game = Game::new(self.rules()),
            "board" => {}
            word => self.play(line, word)?,
        }
        Ok(Next::Redraw)
    }

    fn play(&mut self, line: &str, word: &str) -> Result<()> {
        match self.game.state().read_move(line, Numbering::FromOne) {
            Ok((choice, _)) => Ok(self.game.play(choice)?),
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
        let turn = self.game.played().rposition(|(before, _)| self.is_person(before.side_to_move()));
        self.game.truncate(turn.context("there is no move of yours to take back")?);
        Ok(())
    }

    fn hint(&mut self) -> Result<String> {
        let state = *self.game.state();
        let report = self.engine.hint(state, &self.limits(), &StopToken::default()).context("the game is over")?;
        let outlook = match report.value() {
            Value::Proven(bounds) => {
                let moves = bounds.exact().and_then(|score| score.moves_to_end(state));
                let distance = moves.map_or(String::new(), |moves| format!(" in {moves}"));
                match bounds.lower().wdl() {
                    Wdl::Loss => format!("against best play you lose{distance}"),
                    Wdl::Draw => "you can hold a draw".to_owned(),
                    Wdl::Win => format!("you can win{distance}"),
                }
            }
            _ => "it looks best, but nothing is proven".to_owned(),
        };
        Ok(format!("Try {}: {outlook}.", written(&state, report.best_move())))
    }

    fn values(&mut self) -> String {
        let state = *self.game.state();
        let moves =
            self.engine.analyzer().within(&Budget::default().time(self.time)).move_bounds(state, Question::SCORE);
        let describe = |(choice, bounds): (usize, Option<Bounds>)| {
            bounds.map(|bounds| format!("{:>4}  {}\n", written(&state, choice), bounds.describe(state)))
        };
        moves.into_iter().enumerate().filter_map(describe).collect()
    }

    pub fn set_strategy(&mut self, name: &str) -> Result<()> {
        self.engine.set_strategy(Strategy::named(name).context("the strategies are best, classic and random")?);
        Ok(())
    }

    fn set_side(&mut self, name: &str) -> Result<()> {
        self.side = Side::from_str(name, true).map_err(|_| anyhow!("the sides are first, second, both and none"))?;
        Ok(())
    }

    fn save(&self, path: &Path) -> Result<()> {
        let game = SavedGame {
            version: VERSION,
            moves: Moves::of(&self.game),
            side: self.side.to_possible_value().map(|value| value.get_name().to_owned()),
            level: Some(self.engine.level()),
            strategy: Some(self.engine.strategy().to_string()),
        };
        save_game(path, &game)
    }

    /// Takes the first game of any file that `fourline review` reads.
    pub fn load(&mut self, path: &Path) -> Result<()> {
        ensure!(path != Path::new("-"), "a game must be loaded from a file");
        let game = Reader::open(path, ReadOptions::plain(self.rules()))?.next_game()?;
        let (game, entry) = game.with_context(|| format!("{} has no game", path.display()))?;
        self.game = game;
        // Settings that make no sense are no reason to lose the moves.
        if let Some(SavedGame { side, level, strategy, .. }) = entry.details.saved {
            side.inspect(|name| _ = self.set_side(name));
            strategy.inspect(|name| _ = self.set_strategy(name));
            level.inspect(|&level| self.engine.set_level(level));
        }
        Ok(())
    }
}
