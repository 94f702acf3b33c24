//! Cuts a text into segments: a piece of evidence with the lines that belong to it, or a run of lines of one kind.
//! js/engine/kinds.js describes a segment's fields.

use crate::census::Tally;
use crate::fingerprint::{SEED, around_place, differ_in_digits, exact, mix, shape, template, unpadded};
use crate::rules::{Kind, RuleSet};
use crate::unit::{Unit, lines};
use rustc_hash::FxHashMap;

/// From this many lines of a template on, they join a run of repeats.
const MANY_LINES: u32 = 8;
/// The first copy of a diagnostic and ten more, for their places, are segments of their own.
const MANY_COPIES: u32 = 11;
const MANY_VARIANTS: u32 = 400;
/// Past this many segments, runs that differ a little are joined, to leave room for evidence.
const CROWDED: usize = 2500;
const MAX_BLOCK_LINES: u32 = 60;
/// These bound the answer's size whatever the text. Errors get the most room, and those of a new kind still more.
const MAX_SEGMENTS: [usize; 3] = [10_000, 20_000, 30_000];

#[derive(Clone, Copy, Debug, Default)]
pub struct Segment {
    pub kind: Kind,
    pub rule: Option<usize>,
    pub start: u32,
    pub line: u32,
    pub count: u32,
    pub template: u32,
    pub rank: u32,
    pub total: u32,
    pub first: u32,
    pub kin: u32,
    indent: u32,
    shape: [u32; 3],
    may_be_odd: bool,
}

impl Segment {
    pub fn record(&self) -> [u32; 10] {
        let Self { kind, rule, start, line, count, template, rank, total, first, kin, .. } = *self;
        [kind as u32, rule.map_or(u32::MAX, |rule| rule as u32), start, line, count, template, rank, total, first, kin]
    }
}

/// Evidence or a stack frame that later lines may still join.
struct Block<'a, U> {
    head: Segment,
    message: &'a [U],
    variant: u32,
}

struct Segmenter<'a, U> {
    rules: &'a mut RuleSet,
    segments: Vec<Segment>,
    block: Option<Block<'a, U>>,
    /// The last line of text and its template.
    last_text: (&'a [U], u32),
    templates: Tally,
    shapes: Tally,
    variants: FxHashMap<(u32, u32), usize>,
}

impl<'a, U: Unit> Segmenter<'a, U> {
    fn add_line(&mut self, mut next: Segment, line: &'a [U], is_pointed_at: bool) {
        if let Some(block) = self.block.as_mut().filter(|block| next.line - block.head.line < MAX_BLOCK_LINES) {
            match next.kind {
                // Quoted source code differs between copies of one diagnostic, so it is no part of the variant.
                Kind::Detail | Kind::Pointer => return,
                Kind::Text if is_pointed_at => return,
                Kind::Mention if is_pointed_at && next.line - block.head.line <= 1 => return,
                Kind::Text | Kind::Mention if next.indent > block.head.indent => {
                    return block.variant = exact(block.variant, line);
                }
                _ => {}
            }
        }
        self.close_block();
        match next.kind {
            Kind::Text | Kind::Mention => self.add_text(next, line),
            Kind::Pass | Kind::Progress => self.add_noise(next),
            Kind::Heading => self.push(next, 0),
            Kind::Frame => self.block = Some(Block { head: next, message: line, variant: 0 }),
            Kind::Summary | Kind::Status | Kind::Warning | Kind::Error | Kind::Failure => {
                let is_diagnostic = matches!(next.kind, Kind::Warning | Kind::Error);
                let (before, message) = if is_diagnostic { around_place(line) } else { (&line[..0], line) };
                let message = unpadded(message);
                next.template = template(template(mix(SEED, next.kind as u32), before), message);
                let variant = exact(exact(SEED, before), message);
                self.block = Some(Block { head: next, message, variant });
                if matches!(next.kind, Kind::Summary | Kind::Status) {
                    self.close_block();
                }
            }
            _ => self.extend(next),
        }
    }

