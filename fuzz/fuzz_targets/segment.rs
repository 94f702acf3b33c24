//! Lines and segments cover the text in order, and each place lies within its segment. `PITH_RULES` names the rule list as JSON.
#![no_main]

use dsh_pith::{
    rules::RuleSet,
    segment::{Scan, scan},
};
use std::cell::RefCell;

thread_local! {
    static RULES: RefCell<RuleSet> = {
        let json = std::fs::read_to_string(std::env::var("PITH_RULES").unwrap()).unwrap();
        RefCell::new(RuleSet::parse(&json).unwrap())
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text: Vec<u16> = String::from_utf8_lossy(bytes).encode_utf16().collect();
    let Scan { starts, kinds, segments } = RULES.with_borrow_mut(|rules| scan(&text, rules, vec![], true));
    assert_eq!((starts.len(), starts[kinds.len()] as usize), (kinds.len() + 1, text.len()));
    assert!(starts[1..kinds.len().max(1)].iter().all(|&start| text[start as usize - 1] == 10));
    assert_eq!(segments.first().map_or(0, |first| first.line), 0);
    for (index, segment) in segments.iter().enumerate() {
        let end = segments.get(index + 1).map_or(kinds.len(), |next| next.line as usize);
        assert!((segment.line as usize) < end && segment.original as usize <= index);
        let is_within = starts[segment.line as usize] <= segment.place_start && segment.place_end <= starts[end];
        assert!(segment.place_start == segment.place_end || is_within);
    }
});
