//! Cuts a text into segments: a piece of evidence with the lines that belong to it, or a run of lines of one kind.
//! js/engine/kinds.js describes a segment's fields.

use crate::census::census;
use crate::fingerprint::fingerprint;
use crate::kind::Kind;
use crate::lines::{Lines, NO_RULE};
use crate::message::message;
use crate::rules::RuleSet;
use crate::unit::Unit;
use rustc_hash::FxHashMap;
use std::collections::HashMap;
use std::ops::Range;

/// Past this many segments, only an error of a layout that is still rare gets one, and past `MAX_SEGMENTS` none.
const CROWDED: usize = 10_000;
const MAX_SEGMENTS: usize = 20_000;
const RARE_LAYOUT: u32 = 100;
/// A line that stands out from fewer others is not folded, but is no evidence: irregular text is full of those.
const NOTABLE: u16 = 30;

#[derive(Clone, Copy, Debug, Default)]
pub struct Segment {
    pub kind: Kind,
    pub rule: Option<u16>,
    pub line: u32,
    pub surprise: u32,
    pub original: u32,
    pub template: u32,
    pub rank: u32,
    pub place_start: u32,
    pub place_end: u32,
}

impl Segment {
    pub fn record(&self) -> [i32; 9] {
        let Self { kind, rule, line, surprise, original, template, rank, place_start, place_end } = *self;
        let rule = rule.map_or(u32::MAX, u32::from);
        [kind as u32, rule, line, surprise, original, template, rank, place_start, place_end].map(u32::cast_signed)
    }
}

pub struct Scan {
    pub starts: Vec<u32>,
    pub kinds: Vec<Kind>,
    pub segments: Vec<Segment>,
}

/// The distinct messages so far.
#[derive(Default)]
struct Messages {
    /// By their words, the index of the first segment that had them.
    originals: HashMap<Vec<u16>, u32, rustc_hash::FxBuildHasher>,
    layouts: FxHashMap<u32, u32>,
    scratch: [Vec<u32>; 2],
}

impl Messages {
    /// Fills in what a segment says of evidence. False if there is no room for it.
    fn describe<U: Unit>(
        &mut self,
        next: &mut Segment,
        lines: &Lines<U>,
        block: Range<usize>,
        all: &[Segment],
    ) -> bool {
        let is_crowded = all.len() >= CROWDED;
        if is_crowded && (!next.kind.is_error() || all.len() >= MAX_SEGMENTS) {
            return false;
        }
        let mut said = message(lines, block);
        said.words.push(next.kind as u16);
        (next.place_start, next.place_end) = (said.place.start as u32, said.place.end as u32);
        if let Some(&original) = self.originals.get(&said.words) {
            let first = all[original as usize];
            (next.original, next.template, next.rank) = (original, first.template, first.rank);
            return !is_crowded;
        }
        let [numbers, fields] = &mut self.scratch;
        let print = fingerprint(&lines.text[said.head], numbers, fields);
        self.scratch.iter_mut().for_each(Vec::clear);
        let alike = self.layouts.entry(print.layout ^ next.kind as u32).or_default();
        if is_crowded && *alike >= RARE_LAYOUT {
            return false;
        }
        (next.template, next.rank) = (print.template ^ next.kind as u32, *alike);
        *alike += 1;
        self.originals.insert(said.words, next.original);
        true
    }
}

/// Blank lines go with the segment before them. `open` lists the rule files that apply from the start. Repeats and odd
/// lines are looked for only where `compares` is set.
pub fn scan<U: Unit>(text: &[U], rules: &mut RuleSet, open: Vec<usize>, compares: bool) -> Scan {
    let mut lines = Lines::read(text, rules, open);
    let surprises = if compares { census(&mut lines) } else { Vec::new() };
    let (mut segments, mut messages) = (Vec::<Segment>::new(), Messages::default());
    let source = |rule: Option<u16>| rule.map(|at| &rules.rules[usize::from(at)]).map(|rule| (rule.file, &rule.family));
    let mut end = 0;
    while end < lines.count() {
        let (line, kind) = (end, lines.kinds[end]);
        let belongs = |&&below: &&Kind| below == Kind::Blank || (kind.leads() && below.follows());
        end += 1 + lines.kinds[line + 1..].iter().take_while(belongs).count();
        let plain = Segment { line: line as u32, original: segments.len() as u32, ..Segment::default() };
        let rule = Some(lines.rules[line]).filter(|&rule| rule != NO_RULE && kind != Kind::Repeat);
        let surprise = surprises.get(line).map_or(0, |&one| if one >= NOTABLE { one.into() } else { 0 });
        let mut next = Segment { kind, rule, surprise, ..plain };
        let has_room = match kind.is_evidence() {
            true => messages.describe(&mut next, &lines, line..end, &segments),
            false => segments.len() < CROWDED,
        };
        if !has_room {
            next = plain;
        }
        let joins = |last: &Segment| {
            let is_run = !next.kind.is_evidence() && next.kind != Kind::Mention && last.surprise + next.surprise == 0;
            is_run && last.kind == next.kind && (last.rule == next.rule || source(last.rule) == source(next.rule))
        };
        if !segments.last().is_some_and(joins) {
            segments.push(next);
        }
    }
    Scan { starts: lines.starts, kinds: lines.kinds, segments }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn segments(text: &str) -> Vec<Segment> {
        let rule = |kind, pattern, file| serde_json::json!({ "kind": kind, "pattern": pattern, "family": "test", "file": file, "opens": file > 0, "closes": false, "contiguous": false, "byUser": false, "hintsNoise": false });
        let json = serde_json::json!([rule("error", "error", 0), rule("pass", "^ *ok ", 1)]).to_string();
        scan(text.as_bytes(), &mut RuleSet::parse(&json).unwrap(), vec![], true).segments
    }

    #[test]
    fn an_error_takes_its_indented_lines() {
        let found = segments("ok a\n\nok b\nerror: x\n  because\nend");
        let expected = [(Kind::Pass, 0), (Kind::Error, 3), (Kind::Text, 5)];
        assert_eq!(found.iter().map(|one| (one.kind, one.line)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn messages_are_the_same_only_if_their_words_are() {
        let found = segments("a.c:1: error: x1\nb.c:9: error: x1\nb.c:9: error: x2\nb.c:9: error: x2\n  why");
        assert_eq!(found.iter().map(|one| one.original).collect::<Vec<_>>(), [0, 0, 2, 3]);
    }

    #[test]
    fn the_answer_stays_small_whatever_the_text() {
        assert!(segments(&"a\nerror 1\nb 2\n".repeat(100_000)).len() < CROWDED + 5);
    }
}
