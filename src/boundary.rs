//! Moves strings across Node-API as they are stored, through reused buffers. A `String` argument would convert to
//! UTF-8, which costs more than the work itself and replaces lone surrogates.

use crate::unit::Unit;
use napi::{Env, JsString, JsValue, Result, bindgen_prelude::FromNapiValue, check_status, sys};
use std::{cell::Cell, ptr, thread::LocalKey};

/// A larger buffer is freed after its call.
const MAX_KEPT_BYTES: usize = 9 << 20;

pub trait JsUnit: Unit + 'static {
    const BUFFER: &'static LocalKey<Cell<Vec<Self>>>;
    unsafe fn get(env: sys::napi_env, value: sys::napi_value, into: *mut Self, size: usize, length: &mut usize) -> i32;
    unsafe fn create(env: sys::napi_env, units: &[Self], value: &mut sys::napi_value) -> i32;
}

thread_local! {
    static NARROW: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    static WIDE: Cell<Vec<u16>> = const { Cell::new(Vec::new()) };
}

macro_rules! js_unit {
    ($unit:ty, $buffer:ident, $get:ident, $create:ident) => {
        impl JsUnit for $unit {
            const BUFFER: &'static LocalKey<Cell<Vec<Self>>> = &$buffer;
            unsafe fn get(
                env: sys::napi_env,
                value: sys::napi_value,
                into: *mut Self,
                size: usize,
                length: &mut usize,
            ) -> i32 {
                unsafe { sys::$get(env, value, into.cast(), size, length) }
            }
            unsafe fn create(env: sys::napi_env, units: &[Self], value: &mut sys::napi_value) -> i32 {
                unsafe { sys::$create(env, units.as_ptr().cast(), units.len() as isize, value) }
            }
        }
    };
}
js_unit!(u8, NARROW, napi_get_value_string_latin1, napi_create_string_latin1);
js_unit!(u16, WIDE, napi_get_value_string_utf16, napi_create_string_utf16);

fn with_buffer<U: JsUnit, T>(work: impl FnOnce(&mut Vec<U>) -> T) -> T {
    let mut buffer = U::BUFFER.take();
    buffer.clear();
    let result = work(&mut buffer);
    if buffer.capacity() * size_of::<U>() <= MAX_KEPT_BYTES {
        U::BUFFER.set(buffer);
    }
    result
}

/// A buffer too large to keep is new memory at every call, and faulting that in 4 KB at a time can cost more than the work.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<U>(buffer: &mut Vec<U>) {
    const HUGE_PAGE_BYTES: usize = 2 << 20;
    let (start, bytes) = (buffer.as_mut_ptr().cast::<libc::c_void>(), buffer.capacity() * size_of::<U>());
    if bytes > MAX_KEPT_BYTES {
        let skipped = start.align_offset(HUGE_PAGE_BYTES);
        // SAFETY: the range lies within the buffer, and the advice changes no byte.
        unsafe { libc::madvise(start.add(skipped), bytes - skipped, libc::MADV_HUGEPAGE) };
    }
}

/// Calls `work` with a copy of the string's units. As `u8`, a wide unit would lose its high byte.
pub fn read<U: JsUnit, T>(env: &Env, text: JsString, work: impl FnOnce(&mut [U]) -> T) -> Result<T> {
    with_buffer(|buffer| {
        let mut length = 0;
        // SAFETY: the buffer has room for the units and a terminator, and Node reports how many it wrote.
        unsafe {
            check_status!(U::get(env.raw(), text.raw(), ptr::null_mut(), 0, &mut length))?;
            buffer.reserve_exact(length + 1);
            #[cfg(target_os = "linux")]
            prefer_huge_pages(buffer);
            check_status!(U::get(env.raw(), text.raw(), buffer.as_mut_ptr(), length + 1, &mut length))?;
            buffer.set_len(length);
        }
        Ok(work(buffer))
    })
}

/// Calls `work` with one byte a unit, for jobs that treat all non-ASCII alike.
pub fn read_narrowed<T>(env: &Env, text: JsString, wide: bool, work: impl FnOnce(&[u8]) -> T) -> Result<T> {
    if !wide {
        return read(env, text, |bytes| work(bytes));
    }
    read(env, text, |units: &mut [u16]| {
        with_buffer(|bytes| {
            u16::narrow_all(units, bytes);
            work(bytes)
        })
    })
}

/// The string that is left after `shorten` has worked on it in place.
pub fn rewrite<'env, U: JsUnit>(
    env: &'env Env,
    text: JsString<'env>,
    shorten: impl FnOnce(&mut [U]) -> usize,
) -> Result<JsString<'env>> {
    read(env, text, |units| {
        let length = shorten(units);
        if length == units.len() {
            return Ok(text);
        }
        let mut value = ptr::null_mut();
        // SAFETY: Node copies the units, and `value` is a string once the call succeeds.
        unsafe {
            check_status!(U::create(env.raw(), &units[..length], &mut value))?;
            JsString::from_napi_value(env.raw(), value)
        }
    })?
}
