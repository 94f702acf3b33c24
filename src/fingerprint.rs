//! What a line has in common with others of its sort, and the values in which it differs from them.

use crate::unit::Unit;

const SEED: u32 = 0x811c_9dc5;
/// These part a line's fields, as spacing does.
const SEPARATORS: &[u8] = b",;=|\"'()[]{}<>";
/// A value's lowest bits count its digits.
pub const DIGITS: u32 = 15;

const DIGIT: u32 = 1;
const WORD: u32 = 2;
const SPACE: u32 = 4;
/// Above those, a bit for each separator.
static CLASSES: [u32; 256] = {
    let mut classes = [0; 256];
    let mut at = 0;
    while at < 128 {
        let byte = at as u8;
        classes[at] = byte.is_ascii_digit() as u32 * DIGIT
            + byte.is_ascii_alphanumeric() as u32 * WORD
            + (byte <= b' ') as u32 * SPACE;
        at += 1;
    }
    at = 0;
    while at < SEPARATORS.len() {
        classes[SEPARATORS[at] as usize] = (SPACE * 2) << at;
        at += 1;
    }
    classes
};

#[inline(always)]
fn mix(hash: u32, value: u32) -> u32 {
    (hash.rotate_left(5) ^ value).wrapping_mul(0x9e37_79b1)
}

/// Within a word, where each step waits on the one before: the product does not.
#[inline(always)]
fn add(word: u32, unit: u32) -> u32 {
    word.rotate_left(7).wrapping_add(unit.wrapping_mul(0x85eb_ca6b))
}

#[inline(always)]
fn value(hash: u32, digits: u32) -> u32 {
    hash & !DIGITS | digits.min(DIGITS)
}

#[derive(Clone, Copy)]
pub struct Fingerprint {
    /// A hash of everything but spacing and the words that hold a digit: numbers, times and ids.
    pub template: u32,
    /// A hash of how many fields there are, and of which separators.
    pub layout: u32,
}

/// Adds a hash of each word that holds a digit to `numbers`, and one of each field to `fields`.
pub fn fingerprint<U: Unit>(line: &[U], numbers: &mut Vec<u32>, fields: &mut Vec<u32>) -> Fingerprint {
    let (mut template, mut separators, before) = (SEED, 0, fields.len());
    let (mut field, mut field_digits) = (0, 0);
    let mut at = 0;
    while at <= line.len() {
        let class_at = |at: usize| {
            line.get(at).map_or((SPACE, 0), |&unit| (CLASSES[usize::from(unit.narrow())], u32::from(unit.into())))
        };
        let (mut class, mut unit) = class_at(at);
        if class & WORD != 0 {
            let (mut word, mut digits) = (0, 0);
            while class & WORD != 0 {
                (word, digits, at) = (add(word, unit), digits + (class & DIGIT), at + 1);
                (class, unit) = class_at(at);
            }
            if digits > 0 {
                numbers.push(value(mix(SEED, word), digits));
            }
            template = mix(template, if digits > 0 { 0 } else { word });
            (field, field_digits) = (mix(field, word), field_digits + digits);
        }
        if class != SPACE {
            template = mix(template, unit);
        }
        if class == 0 {
            field = mix(field, unit);
        } else if field != 0 {
            fields.push(value(field, field_digits));
            (field, field_digits) = (0, 0);
        }
        separators |= class;
        at += 1;
    }
    Fingerprint { template, layout: mix(mix(SEED, separators), (fields.len() - before) as u32) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(line: &str) -> Fingerprint {
        fingerprint(line.as_bytes(), &mut Vec::new(), &mut Vec::new())
    }

    #[test]
    fn a_template_ignores_numbers_and_ids_but_not_words() {
        assert_eq!(of("12:01 GET /a/7f3e in 3ms").template, of("9:59  GET /a/c01d in 120ms").template);
        assert_ne!(of("12:01 GET /a").template, of("12:01 PUT /a").template);
    }

    #[test]
    fn a_layout_ignores_what_the_fields_hold() {
        assert_eq!(of("web-1,up,3").layout, of("db/main,down,12.5").layout);
        assert_ne!(of("a,b,c").layout, of("a,b").layout);
    }
}
