//! Runs hold equal lines, in order on both sides, and a text shares every line with itself.
#![no_main]

use dsh_pith::align::Aligner;

/// Few distinct lines, so that most of them recur.
fn lines_of(bytes: &[u8]) -> Vec<u16> {
    let mut units: Vec<u16> = bytes.iter().flat_map(|&byte| [0x4e00 + u16::from(byte), 10]).collect();
    units.pop();
    units
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&share, rest)) = bytes.split_first() else { return };
    let (text, source) = rest.split_at(rest.len() * usize::from(share) / 256);
    if text.is_empty() || source.is_empty() {
        return;
    }
    let units = lines_of(text);
    let aligner = Aligner::new(&units);
    let mut next = (0, 0);
    for [at, from, count] in aligner.align(&lines_of(source)).into_iter().map(|run| run.map(|value| value as usize)) {
        assert!(count > 0 && at >= next.0 && from >= next.1);
        assert_eq!(text[at..at + count], source[from..from + count]);
        next = (at + count, from + count);
    }
    assert_eq!(aligner.align(&units), [[0, 0, text.len() as u32]]);
});
