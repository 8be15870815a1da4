//! A game between people and the engine, and the commands that steer it.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use fourline_core::text::{Numbering, quoted};

use super::Side;
use super::variations::Variations;
use crate::cli::common::showing;
use crate::cli::console::Console;
use crate::cli::screen::Screen;
use crate::cli::stepwise::StepwiseAdvice;
use crate::{Engine, Game, Limits, Notation, Outcome, Player, Rules, State, StopToken, Strategy};

const HELP: &str = "\
hint                     an idea; again for the area, and then for the move
why, why MOVE            explain the position, or a move in it
more                     show the next step of that explanation
line                     show best play to the end
values                   show or hide every move's value
review                   grade the moves so far
undo [N], redo [N]       take back your moves; play them again
history                  list the moves, and the lines that you left
position MOVES           go to a position, such as 4453
save FILE, load FILE     keep a game, or go on with one
new                      start again
level 1-10               the engine's strength
strategy NAME            best, classic or random
side WHICH               you play first, second, both or none
board, help, quit";

const COMMANDS: &str =
    "undo redo hint line why more values review history position save load new level strategy side board help quit";

const THINKING: &str = "thinking";

pub(super) struct Session {
    pub console: Console,
    pub engine: Engine,
    pub screen: Screen,
    pub variations: Variations,
    pub advice: StepwiseAdvice,
    /// The games that this session has loaded or saved. The player knows them, so `save` replaces them without a word.
    pub stored_games: Vec<Game>,
    /// The game that was loaded last, if its file names the players.
    pub named_game: Option<(Game, [String; 2])>,
    /// Whether `save` replaces another game without a question.
    pub force: bool,
    /// Why the latest `save` failed, if it did.
    pub failed_save: Option<String>,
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

pub(super) fn written(state: &State, choice: usize) -> String {
    state.write_move(choice, Notation::plain(state.rules()))
}

impl Session {
    pub fn run(&mut self) -> Result<()> {
        let level = self.engine.level();
        let strategy = self.engine.strategy();
        let opponent = if strategy == Strategy::Best {
            format!("level {level} of {}", Engine::MAX_LEVEL)
        } else {
            strategy.to_string()
        };
        self.screen.say(format_args!(
            "Fourline, {}, {opponent}.\n{} to move, or help.",
            self.rules(),
            self.how_to_move()
        ))?;
        self.idle_level().filter(|_| level < Engine::MAX_LEVEL).map_or(Ok(()), |remark| self.screen.say(remark))?;
        loop {
            self.advice = StepwiseAdvice::default();
            self.let_engine_move()?;
            self.screen.say(self.screen.board(self.variations.game()))?;
            let state = self.state();
            let prompt = match state.outcome() {
                Some(outcome) => {
                    let recap = self.recap();
                    self.screen.say(format_args!("{recap}\n{}", self.verdict(outcome)))?;
                    if self.side == Side::None {
                        return Ok(());
                    }
                    "new, undo, save or quit> ".to_owned()
                }
                None => {
                    if self.shows_values {
                        let values = showing(THINKING, || self.values());
                        self.screen.say(values)?;
                    }
                    if self.may_swap() {
                        self.screen.say("Type swap to take that disc as your own, or make a move.")?;
                    }
                    format!("{} to move> ", self.symbols()[state.side_to_move().index()])
                }
            };
            loop {
                let Some(line) = self.console.ask(&prompt)? else { return Ok(()) };
                match self.obey(line.trim()) {
                    Ok(Next::Redraw) => break,
                    Ok(Next::Quit) => return Ok(()),
                    Ok(Next::Reply(text)) => self.screen.say(text)?,
                    Err(error) => self.screen.say(format_args!("Sorry, {error:#}."))?,
                }
            }
        }
    }

    pub fn rules(&self) -> Rules {
        self.state().rules()
    }

    pub fn state(&self) -> State {
        *self.variations.game().state()
    }

    pub fn symbols(&self) -> [&'static str; 2] {
        self.screen.symbols(self.rules())
    }

    fn how_to_move(&self) -> String {
        match self.rules().size() {
            Some(size) => format!("Type a column from 1 to {}", size.width()),
            None => "Type a cell such as b2".to_owned(),
        }
    }

