//! Reads a town from its files, or again from the text that the first reading kept.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, OnceLock};

use super::culprits;
use super::files::{FileLoader, Files, NoFiles};
use super::native::{self, Afresh, ReadingSteps};
use super::report::Report;
use super::sections::{Part, Sections};
use super::worlds::{CellBudget, MapWorld};
use crate::content::{Patch, ReaderInputs, Unknown};
use crate::text::{Finding, Name, ParseTownFile, Sources, Span, parse_town_file};
use crate::{Content, Issues};

/// All that files gave a town, beside their text.
#[derive(Default)]
pub(super) struct Inputs {
    parts: Vec<Part>,
    /// Importing maps is slow, so what came of it is kept.
    pub maps: Vec<MapWorld>,
    pub budget: CellBudget,
    grid_files: BTreeMap<Span, u32>,
    /// What was found while files were gathered and maps imported, which a later reading does not do again.
    findings: Vec<Finding>,
    /// What the tools keep, to read the town again after an edit.
    pub memory: OnceLock<Arc<dyn ReaderInputs>>,
}

impl ReaderInputs for Inputs {}

impl std::fmt::Debug for Inputs {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Inputs").finish_non_exhaustive()
    }
}

/// A reading that has its sections, and has yet to make content of them.
pub(super) struct Reading<'f> {
    pub sections: Sections,
    pub loader: FileLoader<'f>,
    pub report: Report,
}

pub(super) fn read_town(
    files: &dyn Files,
    path: &str,
    bytes: io::Result<Vec<u8>>,
    mods: &[String],
) -> Result<Content, Issues> {
    let mut first = FirstReading::new(FileLoader::new(files), path, bytes, mods, &mut Afresh);
    first.name_culprits(|inputs, sources, mods| {
        Reading::again(inputs, sources, Some(mods), &[], &parse_town_file).finish_with_errors(&mut Afresh)
    });
    first.result.and_then(refuse_errors).map(Content::compressed)
}

fn refuse_errors(content: Content) -> Result<Content, Issues> {
    if content.has_errors() { Err(Issues(content.warnings)) } else { Ok(content) }
}

/// What came of reading a town's files. Errors that concern only certain blocks come among the content's warnings, and
/// those blocks are marked.
pub(super) struct FirstReading {
    pub result: Result<Content, Issues>,
    pub inputs: Arc<Inputs>,
    pub sources: Sources,
    has_culprits: bool,
}

impl FirstReading {
    pub fn new(
        mut loader: FileLoader,
        path: &str,
        bytes: io::Result<Vec<u8>>,
        mods: &[String],
        steps: &mut dyn ReadingSteps,
    ) -> Self {
        let (mut report, mut inputs) = (Report::default(), Inputs::default());
        let content = loader.gather(path, bytes, mods, &mut report).map(|mut sections| {
            inputs.parts = std::mem::take(&mut sections.parts);
            (inputs.maps, inputs.budget) = steps.maps(&sections.maps, &mut loader, &mut report);
            inputs.findings = report.findings().cloned().collect();
            sections.add_maps(inputs.maps.iter(), inputs.budget.clone(), &mut report);
            native::read(sections, &mut loader, &mut report, steps)
        });
        inputs.grid_files = std::mem::take(&mut loader.named);
        let (inputs, sources) = (Arc::new(inputs), loader.sources.clone());
        let has_culprits = report.has_errors() && !mods.is_empty() && !inputs.parts.is_empty();
        let result = finish(content, loader, report, path)
            .map(|content| Content { inputs: inputs.clone(), ..content });
        Self { result, inputs, sources, has_culprits }
    }

    /// If there are errors, marks the issues that mods bring. `read` reads the town again with only some mods.
    pub fn name_culprits(&mut self, read: impl Fn(&Inputs, &Sources, &[Name]) -> Result<Content, Issues>) {
        let Self { result, inputs, sources, has_culprits: true } = self else { return };
        let owners = inputs.parts.iter().filter_map(|part| sources.mod_of(Span::new(part.file, 0..0)));
        let mut mods = Vec::from_iter(owners.cloned());
        mods.dedup();
        let issues = result.as_mut().map_or_else(|issues| &mut issues.0, |content| &mut content.warnings);
        culprits::name_mods(issues, &mods, |mods| {
            read(inputs, sources, mods).map_or_else(|issues| issues.0, |content| content.warnings)
        });
    }
}