    fn add_text(&mut self, mut next: Segment, line: &'a [U]) {
        // Mentions of trouble are counted apart, so one stands out unless many lines have them.
        let seed = std::mem::take(&mut next.kind) as u32;
        next.template = if differ_in_digits(line, self.last_text.0) { self.last_text.1 } else { template(SEED, line) };
        self.last_text = (line, next.template);
        next.rank = self.templates.add(next.template);
        if next.rank >= MANY_LINES {
            return self.extend(Segment { kind: Kind::Repeat, rule: None, ..next });
        }
        if next.rank == 0 {
            next.shape = shape(seed, line);
            self.shapes.add_shape(next.shape);
            next.may_be_odd = self.shapes.may_be_odd(next.shape);
        }
        let is_ordinary = |one: &Segment| one.kind == Kind::Text && one.rank == 0 && !one.may_be_odd;
        let is_crowded = self.segments.len() > CROWDED;
        // Indented lines stay apart while there is room, since any of them may turn out to be a suite's title.
        let is_like = |last: &Segment| is_crowded || (next.indent == 0 && last.shape[0] == next.shape[0]);
        match self.segments.last_mut() {
            Some(last) if is_ordinary(&next) && is_ordinary(last) && is_like(last) => last.count += 1,
            _ => self.push(next, 0),
        }
    }

    /// Headings go with the noise under them, and so do the indented titles of suites.
    fn add_noise(&mut self, mut next: Segment) {
        // Only a runner that we know lays titles out so; in another's output the line may be something a test printed.
        let is_known = next.rule.is_some_and(|rule| self.rules.rules[rule].file > 0);
        let mut indent = if next.kind == Kind::Pass && is_known { next.indent } else { 0 };
        while let Some(last) = self.segments.last() {
            let is_title = last.kind == Kind::Text && last.count == 1 && last.indent > 0 && last.indent + 2 == indent;
            if !is_title && last.kind != Kind::Heading {
                break;
            }
            (next.start, next.line, indent) = (last.start, last.line, last.indent);
            self.segments.pop();
        }
        next.count = u32::from(next.kind == Kind::Pass);
        next.kind = Kind::Progress;
        self.extend(next);
    }

    fn close_block(&mut self) {
        let Some(Block { mut head, message, variant, .. }) = self.block.take() else { return };
        if head.kind == Kind::Frame {
            return self.extend(head);
        }
        let is_error = matches!(head.kind, Kind::Error | Kind::Failure);
        if let Some(&first) = self.variants.get(&(head.template, variant)) {
            let original = &mut self.segments[first];
            original.total += 1;
            (head.first, head.rank) = (first as u32, original.rank);
            if original.total <= MANY_COPIES || head.kind == Kind::Status {
                return self.push(head, 0);
            }
            return self.extend(Segment { kind: Kind::Copies, rule: None, first: 0, ..head });
        }
        head.rank = self.templates.add(head.template);
        if head.rank >= MANY_VARIANTS {
            return self.overflow(head);
        }
        head.kin = if head.rank > 0 { head.rank } else { self.shapes.add(shape(head.kind as u32, message)[2]) };
        let (index, room) = (self.segments.len(), if head.kin == 0 { 2 } else { usize::from(is_error) });
        if index < MAX_SEGMENTS[room] {
            self.variants.insert((head.template, variant), index);
        }
        self.push(Segment { first: index as u32, total: 1, ..head }, room);
    }

    /// Adds lines to the last segment if it is of their kind and family.
    fn extend(&mut self, mut next: Segment) {
        if next.kind == Kind::Copies && self.segments.len() > CROWDED {
            next.kind = Kind::Repeat;
        }

        let family = |segment: &Segment| segment.rule.map(|rule| &self.rules.rules[rule].family);
        match self.segments.last_mut() {
            Some(last) if last.kind == next.kind && (last.rule == next.rule || family(last) == family(&next)) => {
                last.count += next.count
            }
            _ => self.push(next, 0),
        }
    }

