//! The three CSV files of a dataset.

use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use fourline_core::{Analysis, Rules};
use fourline_files::{Kind, ReplacedFile};
use fourline_study::{DataRows, DataSplit, Dataset, LabelledPosition, StudyError};

use super::rules_name;

/// Writes `train.csv`, `validation.csv` and `test.csv` in `folder`. If one is refused, none is written. `progress` is told
/// of each batch of rows.
pub fn write_dataset(
    dataset: &Dataset,
    folder: &Path,
    analysis: &mut Analysis,
    mut progress: impl FnMut(usize),
) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let open = |split: DataSplit| {
        Ok((split, ReplacedFile::open(&folder.join(split.name()).with_extension("csv"), Kind::Dataset)?))
    };
    for (split, mut file) in DataSplit::ALL.into_iter().map(open).collect::<Result<Vec<_>>>()? {
        // To leave the old file as it is, the draft must fail. The cause is not the file's, so it is kept apart.
        let mut cause = None;
        let written = file.replace_with(|_, draft| {
            let outcome = write_rows(draft, dataset.rules(), dataset.rows(split), analysis, &mut progress)?;
            cause = outcome.err();
            if cause.is_some() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
        });
        cause.map_or(Ok(()), Err)?;
        written?;
    }
    Ok(())
}

fn write_rows(
    file: impl io::Write,
    rules: Rules,
    mut rows: DataRows,
    analysis: &mut Analysis,
    progress: &mut impl FnMut(usize),
) -> io::Result<Result<(), StudyError>> {
    let mut table = csv::Writer::from_writer(file);
    let numbered = |name: &'static str| (1..=rules.move_count()).map(move |number| format!("{name}{number}"));
    let names = ["position", "score"].map(String::from).into_iter().chain(numbered("move")).chain(numbered("policy"));
    table.write_record(names.chain(["result", "ply", "rules"].map(String::from)))?;
    loop {
        match rows.next_batch(analysis) {
            Ok(Some(batch)) => {
                batch.iter().try_for_each(|row| table.write_record(fields_of(row)))?;
                progress(batch.len());
            }
            Ok(None) => return table.flush().map(Ok),
            Err(cause) => return Ok(Err(cause)),
        }
    }
}

fn fields_of(row: &LabelledPosition) -> Vec<String> {
    let mut fields = vec![row.game().packed(), row.score().to_string()];
    fields.extend(row.move_scores().iter().map(|score| score.map_or(String::new(), |score| score.to_string())));
    fields.extend(row.policy().map(|weight| weight.to_string()));
    fields.extend([
        row.score().wdl().value().to_string(),
        row.state().plies().to_string(),
        rules_name(row.state().rules()),
    ]);
    fields
}