    /// Whether a person has the discs of `side` now.
    fn is_person(&self, side: Player) -> bool {
        self.is_person_in(self.variations.game(), side)
    }

    fn is_person_in(&self, game: &Game, side: Player) -> bool {
        self.side == Side::Both || self.side == [Side::First, Side::Second][game.player_of(side).index()]
    }

    fn may_swap(&self) -> bool {
        self.engine.has_swap_rule() && self.variations.game().can_swap()
    }

    fn swap(&mut self) -> Result<()> {
        ensure!(self.engine.has_swap_rule(), "this game has no swap rule; start it with --swap");
        let mut game = self.variations.game().clone();
        game.swap()?;
        self.variations.go_to(game);
        let [first, second] = self.symbols();
        Ok(self
            .screen
            .say(format_args!("The players change sides: whoever swapped has {first}, and the other {second}."))?)
    }

    pub fn verdict(&self, outcome: Outcome) -> String {
        let named = self
            .named_game
            .as_ref()
            .filter(|(game, _)| game == self.variations.game() && game.state().outcome().is_some());
        match outcome {
            Outcome::Win(player) if let Some((_, names)) = named => format!("{} wins.", names[player.index()]),
            Outcome::Draw => "The board is full: a draw.".to_owned(),
            Outcome::Win(player) if matches!(self.side, Side::Both | Side::None) => {
                format!("{} wins.", self.symbols()[player.index()])
            }
            Outcome::Win(player) if self.is_person(player) => "You win!".to_owned(),
            Outcome::Win(_) => "Fourline wins.".to_owned(),
        }
    }

    pub fn limits(&self) -> Limits {
        Limits::default().move_time(self.time)
    }

    fn let_engine_move(&mut self) -> Result<()> {
        while !self.is_person(self.state().side_to_move())
            && let Some(report) =
                showing(THINKING, || self.engine.search(self.state(), &self.limits(), &StopToken::default(), |_| {}))
        {
            if self.may_swap() && report.favours_swap() {
                self.screen.say("Fourline swaps, and takes the first disc as its own.")?;
                self.swap()?;
                continue;
            }
            let state = self.state();
            let choice = report.best_move();
            if self.side == Side::None {
                self.screen.say(self.screen.board(self.variations.game()))?;
                if self.screen.is_terminal {
                    std::thread::sleep(Duration::from_millis(400));
                }
            }
            self.screen.say(format_args!(
                "Fourline ({}) plays {}.",
                self.symbols()[state.side_to_move().index()],
                written(&state, choice)
            ))?;
            self.push(choice)?;
        }
        Ok(())
    }

    fn obey(&mut self, line: &str) -> Result<Next> {
        let (word, rest) = line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let played = self.variations.game().moves().len();
        let unforced = rest.strip_prefix("--force ").or(rest.strip_suffix(" --force")).map(str::trim);
        let file = || {
            let rest = unforced.unwrap_or(rest);
            Some(Path::new(rest.trim_matches('"')))
                .filter(|_| !rest.is_empty())
                .with_context(|| format!("{word} needs a file name"))
        };
        match word.to_lowercase().as_str() {
            "" => return Ok(Next::Reply(format!("{}, or help.", self.how_to_move()))),
            "help" | "?" => return Ok(Next::Reply(format!("{}, or one of these:\n{HELP}", self.how_to_move()))),
            "quit" | "exit" | "q" => return Ok(Next::Quit),
            "hint" => return showing(THINKING, || self.hint()).map(Next::Reply),
            "why" => return showing(THINKING, || self.why(rest)).map(Next::Reply),
            "more" => return Ok(Next::Reply(self.advice.next_step(self.screen))),
            "line" => return showing(THINKING, || self.line()).map(Next::Reply),
            "review" => return self.review().map(Next::Reply),
            "history" => return Ok(Next::Reply(self.history())),
            "save" => {
                let saved = file().and_then(|path| self.save(path, self.force || unforced.is_some()));
                self.failed_save = saved.as_ref().err().map(|error| format!("{error:#}"));
                return saved.map(Next::Reply);
            }
            "level" => {
                let level = rest.parse().ok().filter(|level| (1..=Engine::MAX_LEVEL).contains(level));
                self.engine.set_level(level.with_context(|| format!("the levels are 1 to {}", Engine::MAX_LEVEL))?);
                let remark = self.idle_level().map_or(String::new(), |remark| format!("\n{remark}"));
                return Ok(Next::Reply(format!("The level is {rest}.{remark}")));
            }
            "strategy" => {
                self.set_strategy(rest)?;
                let remark = self.idle_level().filter(|_| self.engine.level() < Engine::MAX_LEVEL);
                let remark = remark.map_or(String::new(), |remark| format!("\n{remark}"));
                return Ok(Next::Reply(format!("The strategy is {rest}.{remark}")));
            }
            "side" => self.set_side(rest)?,
            "load" => self.load(file()?, None)?,
            "undo" => self.travel("take back", rest, (0..played).rev())?,
            "redo" => self.travel("redo", rest, played + 1..=self.variations.longest().moves().len())?,
            "position" => self.set_position(rest)?,
            "values" => {
                self.shows_values = if rest.is_empty() { !self.shows_values } else { !rest.eq_ignore_ascii_case("off") }
            }
            "new" => self.variations.go_to(Game::new(self.rules())),
            Game::SWAP => self.swap()?,
            "board" => {}
            word => self.play(line, word)?,
        }
        Ok(Next::Redraw)
    }

