//! Compares each line with the others near it, to find those that only repeat and those that break the pattern.

use crate::fingerprint::{DIGITS, fingerprint};
use crate::kind::Kind;
use crate::lines::Lines;
use crate::unit::Unit;
use rustc_hash::FxHashMap;
use std::ops::Range;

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

/// Lines grouped by one fingerprint, with the values that can be compared within a group.
#[derive(Default)]
struct Table {
    groups: FxHashMap<u32, u32>,
    sizes: Vec<u32>,
    /// By row: its group, and where its values end.
    rows: Vec<(u32, u32)>,
    values: Vec<u32>,
}

impl Table {
    fn add_row(&mut self, key: u32) {
        let group = *self.groups.entry(key).or_insert_with(|| {
            self.sizes.push(0);
            self.sizes.len() as u32 - 1
        });
        self.sizes[group as usize] += 1;
        self.rows.push((group, self.values.len() as u32));
    }

    fn is_common(&self, row: usize) -> bool {
        self.sizes[self.rows[row].0 as usize] as usize >= MANY
    }

    fn values_of(&self, row: usize) -> &[u32] {
        &self.values[row.checked_sub(1).map_or(0, |above| self.rows[above].1) as usize..self.rows[row].1 as usize]
    }

    /// The rows of each large group.
    fn patterns(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.sizes.len()];
        (0..self.rows.len()).filter(|&row| self.is_common(row)).for_each(|row| {
            members[self.rows[row].0 as usize].push(row);
        });
        members.retain(|rows| !rows.is_empty());
        members
    }

    /// Tells `found` of each of a group's rows that has an odd value, and how odd.
    fn find_odd(&self, rows: &[usize], mut found: impl FnMut(usize, usize)) {
        let values: Vec<&[u32]> = rows.iter().map(|&row| self.values_of(row)).collect();
        let (mut column, mut counts) = (Vec::new(), FxHashMap::default());
        for index in 0..values.iter().map(|row| row.len()).min().unwrap_or(0) {
            column.clear();
            column.extend(values.iter().map(|row| row[index]));
            odd_values(&column, &mut counts, |at, surprise| found(rows[at], surprise));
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
    counts.clear();
    for run in column.chunk_by(u32::eq) {
        *counts.entry(run[0]).or_default() += run.len();
        if counts.len() > FEW + rows / STEADY {
            return odd_form(column).into_iter().for_each(|at| found(at, rows / STEADY + 1));
        }
    }
    if counts.len() == 1 {
        return;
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
fn find_strangers(is_usual: &[Option<bool>], mut found: impl FnMut(usize, usize)) {
    let lines: Vec<_> = is_usual.iter().enumerate().filter_map(|(line, usual)| Some((line, (*usual)?))).collect();
    let runs: Vec<_> = lines.chunk_by(|one, next| one.1 == next.1).collect();
    for three in runs.windows(3) {
        let around = three[0].len() + three[2].len();
        if !three[1][0].1 && three[1].len() <= MAX_STRANGERS && around >= MANY {
            three[1].iter().for_each(|&(line, _)| found(line, around / three[1].len()));
        }
    }
}

fn survey<U: Unit>(lines: &mut Lines<U>, window: Range<usize>, surprises: &mut [u16]) {
    let (mut templates, mut layouts) = (Table::default(), Table::default());
    let kinds = &lines.kinds[window.clone()];
    let rows: Vec<usize> = (0..kinds.len()).filter(|&at| kinds[at].is_plain() || kinds[at].is_evidence()).collect();
    for &at in &rows {
        let line = &lines.text[lines.range(window.start + at)];
        let print = fingerprint(line, &mut templates.values, &mut layouts.values);
        templates.add_row(print.template);
        layouts.add_row(print.layout);
    }
    let mut raise = |at: usize, surprise: usize| surprises[at] = surprises[at].max(surprise as u16);
    let repeats = templates.patterns();
    for (table, patterns) in [(&templates, &repeats), (&layouts, &layouts.patterns())] {
        patterns.iter().for_each(|group| table.find_odd(group, |row, surprise| raise(rows[row], surprise)));
        let mut is_usual: Vec<_> = kinds.iter().map(|kind| kind.is_noise().then_some(true)).collect();
        for (row, &at) in rows.iter().enumerate() {
            is_usual[at] = Some(table.is_common(row) || templates.is_common(row));
        }
        find_strangers(&is_usual, &mut raise);
    }
    let kinds = &mut lines.kinds[window];
    for at in repeats.iter().flat_map(|group| &group[1..group.len() - 1]).map(|&row| rows[row]) {
        if kinds[at].is_plain() && surprises[at] == 0 {
            kinds[at] = Kind::Repeat;
        }
    }
}

/// Marks as repeats the lines of a common template, but for its first, its last and the odd ones. Returns how odd
/// each line is.
pub fn census<U: Unit>(lines: &mut Lines<U>) -> Vec<u16> {
    let mut surprises = vec![0; lines.count()];
    for (index, part) in surprises.chunks_mut(WINDOW_LINES).enumerate() {
        survey(lines, index * WINDOW_LINES..index * WINDOW_LINES + part.len(), part);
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
        assert_eq!([odd(|row| row), odd(|row| (row + 190) / 200)], [[], []]);
    }
}
