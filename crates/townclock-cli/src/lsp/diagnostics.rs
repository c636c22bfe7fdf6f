//! Issues as diagnostics, and which of them the editor has been sent.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

use lsp_server::Notification;
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, Position, Uri,
};
use townclock::tools::language::Analysis;
use townclock::{Files, Issue, Severity};

use super::places::Places;
use super::transport;
use super::workspace::Workspace;
use crate::failure::Outcome;

/// The most other places that one diagnostic points to.
const MOST_RELATED: usize = 20;

/// An issue, placed in the editor's terms.
pub struct Problem {
    pub issue: Issue,
    /// It is resolved.
    pub file: PathBuf,
    pub uri: Uri,
    /// What the issue underlined when it was found.
    pub bytes: Range<usize>,
    pub diagnostic: Diagnostic,
}

impl Problem {
    pub fn new(issue: Issue, analysis: &Analysis, places: &mut Places, files: &dyn Files) -> Self {
        let own = places.file(analysis, &issue.file);
        let start = own.text.offset_of_letter(issue.line, issue.column);
        let bytes = start..start + issue.excerpt.as_ref().map_or(0, |excerpt| excerpt.underline.len());
        let (file, uri, range) = (own.resolved.clone(), own.uri.clone(), own.text.range(&bytes));

        let mut related = Vec::new();
        for (name, path, bytes) in analysis.also_affected(&issue, MOST_RELATED) {
            let location = places.file(analysis, &path).location(&bytes);
            related
                .push(DiagnosticRelatedInformation { location, message: format!("It also affects {name}") });
        }
        if issue.code == "duplicate-id" {
            let index = analysis.names(files);
            let all = index.mention_at(&issue.file, start).map(|mention| index.definitions(&mention));
            let others = all.iter().flatten().map(|other| places.location(&other.at));
            let others = others
                .filter(|other| other.uri != uri || !(range.start..=range.end).contains(&other.range.start));
            let message = "The other is here";
            related.extend(
                others.map(|location| DiagnosticRelatedInformation { location, message: message.into() }),
            );
        }

        let mut message = issue.message.clone();
        message.extend(issue.is_brought_by_mods.then(|| match &issue.mod_id {
            Some(id) => format!(" (mod `{id}`)"),
            None => " (only with mods)".into(),
        }));
        message.extend(issue.help.as_ref().map(|help| format!("\nhelp: {help}")));
        let is_error = issue.severity == Severity::Error;
        let diagnostic = Diagnostic {
            range,
            severity: Some(if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
            code: Some(NumberOrString::String(issue.code.into())),
            source: Some("townclock".into()),
            message,
            related_information: Some(related).filter(|related| !related.is_empty()),
            ..Diagnostic::default()
        };
        Self { issue, file, uri, bytes, diagnostic }
    }

    /// Moves it with the text, when `old` has been replaced by what ends at `new_end`. Returns false if the edit took
    /// away its start.
    pub fn follow_edit(&mut self, old: lsp_types::Range, new_end: Position) -> bool {
        let moved = |at: Position| match at.line - old.end.line {
            0 => Position::new(new_end.line, new_end.character + (at.character - old.end.character)),
            lines => Position::new(new_end.line + lines, at.character),
        };
        let lsp_types::Range { start, end } = &mut self.diagnostic.range;
        if (old.start..old.end).contains(start) {
            return false;
        }
        *end = if *end > old.end || *start >= old.end { moved(*end) } else { old.start.min(*end) };
        *start = if *start >= old.end { moved(*start) } else { *start };
        true
    }
}

/// What the editor shows, by URI.
#[derive(Default)]
pub struct Published(BTreeMap<Uri, Vec<Diagnostic>>);

impl Published {
    /// Sends the diagnostics of each file whose have changed.
    pub fn update(&mut self, workspace: &Workspace) -> Outcome {
        let (mut wanted, mut said) = (BTreeMap::<&Uri, Vec<&Diagnostic>>::new(), BTreeSet::new());
        for project in &workspace.projects {
            // A town that is also read with a mod has its own issues twice.
            let own = Vec::from_iter(
                project.problems.iter().chain(&project.findings).filter(|one| !said.contains(&cause(one))),
            );
            for problem in own {
                let uri = workspace.documents.get(&problem.file).map_or(&problem.uri, |open| &open.uri);
                wanted.entry(uri).or_default().push(&problem.diagnostic);
                said.insert(cause(problem));
            }
        }
        let cleared = Vec::from_iter(self.0.extract_if(.., |uri, _| !wanted.contains_key(uri)));
        cleared.iter().try_for_each(|(uri, _)| send(uri, &[]))?;
        for (uri, diagnostics) in wanted {
            if self.0.get(uri).is_none_or(|shown| !shown.iter().eq(diagnostics.iter().copied())) {
                send(uri, &diagnostics)?;
                self.0.insert(uri.clone(), diagnostics.into_iter().cloned().collect());
            }
        }
        Ok(())
    }

    /// Has a file's diagnostics sent again, since some editors drop them when it is opened or closed.
    pub fn forget(&mut self, uri: &Uri) {
        self.0.get_mut(uri).into_iter().for_each(Vec::clear);
    }
}

fn cause(problem: &Problem) -> (Position, &str, &PathBuf) {
    (problem.diagnostic.range.start, problem.issue.code, &problem.file)
}

fn send(uri: &Uri, diagnostics: &[&Diagnostic]) -> Outcome {
    let params = serde_json::json!({"uri": uri, "diagnostics": diagnostics});
    transport::send(Notification { method: PublishDiagnostics::METHOD.into(), params })
}