/// Turns findings into issues. Those that are in no file are put in the one at `path`.
fn finish(
    content: Option<Content>,
    loader: FileLoader,
    report: Report,
    path: &str,
) -> Result<Content, Issues> {
    let (encoding, sources, is_usable) = (loader.encoding, loader.sources, !report.has_uncaught_errors());
    let (mut locator, allowances) = (sources.locator_with(loader.parse), report.allowances.clone());
    let mut issues: Vec<_> = report.finish().into_iter().map(|finding| locator.issue(finding)).collect();
    for issue in issues.iter_mut().filter(|issue| issue.file.is_empty()) {
        issue.file = path.into();
    }
    match content {
        Some(content) if is_usable => {
            Ok(Content { encoding, sources, warnings: issues, allowances, ..content })
        }
        _ => Err(Issues(issues)),
    }
}

impl<'f> Reading<'f> {
    /// Begins to read content again, with these patches in place of its own.
    pub fn of(content: &Content, has_mods: bool, patches: &[Arc<Patch>]) -> Self {
        let base = content.patched.as_ref().map_or(content, |patched| &patched.base);
        let mut reading =
            Self::again(base.inputs(), &base.sources, (!has_mods).then_some(&[]), patches, &parse_town_file);
        reading.loader.encoding = base.encoding;
        reading
    }

    /// It has all of its mods, unless `only_mods` lists some.
    pub fn again(
        inputs: &Inputs,
        sources: &Sources,
        only_mods: Option<&[Name]>,
        patches: &[Arc<Patch>],
        parse: ParseTownFile<'f>,
    ) -> Self {
        let (mut loader, mut report, mut sections) =
            (FileLoader::new(&NoFiles), Report::default(), Sections::default());
        (loader.sources, loader.named, loader.parse) = (sources.clone(), inputs.grid_files.clone(), parse);
        let only_mods = only_mods.map(BTreeSet::from_iter);
        let is_wanted =
            |span| only_mods.as_ref().zip(sources.mod_of(span)).is_none_or(|(only, id)| only.contains(id));
        if only_mods.is_some() {
            inputs
                .findings
                .iter()
                .filter(|finding| is_wanted(finding.span))
                .for_each(|finding| report.add(finding.clone()));
            // The first reading has judged these.
            report.catch_since(0, Unknown::Places);
        }
        for part in inputs.parts.iter().filter(|part| is_wanted(Span::new(part.file, 0..0))) {
            loader.take_part(*part, None, &mut sections, &mut report);
        }
        sections.add_maps(
            inputs.maps.iter().filter(|map| is_wanted(map.json.span)),
            inputs.budget.clone(),
            &mut report,
        );
        for patch in patches {
            let part = Part::of_patch(loader.add_patch(&patch.id, patch.text.clone()));
            loader.take_part(part, None, &mut sections, &mut report);
        }
        Self { sections, loader, report }
    }

    pub fn finish(self) -> Result<Content, Issues> {
        self.finish_with_errors(&mut Afresh).and_then(refuse_errors).map(Content::compressed)
    }

    pub fn finish_with_errors(self, steps: &mut dyn ReadingSteps) -> Result<Content, Issues> {
        let Self { sections, mut loader, mut report } = self;
        let content = native::read(sections, &mut loader, &mut report, steps);
        finish(Some(content), loader, report, "")
    }
}

impl Content {
    /// The path of its town file, and those of its mods' manifests in the order in which they were given.
    pub(crate) fn read_from(&self) -> (&str, Vec<String>) {
        let path = |file| self.sources.path(Span::new(file, 0..0));
        let manifests = self.inputs().parts.iter().filter(|part| part.is_manifest()).map(|part| part.file);
        (path(1), BTreeSet::from_iter(manifests).into_iter().map(|file| path(file).into()).collect())
    }

    fn compressed(mut self) -> Self {
        self.sources.compress();
        self
    }

    pub(super) fn inputs(&self) -> &Inputs {
        (&*self.inputs as &dyn Any).downcast_ref().expect("all content comes from `read_town`")
    }

    /// Reads it again in part, with no mods. Returns `None` if it has none.
    pub(crate) fn without_mods(&self) -> Option<Result<Self, Issues>> {
        let read = || {
            Reading::of(self, false, self.patches()).finish_with_errors(&mut Afresh).map(Self::with_stand_ins)
        };
        (!self.mods.is_empty()).then(read)
    }
}
