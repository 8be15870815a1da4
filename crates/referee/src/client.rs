//! Talks to one engine in its own dialect.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use fourline_core::Dialect;
use fourline_core::text::quoted;
use fourline_core::{BoardSize, Game, Notation, Rules, StopToken};
use fourline_formats::record::MoveInfo;

use super::listing::{Listing, after_words};
use super::process::{Process, Silence};
use super::spec::{Platform, option_key};
use super::{EngineSpec, MatchRules};

pub(super) struct Client<'a> {
    pub spec: &'a EngineSpec,
    pub dialect: Dialect,
    pub process: Process,
    pub listing: Listing,
    rules: Rules,
    has_swap_rule: bool,
    /// Whether an `isready` has followed its last move, and is still to be answered.
    is_pinged: bool,
}

/// Both clocks as an engine is told them, by player.
#[derive(Clone, Copy, Default)]
pub(super) struct Clocks {
    pub left: [Duration; 2],
    pub increments: [Duration; 2],
    pub moves_to_go: Option<u32>,
}

impl Clocks {
    /// How long the referee waits for the next move of a game.
    pub fn time_for_move(&self, history: &Game, spec: &EngineSpec) -> Duration {
        let mover = history.player_of(history.state().side_to_move()).index();
        let clock = spec.tc.map(|clock| self.left[mover] + self.increments[mover] * u32::from(clock.is_delay));
        clock.or(spec.move_time()).map_or(spec.move_timeout(), |time| time + spec.margin(clock.is_none()))
    }
}

const VARIANT_OPTIONS: [&str; 2] = ["UCI_Variant", "UGI_Variant"];

/// An engine that was started, and did not get ready.
#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub(super) struct NotReady {
    pub silence: Silence,
    pub detail: String,
}

/// UCI counts the winner's moves to a win, and the others count plies.
fn plies(mate: i32, dialect: Dialect) -> i64 {
    if dialect == Dialect::Uci { 2 * i64::from(mate) - i64::from(mate > 0) } else { mate.into() }
}

/// Adds what an `info` line says about the best line.
fn read_info(line: &str, dialect: Dialect, info: &mut MoveInfo) {
    let words = after_words(line, "info").unwrap_or_default().split_whitespace();
    let words: Vec<&str> = words.take_while(|word| !["pv", "string"].contains(word)).collect();
    let after = |key: &str| words.iter().position(|word| *word == key).map(|at| &words[at + 1..]);
    let number = |key: &str| after(key)?.first()?.parse::<u64>().ok();
    if number("multipv").is_none_or(|line| line == 1) {
        let score = match after("score") {
            Some(["mate", value, ..]) => value.parse().ok().map(|value| format!("mate {}", plies(value, dialect))),
            Some(["cp", value, ..] | [value, ..]) => value.parse::<i64>().ok().map(|value| format!("cp {value}")),
            _ => None,
        };
        info.score = score.or(info.score.take());
        info.depth = number("depth").or(info.depth);
        info.nodes = number("nodes").or(info.nodes);
    }
}

pub(super) fn start_process(spec: &EngineSpec, interrupt: &StopToken) -> Result<Process> {
    let program = spec.program();
    let has_arguments = program.contains(' ') && !std::path::Path::new(program).exists();
    let advice = if has_arguments { " (cmd= is the program alone; give each argument as arg=)" } else { "" };
    Process::start(spec, interrupt)
        .with_context(|| format!("cannot start {}{advice}", fourline_formats::one_line(program)))
}

/// The engine's dialect: the one that was given, or else the first handshake that it answers.
pub(super) fn find_dialect(spec: &EngineSpec, interrupt: &StopToken) -> Result<Dialect> {
    // An engine that is slow to start answers the handshakes in order later on, so only the last wait need be long.
    const BETWEEN: Duration = Duration::from_millis(250);
    if let Some(dialect) = spec.dialect() {
        return Ok(dialect);
    }
    let mut untried = &Dialect::WITH_HANDSHAKE[..];
    let mut silence = Silence::Exited;
    let mut last_words = String::new();
    // One that exits on a word that it does not know is started again without that word.
    while !untried.is_empty() && silence == Silence::Exited {
        let mut process = start_process(spec, interrupt)?;
        for (index, dialect) in untried.iter().enumerate() {
            let wait = if index + 1 == untried.len() { spec.reply_timeout() } else { BETWEEN };
            let answered = |line: &str| Dialect::named(line.strip_suffix("ok")?);
            match process.send(dialect.word()).and_then(|()| process.wait_for(Instant::now() + wait, answered)) {
                Ok((dialect, _)) => return Ok(dialect),
                Err(cause) => silence = cause,
            }
        }
        untried = &untried[1..];
        last_words = process.last_words(Some(&silence));
    }
    bail!(
        "it gave no handshake to ugi, uci or cfp (a bot for Kaggle or CodinGame needs proto=kaggle or proto=codingame): {silence}{last_words}"
    )
}

