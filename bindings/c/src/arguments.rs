//! What crosses the boundary: pointers, text, arrays and times.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::ops::RangeInclusive;
use std::ptr;
use std::time::Duration;

use crate::status::{Result, Status, guarded};

const NO_LIMIT: i32 = -1;

/// Where the caller wants a result. It need not hold a value yet.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

pub fn given<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| Status::BadArgument.because(format_args!("{name} is NULL")))
}

pub fn within(name: &str, number: i32, range: RangeInclusive<i32>) -> Result<usize> {
    if range.contains(&number) {
        return Ok(number as usize);
    }
    let (least, most) = range.into_inner();
    Err(Status::BadArgument.because(format_args!("{name} must be from {least} to {most}, not {number}")))
}

pub fn time_limit(milliseconds: i32) -> Result<Option<Duration>> {
    let time = || Ok(Duration::from_millis(within("milliseconds", milliseconds, 0..=i32::MAX)? as u64));
    (milliseconds != NO_LIMIT).then(time).transpose()
}

/// Gives the caller what `make` makes, or null.
pub fn hand_over<T>(name: &str, out: Out<*mut T>, make: impl FnOnce() -> Result<*mut T>) -> Status {
    guarded(|| {
        let out = given(name, out)?.write(ptr::null_mut());
        *out = make()?;
        Ok(())
    })
}

pub fn boxed<T>(object: T) -> *mut T {
    Box::into_raw(Box::new(object))
}

/// Text from the caller, which the header says is null or ends with a NUL. Only C makes one.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn read(&self, name: &str) -> Result<Option<&str>> {
        // SAFETY: it is not null, so it ends with a NUL and lasts for the call, which `self` does not outlive.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) });
        let refuse = |error| Status::BadArgument.because(format_args!("{name} is not UTF-8: {error}"));
        text.map(|text| text.to_str().map_err(refuse)).transpose()
    }
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

/// # Safety
///
/// `text` is null, or came from this library and has not been freed.
#[unsafe(no_mangle)]
unsafe extern "C" fn fourline_text_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: every text that the library gives away comes from `CString::into_raw`.
        drop(unsafe { CString::from_raw(text) });
    }
}

/// The first `count` items of the caller's array.
///
/// # Safety
///
/// `start` is null, or has room for `capacity` items that nothing else uses during the call.
pub unsafe fn array<'a, T>(
    name: &str,
    start: *mut T,
    capacity: usize,
    count: usize,
) -> Result<&'a mut [MaybeUninit<T>]> {
    let start = given(name, ptr::NonNull::new(start))?;
    if capacity < count {
        return Err(Status::BadArgument.because(format_args!("{name} has room for {capacity}, and needs {count}")));
    }
    // SAFETY: it is not null, and has room for at least `count` items.
    Ok(unsafe { std::slice::from_raw_parts_mut(start.as_ptr().cast(), count) })
}
