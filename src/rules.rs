//! Says which rule a line falls under. A tool's rules apply from a line that opens them to one that closes them.

use crate::automaton::Found;
use crate::fingerprint::is_space;
use crate::matcher::Matcher;
use crate::unit::Unit;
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
    pub file: usize,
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
    fn matcher(&mut self, rules: &[Rule]) -> &mut Matcher {
        if self.matcher.get().is_none() {
            self.compile(rules).expect("rule files are checked when loaded");
        }
        self.matcher.get_mut().expect("it was just compiled")
    }

    #[inline]
    fn first<U: Unit>(&mut self, rules: &[Rule], line: &[U], scratch: &mut Vec<u8>) -> Option<Found> {
        let (found, end) = self.matcher(rules).first(line, scratch)?;
        Some((self.members[found], end))
    }
}

pub struct RuleSet {
    pub rules: Vec<Rule>,
    /// File 0 holds the general rules, which are always open.
    files: Vec<Group>,
    /// What a line meets when no open file takes it: the rules that open a file, then the general ones.
    unclaimed: Group,
}

impl RuleSet {
    pub fn parse(json: &str) -> Result<Self, String> {
        // Not `from_str`: the reader of slices is inlined into `is_json` only while nothing else uses it.
        let rules: Vec<Rule> = serde_json::from_reader(json.as_bytes()).map_err(|error| error.to_string())?;
        let group = |belongs: &dyn Fn(&Rule) -> bool| Group {
            members: (0..rules.len()).filter(|&index| belongs(&rules[index])).collect(),
            ..Group::default()
        };
        let last_file = rules.iter().map(|rule| rule.file).max().unwrap_or(0);
        let files = (0..=last_file).map(|file| group(&|rule| rule.file == file)).collect();
        let mut unclaimed = group(&|rule| rule.opens);
        unclaimed.members.extend(group(&|rule| rule.file == 0).members);
        Ok(Self { files, unclaimed, rules })
    }

    /// Compiles everything now, so that a bad pattern is refused before any output meets it.
    pub fn check(&self) -> Result<(), String> {
        self.files.iter().chain([&self.unclaimed]).try_for_each(|group| group.compile(&self.rules))
    }

    /// Whether any line meets a rule of file 0, which costs far less than reading the text.
    pub fn matches_any<U: Unit>(&mut self, text: &[U]) -> bool {
        self.files[0].matcher(&self.rules).matches_any_line(text, MAX_TOOL_LINE)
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

            let for_tools = line.len() <= MAX_TOOL_LINE && prefixes < MAX_PREFIXES;
            let found = if for_tools {
                self.find(line, open, scratch)
            } else {
                self.files[0].first(&self.rules, line, scratch)
            };
            let Some((rule, end)) = found else {
                return Some((Kind::Text, None, indent));
            };
            if self.rules[rule].kind != Kind::Prefix {
                return Some((self.rules[rule].kind, Some(rule), indent));
            }
            (line, prefixes) = (&line[end..], prefixes + 1);
        }
    }

    #[inline]
    fn find<U: Unit>(&mut self, line: &[U], open: &mut Vec<usize>, scratch: &mut Vec<u8>) -> Option<Found> {
        let Self { rules, files, unclaimed } = self;
        for position in (0..open.len()).rev() {
            let file = &mut files[open[position]];
            let found = file.first(rules, line, scratch);
            if found.map_or(rules[file.members[0]].contiguous, |(rule, _)| rules[rule].closes) {
                open.remove(position);
            }
            if found.is_some() {
                return found;
            }
        }
        let opener = unclaimed.first(rules, line, scratch)?;
        if rules[opener.0].file == 0 {
            return Some(opener);
        }
        // The file's own order decides, as it will for the lines that follow.
        let found = files[rules[opener.0].file].first(rules, line, scratch)?;
        if !rules[found.0].closes {
            open.push(rules[found.0].file);
        }
        Some(found)
    }
}