impl<'a> Client<'a> {
    /// Starts the engine, shakes hands and sets it up for `rules`. Only a [`NotReady`] is the engine's own failure.
    pub fn start(
        spec: &'a EngineSpec,
        dialect: Dialect,
        rules: MatchRules,
        interrupt: &StopToken,
    ) -> Result<Client<'a>> {
        let (process, listing) = (start_process(spec, interrupt)?, Listing::default());
        let MatchRules { game: rules, has_swap: has_swap_rule } = rules;
        let mut client = Client { spec, dialect, process, listing, rules, has_swap_rule, is_pinged: false };
        let ungreeted = if spec.platform().is_some() {
            "did not load".to_owned()
        } else {
            format!("gave no handshake to {}", dialect.word())
        };
        let greeted = client.shake_hands().map_err(|silence| (silence, ungreeted));
        match greeted.and_then(|()| client.configure().map_err(|silence| (silence, "did not get ready".to_owned()))) {
            Ok(complaint) => client.check_settings(complaint)?,
            Err((silence, what)) => {
                let detail = format!("it {what}: {silence}{}", client.process.last_words(Some(&silence)));
                return Err(NotReady { silence, detail }.into());
            }
        }
        Ok(client)
    }

    fn shake_hands(&mut self) -> Result<(), Silence> {
        self.process.send(self.dialect.word())?;
        let note = |line: &str| {
            self.listing.read(line);
            (line.strip_suffix("ok") == Some(self.dialect.word())).then_some(())
        };
        self.process.wait_for(Instant::now() + self.spec.reply_timeout(), note).map(drop)
    }

    /// Whether the engine has an option, and the user has not set it.
    fn may_offer(&self, name: &str) -> bool {
        self.listing.has(name) && !self.spec.sets_option(name)
    }

    /// Whether it is told of the swap rule. CFP has no moves in its positions, and so no swap.
    pub fn knows_swap(&self) -> bool {
        let is_turned_off = self.spec.option("Swap").is_some_and(|value| !value.eq_ignore_ascii_case("true"));
        self.has_swap_rule && self.listing.has("Swap") && self.dialect != Dialect::Cfp && !is_turned_off
    }

    fn offer_option(&mut self, name: &str, value: &str) -> Result<(), Silence> {
        if self.may_offer(name) {
            self.process.send(&format!("setoption name {name} value {value}"))?;
        }
        Ok(())
    }

    /// The match's board and the user's options, in an order that suits engines to which it matters: a line and a book
    /// need the board first, and a variant may need the file that another option names.
    fn settings(&self) -> Vec<(String, String)> {
        let board = (!self.rules.is_usual_board()).then(|| ("Board", self.rules.board_name()));
        let length = self.rules.board().unusual_connect().map(|length| ("Connect", length.to_string()));
        let swap = self.knows_swap().then(|| ("Swap", true.to_string()));
        let offered = board.into_iter().chain(length).chain(swap).filter(|(name, _)| self.may_offer(name));
        let mut settings: Vec<_> = offered.map(|(name, value)| (name.to_owned(), value)).collect();
        settings.extend_from_slice(&self.spec.options);
        settings.sort_by_key(|(name, _)| match option_key(name).as_str() {
            "board" => 0,
            "connect" => 1,
            _ if self.is_variant(name) => 3,
            _ => 2,
        });
        settings
    }

    /// Returns the first option that the engine says it refuses.
    fn configure(&mut self) -> Result<Option<String>, Silence> {
        for (name, value) in self.settings() {
            let value = if self.listing.is_button(&name) { String::new() } else { format!(" value {value}") };
            self.process.send(&format!("setoption name {name}{value}"))?;
        }
        let mut complaint = self.complaint()?;
        if !self.spec.options.is_empty() && self.objection().is_some() {
            // Those options may have changed the choices.
            self.shake_hands()?;
        }
        if self.objection().is_none() && VARIANT_OPTIONS.iter().any(|name| self.listing.has(name)) {
            VARIANT_OPTIONS.iter().try_for_each(|name| self.offer_option(name, self.rules.game_name()))?;
            complaint = complaint.or(self.complaint()?);
        }
        Ok(complaint)
    }

    fn complaint(&mut self) -> Result<Option<String>, Silence> {
        let mut complaint = None;
        self.synchronize(|line| {
            let said = after_words(line, "info string").unwrap_or(line);
            if complaint.is_none()
                && ["error", "no such option"].iter().any(|start| said.to_ascii_lowercase().starts_with(start))
            {
                complaint = Some(fourline_formats::one_line(said));
            }
        })?;
        Ok(complaint)
    }

    /// What the engine's listing has against the user's options, or against the game.
    fn objection(&self) -> Option<String> {
        let against_option = |(name, value): &(String, String)| match self.listing.objection(name, value) {
            Some(wanted) => Some(format!("its option {name} takes {wanted}, not {}", quoted(value))),
            None => (!self.listing.has(name) && !self.listing.is_empty() && !self.is_variant(name))
                .then(|| format!("it has no option {}", quoted(name))),
        };
        let against_game = || {
            let game = self.rules.game_name();
            let length = self.rules.board().unusual_connect();
            let lacks_length = length.filter(|length| {
                self.listing.objection("Connect", &length.to_string()).is_some()
                    || !self.listing.has("Connect") && !self.listing.is_empty()
            });
            let wanted = VARIANT_OPTIONS.iter().find_map(|name| self.listing.objection(name, game));
            let by_variant = wanted.map(|wanted| format!("it does not play {game}: its variant must be {wanted}"));
            by_variant
                .or(lacks_length
                    .map(|length| format!("it does not play lines of {length}: no option Connect allows them")))
        };
        let chooses_variant = VARIANT_OPTIONS.iter().any(|name| self.spec.sets_option(name));
        self.spec.options.iter().find_map(against_option).or_else(|| against_game().filter(|_| !chooses_variant))
    }

    /// An engine lists only its own dialect's name for it.
    fn is_variant(&self, option: &str) -> bool {
        VARIANT_OPTIONS.iter().any(|name| name.eq_ignore_ascii_case(option))
    }

    /// An engine that was set up for other rules than the referee's would be blamed for its moves.
    fn check_rules(&self) -> Result<()> {
        let swaps = self.spec.option("Swap").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        ensure!(
            self.has_swap_rule || !swaps,
            "its option Swap is true, but the match has no such rule: give --swap instead"
        );
        let Some(size) = self.rules.size() else { return Ok(()) };
        if let Some(board) = self.spec.option("Board").and_then(|text| text.parse::<BoardSize>().ok()) {
            let is_same = (board.width(), board.height()) == self.rules.shape()
                && board.unusual_connect().is_none_or(|length| length == size.connect());
            ensure!(is_same, "its option Board is {board}, but the game is {}: give --board instead", self.rules);
        }
        if let Some(length) = self.spec.option("Connect").and_then(|text| text.parse::<usize>().ok()) {
            let is_same = length == size.connect();
            ensure!(is_same, "its option Connect is {length}, but the game is {}: give --connect instead", self.rules);
        }
        Ok(())
    }

    fn check_settings(&self, complaint: Option<String>) -> Result<()> {
        self.check_rules()?;
        self.objection().map_or(Ok(()), |objection| Err(anyhow::Error::msg(objection)))?;
        ensure!(complaint.is_none(), "it refused its settings: {}", complaint.unwrap_or_default());
        Ok(())
    }

    /// Asks whether it is ready, and shows `observe` the lines before the answer.
    pub fn synchronize(&mut self, observe: impl FnMut(&str)) -> Result<(), Silence> {
        self.process.send("isready")?;
        self.wait_until_ready(observe)
    }

    /// Fails if a move has come since the last that was asked for. It would be taken for the answer to the next request.
    pub fn expect_no_move(&mut self) -> Result<(), Silence> {
        let is_move = |line: &str| after_words(line, "bestmove").is_some();
        let mut has_moved = false;
        if std::mem::take(&mut self.is_pinged) {
            self.wait_until_ready(|line| has_moved |= is_move(line))?;
        }
        if has_moved || self.process.has_unread(is_move) { Err(Silence::ExtraMove) } else { Ok(()) }
    }

    fn wait_until_ready(&mut self, mut observe: impl FnMut(&str)) -> Result<(), Silence> {
        let is_ready = |line: &str| {
            observe(line);
            (line == "readyok").then_some(())
        };
        self.process.wait_for(Instant::now() + self.spec.reply_timeout(), is_ready).map(drop)
    }

    pub fn new_game(&mut self, seed: Option<u32>, options: &[(String, String)]) -> Result<(), Silence> {
        // A move that comes after its game has ended does no harm.
        if std::mem::take(&mut self.is_pinged) {
            self.wait_until_ready(|_| {})?;
        }
        for (name, value) in options {
            self.process.send(&format!("setoption name {name} value {value}"))?;
        }
        if let Some(seed) = seed {
            self.offer_option("Seed", &seed.to_string())?;
        }
        self.process.send(&format!("{}newgame", self.dialect.word()))?;
        self.synchronize(|_| {})
    }

    pub fn notation(&self) -> Notation {
        self.spec.notation().filter(|_| self.spec.platform().is_none()).unwrap_or(self.dialect.notation(self.rules))
    }

    pub fn position_command(&self, history: &Game) -> String {
        let start = history.start();
        let knows_start = start.plies() == 0 && (self.rules.is_usual_board() || self.listing.has("Board"));
        let start = match self.dialect {
            Dialect::Cfp => return format!("position {}", history.state().cell_string()),
            _ if knows_start => "startpos".to_owned(),
            Dialect::Uci => format!("fen {}", start.reserve_fen()),
            _ => format!("fen {}", start.fen_for(self.rules)),
        };
        let mut moves = history.written(self.notation());
        moves.retain(|word| word != Game::SWAP || self.knows_swap());
        format!("position {start}{}{}", if moves.is_empty() { "" } else { " moves " }, moves.join(" "))
    }

    /// `go` for a UGI or UCI engine, with the limits of `spec`.
    pub fn go_command(&self, history: &Game, spec: &EngineSpec, clocks: &Clocks) -> String {
        let mut sides = if self.dialect == Dialect::Uci { ["w", "b"] } else { ["p1", "p2"] };
        // An engine that is not told of a swap takes the players to be the sides.
        if history.is_swapped() && !self.knows_swap() {
            sides.reverse();
        }
        let mut words = vec!["go".to_owned()];
        if spec.tc.is_some() {
            for (word, times) in [("time", clocks.left), ("inc", clocks.increments)] {
                words.extend(sides.iter().zip(times).map(|(side, time)| format!("{side}{word} {}", time.as_millis())));
            }
            words.extend(clocks.moves_to_go.map(|moves| format!("movestogo {moves}")));
        }
        words.extend(spec.move_time().map(|time| format!("movetime {}", time.as_millis().max(1))));
        words.extend(spec.depth.map(|depth| format!("depth {depth}")));
        words.extend(spec.nodes.map(|nodes| format!("nodes {nodes}")));
        words.join(" ")
    }

    /// The word after `bestmove`, and when it came. `info` gets what the engine says meanwhile.
    pub fn best_move(&mut self, deadline: Instant, info: &mut MoveInfo) -> Result<(String, Instant), Silence> {
        self.process.wait_for(deadline, |line| {
            read_info(line, self.dialect, info);
            Some(after_words(line, "bestmove")?.split_whitespace().next().unwrap_or_default().to_owned())
        })
    }

    /// Asks for a move under the limits of `spec`.
    pub fn ask(&mut self, history: &Game, spec: &EngineSpec, clocks: &Clocks) -> Result<(String, MoveInfo), Silence> {
        let mover = history.player_of(history.state().side_to_move()).index();
        let is_cfp = self.dialect == Dialect::Cfp;
        let clock = spec.tc.map(|_| clocks.left[mover]);
        // CFP has neither clocks nor depths: the referee says how long to think, and when to stop.
        let share = clock.map(|left| (left / 12 + clocks.increments[mover] / 2).min(left / 2));
        let thinking = spec.move_time().or(share).unwrap_or(Duration::from_millis(50));
        let go = if is_cfp {
            format!("go movetime {:.3}", thinking.as_secs_f64().max(0.001))
        } else {
            self.go_command(history, spec, clocks)
        };
        let allowed = clocks.time_for_move(history, spec);

        let request = format!("{}\n{go}", self.position_command(history));
        self.expect_no_move()?;
        self.process.send(&request)?;
        let start = Instant::now();
        let mut info = MoveInfo::default();
        let mut answer = self.best_move(start + if is_cfp { thinking } else { allowed }, &mut info);
        if is_cfp && answer == Err(Silence::TimedOut) {
            self.process.send("stop")?;
            answer = self.best_move(start + allowed, &mut info);
        }
        let (word, came) = answer?;
        // The answer comes during the opponent's turn, and after any second move. Our own adapter sends none.
        self.is_pinged = self.spec.platform() != Some(Platform::Kaggle) && self.process.send("isready").is_ok();
        Ok((word, MoveInfo { ms: MoveInfo::after(came.saturating_duration_since(start)).ms, ..info }))
    }
}
