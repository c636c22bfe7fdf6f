//! The warnings that a town's files allow, and where.

use std::collections::BTreeMap;

use super::{Code, Span};

/// For each code, the objects that allow it: by file and start, each with its end. None holds another.
#[derive(Clone, Debug, Default)]
pub(crate) struct Allowances(BTreeMap<Code, BTreeMap<(u32, u32), u32>>, Vec<Code>);

impl Allowances {
    /// Allows a code within an object.
    pub fn add(&mut self, code: Code, object: Span) {
        if !self.covers(code, object) {
            let objects = self.0.entry(code).or_default();
            let inner = (object.file, object.start)..(object.file, object.end);
            objects.extract_if(inner, |_, _| true).for_each(drop);
            objects.insert((object.file, object.start), object.end);
        }
    }

    /// Allows in every file whatever this object allows.
    pub fn spread(&mut self, object: Span) {
        self.1 = self.0.keys().copied().filter(|&code| self.covers(code, object)).collect();
    }

    pub fn covers(&self, code: Code, span: Span) -> bool {
        let before =
            self.0.get(&code).and_then(|objects| objects.range(..=(span.file, span.start)).next_back());
        self.1.contains(&code)
            || before.is_some_and(|(&(file, _), &end)| file == span.file && span.end <= end)
    }
}
