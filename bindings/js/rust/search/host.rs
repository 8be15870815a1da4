//! What the worker's script provides. `src/worker/host.ts` is the other side.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use fourline::StopToken;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use super::messages::{Reply, Request};
use crate::failure::Failure;

/// A search asks whether it is cancelled after this many milliseconds.
const TURN: f64 = 20.0;

#[wasm_bindgen(raw_module = "fourline-host")]
extern "C" {
    #[wasm_bindgen(js_name = currentRequest)]
    fn current_request() -> Ts<Request>;
    #[wasm_bindgen(js_name = postReply)]
    fn post_reply(reply: Ts<Reply>);
}

// These have no glue: the first is called often, and the second may suspend the search, which glue would prevent.
#[link(wasm_import_module = "fourline-host")]
// SAFETY: these are the signatures in `host.ts`, where neither touches the module's memory.
unsafe extern "C" {
    safe fn now() -> f64;
    #[link_name = "isCancelled"]
    safe fn is_cancelled() -> u32;
}

thread_local! {
    static STOP: RefCell<StopToken> = RefCell::default();
    static TURN_ENDS: Cell<f64> = const { Cell::new(0.0) };
}

/// Gives the token that is raised if the host cancels the request.
pub fn begin_request() -> StopToken {
    fourline::set_clock(clock);
    TURN_ENDS.set(now() + TURN);
    let stop = StopToken::default();
    STOP.set(stop.clone());
    stop
}

/// The time. Every search reads it often, so this is also where the host is asked.
fn clock() -> Duration {
    let time = now();
    if time > TURN_ENDS.get() {
        let is_cancelled = is_cancelled() != 0;
        if is_cancelled {
            STOP.with_borrow(StopToken::stop);
        }
        TURN_ENDS.set(if is_cancelled { f64::INFINITY } else { now() + TURN });
    }
    Duration::from_micros((time * 1000.0) as u64)
}

pub fn request() -> Result<Request, Failure> {
    Ok(current_request().to_rust()?)
}

pub fn post(reply: &Reply) {
    post_reply(reply.into_ts().expect("every number in a reply is a safe integer"));
}
