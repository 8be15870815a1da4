//! Talks to one engine in its own dialect.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use fourline_core::Dialect;
use fourline_core::text::quoted;
use fourline_core::{BoardSize, Game, Notation, Rules, StopToken};
use fourline_formats::record::MoveInfo;

use super::EngineSpec;
use super::listing::{Listing, after_words};
use super::process::{Process, Silence};
use super::spec::option_key;

pub(super) struct Client<'a> {
    pub spec: &'a EngineSpec,
    pub dialect: Dialect,
    pub process: Process,
    pub listing: Listing,
    rules: Rules,
}

/// Both clocks as an engine is told them, by player.
#[derive(Clone, Copy, Default)]
pub(super) struct Clocks {
    pub left: [Duration; 2],
    pub increments: [Duration; 2],
    pub moves_to_go: Option<u32>,
}

const VARIANT_OPTIONS: [&str; 2] = ["UCI_Variant", "UGI_Variant"];

/// An engine that was started, and did not get ready.
#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub(super) struct NotReady {
    pub silence: Silence,
    pub detail: String,
}

/// Adds what an `info` line says about the best line.
fn read_info(line: &str, info: &mut MoveInfo) {
    let words = after_words(line, "info").unwrap_or_default().split_whitespace();
    let words: Vec<&str> = words.take_while(|word| !["pv", "string"].contains(word)).collect();
    let after = |key: &str| words.iter().position(|word| *word == key).map(|at| &words[at + 1..]);
    let number = |key: &str| after(key)?.first()?.parse::<u64>().ok();
    if number("multipv").is_none_or(|line| line == 1) {
        let score = match after("score") {
            Some([kind @ ("cp" | "mate"), value, ..]) => {
                value.parse::<i64>().ok().map(|value| format!("{kind} {value}"))
            }
            Some([value, ..]) => value.parse::<i64>().ok().map(|value| format!("cp {value}")),
            _ => None,
        };
        info.score = score.or(info.score.take());
        info.depth = number("depth").or(info.depth);
        info.nodes = number("nodes").or(info.nodes);
    }
}

fn start_process(spec: &EngineSpec, interrupt: &StopToken) -> Result<Process> {
    Process::start(spec, interrupt).with_context(|| format!("cannot start {}", spec.program()))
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
    bail!("{} gave no handshake to ugi, uci or cfp: {silence}{last_words}", spec.program())
}

impl<'a> Client<'a> {
    /// Starts the engine, shakes hands and sets it up for `rules`. Only a [`NotReady`] is the engine's own failure.
    pub fn start(spec: &'a EngineSpec, dialect: Dialect, rules: Rules, interrupt: &StopToken) -> Result<Client<'a>> {
        let mut client =
            Client { spec, dialect, process: start_process(spec, interrupt)?, listing: Listing::default(), rules };
        let greeted =
            client.shake_hands().map_err(|silence| (silence, format!("gave no handshake to {}", dialect.word())));
        match greeted.and_then(|()| client.configure().map_err(|silence| (silence, "did not get ready".to_owned()))) {
            Ok(complaint) => client.check_settings(complaint).with_context(|| client.process.label.clone())?,
            Err((silence, what)) => {
                let detail =
                    format!("{} {what}: {silence}{}", spec.program(), client.process.last_words(Some(&silence)));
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
        let offered = board.into_iter().chain(length).filter(|(name, _)| self.may_offer(name));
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

    /// Waits for `readyok`, and shows `observe` the lines before it.
    pub fn synchronize(&mut self, mut observe: impl FnMut(&str)) -> Result<(), Silence> {
        self.process.send("isready")?;
        let is_ready = |line: &str| {
            observe(line);
            (line == "readyok").then_some(())
        };
        self.process.wait_for(Instant::now() + self.spec.reply_timeout(), is_ready).map(drop)
    }

    pub fn new_game(&mut self, seed: Option<u32>) -> Result<(), Silence> {
        if let Some(seed) = seed {
            self.offer_option("Seed", &seed.to_string())?;
        }
        self.process.send(&format!("{}newgame", self.dialect.word()))?;
        self.synchronize(|_| {})
    }

    pub fn notation(&self) -> Notation {
        self.spec.notation().unwrap_or(self.dialect.notation(self.rules))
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
        let moves = history.written(self.notation());
        format!("position {start}{}{}", if moves.is_empty() { "" } else { " moves " }, moves.join(" "))
    }

    /// `go` for a UGI or UCI engine, with the limits of `spec`.
    pub fn go_command(&self, spec: &EngineSpec, clocks: &Clocks) -> String {
        let sides = if self.dialect == Dialect::Uci { ["w", "b"] } else { ["p1", "p2"] };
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
            read_info(line, info);
            Some(after_words(line, "bestmove")?.split_whitespace().next().unwrap_or_default().to_owned())
        })
    }

    /// Asks for a move under the limits of `spec`.
    pub fn ask(&mut self, history: &Game, spec: &EngineSpec, clocks: &Clocks) -> Result<(String, MoveInfo), Silence> {
        let mover = history.state().side_to_move().index();
        let is_cfp = self.dialect == Dialect::Cfp;
        let clock = spec.tc.map(|_| clocks.left[mover]);
        // CFP has neither clocks nor depths: the referee says how long to think, and when to stop.
        let share = clock.map(|left| (left / 12 + clocks.increments[mover] / 2).min(left / 2));
        let thinking = spec.move_time().or(share).unwrap_or(Duration::from_millis(50));
        let go = if is_cfp {
            format!("go movetime {:.3}", thinking.as_secs_f64().max(0.001))
        } else {
            self.go_command(spec, clocks)
        };
        let allowed =
            clock.or(spec.move_time()).map_or(spec.move_timeout(), |time| time + spec.margin(clock.is_none()));

        let request = format!("{}\n{go}", self.position_command(history));
        self.process.discard_lines();
        self.process.send(&request)?;
        let start = Instant::now();
        let mut info = MoveInfo::default();
        let mut answer = self.best_move(start + if is_cfp { thinking } else { allowed }, &mut info);
        if is_cfp && answer == Err(Silence::TimedOut) {
            self.process.send("stop")?;
            answer = self.best_move(start + allowed, &mut info);
        }
        answer.map(|(word, came)| {
            (word, MoveInfo { ms: came.saturating_duration_since(start).as_micros() as f64 / 1e3, ..info })
        })
    }
}
