//! An engine for the calling thread, which has no host. `src/instant-player.ts` asks it only for moves that take no time.

use fourline::view::SearchReport;
use fourline::{Engine, StopToken};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use super::engine::SearchQuery;
use crate::failure::Failure;

#[wasm_bindgen]
pub struct InstantEngine(Engine);

#[wasm_bindgen]
impl InstantEngine {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: f64) -> Result<InstantEngine, Failure> {
        let mut engine = Engine::new(1)?;
        engine.set_seed(seed as u64);
        Ok(InstantEngine(engine))
    }

    pub fn search(&mut self, query: Ts<SearchQuery>) -> Result<Ts<SearchReport>, Failure> {
        Ok(query.to_rust()?.answer(&mut self.0, &StopToken::default())?.into_ts()?)
    }
}
