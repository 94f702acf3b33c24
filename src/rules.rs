//! Says which rule a line falls under. A tool's rules apply from a line that opens them to one that closes them.

use crate::kind::Kind;
use crate::matcher::Matcher;
use crate::unit::Unit;
use serde::Deserialize;
use std::ops::Range;

/// Longer lines meet only the general rules, which bounds what a backtracking engine can spend on a line.
const MAX_TOOL_LINE: usize = 2000;
const MAX_PREFIXES: usize = 3;
/// The file of the general rules, which is always open.
const GENERAL: usize = 0;

/// js/engine/kinds.js describes the fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub kind: Kind,
    pub family: String,
    pattern: String,
    pub file: usize,
    opens: bool,
    closes: bool,
    contiguous: bool,
    by_user: bool,
    hints_noise: bool,
}

struct File {
    contiguous: bool,
    first_floating: Option<usize>,
}

pub struct RuleSet {
    pub rules: Vec<Rule>,
    files: Vec<File>,
    first_floating_opener: Option<usize>,
    /// One for all of our files and one for each of the user's, since a matcher names only so many characters.
    matchers: Vec<Matcher>,
}

impl RuleSet {
    pub fn parse(json: &str) -> Result<Self, String> {
        // Not `from_str`: the reader of slices is inlined into `is_json` only while nothing else uses it.
        let rules: Vec<Rule> = serde_json::from_reader(json.as_bytes()).map_err(|error| error.to_string())?;
        let first_floating = |wanted: &dyn Fn(&Rule) -> bool| {
            rules.iter().position(|rule| wanted(rule) && !rule.pattern.starts_with('^'))
        };
        let files = (0..=rules.last().map_or(0, |rule| rule.file))
            .map(|file| File {
                contiguous: rules.iter().any(|rule| rule.file == file && rule.contiguous),
                first_floating: first_floating(&|rule| rule.file == file),
            })
            .collect();
        let owner = |rule: &Rule| rule.by_user.then_some(rule.file);
        let owners: std::collections::BTreeSet<_> = rules.iter().map(owner).collect();
        let matchers = owners.into_iter().map(|one| {
            let theirs = rules.iter().enumerate().filter(|(_, rule)| owner(rule) == one);
            Matcher::new(theirs.map(|(index, rule)| (index, &*rule.pattern)))
        });
        let matchers = matchers.collect::<Result<_, _>>()?;
        Ok(Self { first_floating_opener: first_floating(&|rule| rule.opens), files, matchers, rules })
    }

    pub fn check(&mut self) -> Result<(), String> {
        self.matchers.iter_mut().try_for_each(Matcher::check)
    }

    /// Calls `work`, during which lines are ranges of `text`.
    pub fn with_text<U: Unit, T>(&mut self, text: &[U], work: impl FnOnce(&mut Self) -> T) -> T {
        self.matchers.iter_mut().for_each(|matcher| matcher.set_text(text));
        let outcome = work(self);
        self.matchers.iter_mut().for_each(Matcher::drop_text);
        outcome
    }

    /// Whether a line matches a rule that hints at noise, which costs far less to ask than its kind.
    pub fn hints_noise(&mut self, line: Range<usize>) -> bool {
        line.len() <= MAX_TOOL_LINE && {
            self.matchers.iter_mut().for_each(|matcher| matcher.set_line(line.clone()));
            self.first(Some(0), |rule| rule.hints_noise).is_some()
        }
    }

    /// The rule of a line that is not blank, and where the line goes on after any prefixes. `open` lists the open
    /// files, the one to ask first at its end.
    #[inline]
    pub fn read<U: Unit>(&mut self, text: &[U], mut line: Range<usize>, open: &mut Vec<usize>) -> (Kind, usize, usize) {
        for prefixes in 0.. {
            if text[line.clone()].iter().all(|unit| unit.is_space()) {
                return (Kind::Blank, usize::MAX, line.start);
            }
            self.matchers.iter_mut().for_each(|matcher| matcher.set_line(line.clone()));
            let for_tools = line.len() <= MAX_TOOL_LINE && prefixes < MAX_PREFIXES;
            let Some(rule) = for_tools.then(|| self.claim(open)).flatten().or_else(|| self.first_in(GENERAL)) else {
                break;
            };
            if self.rules[rule].kind != Kind::Prefix {
                return (self.rules[rule].kind, rule, line.start);
            } else if prefixes == MAX_PREFIXES {
                break;
            }
            line.start += self.matchers.iter_mut().find_map(|matcher| matcher.end_of_match(rule)).unwrap_or(0);
        }
        (Kind::Text, usize::MAX, line.start)
    }

    /// The first `wanted` rule that matches the line. No floating one comes before `floating`.
    #[inline(always)]
    fn first(&mut self, floating: Option<usize>, wanted: impl Fn(&Rule) -> bool) -> Option<usize> {
        let Self { rules, matchers, .. } = self;
        let mut best = usize::MAX;
        for matcher in matchers {
            best = matcher.first_anchored(|rule| rule < best && wanted(&rules[rule])).unwrap_or(best);
            if floating.is_some_and(|first| first < best) {
                best = matcher.first_floating(|rule| rule < best && wanted(&rules[rule])).unwrap_or(best);
            }
        }
        (best != usize::MAX).then_some(best)
    }

    #[inline(always)]
    fn first_in(&mut self, file: usize) -> Option<usize> {
        self.first(self.files[file].first_floating, |rule| rule.file == file)
    }

    /// The rule of an open file that takes the line, or else of a file that the line opens.
    #[inline]
    fn claim(&mut self, open: &mut Vec<usize>) -> Option<usize> {
        for position in (0..open.len()).rev() {
            let found = self.first_in(open[position]);
            if found.map_or(self.files[open[position]].contiguous, |rule| self.rules[rule].closes) {
                open.remove(position);
            }
            if found.is_some() {
                return found;
            }
        }
        let opener = self.first(self.first_floating_opener, |rule| rule.opens)?;
        // The file's own order decides, as it will for the lines that follow.
        let found = self.first_in(self.rules[opener].file)?;
        if !self.rules[found].closes {
            open.push(self.rules[found].file);
        }
        Some(found)
    }
}
