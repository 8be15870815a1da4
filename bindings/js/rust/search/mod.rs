//! What a worker does. It takes one request at a time from its host, and posts replies.

mod analysis;
mod books;
mod coach;
mod engine;
mod explanation;
mod host;
mod instant;
mod labels;
mod messages;
mod review;
mod session;

use std::cell::Cell;

use fourline::protocol::Session;
use fourline::{Analyzer, Book, Engine, Exercise, Game, State, StopToken};
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::failure::{ErrorCode, Failure};
use books::Books;
use coach::{Supply, puzzle_of_day};
use messages::{Answer, Opening, Reply, Request, Role};

thread_local! {
    static WORKER: Cell<Option<Worker>> = const { Cell::new(None) };
}

/// Answers the host's request. It has no arguments and no result, so that the host can call it with no glue in
/// between, as JavaScript Promise Integration needs.
#[wasm_bindgen]
pub fn work() {
    let stop = host::begin_request();
    let mut worker = WORKER.take().unwrap_or_default();
    let reply = host::request().and_then(|request| worker.reply_to(request, &stop));
    WORKER.set(Some(worker));
    // What a search gives when it is stopped is only a part of an answer.
    host::post(&if stop.is_stopped() { Reply::Stopped } else { reply.unwrap_or_else(Reply::Failure) });
}

#[derive(Default)]
enum Searcher {
    #[default]
    None,
    Analyzer(Box<Analyzer>),
    Engine(Box<Engine>),
    Session(Box<Session>),
}

#[derive(Default)]
struct Worker {
    searcher: Searcher,
    supply: Supply,
    books: Books,
}

impl Worker {
    fn reply_to(&mut self, request: Request, stop: &StopToken) -> Result<Reply, Failure> {
        if let Some(state) = self.book_reading_start(&request)?
            && let Some(board) = self.books.ask_for(&state, self.searcher.analyzer()?)
        {
            return Ok(Reply::NeedsBook(board.to_string()));
        }
        let answer = match request {
            Request::Open(opening) => self.open(&opening).map(Answer::Open)?,
            Request::Book(bytes) => self.take_book(bytes).map(Answer::Book)?,
            Request::Value(query) => Answer::Value(query.value(self.searcher.analyzer()?, stop)?),
            Request::MoveValues(query) => Answer::MoveValues(query.move_values(self.searcher.analyzer()?, stop)?),
            Request::Check(query) => query.answer().map(Answer::Check)?,
            Request::Label(query) => Answer::Label(query.answer(self.searcher.analyzer()?, stop)?),
            Request::BestMoves(query) => Answer::BestMoves(query.best_moves(self.searcher.analyzer()?, stop)?),
            Request::BestLine(query) => Answer::BestLine(query.answer(self.searcher.analyzer()?, stop)?),
            Request::Explain(query) => Answer::Explain(query.answer(self.searcher.analyzer()?, stop)?),
            Request::Review(query) => Answer::Review(query.answer(self.searcher.analyzer()?, stop)?),
            Request::Faults(query) => {
                Answer::Faults(query.exercises(Exercise::of_faults, self.searcher.analyzer()?, stop)?)
            }
            Request::PlainFaults(query) => {
                Answer::PlainFaults(query.exercises(Exercise::of_plain_faults, self.searcher.analyzer()?, stop)?)
            }
            Request::Feedback(query) => Answer::Feedback(query.feedback(self.searcher.analyzer()?, stop)?),
            Request::Hint(query) => Answer::Hint(query.hint(self.searcher.analyzer()?, stop)?),
            Request::Puzzle(query) => Answer::Puzzle(self.supply.next(&query, self.searcher.analyzer()?, stop)?),
            Request::PuzzleOfDay(day) => Answer::PuzzleOfDay(puzzle_of_day(day, self.searcher.analyzer()?, stop)?),
            Request::Drill(query) => Answer::Drill(query.answer(self.searcher.analyzer()?, stop)?),
            Request::Search(query) => Answer::Search(query.answer(self.searcher.engine()?, stop)?),
            Request::Obey(command) => {
                self.searcher.session().map(|session| command.obey(session, stop)).map(Answer::Obey)?
            }
        };
        Ok(Reply::Answer(answer.into()))
    }

    fn open(&mut self, opening: &Opening) -> Result<(), Failure> {
        let engine = || {
            let mut engine = Engine::new(opening.hash)?;
            engine.set_seed(opening.seed);
            Ok::<_, Failure>(engine)
        };
        self.searcher = match opening.role {
            Role::Analyzer => Searcher::Analyzer(Analyzer::new(opening.hash)?.into()),
            Role::Engine => Searcher::Engine(engine()?.into()),
            Role::Session => Searcher::Session(Session::new(engine()?, Default::default()).into()),
        };
        self.supply.seed = opening.seed;
        self.books.can_be_fetched = opening.is_book_to_come;
        Ok(())
    }

    fn take_book(&mut self, bytes: Option<ByteBuf>) -> Result<(), Failure> {
        let book = bytes.map(|bytes| Book::from_bytes(bytes.into_vec())).transpose()?;
        self.books.receive(book, self.searcher.analyzer()?);
        Ok(())
    }

    fn book_reading_start(&self, request: &Request) -> Result<Option<State>, Failure> {
        match (request, &self.searcher) {
            (Request::Obey(_), Searcher::Session(session)) => Ok(Some(*Game::new(session.rules()).state())),
            _ => request.book_reading_start(),
        }
    }
}

impl Searcher {
    fn analyzer(&mut self) -> Result<&mut Analyzer, Failure> {
        match self {
            Searcher::Analyzer(analyzer) => Ok(analyzer),
            Searcher::Engine(engine) => Ok(engine.analyzer()),
            Searcher::Session(session) => Ok(session.engine().analyzer()),
            Searcher::None => Err(not_opened()),
        }
    }

    fn engine(&mut self) -> Result<&mut Engine, Failure> {
        let Searcher::Engine(engine) = self else { return Err(not_opened()) };
        Ok(engine)
    }

    fn session(&mut self) -> Result<&mut Session, Failure> {
        let Searcher::Session(session) = self else { return Err(not_opened()) };
        Ok(session)
    }
}

fn not_opened() -> Failure {
    ErrorCode::WorkerFailed.because("the worker was not opened for that")
}

impl Request {
    /// The earliest position that the request is about, if it would read a book.
    fn book_reading_start(&self) -> Result<Option<State>, Failure> {
        Ok(match self {
            Request::Value(query) | Request::MoveValues(query) | Request::BestMoves(query) => Some(query.state()?),
            Request::Label(labelling) => labelling.states()?.into_iter().min_by_key(State::plies),
            Request::BestLine(line) => Some(line.query.state()?),
            Request::Explain(explaining) => Some(explaining.query.state()?),
            Request::Feedback(tried) | Request::Hint(tried) => Some(tried.query.state()?),
            Request::Review(reviewing) | Request::Faults(reviewing) | Request::PlainFaults(reviewing) => {
                Some(*reviewing.query.game()?.start())
            }
            Request::Puzzle(_) | Request::PuzzleOfDay(_) | Request::Drill(_) => Some(*Game::default().state()),
            Request::Search(search) => search.reads_books().then_some(search.position.parse()?),
            _ => None,
        })
    }
}
