//! The file of a saved game.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fourline_core::Game;
use fourline_files::{Format, ReplacedFile};
use serde_json::{Map, Value};

use super::record::{SavedGame, VERSION};

const FORMAT: Format = Format { name: "a saved game", is_start: |start| start.contains("\"side\"") };

/// The file that a game is about to be saved in.
pub struct SavedGameFile {
    file: ReplacedFile,
    /// The game that it has now.
    pub old_game: Option<Game>,
}

impl SavedGameFile {
    /// Saving over one game is routine. Saving over anything more, or anything else, is a slip, and is refused.
    pub fn open(path: &Path) -> Result<SavedGameFile> {
        /// Far more than a saved game takes.
        const MOST_BYTES: u64 = 64 << 10;
        let file = ReplacedFile::open_file_or_stream(path, FORMAT)?;
        let read = || {
            let mut text = String::new();
            if let Some(contents) = file.contents()? {
                ensure!(contents.metadata()?.len() <= MOST_BYTES, "it is too long to be one saved game");
                contents.take(MOST_BYTES).read_to_string(&mut text)?;
            }
            (!text.is_empty()).then(|| only_saved_game(text.trim_start_matches('\u{feff}'))).transpose()
        };
        let old_game = read().with_context(|| format!("will not change {}", path.display()))?;
        Ok(SavedGameFile { file, old_game })
    }

    pub fn save(&mut self, game: &SavedGame) -> Result<()> {
        Ok(self.file.replace((serde_json::to_string(game)? + "\n").as_bytes())?)
    }
}

/// The game in `text`, which must hold nothing that a new saved game has no place for.
fn only_saved_game(text: &str) -> Result<Game> {
    const FIELDS: [&str; 10] =
        ["version", "variant", "board", "connect", "start", "swap", "moves", "side", "level", "strategy"];
    let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Map<String, Value>>();
    let Some(Ok(object)) = objects.next() else { bail!("it is not a saved game, or has something before one") };
    ensure!(object.get("side").is_some_and(Value::is_string), "it is not a saved game");
    ensure!(objects.next().is_none(), "it has more in it than one saved game");
    if let Some(version) = object.get("version").and_then(Value::as_u64).filter(|&version| version > u64::from(VERSION))
    {
        bail!("it has format version {version}, and this program writes version {VERSION}");
    }
    if let Some(field) = object.keys().find(|field| !FIELDS.contains(&field.as_str())) {
        bail!("its field {field:?} would be lost");
    }
    let saved: SavedGame = serde_json::from_str(text).context("it is damaged")?;
    saved.moves.history().context("it is damaged")
}
