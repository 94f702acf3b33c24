//! Compares each line with the others near it, to find those that only repeat and those that break the pattern.

use crate::fingerprint::{DIGITS, fingerprint};
use crate::kind::Kind;
use crate::lines::Lines;
use crate::unit::Unit;
use rustc_hash::FxHashMap;
use std::{cell::Cell, ops::Range};

/// Lines are compared within stretches of this many, which bounds the tables.
const WINDOW_LINES: usize = 60_000;
/// From this many lines of one template or layout on, they are a pattern.
const MANY: usize = 8;
/// A column is steady where at most one row in this many differs from the rest.
const STEADY: usize = 10;
/// In any other column, a value is odd if it comes at most `FEW` times, and at most one row in `RARE` has such a one.
const FEW: usize = 2;
const RARE: usize = 50;
/// So many lines in a row can be strangers among their neighbours.
const MAX_STRANGERS: usize = 4;
/// Larger tables are freed after their call.
const MAX_KEPT_VALUES: usize = 1 << 18;

/// Lines grouped by one fingerprint, with the values that can be compared within a group.
#[derive(Default)]
struct Table {
    groups: FxHashMap<u32, u32>,
    /// By group: its first row and its last, and how many it has.
    members: Vec<(u32, u32, u32)>,
    rows: Vec<Row>,
    values: Vec<u32>,
}

struct Row {
    group: u32,
    next_in_group: u32,
    values: Range<u32>,
}

impl Table {
    fn clear(&mut self) {
        self.groups.clear();
        self.members.clear();
        self.rows.clear();
        self.values.clear();
    }

    /// Its values are those added since the last.
    fn add_row(&mut self, key: u32) {
        let row = self.rows.len() as u32;
        let group = *self.groups.entry(key).or_insert_with(|| {
            self.members.push((row, row, 0));
            self.members.len() as u32 - 1
        });
        let values = self.rows.last().map_or(0, |last| last.values.end)..self.values.len() as u32;
        self.rows.push(Row { group, next_in_group: row, values });
        let (_, last, count) = &mut self.members[group as usize];
        self.rows[*last as usize].next_in_group = row;
        (*last, *count) = (row, *count + 1);
    }

    fn is_common(&self, row: usize) -> bool {
        self.members[self.rows[row].group as usize].2 as usize >= MANY
    }

    /// Whether a row is in a large group, and neither its first nor its last.
    fn is_inner(&self, row: usize) -> bool {
        let (first, last, _) = self.members[self.rows[row].group as usize];
        self.is_common(row) && row != first as usize && row != last as usize
    }

    /// Tells `found` of each row of a large group that has an odd value, and how odd.
    fn find_odd(&self, mut found: impl FnMut(usize, usize)) {
        let (mut group, mut column, mut counts) = (Vec::new(), Vec::new(), FxHashMap::default());
        for &(first, _, count) in self.members.iter().filter(|members| members.2 as usize >= MANY) {
            let rows = std::iter::successors(Some(first as usize), |&row| Some(self.rows[row].next_in_group as usize));
            let values =
                |row: usize| &self.values[self.rows[row].values.start as usize..self.rows[row].values.end as usize];
            group.clear();
            group.extend(rows.take(count as usize).map(|row| (row, values(row))));
            for index in 0..group.iter().map(|row| row.1.len()).min().unwrap_or(0) {
                column.clear();
                column.extend(group.iter().map(|row| row.1[index]));
                odd_values(&column, &mut counts, |at, surprise| found(group[at].0, surprise));
            }
        }
    }
}

/// Among names, times or measures: the one far longer number, or the one value that is no number.
fn odd_form(column: &[u32]) -> Option<usize> {
    let only = |is_odd: &dyn Fn(u32) -> bool| {
        let mut odd = (0..column.len()).filter(|&at| is_odd(column[at] & DIGITS));
        odd.next().filter(|_| odd.next().is_none())
    };
    let longest = column.iter().map(|value| value & DIGITS).max()?;
    only(&|digits| digits + 1 >= longest).or_else(|| only(&|digits| digits == 0)).or_else(|| only(&|digits| digits > 0))
}

