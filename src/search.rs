//! Finds lines in a saved text, by pattern or by number, in linear time.

use std::cell::RefCell;
use std::rc::Rc;

use memchr::{memchr, memchr_iter, memrchr};
use regex::bytes::{Regex, RegexBuilder};

const MAX_COMPILED_BYTES: usize = 1 << 20;
/// One search may read its pattern in this many ways.
const KEPT_PATTERNS: usize = 3;

thread_local! {
    /// A search across results asks for the same patterns thousands of times, and compiling costs more than matching.
    static RECENT: RefCell<Vec<Rc<Regex>>> = const { RefCell::new(Vec::new()) };
}

fn compiled(pattern: &str) -> Result<Rc<Regex>, regex::Error> {
    RECENT.with_borrow_mut(|recent| {
        if let Some(regex) = recent.iter().find(|regex| regex.as_str() == pattern) {
            return Ok(regex.clone());
        }
        let regex = RegexBuilder::new(pattern).multi_line(true).crlf(true).size_limit(MAX_COMPILED_BYTES).build()?;
        recent.insert(0, Rc::new(regex));
        recent.truncate(KEPT_PATTERNS);
        Ok(recent[0].clone())
    })
}

/// The number of matching lines, then the line number, start and end of each of the first `limit`.
pub fn search(text: &[u8], pattern: &str, limit: usize) -> Result<Vec<u32>, regex::Error> {
    let regex = compiled(pattern)?;
    let mut found = vec![0];
    let (mut from, mut counted, mut number) = (0, 0, 1);
    // Searching the whole text skips most lines, until a match runs over a line end: that could go on to be quadratic.
    let mut by_line = false;
    while from < text.len() {
        let Some(near) = (if by_line { Some(from..from) } else { regex.find_at(text, from).map(|at| at.range()) })
        else {
            break;
        };
        let start = memrchr(b'\n', &text[from..near.start]).map_or(from, |at| from + at + 1);
        let feed = memchr(b'\n', &text[near.start..]).map_or(text.len(), |at| near.start + at);
        let end = feed - usize::from(text[start..feed].ends_with(b"\r"));
        by_line |= near.end > end;
        from = feed + 1;
        if start == text.len() || (by_line && !regex.is_match(&text[start..end])) {
            continue;
        }
        if (found[0] as usize) < limit {
            number += memchr_iter(b'\n', &text[counted..start]).count();
            counted = start;
            found.extend([number as u32, start as u32, end as u32]);
        }
        found[0] += 1;
    }
    Ok(found)
}

/// Passes up to `most` line feeds. Returns how many, and the offset after the last, or the end if there were fewer.
pub fn pass_feeds(text: &[u8], most: usize) -> [usize; 2] {
    // Counting a block's feeds is many times quicker than finding each.
    const BLOCK_BYTES: usize = 4096;
    let mut passed = 0;
    for (index, block) in text.chunks(BLOCK_BYTES).enumerate() {
        let feeds = memchr_iter(b'\n', block).count();
        if passed + feeds >= most {
            let end = memchr_iter(b'\n', block).take(most - passed).last().map_or(0, |at| at + 1);
            return [most, index * BLOCK_BYTES + end];
        }
        passed += feeds;
    }
    [passed, text.len()]
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_every_line_and_lists_the_first() {
        assert_eq!(super::search(b"a\nbb\r\nc\nb", "b$", 1).unwrap(), [2, 2, 2, 4]);
    }

    #[test]
    fn tells_recent_patterns_apart() {
        for (pattern, total) in [("a", 1), ("b", 2), ("c", 0), ("a", 1), ("a|b", 3), ("d", 0), ("a", 1), ("b", 2)] {
            assert_eq!(super::search(b"a\nb\nb", pattern, 0).unwrap(), [total]);
        }
    }
}