    fn push(&mut self, next: Segment, room: usize) {
        if self.segments.len() < MAX_SEGMENTS[room] { self.segments.push(next) } else { self.overflow(next) }
    }

    /// Lines that get no segment are still counted: `count` errors and `total` warnings.
    fn overflow(&mut self, Segment { kind, start, line, .. }: Segment) {
        if self.segments.last().is_none_or(|last| last.kind != Kind::Overflow) {
            self.segments.push(Segment { kind: Kind::Overflow, start, line, ..Segment::default() });
        }
        let last = self.segments.last_mut().expect("one was just added");
        last.count += u32::from(matches!(kind, Kind::Error | Kind::Failure));
        last.total += u32::from(kind == Kind::Warning);
    }
}

/// Segments cover the text from its first line that is not blank; blank lines go with the segment before them.
/// `open` lists the rule files that apply from the start. The last segment is an empty one at the text's end.
pub fn segment<U: Unit>(text: &[U], rules: &mut RuleSet, mut open: Vec<usize>) -> Vec<Segment> {
    let (templates, shapes, variants) = (Tally::new(), Tally::new(), FxHashMap::default());
    let mut state = Segmenter {
        rules,
        segments: Vec::with_capacity(64),
        block: None,
        last_text: (&[], SEED),
        templates,
        shapes,
        variants,
    };
    let (mut number, mut scratch) = (1, Vec::new());
    // A line waits for the next, which may point at it.
    let mut waiting: Option<(Segment, &[U])> = None;
    for (start, line) in lines(text) {
        let next = state.rules.read(line, &mut open, &mut scratch);
        if let Some((previous, line)) = waiting {
            state.add_line(previous, line, next.is_some_and(|next| next.0 == Kind::Pointer));
        }
        if next.is_none() && state.block.as_ref().is_some_and(|block| block.head.kind == Kind::Frame) {
            state.close_block();
        }
        waiting = next.map(|(kind, rule, indent)| {
            (Segment { kind, rule, start: start as u32, line: number, count: 1, indent, ..Segment::default() }, line)
        });
        number += 1;
    }
    if let Some((last, line)) = waiting {
        state.add_line(last, line, false);
    }
    state.close_block();
    for segment in state.segments.iter_mut().filter(|segment| segment.kind == Kind::Text) {
        segment.total = state.templates.get(segment.template);
        let is_odd = segment.may_be_odd && state.shapes.is_odd(segment.shape);
        segment.kin = if is_odd { 0 } else { 1 + u32::from(state.shapes.is_everywhere(segment.shape)) };
    }
    state.segments.push(Segment { start: text.len() as u32, line: number, ..Segment::default() });
    state.segments
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(text: &str) -> Vec<(Kind, u32)> {
        let rule = |kind, pattern, file| serde_json::json!({ "kind": kind, "pattern": pattern, "family": "test", "file": file, "opens": file > 0, "closes": false, "contiguous": false });
        let json = serde_json::json!([rule("error", "error", 0), rule("pass", "^ *ok ", 1)]).to_string();
        let segments = segment(text.as_bytes(), &mut RuleSet::parse(&json).unwrap(), vec![]);
        segments.iter().map(|segment| (segment.kind, segment.line)).collect()
    }

    #[test]
    fn an_error_takes_its_indented_lines_and_passes_take_their_suite() {
        let expected = [(Kind::Progress, 1), (Kind::Error, 4), (Kind::Text, 6), (Kind::Text, 7)];
        assert_eq!(kinds("  suite\n    ok a\n    ok b\nerror: x\n  because\nend"), expected);
    }

    #[test]
    fn the_answer_stays_small_whatever_the_text() {
        assert!(kinds(&"a\nerror 1\nb 2\n".repeat(100_000)).len() < CROWDED + 5);
    }
}
