//! Says which rule a line falls under. A tool's rules apply from a line that opens them to one that closes them.

use crate::matcher::Matcher;
use crate::unit::Unit;
use once_cell::unsync::OnceCell;
use serde::Deserialize;

/// Longer lines meet only the general rules, which bounds what a backtracking engine can spend on a line.
const MAX_TOOL_LINE: usize = 2000;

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
    Repeat,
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
    fn compile(&mut self, rules: &[Rule]) -> Result<&mut Matcher, String> {
        self.matcher.get_or_try_init(|| Matcher::new(self.members.iter().map(|&rule| &*rules[rule].pattern)))?;
        Ok(self.matcher.get_mut().expect("it was just set"))
    }

    fn first<U: Unit>(&mut self, rules: &[Rule], line: &[U]) -> Option<usize> {
        let found = self.compile(rules).expect("rule files are checked when loaded").first(line)?;
        Some(self.members[found])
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
    pub fn check(&mut self) -> Result<(), String> {
        self.files.iter_mut().chain([&mut self.openers]).try_for_each(|group| group.compile(&self.rules).map(drop))
    }

    /// The line's rule. `open` lists the open files, the one to ask first at its end.
    pub fn classify<U: Unit>(&mut self, line: &[U], open: &mut Vec<usize>) -> Option<usize> {
        let Self { rules, files, openers } = self;
        if line.len() <= MAX_TOOL_LINE {
            for position in (0..open.len()).rev() {
                let file = &mut files[open[position]];
                let found = file.first(rules, line);
                if found.map_or(rules[file.members[0]].contiguous, |rule| rules[rule].closes) {
                    open.remove(position);
                }
                if found.is_some() {
                    return found;
                }
            }
            if let Some(opener) = openers.first(rules, line) {
                // The file's own order decides, as it will for the lines that follow.
                let found = files[rules[opener].file].first(rules, line).unwrap_or(opener);
                if !rules[found].closes {
                    open.push(rules[found].file);
                }
                return Some(found);
            }
        }
        files[0].first(rules, line)
    }
}
