//! The findings that a town's files allow, and where.

use std::collections::BTreeMap;

use super::{Code, Span};

/// Records which objects have an `allow` for which codes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Allowances {
    /// Maps the file and start of each object to its end. Objects inside another are left out.
    objects: BTreeMap<Code, BTreeMap<(u32, u32), u32>>,
    /// The codes that are allowed in every file.
    everywhere: Vec<Code>,
    /// For each object that a patch has changed, and so taken as its own: where it was before.
    earlier: BTreeMap<Span, Span>,
}

impl Allowances {
    /// Allows a code within an object.
    pub fn add(&mut self, code: Code, object: Span) {
        if !self.covers(code, object) {
            let objects = self.objects.entry(code).or_default();
            let inner = (object.file, object.start)..(object.file, object.end);
            objects.extract_if(inner, |_, _| true).for_each(drop);
            objects.insert((object.file, object.start), object.end);
        }
        if let Some(&earlier) = self.earlier.get(&object) {
            self.add(code, earlier);
        }
    }

    /// Notes that an object has a new span. What was allowed for it still is.
    pub fn note_move(&mut self, from: Span, to: Span) {
        self.earlier.insert(to, self.earlier.get(&from).copied().unwrap_or(from));
    }

    /// Allows in every file whatever this object allows.
    pub fn extend_to_all_files(&mut self, object: Span) {
        self.everywhere = self.objects.keys().copied().filter(|&code| self.covers(code, object)).collect();
    }

    /// Each object that allows a code, in order.
    pub fn objects_with(&self, code: Code) -> impl Iterator<Item = Span> {
        self.objects.get(&code).into_iter().flatten().map(|(&(file, start), &end)| Span { file, start, end })
    }

    /// Each object that a patch has changed, and where it was before.
    pub fn moves(&self) -> impl Iterator<Item = [Span; 2]> {
        self.earlier.iter().map(|(&now, &before)| [now, before])
    }

    pub fn covers(&self, code: Code, span: Span) -> bool {
        let before =
            self.objects.get(&code).and_then(|objects| objects.range(..=(span.file, span.start)).next_back());
        self.everywhere.contains(&code)
            || before.is_some_and(|(&(file, _), &end)| file == span.file && span.end <= end)
            || self.earlier.get(&span).is_some_and(|&earlier| self.covers(code, earlier))
    }
}
