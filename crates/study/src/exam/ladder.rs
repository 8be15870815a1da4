//! Places a player on our levels by playing them. Players with the same score on the paper can be levels apart, since
//! games punish some mistakes far more than others.

use fourline_core::{Engine, Game, Limits, Outcome, Player, Rules, StopToken};

use super::ExamStage;
use super::examiner::Examiner;
use crate::StudyError;

const ROUNDS: usize = 8;
/// Half are against each of two levels, with each colour equally often.
const GAMES_PER_ROUND: usize = 16;
/// The natural logarithm of the odds on a level against the one below it, which scores about 28% of the points.
const LOG_ODDS_PER_LEVEL: f64 = 0.95;
/// The top level proves its moves, which takes long. A player that is as strong shows it against the one below.
const STRONGEST_OPPONENT: u8 = Engine::MAX_LEVEL - 1;

/// Where a player stands among Fourline's levels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placing {
    /// The level that would score half against it. Below 1, it is weaker than every level.
    pub estimate: f64,
    /// The games that this rests on.
    pub games: u64,
    /// Those that it lost by an illegal move, a crash or a timeout.
    pub forfeits: u64,
}

impl Placing {
    /// The nearest level, from 1 to 10.
    pub fn level(&self) -> u8 {
        (self.estimate.round() as u8).clamp(1, Engine::MAX_LEVEL)
    }
}

struct Table {
    game: Game,
    level: u8,
    /// The player's.
    side: Player,
    has_forfeited: bool,
}

impl Table {
    fn is_open(&self) -> bool {
        !self.has_forfeited && self.game.state().outcome().is_none()
    }

    fn awaits_player(&self) -> bool {
        self.is_open() && self.game.state().side_to_move() == self.side
    }

    fn points(&self) -> f64 {
        match self.game.state().outcome() {
            Some(Outcome::Win(winner)) if winner == self.side => 1.0,
            Some(Outcome::Draw) => 0.5,
            _ => 0.0,
        }
    }
}

/// Each round is against the two levels that are nearest to the estimate so far.
pub(super) fn place(rules: Rules, examiner: &mut Examiner) -> Result<Placing, StudyError> {
    let mut engine = Engine::new(1)?;
    engine.set_seed(1);
    let mut played: Vec<Table> = Vec::new();
    let mut estimate = f64::from(Engine::MAX_LEVEL) / 2.0;
    for _ in 0..ROUNDS {
        (examiner.progress)(ExamStage::Levels, played.len(), ROUNDS * GAMES_PER_ROUND);
        let table = |number: usize| Table {
            game: Game::new(rules),
            level: (estimate as u8 + (number / 2 % 2) as u8).clamp(1, STRONGEST_OPPONENT),
            side: [Player::First, Player::Second][number % 2],
            has_forfeited: false,
        };
        let mut tables: Vec<Table> = (0..GAMES_PER_ROUND).map(table).collect();
        play_out(&mut tables, &mut engine, examiner)?;
        played.extend(tables);
        estimate = likeliest_level(&played);
    }
    let forfeits = played.iter().filter(|table| table.has_forfeited).count() as u64;
    Ok(Placing { estimate, games: played.len() as u64, forfeits })
}

/// The games move in step, so that the player gets its positions in batches.
fn play_out(tables: &mut [Table], engine: &mut Engine, examiner: &mut Examiner) -> Result<(), StudyError> {
    while tables.iter().any(Table::is_open) {
        for table in tables.iter_mut().filter(|table| table.is_open() && !table.awaits_player()) {
            engine.set_level(table.level);
            let report = engine.search(&table.game, &Limits::default(), &StopToken::default(), |_| {});
            report.and_then(|report| table.game.play(report.best_move()).ok()).ok_or(StudyError::Stopped)?;
        }
        let waiting: Vec<&mut Table> = tables.iter_mut().filter(|table| table.awaits_player()).collect();
        let moves = examiner.moves(&Vec::from_iter(waiting.iter().map(|table| table.game.clone())))?;
        for (table, choice) in waiting.into_iter().zip(moves) {
            table.has_forfeited = choice.is_none_or(|choice| table.game.play(choice).is_err());
        }
    }
    Ok(())
}

/// The level, from 0 to 10, that would be expected to get the player's points.
fn likeliest_level(played: &[Table]) -> f64 {
    let surplus = |level: f64| -> f64 {
        let expected = |table: &Table| 1.0 / (1.0 + (LOG_ODDS_PER_LEVEL * (f64::from(table.level) - level)).exp());
        played.iter().map(|table| table.points() - expected(table)).sum()
    };
    let tenths = (0..=10 * Engine::MAX_LEVEL).map(|tenths| f64::from(tenths) / 10.0);
    tenths.min_by(|a, b| surplus(*a).abs().total_cmp(&surplus(*b).abs())).unwrap_or_default()
}
