//! Says which rule a line falls under. A tool's rules apply from a line that opens them to one that closes them.

use crate::alphabet::Alphabet;
use crate::kind::Kind;
use crate::matcher::{Found, Matcher};
use crate::unit::Unit;
use serde::Deserialize;
use std::ops::Range;

/// Longer lines meet only the general rules, which bounds what a backtracking engine can spend on a line.
const MAX_TOOL_LINE: usize = 2000;
const MAX_PREFIXES: usize = 3;
/// The file of the general rules, which is always open.
const GENERAL: usize = 0;
/// A larger copy of a text is freed after use.
const MAX_KEPT_BYTES: usize = 4 << 20;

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

/// Some rules that share an alphabet, compiled when a line first meets them.
struct Group {
    members: Vec<usize>,
    spelling: usize,
    matcher: Option<Matcher>,
}

impl Group {
    #[cold]
    fn compile(&mut self, rules: &[Rule]) -> Result<&mut Matcher, String> {
        Ok(self.matcher.insert(Matcher::new(self.members.iter().map(|&rule| &*rules[rule].pattern))?))
    }

    #[inline]
    fn first(&mut self, rules: &[Rule], spellings: &[Spelling], line: &Range<usize>) -> Option<Found> {
        let line = &spellings[self.spelling].text[line.clone()];
        let matcher = match &mut self.matcher {
            Some(matcher) => matcher,
            None => self.compile(rules).expect("rule files are checked when loaded"),
        };
        matcher.first(line).map(|(found, end)| (self.members[found], end))
    }
}

/// The text being read, in one alphabet. Our files share one, and each of the user's has its own, since an alphabet
/// holds only so many characters.
struct Spelling {
    alphabet: Alphabet,
    text: Vec<u8>,
}

pub struct RuleSet {
    pub rules: Vec<Rule>,
    spellings: Vec<Spelling>,
    files: Vec<Group>,
    /// What a line meets when no open file takes it: the rules that open a file, then the general ones.
    unclaimed: Vec<Group>,
    screens: Vec<Group>,
}

impl RuleSet {
    pub fn parse(json: &str) -> Result<Self, String> {
        // Not `from_str`: the reader of slices is inlined into `is_json` only while nothing else uses it.
        let mut rules: Vec<Rule> = serde_json::from_reader(json.as_bytes()).map_err(|error| error.to_string())?;
        let mut theirs: Vec<usize> = rules.iter().filter(|rule| rule.by_user).map(|rule| rule.file).collect();
        theirs.dedup();
        let spelling_of = |file: usize| theirs.iter().position(|&one| one == file).unwrap_or(theirs.len());
        let mut spellings: Vec<_> =
            (0..=theirs.len()).map(|_| Spelling { alphabet: Alphabet::new(), text: vec![] }).collect();
        for rule in &mut rules {
            rule.pattern = spellings[spelling_of(rule.file)].alphabet.translate(&rule.pattern)?;
        }
        let those = |belongs: &dyn Fn(&Rule) -> bool| (0..rules.len()).filter(|&at| belongs(&rules[at])).collect();
        let group = |members: Vec<usize>, spelling| Group { members, spelling, matcher: None };
        let by_spelling = |all: Vec<usize>| {
            let within = |spelling| all.iter().copied().filter(|&at| spelling_of(rules[at].file) == spelling).collect();
            (0..=theirs.len()).map(|one| group(within(one), one)).filter(|one| !one.members.is_empty()).collect()
        };
        let last_file = rules.last().map_or(0, |rule| rule.file);
        let files = (0..=last_file).map(|file| group(those(&|rule| rule.file == file), spelling_of(file))).collect();
        let unclaimed = by_spelling([those(&|rule| rule.opens), those(&|rule| rule.file == GENERAL)].concat());
        let screens = by_spelling(those(&|rule| rule.hints_noise));
        Ok(Self { rules, spellings, files, unclaimed, screens })
    }

    /// Compiles everything now, so that a bad pattern is refused before any output meets it.
    pub fn check(&mut self) -> Result<(), String> {
        let mut groups = self.files.iter_mut().chain(&mut self.unclaimed).chain(&mut self.screens);
        groups.try_for_each(|group| group.compile(&self.rules).map(drop))
    }

    /// Calls `work`, during which lines are ranges of `text`.
    pub fn with_text<U: Unit, T>(&mut self, text: &[U], work: impl FnOnce(&mut Self) -> T) -> T {
        self.spellings.iter_mut().for_each(|one| one.alphabet.spell(text, &mut one.text));
        let outcome = work(self);
        self.spellings.iter_mut().filter(|one| one.text.len() > MAX_KEPT_BYTES).for_each(|one| one.text = Vec::new());
        outcome
    }

    /// Whether a line matches a rule that hints at noise, which costs far less to ask than its kind.
    pub fn hints_noise(&mut self, line: Range<usize>) -> bool {
        let Self { rules, spellings, screens, .. } = self;
        line.len() <= MAX_TOOL_LINE && screens.iter_mut().any(|group| group.first(rules, spellings, &line).is_some())
    }

    /// A line's kind and rule, and where it goes on after any prefixes. `open` lists the open files, the one to ask
    /// first at its end.
    #[inline]
    pub fn read<U: Unit>(&mut self, text: &[U], mut line: Range<usize>, open: &mut Vec<usize>) -> (Kind, usize, usize) {
        for prefixes in 0..=MAX_PREFIXES {
            if text[line.clone()].iter().all(|unit| unit.is_space()) {
                return (Kind::Blank, usize::MAX, line.start);
            }
            let found = match line.len() <= MAX_TOOL_LINE && prefixes < MAX_PREFIXES {
                true => self.find(&line, open),
                false => self.files[GENERAL].first(&self.rules, &self.spellings, &line),
            };
            match found {
                Some((rule, _)) if self.rules[rule].kind != Kind::Prefix => {
                    return (self.rules[rule].kind, rule, line.start);
                }
                Some((_, end)) if prefixes < MAX_PREFIXES => line.start += end,
                _ => break,
            }
        }
        (Kind::Text, usize::MAX, line.start)
    }

    #[inline]
    fn find(&mut self, line: &Range<usize>, open: &mut Vec<usize>) -> Option<Found> {
        let Self { rules, spellings, files, unclaimed, .. } = self;
        for position in (0..open.len()).rev() {
            let file = &mut files[open[position]];
            let found = file.first(rules, spellings, line);
            if found.map_or(rules[file.members[0]].contiguous, |(rule, _)| rules[rule].closes) {
                open.remove(position);
            }
            if found.is_some() {
                return found;
            }
        }
        let opener = unclaimed.iter_mut().find_map(|group| group.first(rules, spellings, line))?;
        if rules[opener.0].file == GENERAL {
            return Some(opener);
        }
        // The file's own order decides, as it will for the lines that follow.
        let found = files[rules[opener.0].file].first(rules, spellings, line)?;
        if !rules[found.0].closes {
            open.push(rules[found.0].file);
        }
        Some(found)
    }
}
