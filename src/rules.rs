//! Says which rule a line falls under. A tool's rules apply from a line that opens them to one that closes them.

use crate::fingerprint::is_space;
use crate::matcher::{Found, Line, Matcher};
use crate::unit::{Unit, lines};
use once_cell::unsync::OnceCell;
use serde::Deserialize;

/// Longer lines meet only the general rules, which bounds what a backtracking engine can spend on a line.
const MAX_TOOL_LINE: usize = 2000;
const MAX_PREFIXES: usize = 3;

/// In the order of `Kind` in js/engine/kinds.js.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Text,
    Boilerplate,
    Progress,
    Pass,
    Skip,
    Notice,
    Frame,
    Heading,
    Row,
    Detail,
    Pointer,
    Mention,
    Prefix,
    Repeat,
    Copies,
    Overflow,
    Summary,
    Status,
    Warning,
    Error,
    Failure,
}

#[derive(Deserialize)]
pub struct Rule {
    pub kind: Kind,
    pub family: String,
    pattern: String,
    file: usize,
    opens: bool,
    closes: bool,
    contiguous: bool,
}

/// Some of the rules, compiled when a line first meets them.
#[derive(Default)]
struct Group {
    members: Vec<usize>,
    matcher: OnceCell<Matcher>,
}

impl Group {
    #[cold]
    fn compile(&self, rules: &[Rule]) -> Result<(), String> {
        self.matcher.get_or_try_init(|| Matcher::new(self.members.iter().map(|&rule| &*rules[rule].pattern))).map(drop)
    }

    #[inline]
    fn first<U: Unit>(&mut self, rules: &[Rule], line: Line<U>) -> Option<Found> {
        if self.matcher.get().is_none() {
            self.compile(rules).expect("rule files are checked when loaded");
        }
        let (found, end) = self.matcher.get_mut()?.first(line)?;
        Some((self.members[found], end))
    }
}

pub struct RuleSet {
    pub rules: Vec<Rule>,
    /// File 0 holds the general rules, which are always open.
    files: Vec<Group>,
    openers: Group,
}

impl RuleSet {
    pub fn parse(json: &str) -> Result<Self, String> {
        let rules: Vec<Rule> = serde_json::from_str(json).map_err(|error| error.to_string())?;
        let group = |belongs: &dyn Fn(&Rule) -> bool| Group {
            members: (0..rules.len()).filter(|&index| belongs(&rules[index])).collect(),
            ..Group::default()
        };
        let last_file = rules.iter().map(|rule| rule.file).max().unwrap_or(0);
        let files = (0..=last_file).map(|file| group(&|rule| rule.file == file)).collect();
        Ok(Self { files, openers: group(&|rule| rule.opens), rules })
    }

    /// Compiles everything now, so that a bad pattern is refused before any output meets it.
    pub fn check(&self) -> Result<(), String> {
        self.files.iter().chain([&self.openers]).try_for_each(|group| group.compile(&self.rules))
    }

    /// Whether any line meets a rule of file 0, which costs far less than reading the text.
    pub fn matches_any<U: Unit>(&mut self, text: &[U]) -> bool {
        let mut scratch = Vec::new();
        lines(text).filter(|(_, line)| line.len() <= MAX_TOOL_LINE).any(|(_, units)| {
            self.files[0].first(&self.rules, Line { units, ascii: U::as_ascii(units, &mut scratch) }).is_some()
        })
    }

    /// A line's kind, rule and indentation, after any prefix that a task runner gave it. A blank line has none.
    /// `open` lists the open files, the one to ask first at its end.
    pub fn read<U: Unit>(
        &mut self,
        mut line: &[U],
        open: &mut Vec<usize>,
        scratch: &mut Vec<u8>,
    ) -> Option<(Kind, Option<usize>, u32)> {
        let mut prefixes = 0;
        loop {
            let indent =
                line.iter().position(|unit| !is_space(unit))? as u32 + if line[0] == U::from(b'\t') { 7 } else { 0 };
            let both = Line { units: line, ascii: U::as_ascii(line, scratch) };
            let by_tool =
                if line.len() <= MAX_TOOL_LINE && prefixes < MAX_PREFIXES { self.by_tool(both, open) } else { None };
            let Some((rule, end)) = by_tool.or_else(|| self.files[0].first(&self.rules, both)) else {
                return Some((Kind::Text, None, indent));
            };
            if self.rules[rule].kind != Kind::Prefix {
                return Some((self.rules[rule].kind, Some(rule), indent));
            }
            (line, prefixes) = (&line[end..], prefixes + 1);
        }
    }

    fn by_tool<U: Unit>(&mut self, line: Line<U>, open: &mut Vec<usize>) -> Option<Found> {
        let Self { rules, files, openers } = self;
        for position in (0..open.len()).rev() {
            let file = &mut files[open[position]];
            let found = file.first(rules, line);
            if found.map_or(rules[file.members[0]].contiguous, |(rule, _)| rules[rule].closes) {
                open.remove(position);
            }
            if found.is_some() {
                return found;
            }
        }
        if let Some(opener) = openers.first(rules, line) {
            // The file's own order decides, as it will for the lines that follow.
            let found = files[rules[opener.0].file].first(rules, line).unwrap_or(opener);
            if !rules[found.0].closes {
                open.push(rules[found.0].file);
            }
            return Some(found);
        }
        None
    }
}
