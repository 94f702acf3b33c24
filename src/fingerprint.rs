//! Hashes of a line that ignore what varies between its repeats.

use crate::unit::Unit;

pub const SEED: u32 = 0x811c_9dc5;
const MAX_SHAPE_UNITS: usize = 1000;
const PUNCTUATION: &[u8] = b":=()[]{}<>|\"'/,!#%*@+";

#[inline(always)]
pub fn mix(hash: u32, value: u32) -> u32 {
    (hash ^ value).wrapping_mul(0x0100_0193)
}

/// Half the latency of `mix`, and good enough within a word or a line.
#[inline(always)]
fn add<U: Unit>(sum: u32, unit: U) -> u32 {
    sum.wrapping_mul(65).wrapping_add(u32::from(unit.into()))
}

pub fn is_space<U: Unit>(unit: &U) -> bool {
    unit.narrow() <= b' '
}

/// Everything but spacing.
pub fn exact<U: Unit>(hash: u32, line: &[U]) -> u32 {
    mix(hash, line.iter().fold(0, |sum, unit| if is_space(unit) { sum } else { add(sum, *unit) }))
}

const DIGIT: u8 = 1;
const LETTER: u8 = 2;
static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0u8;
    while byte < 128 {
        classes[byte as usize] = byte.is_ascii_digit() as u8 * DIGIT + byte.is_ascii_alphabetic() as u8 * LETTER;
        byte += 1;
    }
    classes
};

/// Everything but spacing and words that hold a digit: numbers, times and ids.
pub fn template<U: Unit>(mut hash: u32, line: &[U]) -> u32 {
    // Each word is summed apart from the running hash, so the processor can work on several at once.
    let (mut word, mut classes) = (0u32, 0);
    let end_word =
        |hash, word, classes| if classes == 0 { hash } else { mix(hash, if classes == LETTER { word } else { 0 }) };
    for &unit in line {
        let class = CLASSES[usize::from(unit.narrow())];
        if class != 0 {
            (word, classes) = (add(word, unit), classes | class);
            continue;
        }
        hash = end_word(hash, word, classes);
        (word, classes) = (0, 0);
        if !is_space(&unit) {
            hash = mix(hash, u32::from(unit.into()));
        }
    }
    end_word(hash, word, classes)
}

/// Whether two lines differ in digits alone, and so have one template. Far quicker than working that out.
pub fn differ_in_digits<U: Unit>(one: &[U], other: &[U]) -> bool {
    let is_digit = |unit: U| unit.into().wrapping_sub(0x30) < 10;
    one.len() == other.len()
        && one.iter().zip(other).fold(true, |alike, (&a, &b)| alike & ((a == b) | (is_digit(a) & is_digit(b))))
}

/// Whether a word ends like `a.c:5:3:`, `a.ts(2,6):`, `A.java:[5,3]`, `4:24` or a clock time.
fn is_place<U: Unit>(word: &[U]) -> bool {
    let mut bytes = word.iter().rev().map(|unit| unit.narrow()).skip_while(|byte| b":)]".contains(byte)).peekable();
    bytes.peek().is_some_and(u8::is_ascii_digit)
        && matches!(bytes.find(|byte| !byte.is_ascii_digit()), Some(b':' | b','))
        && !bytes.any(|byte| b"\"'=".contains(&byte))
}

/// A title without the rule that pads it to the terminal's width.
pub fn unpadded<U: Unit>(line: &[U]) -> &[U] {
    let is_text = |unit: &U| !matches!((*unit).into(), 0x20 | 0x2d | 0x3d | 0x5f | 0x23af | 0x2500 | 0x2501);
    &line[line.iter().position(is_text).unwrap_or(0)..line.iter().rposition(is_text).map_or(0, |at| at + 1)]
}

/// The parts of a diagnostic before and after its place, which is one of its first two words.
pub fn around_place<U: Unit>(line: &[U]) -> (&[U], &[U]) {
    let mut end = 0;
    for _ in 0..2 {
        let start = end + line[end..].iter().take_while(|unit| is_space(*unit)).count();
        end = start + line[start..].iter().take_while(|unit| !is_space(*unit)).count();
        if is_place(&line[start..end]) {
            return (&line[..start], &line[end..]);
        }
    }
    (&[], line)
}

/// What a line looks like from afar: the marks it holds, and those with its first and its last word.
pub fn shape<U: Unit>(seed: u32, line: &[U]) -> [u32; 3] {
    const MARKS: [u32; 256] = {
        let mut marks = [0; 256];
        let mut index = 0;
        while index < PUNCTUATION.len() {
            marks[PUNCTUATION[index] as usize] = 1 << index;
            index += 1;
        }
        marks
    };
    let line = &line[..line.len().min(MAX_SHAPE_UNITS)];
    let marks = mix(seed, line.iter().fold(0, |marks, unit| marks | MARKS[usize::from(unit.narrow())]));
    let words = || {
        let is_digit = |unit: &U| unit.narrow().is_ascii_digit();
        line.split(|unit| unit.narrow().is_ascii() && !unit.narrow().is_ascii_alphanumeric())
            .filter(move |word| word.len() > 1 && !word.iter().any(is_digit))
    };
    let with = |side, word: Option<&[U]>| exact(mix(marks, side), word.unwrap_or_default());
    [marks, with(1, words().next()), with(2, words().next_back())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_ignores_numbers_and_ids_but_not_words() {
        let of = |line: &str| template(SEED, line.as_bytes());
        assert_eq!(of("12:01 GET /a/7f3e in 3ms"), of("9:59  GET /a/c01d in 120ms"));
        assert_ne!(of("12:01 GET /a"), of("12:01 PUT /a"));
    }

    #[test]
    fn a_place_is_not_part_of_the_message() {
        assert_eq!(around_place(b"a.ts(2,6): error").1, b" error");
        assert_eq!(around_place(b"total(2) failed").1, b"total(2) failed");
    }
}
