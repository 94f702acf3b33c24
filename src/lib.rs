//! The native engine's bindings. js/engine/native.js calls them; `wide` says that a string has units above 255.

pub mod align;
mod alphabet;
mod automaton;
#[cfg(feature = "node")]
mod boundary;
mod census;
pub mod clean;
mod cues;
pub mod digest;
mod fingerprint;
pub mod json;
pub mod kind;
pub mod lines;
pub mod lock;
mod matcher;
mod message;
mod redraw;
pub mod rules;
pub mod search;
pub mod segment;
pub mod unit;

#[cfg(feature = "node")]
pub mod bindings {
    use crate::boundary::{read, read_narrowed, rewrite};
    use crate::{clean, digest, json, lines, lock, rules::RuleSet, search, segment};
    use crate::{segment::Scan, unit::Unit};
    use napi::bindgen_prelude::{External, Int32Array, Uint8Array, Uint32Array};
    use napi::{Env, Error, JsExternal, JsString, Result};
    use napi_derive::napi;

    #[napi]
    pub fn version() -> &'static str {
        env!("CARGO_PKG_VERSION")
    }

    #[napi(catch_unwind)]
    pub fn strip_ansi<'env>(env: &'env Env, text: JsString<'env>, wide: bool) -> Result<JsString<'env>> {
        if wide { rewrite::<u16>(env, text, clean::strip_ansi) } else { rewrite::<u8>(env, text, clean::strip_ansi) }
    }

    /// The cleaned text, and how many units of redrawn states it lost.
    #[napi(catch_unwind)]
    pub fn clean<'env>(env: &'env Env, text: JsString<'env>, wide: bool) -> Result<(JsString<'env>, u32)> {
        let mut redrawn = 0;
        let mut note = |(length, units): (usize, usize)| {
            redrawn = units as u32;
            length
        };
        let cleaned = match wide {
            true => rewrite::<u16>(env, text, |units| note(clean::clean(units)))?,
            false => rewrite::<u8>(env, text, |units| note(clean::clean(units)))?,
        };
        Ok((cleaned, redrawn))
    }

    #[napi(catch_unwind)]
    pub fn is_json(env: &Env, text: JsString, wide: bool) -> Result<bool> {
        read_narrowed(env, text, wide, json::is_json)
    }

    #[napi(catch_unwind)]
    pub fn outline(env: &Env, text: JsString, wide: bool) -> Result<Uint32Array> {
        read_narrowed(env, text, wide, json::outline).map(Into::into)
    }

    #[napi(catch_unwind)]
    pub fn parse_rules(json: String, check: bool) -> Result<External<RuleSet>> {
        let mut rules = RuleSet::parse(&json).map_err(Error::from_reason)?;
        if check {
            rules.check().map_err(Error::from_reason)?;
        }
        Ok(External::new(rules))
    }

    /// Unlike `&mut External`, a `JsExternal` pays for no record of the borrow, which only an async call would need.
    #[napi(catch_unwind)]
    pub fn may_hold_noise(env: &Env, text: JsString, wide: bool, rules: JsExternal) -> Result<bool> {
        let rules: &mut RuleSet = rules.get_value()?;
        match wide {
            true => read::<u16, _>(env, text, |units| lines::may_hold_noise(units, rules)),
            false => read::<u8, _>(env, text, |units| lines::may_hold_noise(units, rules)),
        }
    }

    #[napi(catch_unwind)]
    pub fn line_starts(env: &Env, text: JsString, wide: bool) -> Result<Uint32Array> {
        read_narrowed(env, text, wide, lines::starts).map(Into::into)
    }

    /// The lines' starts, their kinds and the segments' records. With `cleans` those are of the cleaned text, which is
    /// never made a string; the starts in `text`, and the units of redrawn states, follow.
    #[napi(catch_unwind)]
    pub fn scan(
        env: &Env,
        text: JsString,
        wide: bool,
        rules: JsExternal,
        open: Vec<u32>,
        compares: bool,
        cleans: bool,
    ) -> Result<(Uint32Array, Uint8Array, Int32Array, Option<Uint32Array>, u32)> {
        fn work<U: Unit>(
            text: &mut [U],
            cleans: bool,
            scan: impl FnOnce(&[U]) -> Scan,
        ) -> (Scan, Option<Vec<u32>>, usize) {
            let raw_starts = cleans.then(|| lines::starts(text));
            let (length, redrawn) = if cleans { clean::clean(text) } else { (text.len(), 0) };
            (scan(&text[..length]), raw_starts, redrawn)
        }
        let rules = rules.get_value()?;
        let open = open.into_iter().map(|file| file as usize).collect();
        let (Scan { starts, kinds, segments }, raw_starts, redrawn) = match wide {
            true => read::<u16, _>(env, text, |raw| work(raw, cleans, |it| segment::scan(it, rules, open, compares)))?,
            false => read::<u8, _>(env, text, |raw| work(raw, cleans, |it| segment::scan(it, rules, open, compares)))?,
        };
        let kinds: Vec<u8> = kinds.into_iter().map(|kind| kind as u8).collect();
        let records = segments.iter().map(segment::Segment::record).collect::<Vec<_>>().into_flattened();
        Ok((starts.into(), kinds.into(), records.into(), raw_starts.map(Into::into), redrawn as u32))
    }

    #[napi(catch_unwind)]
    pub fn search(text: &[u8], pattern: String, limit: u32) -> Result<Uint32Array> {
        search::search(text, &pattern, limit as usize)
            .map(Into::into)
            .map_err(|error| Error::from_reason(error.to_string()))
    }

    /// Four numbers a run: its source's index, and the run.
    #[napi(catch_unwind)]
    pub fn align_lines(env: &Env, text: JsString, sources: Vec<JsString>) -> Result<Uint32Array> {
        let text = read::<u16, _>(env, text, |units| units.to_vec())?;
        let aligner = crate::align::Aligner::new(&text);
        let mut found = Vec::new();
        for (index, source) in (0..).zip(sources) {
            let runs = read::<u16, _>(env, source, |units| aligner.align(units))?;
            found.extend(runs.into_iter().flat_map(|[at, from, count]| [index, at, from, count]));
        }
        Ok(found.into())
    }

    #[napi(catch_unwind)]
    pub fn pass_feeds(text: &[u8], most: u32) -> [u32; 2] {
        search::pass_feeds(text, most as usize).map(|value| value as u32)
    }

    #[napi(catch_unwind)]
    pub fn digest(bytes: &[u8]) -> String {
        digest::sha256_hex(bytes)
    }

    #[napi(catch_unwind)]
    pub fn try_lock(path: String) -> Result<Option<External<Option<fslock::LockFile>>>> {
        Ok(lock::try_lock(&path)?.map(|held| External::new(Some(held))))
    }

    #[napi(catch_unwind)]
    pub fn unlock(held: &mut External<Option<fslock::LockFile>>) {
        held.take();
    }
}