/// Tells `found` the index of each odd value in a column, and how many rows there are for each that has that value.
fn odd_values(column: &[u32], counts: &mut FxHashMap<u32, usize>, mut found: impl FnMut(usize, usize)) {
    let rows = column.len();
    if column.iter().fold(true, |same, &value| same & (value == column[0])) {
        return;
    }
    counts.clear();
    for run in column.chunk_by(u32::eq) {
        *counts.entry(run[0]).or_default() += run.len();
        if counts.len() > FEW + rows / STEADY {
            return odd_form(column).into_iter().for_each(|at| found(at, rows / STEADY + 1));
        }
    }
    let usual = counts.values().copied().max().unwrap_or(0);
    let most = if rows - usual <= (rows / STEADY).max(1) {
        usual - 1
    } else if counts.values().filter(|&&count| count <= FEW).sum::<usize>() <= rows / RARE {
        FEW
    } else {
        return;
    };
    let mut at = 0;
    for run in column.chunk_by(u32::eq) {
        // A stretch of one value at either end is a step, as when a clock's hour changes.
        let is_step = run.len() > FEW && (at == 0 || at + run.len() == rows);
        if counts[&run[0]] <= most && !is_step {
            (at..at + run.len()).for_each(|row| found(row, rows / counts[&run[0]]));
        }
        at += run.len();
    }
}

/// Tells `found` of each few lines that lie among usual ones, and how many of those there are on both sides.
fn find_strangers(lines: &[(u32, bool)], mut found: impl FnMut(usize, usize)) {
    let mut runs = lines.chunk_by(|one, next| one.1 == next.1).peekable();
    let mut before = 0;
    while let Some(run) = runs.next() {
        let after = runs.peek().map_or(0, |next| next.len());
        if !run[0].1 && run.len() <= MAX_STRANGERS && before.min(after) > 0 && before + after >= MANY {
            run.iter().for_each(|line| found(line.0 as usize, (before + after) / run.len()));
        }
        before = run.len();
    }
}

/// Kept from call to call, since growing its tables costs as much as filling them.
#[derive(Default)]
struct Census {
    templates: Table,
    layouts: Table,
    /// By row, its line.
    lines: Vec<u32>,
    /// The rows' lines and the noise between them, and whether each is usual.
    usual: Vec<(u32, bool)>,
}

thread_local! {
    static CENSUS: Cell<Census> = Cell::default();
}

impl Census {
    fn survey<U: Unit>(&mut self, text: &mut Lines<U>, window: Range<usize>, surprises: &mut [u16]) {
        let Self { templates, layouts, lines, usual } = self;
        templates.clear();
        layouts.clear();
        lines.clear();
        let is_row = |kind: Kind| kind.is_plain() || kind.is_evidence();
        for line in window.clone().filter(|&line| is_row(text.kinds[line])) {
            let print = fingerprint(&text.text[text.range(line)], &mut templates.values, &mut layouts.values);
            templates.add_row(print.template);
            layouts.add_row(print.layout);
            lines.push(line as u32);
        }
        let mut raise = |line: usize, surprise: usize| surprises[line] = surprises[line].max(surprise as u16);
        for table in [&*templates, &*layouts] {
            table.find_odd(|row, surprise| raise(lines[row] as usize, surprise));
            let mut rows = (0..lines.len()).map(|row| table.is_common(row) | templates.is_common(row));
            let compared = window.clone().filter(|&line| is_row(text.kinds[line]) || text.kinds[line].is_noise());
            usual.clear();
            usual.extend(compared.map(|line| (line as u32, text.kinds[line].is_noise() || rows.next() == Some(true))));
            find_strangers(usual, &mut raise);
        }
        for (row, line) in lines.iter().map(|&line| line as usize).enumerate() {
            if templates.is_inner(row) && text.kinds[line].is_plain() && surprises[line] == 0 {
                text.kinds[line] = Kind::Repeat;
            }
        }
    }
}

/// Marks as repeats the lines of a common template, but for its first, its last and the odd ones. Returns how odd
/// each line is.
pub fn census<U: Unit>(lines: &mut Lines<U>) -> Vec<u16> {
    let (mut census, mut surprises) = (CENSUS.take(), vec![0; lines.count()]);
    for from in (0..lines.count()).step_by(WINDOW_LINES) {
        census.survey(lines, from..lines.count().min(from + WINDOW_LINES), &mut surprises);
    }
    if census.layouts.values.capacity().max(census.templates.values.capacity()) <= MAX_KEPT_VALUES {
        CENSUS.set(census);
    }
    surprises
}

#[cfg(test)]
mod tests {
    use super::*;

    fn odd(value: impl Fn(u32) -> u32) -> Vec<usize> {
        let (column, mut found): (Vec<u32>, _) = ((0..200).map(|row| value(row) << 4).collect(), Vec::new());
        odd_values(&column, &mut FxHashMap::default(), |at, _| found.push(at));
        found
    }

    #[test]
    fn a_value_is_odd_in_a_steady_column_or_one_of_few_values() {
        assert_eq!(odd(|row| if row % 90 == 5 { row } else { 0 }), [5, 95, 185]);
        assert_eq!(odd(|row| if row == 77 { 9 } else { row % 4 }), [77]);
    }

    #[test]
    fn a_counter_and_a_clock_have_no_odd_value() {
        assert!(odd(|row| row).is_empty() && odd(|row| (row + 190) / 200).is_empty());
    }
}
