//! Looks for the shortest games in which the player throws away a win or a draw.
//!
//! It goes ply by ply from the empty board. We try many moves, and follow only the player's own reply to each. As long as
//! the player keeps its result, no move of ours can take it away.

use std::collections::HashSet;

use fourline_core::{Analysis, Book, Game, Outcome, Player, Question, Rules, State, Wdl};

use super::ExamStage;
use super::examiner::Examiner;
use crate::random::Random;
use crate::{LabelledPosition, Mistake, StudyError};

/// The most positions that the player is asked about at each ply.
const BEAM: usize = 32;
/// The hunt ends after this ply.
const LAST_PLY: u32 = 23;
/// The most games that are given for each colour.
const GAMES_PER_SIDE: usize = 2;

/// A game from the empty board in which the player throws away a win or a draw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defeat {
    /// The first move with which it does so.
    pub mistake: Mistake,
    /// The whole game, in which we play perfectly from there. It is unfinished if the player then failed to move.
    pub game: Game,
}

impl Defeat {
    /// The player's colour.
    pub fn side(&self) -> Player {
        self.mistake.game.state().side_to_move()
    }

    /// The game and its mistake, in one sentence.
    pub fn words(&self) -> String {
        let Mistake { ref game, played, right, from, .. } = self.mistake;
        let ending = match self.game.state().outcome() {
            Some(Outcome::Win(_)) => "loses",
            Some(Outcome::Draw) => "only draws",
            None => "goes wrong in",
        };
        format!(
            "As {} it {ending} {}: at ply {}, {} throws away a {from}{}.",
            ["first", "second"][self.side().index()],
            self.game.packed(),
            game.moves().len() + 1,
            self.mistake.write(played),
            right.map_or(String::new(), |right| format!(" ({} keeps it)", self.mistake.write(right))),
        )
    }
}

/// The games that were found: those that it loses first, and of those the shortest.
pub(super) fn hunt(rules: Rules, examiner: &mut Examiner, analysis: &mut Analysis) -> Result<Vec<Defeat>, StudyError> {
    let mut hunt = Hunt { examiner, analysis, book: Book::embedded(), random: Random::new(1, 0) };
    let start = Game::new(rules);
    // By the player's colour: the games in which it is to move next.
    let mut open = [vec![start.clone()], hunt.hardest_replies(&[start])];
    let mut defeats = Vec::new();
    for ply in 0..=LAST_PLY {
        (hunt.examiner.progress)(ExamStage::Hunt, ply as usize, LAST_PLY as usize + 1);
        let games = std::mem::take(&mut open[ply as usize % 2]);
        let (mut thrown, kept) = hunt.try_player(games)?;
        if thrown.is_empty() {
            open[ply as usize % 2] = hunt.hardest_replies(&kept);
        }
        thrown.sort_by_key(|(result, _)| *result);
        for (_, game) in thrown.into_iter().take(GAMES_PER_SIDE) {
            defeats.extend(hunt.punish(game)?);
        }
    }
    defeats.sort_by_key(|it: &Defeat| {
        (it.game.state().outcome().and_then(Outcome::winner).is_none(), it.game.moves().len())
    });
    Ok(defeats)
}

struct Hunt<'a, 'examiner, 'analysis> {
    examiner: &'a mut Examiner<'examiner>,
    analysis: &'a mut Analysis<'analysis>,
    book: Book,
    random: Random,
}

/// A game whose last move threw the player's result away, with the result that is left.
type Thrown = (Wdl, Game);

impl Hunt<'_, '_, '_> {
    /// Adds the player's move to each game that it has not lost already. Returns those in which the move throws the result
    /// away, and those in which it keeps it. One that cannot be solved in time is dropped.
    fn try_player(&mut self, games: Vec<Game>) -> Result<(Vec<Thrown>, Vec<Game>), StudyError> {
        let results = self.results(&games);
        let not_lost = games.into_iter().zip(results).filter(|(_, result)| *result >= Some(Wdl::Draw));
        let (mut games, before): (Vec<Game>, Vec<Option<Wdl>>) = not_lost.unzip();
        let moves = self.examiner.moves(&games)?;
        let has_moved: Vec<bool> =
            games.iter_mut().zip(moves).map(|(game, choice)| choice.is_some_and(|it| game.play(it).is_ok())).collect();
        let after = self.results(&games);

        let mut thrown = Vec::new();
        let mut kept = Vec::new();
        for (index, game) in games.into_iter().enumerate().filter(|(index, _)| has_moved[*index]) {
            match after[index].map(|for_us| -for_us) {
                None => {}
                result if result == before[index] => kept.push(game),
                Some(result) => thrown.push((result, game)),
            }
        }
        Ok((thrown, kept))
    }

    fn results(&mut self, games: &[Game]) -> Vec<Option<Wdl>> {
        let states: Vec<State> = games.iter().map(State::from).collect();
        let mut results = Vec::new();
        // On a board that is too large, one position shows that as well as many would.
        if states.first().is_none_or(|first| self.analysis.bounds(first, Question::WDL).wdl().is_none()) {
            return vec![None; states.len()];
        }
        self.analysis.batch(&states, Question::WDL, |_, bounds| results.push(bounds.wdl()));
        results
    }

    /// Our moves in these games that leave the player the most ways to go wrong.
    fn hardest_replies(&mut self, games: &[Game]) -> Vec<Game> {
        let mut seen = HashSet::new();
        let mut replies = Vec::new();
        for game in games {
            for choice in game.state().safe_moves() {
                let mut reply = game.clone();
                if reply.play(choice).is_ok() && reply.state().outcome().is_none() && seen.insert(*reply.state()) {
                    replies.push(reply);
                }
            }
        }
        self.random.shuffle(&mut replies);
        replies.sort_by_cached_key(|reply| self.right_moves(reply.state()));
        replies.truncate(BEAM);
        replies
    }

    /// How many moves may keep the result, as far as the book and a glance tell. A forced move is easy to find, so it
    /// counts as many.
    fn right_moves(&self, state: &State) -> usize {
        let in_book = |state: State| self.book.wdl(&state.position()?);
        let result = in_book(*state);
        let may_keep = |choice: &usize| {
            let after = state.play(*choice).ok().and_then(in_book);
            result.zip(after).is_none_or(|(before, for_us)| -for_us == before)
        };
        if state.safe_moves().count() < 2 { usize::MAX } else { state.safe_moves().filter(may_keep).count() }
    }

    /// Plays on perfectly after the mistake that ends `game`.
    fn punish(&mut self, mut game: Game) -> Result<Option<Defeat>, StudyError> {
        let mut before = game.clone();
        let played = before.undo();
        let labelled = LabelledPosition::all(vec![before], self.analysis).pop().flatten();
        let Some(mistake) = labelled.zip(played).and_then(|(position, played)| position.mistake(played)) else {
            return Ok(None);
        };
        while game.state().outcome().is_none() {
            let choice = match game.state().side_to_move() == mistake.game.state().side_to_move() {
                true => self.examiner.moves(std::slice::from_ref(&game))?.pop().flatten(),
                false => self.analysis.best_moves(&game).first().copied(),
            };
            if choice.is_none_or(|choice| game.play(choice).is_err()) {
                break;
            }
        }
        Ok(Some(Defeat { mistake, game }))
    }
}
