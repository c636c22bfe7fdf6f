//! Quick fixes: the changes that the proof has tried, and the names that an issue's help offers.

use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, Location, TextEdit, WorkspaceEdit};
use townclock::tools::language::{Analysis, suggestions, suggestions_in_cell};

use super::diagnostics::Problem;
use super::places::{Places, path_of_uri};
use super::workspace::Workspace;
use crate::watch::resolve;

pub fn quick_fixes(workspace: &Workspace, params: &CodeActionParams) -> Option<Vec<CodeAction>> {
    let file = resolve(&path_of_uri(params.text_document.uri.as_str())?);
    // Editors ask about the cursor, which is seldom right on the underline.
    let is_near = |problem: &&Problem| {
        let own = problem.diagnostic.range;
        problem.file == file
            && own.start.line <= params.range.end.line
            && params.range.start.line <= own.end.line
    };
    let (mut actions, mut places) = (Vec::<CodeAction>::new(), workspace.places());
    for project in &workspace.projects {
        // An older proof's edits are for other text.
        let findings = project.findings.iter().filter(|_| project.is_proved);
        for problem in project.problems.iter().chain(findings).filter(is_near) {
            let found = fixes(problem, &project.analysis, &mut places);
            let is_preferred = Some(found.len() == 1);
            for (title, edit) in found {
                if actions.iter().all(|earlier| earlier.edit.as_ref() != Some(&edit)) {
                    let (kind, diagnostics) =
                        (Some(CodeActionKind::QUICKFIX), Some(vec![problem.diagnostic.clone()]));
                    actions.push(CodeAction {
                        title,
                        kind,
                        diagnostics,
                        edit: Some(edit),
                        is_preferred,
                        ..CodeAction::default()
                    });
                }
            }
        }
    }
    Some(actions)
}

fn fixes(
    Problem { issue, bytes, .. }: &Problem,
    analysis: &Analysis,
    places: &mut Places,
) -> Vec<(String, WorkspaceEdit)> {
    let mut found = Vec::new();
    for fix in issue.fixes.iter().filter(|fix| !fix.edits.is_empty()) {
        let edits = fix
            .edits
            .iter()
            .map(|edit| (places.file(analysis, &edit.file).location(&edit.bytes), edit.new_text.clone()));
        found.push((fix.description.clone(), workspace_edit(edits)));
    }
    let is_sheet = analysis.is_sheet(&issue.file);
    if is_sheet || !analysis.is_edited_elsewhere(&issue.file) {
        let suggest = if is_sheet { suggestions_in_cell } else { suggestions };
        let file = places.file(analysis, &issue.file);
        for (name, part, text) in suggest(issue, file.text.body().get(bytes.clone()).unwrap_or_default()) {
            let location = file.location(&(bytes.start + part.start..bytes.start + part.end));
            found.push((format!("Change to `{name}`"), workspace_edit([(location, text)].into_iter())));
        }
    }
    found
}

/// Each edit is a place, and the text that replaces what is there.
pub fn workspace_edit(edits: impl Iterator<Item = (Location, String)>) -> WorkspaceEdit {
    let mut all = WorkspaceEdit::default();
    for (Location { uri, range }, text) in edits {
        all.changes.get_or_insert_default().entry(uri).or_default().push(TextEdit::new(range, text));
    }
    all
}