    fn play(&mut self, line: &str, word: &str) -> Result<()> {
        match self.state().read_move(line, Numbering::FromOne) {
            Ok((choice, _)) => self.push(choice),
            Err(cause) => match COMMANDS
                .split(' ')
                .find(|command| word.len() > 2 && strsim::damerau_levenshtein(command, word) <= 1 + word.len() / 5)
            {
                Some(command) => bail!("{} is not a command; perhaps you meant {command}", quoted(word)),
                None => bail!("you cannot play {}: {cause}. Type help for the commands", quoted(line)),
            },
        }
    }

    fn push(&mut self, choice: usize) -> Result<()> {
        let mut game = self.variations.game().clone();
        game.play(choice)?;
        self.variations.go_to(game);
        Ok(())
    }

    /// Goes to the `count`th of `stops` at which a person is to move, or the game is over. A stop is a number of moves.
    fn travel(&mut self, verb: &str, count: &str, stops: impl Iterator<Item = usize>) -> Result<()> {
        let count = if count.is_empty() { Some(1) } else { count.parse().ok().filter(|&count: &usize| count > 0) };
        let count = count.with_context(|| format!("say how many moves to {verb} with a number from 1"))?;
        let is_stop = |&moves: &usize| {
            let mut game = self.variations.longest().clone();
            game.truncate(moves);
            game.state().outcome().is_some() || self.is_person_in(&game, game.state().side_to_move())
        };
        let stops: Vec<usize> = stops.filter(is_stop).collect();
        ensure!(!stops.is_empty(), "there is no move of yours to {verb}");
        let stop =
            stops.get(count - 1).with_context(|| format!("you can {verb} only {} of your moves", stops.len()))?;
        self.variations.seek(*stop);
        Ok(())
    }

    /// A person who plays one side takes the side that is to move.
    pub fn set_position(&mut self, text: &str) -> Result<()> {
        ensure!(!text.is_empty(), "position needs moves, a FEN or startpos");
        let game = Game::parse(self.rules(), text)?;
        if matches!(self.side, Side::First | Side::Second) && game.state().outcome().is_none() {
            self.side = [Side::First, Side::Second][game.player_of(game.state().side_to_move()).index()];
        }
        self.variations.go_to(game);
        Ok(())
    }

    /// A remark, if the level has no effect.
    fn idle_level(&self) -> Option<String> {
        let strategy = self.engine.strategy();
        (strategy != Strategy::Best)
            .then(|| format!("The level has no effect under the strategy {strategy}, only under best."))
    }

    pub fn set_strategy(&mut self, name: &str) -> Result<()> {
        self.engine.set_strategy(Strategy::named(name).context("the strategies are best, classic and random")?);
        Ok(())
    }

    pub fn set_side(&mut self, name: &str) -> Result<()> {
        self.side = Side::from_str(name, true).map_err(|_| anyhow!("the sides are first, second, both and none"))?;
        Ok(())
    }
}
