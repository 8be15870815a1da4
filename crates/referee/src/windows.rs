use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::process::Child;

#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: RawHandle) -> i32;
}

/// Lets a process run that was started suspended. The standard library does not give out its thread.
pub fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: the handle is open for as long as `child` is borrowed.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("it could not be resumed: status {status:#x}"))),
    }
}
