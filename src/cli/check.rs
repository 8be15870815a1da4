//! `fourline check`

use anyhow::Result;
use fourline_referee::{CODINGAME_BOARD, EngineSpec, Platform, conformance};

use super::common::{UsageError, Verdict, interrupt_on_ctrl_c, print, spinner};
use crate::{BoardSize, Rules};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The engine's dialect, or the site that the bot was written for [default: a dialect is detected]
    #[arg(long, value_parser = ["ugi", "uci", "cfp", "kaggle", "codingame"])]
    proto: Option<String>,
    /// An option to set first; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<String>,
    /// The longest wait for a handshake or `readyok`
    #[arg(long, value_name = "SECONDS", default_value = "5")]
    timeout: String,
    /// Try only what a match needs
    #[arg(long)]
    needed: bool,
    #[arg(from_global)]
    board: Option<BoardSize>,
    /// The engine's program and its arguments, or the words of match, such as cmd=agent.py proto=kaggle
    #[arg(required = true, trailing_var_arg = true, value_name = "CMD")]
    command: Vec<String>,
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<Verdict> {
    let mut words = vec![format!("timeout={}", arguments.timeout)];
    if arguments.command.iter().all(|word| word.contains('='))
        && arguments.command.iter().any(|word| word.starts_with("cmd="))
    {
        words.extend_from_slice(&arguments.command);
    } else {
        words.push(format!("cmd={}", arguments.command[0]));
        words.extend(arguments.command[1..].iter().map(|argument| format!("arg={argument}")));
    }
    words.extend(arguments.proto.iter().map(|proto| format!("proto={proto}")));
    words.extend(arguments.option.iter().map(|option| format!("option.{option}")));
    let spec = EngineSpec::parse(&[], &words).map_err(UsageError::new)?;
    let has_own_board =
        spec.platform() == Some(Platform::CodinGame) && arguments.board.is_none() && rules == Rules::STANDARD;
    let rules = if has_own_board { CODINGAME_BOARD.parse::<BoardSize>()?.into() } else { rules };

    let mut passed = 0;
    let mut failed = 0;
    let mut can_play = true;
    let mut part = None;
    let waiting = spinner().with_message("waiting for the engine");
    let say = |line: &str| waiting.suspend(|| print(line));
    let dialect = conformance::run(&spec, rules, arguments.needed, &interrupt_on_ctrl_c()?, |item| {
        if part.replace(item.is_needed) != Some(item.is_needed) {
            say(if item.is_needed { "Needed for a match:" } else { "Optional:" })?;
        }
        *(if item.result.is_ok() { &mut passed } else { &mut failed }) += 1;
        can_play &= item.result.is_ok() || !item.is_needed;
        Ok(match item.result {
            Ok(()) => say(&format!("ok      {}", item.name)),
            Err(error) => say(&format!("FAILED  {}: {error:#}", item.name)),
        }?)
    })?;
    waiting.finish_and_clear();
    print(if can_play { "It can play a match." } else { "It cannot play a match yet." })?;
    print(format_args!("{passed} of {} checks passed, in the {dialect} dialect", passed + failed))?;
    Ok(Verdict::failed_if(failed > 0))
}
