//! Text in and text out, with no generated glue. `web/src/wasm.ts` is the other side.
//!
//! The host writes its input where [`input`] says, calls a function, and is given the answer through `write`.

#![cfg(target_family = "wasm")]

mod view;

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::time::Duration;

use fourline::protocol::Session;
use fourline::{Book, Engine, Rules, StopToken};

const MEGABYTES: usize = 64;
/// A search gives the host a turn after this many milliseconds.
const TURN: f64 = 20.0;

#[link(wasm_import_module = "host")]
// SAFETY: these are the signatures in `wasm.ts`, where `write` only reads the bytes that it is given.
unsafe extern "C" {
    safe fn now() -> f64;
    /// May suspend the search, and call `stop` and `take_book` meanwhile.
    safe fn pause();
    safe fn write(bytes: *const u8, length: usize);
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
    /// It waits here while the session is busy.
    static BOOK: Cell<Option<Book>> = const { Cell::new(None) };
    static STOP: RefCell<StopToken> = RefCell::default();
    static TURN_ENDS: Cell<f64> = const { Cell::new(0.0) };
}

struct Host;

impl Write for Host {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        write(bytes.as_ptr(), bytes.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn say(line: impl std::fmt::Display) {
    let _ = Host.write(format!("{line}\n").as_bytes());
}

fn clock() -> Duration {
    let time = now();
    if time > TURN_ENDS.get() {
        pause();
        TURN_ENDS.set(now() + TURN);
    }
    Duration::from_micros((time * 1000.0) as u64)
}

fn input_text() -> String {
    String::from_utf8_lossy(&INPUT.take()).into_owned()
}

/// Where to write the next call's input.
// SAFETY, here and below: nothing else in the module has these names.
#[unsafe(no_mangle)]
extern "C" fn input(length: usize) -> *mut u8 {
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(|bytes| bytes.as_mut_ptr())
}

/// Obeys a line of the protocol. It is stopped from the start if a `stop` has come after it.
#[unsafe(no_mangle)]
extern "C" fn obey(is_stopped: bool) {
    let line = input_text();
    let token = StopToken::default();
    if is_stopped {
        token.stop();
    }
    STOP.set(token.clone());
    TURN_ENDS.set(now() + TURN);
    fourline::set_clock(clock);
    let start = || Engine::new(MEGABYTES).map(|engine| Session::new(engine, Rules::STANDARD));
    match SESSION.take().map_or_else(start, Ok) {
        Ok(mut session) => {
            if let Some(book) = BOOK.take() {
                session.engine().set_book(Some(book));
            }
            let _ = session.obey(&line, Host, &token);
            SESSION.set(Some(session));
        }
        Err(error) => say(format_args!("info string engine failed: {error}")),
    }
}

#[unsafe(no_mangle)]
extern "C" fn stop() {
    STOP.with_borrow(StopToken::stop);
}

/// Reads a book, for the next line and all after it.
#[unsafe(no_mangle)]
extern "C" fn take_book() {
    match Book::from_bytes(INPUT.take()) {
        Ok(book) => {
            BOOK.set(Some(book));
            say("info string book loaded");
        }
        Err(error) => say(format_args!("info string book failed: {error}")),
    }
}

/// Reads a game, and answers with all that a page needs to draw it.
#[unsafe(no_mangle)]
extern "C" fn view() {
    say(view::answer(&input_text()));
}
