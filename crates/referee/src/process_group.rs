//! An engine and whatever it starts, so that all of them can be ended together.

use std::io;
use std::process::{Child, Command};

use anyhow::Result;

/// The hidden subcommand that runs [`keep`].
pub const KEEPER_COMMAND: &str = "keep-engine";

/// A process group. Its leader is a keeper that waits for the end of its input, and then ends the group, so that nothing
/// is left even if the referee is killed outright.
#[cfg(unix)]
pub(super) struct ProcessGroup(Child);

#[cfg(unix)]
impl ProcessGroup {
    pub fn start(mut command: Command) -> Result<(ProcessGroup, Child)> {
        use std::os::unix::process::CommandExt;

        use anyhow::Context;

        let group = ProcessGroup(start_keeper().context("the referee cannot start a process of its own")?);
        // Under an emulator, `spawn` may return before the keeper has made its group.
        let leader = Some(rustix::process::Pid::from_child(&group.0));
        let _ = rustix::process::setpgid(leader, leader);
        let engine = command.process_group(group.0.id() as i32).spawn()?;
        Ok((group, engine))
    }

    pub fn end(&mut self) {
        // The keeper has not been waited for, so its number, which names the group, cannot have been reused.
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
    }
}

#[cfg(unix)]
impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.end();
        let _ = self.0.wait();
    }
}

/// A shell is the better keeper where there is one: it starts sooner than Python, and `killall fourline` spares it.
#[cfg(unix)]
fn start_keeper() -> io::Result<Child> {
    use std::os::unix::process::CommandExt;

    let start = |keeper: &mut Command| keeper.process_group(0).stdin(std::process::Stdio::piped()).spawn();
    start(Command::new("sh").args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]))
        .or_else(|_| start(super::program::own_command()?.arg(KEEPER_COMMAND)))
}

/// Does what that shell does.
#[cfg(unix)]
pub fn keep() -> Result<()> {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    use rustix::process::{Signal, getpid, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // An engine may signal its whole group.
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::new(AtomicBool::new(false)))?;
    }
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    // By its number, so that a keeper ends no group but one that it leads.
    Ok(kill_process_group(getpid(), Signal::KILL)?)
}

#[cfg(windows)]
pub fn keep() -> Result<()> {
    anyhow::bail!("on Windows, an engine needs no keeper")
}

/// A job object, which ends its processes when its handle closes, even if the referee is killed outright.
#[cfg(windows)]
pub(super) struct ProcessGroup(Option<win32job::Job>);

#[cfg(windows)]
impl ProcessGroup {
    pub fn start(mut command: Command) -> Result<(ProcessGroup, Child)> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;

        /// So that it starts nothing before it is in the job.
        const SUSPENDED: u32 = 0x4;
        /// So that Ctrl-C reaches only the referee, and looks like no engine's crash.
        const NEW_PROCESS_GROUP: u32 = 0x200;

        let job = win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut engine = command.creation_flags(SUSPENDED | NEW_PROCESS_GROUP).spawn()?;
        let assigned = job.assign_process(engine.as_raw_handle() as isize).map_err(io::Error::from);
        assigned.and_then(|()| crate::windows::resume(&engine)).inspect_err(|_| _ = engine.kill())?;
        Ok((ProcessGroup(Some(job)), engine))
    }

    pub fn end(&mut self) {
        self.0 = None;
    }
}

/// Whether [`limit_memory`] works here.
pub(super) const CAN_LIMIT_MEMORY: bool = cfg!(target_os = "linux");

/// Limits what a process may write to, and each that it starts. Addresses that are only reserved, as by Java and Node,
/// do not count.
#[cfg(target_os = "linux")]
pub(super) fn limit_memory(child: &Child, megabytes: u64) -> Result<()> {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    let bytes = Some(megabytes.saturating_mul(1 << 20).min(getrlimit(Resource::Data).maximum.unwrap_or(u64::MAX)));
    prlimit(Some(Pid::from_child(child)), Resource::Data, Rlimit { current: bytes, maximum: bytes })?;
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn limit_memory(_: &Child, _: u64) -> Result<()> {
    anyhow::bail!("memory= works only on Linux")
}
