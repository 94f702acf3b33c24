//! Cleaning keeps every line feed, and gives the same result on narrow and wide units.
#![no_main]

use dsh_pith::clean::{clean, strip_ansi};

fn check(bytes: &[u8], on_narrow: fn(&mut [u8]) -> usize, on_wide: fn(&mut [u16]) -> usize) {
    let mut narrow = bytes.to_vec();
    let mut wide: Vec<u16> = bytes.iter().map(|&byte| byte.into()).collect();
    let (narrow_length, wide_length) = (on_narrow(&mut narrow), on_wide(&mut wide));
    assert!(narrow[..narrow_length].iter().map(|&byte| u16::from(byte)).eq(wide[..wide_length].iter().copied()));
    let feeds = |text: &[u8]| text.iter().filter(|&&byte| byte == b'\n').count();
    assert_eq!(feeds(&narrow[..narrow_length]), feeds(bytes));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes, strip_ansi, strip_ansi);
    check(bytes, |text| clean(text).0, |text| clean(text).0);
});
