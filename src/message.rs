//! What a piece of evidence says, apart from where it points.

use crate::kind::Kind;
use crate::lines::Lines;
use crate::unit::Unit;
use std::ops::Range;

/// A place is one of a line's first words, as in `[ERROR] A.java:[5,3]` or `--> a.rs:5:3`.
const PLACE_WORDS: usize = 2;
/// What comes before the words under a quoted line of source.
const GUTTER: &[u8] = b" |^~_-";
/// The rule that pads a title to the terminal's width.
const PADDING: [u16; 7] = [b' ' as u16, b'-' as u16, b'=' as u16, b'_' as u16, '⎯' as u16, '─' as u16, '━' as u16];

/// Whether a word ends like `a.c:5:3:`, `a.ts(2,6):`, `A.java:[5,3]`, `4:24` or a clock time.
fn is_place<U: Unit>(word: &[U]) -> bool {
    let mut bytes = word.iter().rev().map(|unit| unit.narrow()).skip_while(|byte| b":)]".contains(byte)).peekable();
    bytes.peek().is_some_and(u8::is_ascii_digit)
        && matches!(bytes.find(|byte| !byte.is_ascii_digit()), Some(b':' | b','))
        && !bytes.any(|byte| b"\"'=".contains(&byte))
}

fn place_in<U: Unit>(text: &[U], line: Range<usize>) -> Option<Range<usize>> {
    let skip = |from: usize, spaces| from + text[from..line.end].iter().take_while(|u| u.is_space() == spaces).count();
    let mut word = line.start..line.start;
    (0..PLACE_WORDS).find_map(|_| {
        let start = skip(word.end, true);
        word = start..skip(start, false);
        is_place(&text[word.clone()]).then(|| word.clone())
    })
}

pub struct Message {
    /// Empty where it has none.
    pub place: Range<usize>,
    /// Its first line without the place, then what explains it. Spacing is left out, as lines are padded and wrapped.
    pub words: Vec<u16>,
    /// The first line from its place on, less any padding.
    pub head: Range<usize>,
}

pub fn message<U: Unit>(lines: &Lines<U>, block: Range<usize>) -> Message {
    let (text, body) = (lines.text, lines.body(block.start));
    let is_diagnostic = matches!(lines.kinds[block.start], Kind::Warning | Kind::Error);
    let own = place_in(text, body.clone()).filter(|_| is_diagnostic);
    let below = || {
        let has_detail = is_diagnostic && block.len() > 1 && lines.kinds[block.start + 1] == Kind::Detail;
        has_detail.then(|| place_in(text, lines.body(block.start + 1))).flatten()
    };
    let is_padding = |unit: &&U| PADDING.contains(&(**unit).into());
    let mut head = own.as_ref().map_or(body.start, |place| place.end)..body.end;
    head.end -= text[head.clone()].iter().rev().take_while(is_padding).count();
    head.start += text[head.clone()].iter().take_while(is_padding).count();

    let mut words = Vec::with_capacity(body.len() + 1);
    let mut add = |units: &[U]| words.extend(units.iter().filter(|unit| !unit.is_space()).map(|&unit| unit.into()));
    add(&text[body.start..own.as_ref().map_or(body.start, |place| place.start)]);
    add(&text[head.clone()]);
    for line in block.clone().filter(|&line| lines.kinds[line] == Kind::Explanation) {
        let line = &text[lines.body(line)];
        let has_gutter = line.iter().find(|unit| !unit.is_space()) == Some(&U::from(b'|'));
        add(&line[line.iter().take_while(|unit| has_gutter && GUTTER.contains(&unit.narrow())).count()..]);
    }
    Message { place: own.or_else(below).unwrap_or(0..0), words, head }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_one_of_the_first_words() {
        let place = |line: &str| place_in(line.as_bytes(), 0..line.len());
        assert_eq!(
            [place("a.ts(2,6): error"), place("  --> a.rs:1:2"), place("total(2) failed")],
            [Some(0..10), Some(6..14), None]
        );
    }
}
