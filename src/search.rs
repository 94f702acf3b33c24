//! Finds lines in a saved text, by pattern or by number, in linear time.

use memchr::{memchr, memchr_iter, memrchr};
use regex::bytes::RegexBuilder;

const MAX_COMPILED_BYTES: usize = 1 << 20;

/// The number of matching lines, then the line number, start and end of each of the first `limit`.
pub fn search(text: &[u8], pattern: &str, limit: usize) -> Result<Vec<u32>, regex::Error> {
    let regex = RegexBuilder::new(pattern).multi_line(true).crlf(true).size_limit(MAX_COMPILED_BYTES).build()?;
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
}
