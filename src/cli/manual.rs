//! `fourline man --out`

use std::path::Path;

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;
use fourline_files::{Format, ReplacedFile};

const FORMAT: Format = Format { name: "a manual page of Fourline's", is_start: |start| start.contains(".TH fourline") };

/// Writes a page for `program` and for each of its commands. If one of the files is refused, none is written.
pub(super) fn write_pages(program: Command, folder: &Path) -> Result<()> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let mut pages = Vec::new();
    let mut commands = vec![program];
    while let Some(command) = commands.pop() {
        commands.extend(command.get_subcommands().filter(|command| !command.is_hide_set()).cloned());
        let page = Man::new(command);
        let file = ReplacedFile::open(&folder.join(page.get_filename()), FORMAT)?;
        pages.push((page, file));
    }
    for (page, mut file) in pages {
        file.replace_with(|_, mut draft| page.render(&mut draft))?;
    }
    Ok(())
}
