//! Segments start on lines, in order, with the right line numbers. `PITH_RULES` names the rule list as JSON.
#![no_main]

use dsh_pith::{rules::RuleSet, segment::segment};
use std::cell::RefCell;

thread_local! {
    static RULES: RefCell<RuleSet> = {
        let json = std::fs::read_to_string(std::env::var("PITH_RULES").unwrap()).unwrap();
        RefCell::new(RuleSet::parse(&json).unwrap())
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text: Vec<u16> = String::from_utf8_lossy(bytes).encode_utf16().collect();
    let segments = RULES.with_borrow_mut(|rules| segment(&text, rules, vec![]));
    for pair in segments.windows(2) {
        let before = &text[..pair[0].start as usize];
        assert!(pair[0].start < pair[1].start && before.last().is_none_or(|&unit| unit == 10));
        assert_eq!(pair[0].line as usize, 1 + before.iter().filter(|&&unit| unit == 10).count());
        assert!((pair[0].first as usize) < segments.len());
    }
});
