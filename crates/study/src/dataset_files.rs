//! The three CSV files of a dataset.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use fourline_core::Analysis;
use fourline_files::{Cause, Format, ReplacedFile};

use crate::{DataRow, DataSplit, Dataset, rules_name};

const FORMAT: Format = Format {
    name: "a dataset of Fourline's",
    is_start: |start| start.starts_with("position,score,move1,") && start.contains(",result,ply,rules"),
};

/// Writes `train.csv`, `validation.csv` and `test.csv` in `folder`. If one is refused, none is written. So is one with
/// other rows, unless `force`. `progress` is told of each batch of rows.
pub fn write_dataset(
    dataset: &Dataset,
    folder: &Path,
    force: bool,
    analysis: &mut Analysis,
    mut progress: impl FnMut(usize),
) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let open =
        |split: DataSplit| Ok((split, ReplacedFile::open(&folder.join(split.name()).with_extension("csv"), FORMAT)?));
    let mut missing = Vec::new();
    for (split, file) in DataSplit::ALL.into_iter().map(open).collect::<Result<Vec<_>>>()? {
        let Some(old) = file.contents()?.filter(|old| !force && old.metadata().is_ok_and(|it| it.len() > 0)) else {
            missing.push((split, file));
            continue;
        };
        // A file does not name its seed, so only its rows can show that it is this dataset's.
        let mut old = BufReader::new(old);
        let mut expect = |text: &str, length: usize| {
            let mut found = Vec::new();
            old.by_ref().take(length as u64).read_to_end(&mut found)?;
            let refusal = || Cause::OtherWork("another dataset".to_owned()).at(file.path());
            if found == text.as_bytes() { Ok(()) } else { Err(refusal().into()) }
        };
        make_text(dataset, split, analysis, &mut progress, |text| expect(text, text.len()))?;
        expect("", 1)?;
    }
    for (split, mut file) in missing {
        // To leave the old file as it is, the draft must fail. The cause may not be the file's, so it is kept apart.
        let mut cause = None;
        let written = file.replace_with(|_, mut draft| {
            let made = make_text(dataset, split, analysis, &mut progress, |text| Ok(draft.write_all(text.as_bytes())?));
            made.map_err(|error| {
                error.downcast().unwrap_or_else(|other| io::Error::other(cause.insert(other).to_string()))
            })
        });
        cause.map_or(Ok(()), Err)?;
        written?;
    }
    Ok(())
}

/// Gives `take` the text of a file, a batch of rows at a time. No field of it needs quotes.
fn make_text(
    dataset: &Dataset,
    split: DataSplit,
    analysis: &mut Analysis,
    progress: &mut impl FnMut(usize),
    mut take: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let numbered =
        |name| (1..=dataset.rules().move_count()).map(|number| format!("{name}{number},")).collect::<String>();
    take(&format!("position,score,{}{}result,ply,rules\n", numbered("move"), numbered("policy")))?;
    let mut rows = dataset.rows(split);
    while let Some(batch) = rows.next_rows(analysis)? {
        take(&batch.iter().map(|row| fields_of(row).join(",") + "\n").collect::<String>())?;
        progress(batch.len());
    }
    Ok(())
}

fn fields_of(row: &DataRow) -> Vec<String> {
    let state = row.game().state();
    let mut fields = vec![row.game().packed(), row.label().to_string()];
    fields.extend(row.move_labels().iter().map(|label| label.map_or(String::new(), |label| label.to_string())));
    fields.extend(row.policy().map(|weight| weight.to_string()));
    fields.extend([row.label().signum().to_string(), state.plies().to_string(), rules_name(state.rules())]);
    fields
}
