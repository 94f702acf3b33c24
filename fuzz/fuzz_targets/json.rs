//! The fast verdict equals the exact one, and an outline finds every item of an array.
#![no_main]

use dsh_pith::json::{is_json, outline};
use serde::de::IgnoredAny;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let marks = outline(bytes);
    assert_eq!(is_json(bytes), serde_json::from_slice::<IgnoredAny>(bytes).is_ok());
    if let Ok(items) = serde_json::from_slice::<Vec<IgnoredAny>>(bytes) {
        assert_eq!(marks.len() - 1, items.len().max(1));
    }
});
