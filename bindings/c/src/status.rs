//! Statuses and their causes. Every function that can fail runs inside [`guarded`].

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::arguments::c_string;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    Ok = 0,
    BadArgument = 1,
    BadPosition = 2,
    IllegalMove = 3,
    GameOver = 4,
    Cancelled = 5,
    TimedOut = 6,
    Busy = 7,
    Closed = 8,
    NoResources = 9,
    InternalError = 10,
}

pub struct Failure {
    status: Status,
    cause: String,
}

pub type Result<T> = std::result::Result<T, Failure>;

impl Status {
    pub fn because(self, cause: impl Display) -> Failure {
        Failure { status: self, cause: cause.to_string() }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs `work`, and keeps the cause if it fails or panics.
pub fn guarded(work: impl FnOnce() -> Result<()>) -> Status {
    let failure = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return Status::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Status::InternalError.because(format_args!("a bug in Fourline: {}", message.unwrap_or("a panic")))
        }
    };
    // A destructor of the caller's may run after the thread's storage is gone.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&failure.cause)));
    failure.status
}

#[unsafe(no_mangle)]
extern "C" fn fourline_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_with_its_message() {
        let last_error = || LAST_ERROR.with_borrow(CString::clone);
        assert_eq!(guarded(|| panic!("fixed text")), Status::InternalError);
        assert_eq!(last_error(), c"a bug in Fourline: fixed text");
        assert_eq!(guarded(|| panic!("{}\0", std::hint::black_box(7))), Status::InternalError);
        assert_eq!(last_error(), c"a bug in Fourline: 7");
    }
}
