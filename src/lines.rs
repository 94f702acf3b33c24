//! A text as a table of lines, each with its kind.

use crate::kind::Kind;
use crate::rules::RuleSet;
use crate::unit::{Unit, lines};
use std::ops::Range;

/// So many lines below a diagnostic can belong to it by their indentation.
const MAX_BLOCK_LINES: usize = 60;
const MAX_WRAPPED_LINES: usize = 4;
const TAB_WIDTH: usize = 8;
pub const NO_RULE: u16 = u16::MAX;

pub struct Lines<'a, U> {
    pub text: &'a [U],
    /// Each line's start, and then the text's end.
    pub starts: Vec<u32>,
    pub kinds: Vec<Kind>,
    pub rules: Vec<u16>,
    /// The length of a task runner's or a CI system's prefix.
    prefixes: Vec<u16>,
}

/// Each line's start, and then the text's end.
pub fn starts<U: Unit>(text: &[U]) -> Vec<u32> {
    let mut starts = Vec::with_capacity(text.len() / 40 + 2);
    starts.push(0);
    // Finding a block's line feeds at once spares a search, and a wrong guess of its end, for each line.
    for block in (0..text.len()).step_by(64) {
        let mut feeds = U::mask(&text[block..], b'\n');
        while feeds != 0 {
            starts.push(block as u32 + feeds.trailing_zeros() + 1);
            feeds &= feeds - 1;
        }
    }
    if starts.last() != Some(&(text.len() as u32)) {
        starts.push(text.len() as u32);
    }
    starts
}

/// Whether any line matches a rule that hints at noise.
pub fn may_hold_noise<U: Unit>(text: &[U], rules: &mut RuleSet) -> bool {
    rules.with_text(text, |rules| lines(text).any(|(start, line)| rules.hints_noise(start..start + line.len())))
}

impl<'a, U: Unit> Lines<'a, U> {
    /// `open` lists the rule files that apply from the start.
    pub fn read(text: &'a [U], rules: &mut RuleSet, mut open: Vec<usize>) -> Self {
        let starts = starts(text);
        let count = starts.len() - 1;
        let kinds = vec![Kind::Text; count];
        let mut table = Self { text, starts, kinds, rules: vec![NO_RULE; count], prefixes: vec![0; count] };
        rules.with_text(text, |rules| {
            for line in 0..count {
                let range = table.range(line);
                let (kind, rule, body) = rules.read(text, range.clone(), &mut open);
                let prefix = u16::try_from(body - range.start).unwrap_or(0);
                (table.kinds[line], table.rules[line], table.prefixes[line]) = (kind, rule as u16, prefix);
            }
        });
        (0..count).for_each(|line| table.adopt_below(line));
        table
    }

    pub fn count(&self) -> usize {
        self.kinds.len()
    }

    /// Without its LF or CRLF.
    #[inline]
    pub fn range(&self, line: usize) -> Range<usize> {
        let (start, mut end) = (self.starts[line] as usize, self.starts[line + 1] as usize);
        for ending in [b'\n', b'\r'] {
            end -= usize::from(end > start && self.text[end - 1] == U::from(ending));
        }
        start..end
    }

    /// What follows its prefix.
    pub fn body(&self, line: usize) -> Range<usize> {
        let Range { start, end } = self.range(line);
        start + usize::from(self.prefixes[line])..end
    }

    fn indent(&self, line: usize) -> usize {
        let body = &self.text[self.body(line)];
        body.iter().take_while(|unit| unit.is_space()).count()
            + if body[0] == U::from(b'\t') { TAB_WIDTH - 1 } else { 0 }
    }

    /// Gives a diagnostic or a stack frame the source that it quotes, and the more indented lines below it.
    #[inline]
    fn adopt_below(&mut self, head: usize) {
        if !self.kinds[head].leads() {
            return;
        }
        let indent = self.indent(head);
        // A message that was wrapped goes on up to the source that it points at.
        let wrapped = self.kinds[head + 1..].iter().take(MAX_WRAPPED_LINES).take_while(|kind| kind.is_plain()).count();
        let pointer = Some(head + 1 + wrapped).filter(|&at| self.kinds.get(at) == Some(&Kind::Pointer));
        for line in head + 1..self.count().min(head + MAX_BLOCK_LINES) {
            let is_pointed_at = self.kinds.get(line + 1) == Some(&Kind::Pointer);
            self.kinds[line] = match self.kinds[line] {
                Kind::Blank if self.kinds[head] != Kind::Frame => continue,
                kind if kind.follows() => continue,
                Kind::Text if is_pointed_at => Kind::Detail,
                kind if kind.is_plain() && pointer.is_some_and(|at| line + 1 < at) => Kind::Explanation,
                kind if kind.is_plain() && pointer == Some(line + 1) => Kind::Detail,
                kind if kind.is_plain() && self.indent(line) > indent => Kind::Explanation,
                _ => return,
            };
        }
    }
}
