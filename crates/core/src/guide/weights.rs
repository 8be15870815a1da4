//! The networks' weights as bytes. `CONTRIBUTING.md` has the commands that wrote the files.
//!
//! A file has no header, and holds two tables, each row by row:
//!
//! | Table | Rows | Each row | A weight of 1 is |
//! |---|---|---|---|
//! | Features | [`FEATURES`] | [`UNITS`] signed bytes | [`UNIT_SCALE`](super::evaluation::UNIT_SCALE) |
//! | Layers | [`layer::ROWS`] | [`HIDDEN`] signed 16-bit numbers, little-endian | [`LAYER_SCALE`] |

use super::evaluation::{HIDDEN, LAYER_SCALE, Network, UNITS, layer};
use super::features::FEATURES;
use crate::rules::BoardSize;

const FEATURE_WEIGHTS: usize = FEATURES * UNITS;
const LAYER_WEIGHTS: usize = layer::ROWS * HIDDEN;
pub const FILE_BYTES: usize = FEATURE_WEIGHTS + 2 * LAYER_WEIGHTS;

/// The network for lines of three or four. The compiler decodes it, and refuses a file of the wrong length.
pub static NETWORK: Network = Network::from_bytes(include_bytes!("weights.bin"));

/// The one for lines of five or more. WebAssembly does without, since it would add a tenth to the download.
#[cfg(not(target_family = "wasm"))]
static LONG_LINE_NETWORK: Network = Network::from_bytes(include_bytes!("long_line_weights.bin"));

impl Network {
    pub fn for_board(size: BoardSize) -> &'static Network {
        match size.connect() {
            #[cfg(not(target_family = "wasm"))]
            5.. => &LONG_LINE_NETWORK,
            _ => &NETWORK,
        }
    }

    /// The network that a file like `weights.bin` holds.
    pub const fn from_bytes(bytes: &[u8; FILE_BYTES]) -> Network {
        let mut features = [[0; UNITS]; FEATURES];
        let mut index = 0;
        while index < FEATURE_WEIGHTS {
            features[index / UNITS][index % UNITS] = bytes[index] as i8;
            index += 1;
        }

        let mut layers = [[0.0; HIDDEN]; layer::ROWS];
        let mut index = 0;
        while index < LAYER_WEIGHTS {
            let offset = FEATURE_WEIGHTS + 2 * index;
            let stored = i16::from_le_bytes([bytes[offset], bytes[offset + 1]]);
            layers[index / HIDDEN][index % HIDDEN] = stored as f32 / LAYER_SCALE;
            index += 1;
        }
        Network { features, layers }
    }
}
