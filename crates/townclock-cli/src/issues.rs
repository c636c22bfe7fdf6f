//! A town's issues, shown as rustc shows its own.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde_json::Value;
use townclock::{Issue, Severity};

use crate::style::plain;

/// How many of them are errors.
pub fn errors(issues: &[Issue]) -> usize {
    issues.iter().filter(|issue| issue.severity == Severity::Error).count()
}

pub fn to_json(issue: &Issue) -> Value {
    serde_json::from_str(&issue.to_json()).expect("the library writes valid JSON")
}

/// The message, the line at fault with its underline, and any help. It has styles, and no final newline.
pub fn render(issue: &Issue) -> String {
    let level = if issue.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(plain(&issue.message)).id(issue.code));
    let (file, line, column) = (plain(&issue.file), issue.line as usize, issue.column as usize);
    let mut column_in_excerpt = column;
    if let Some(excerpt) = &issue.excerpt {
        let (text, underline) = (&excerpt.text, &excerpt.underline);
        let [before, marked, after] =
            [&text[..underline.start], &text[underline.clone()], &text[underline.end..]]
                .map(|part| part.split('\t').map(plain).collect::<Vec<_>>().join("\t"));
        let label = (!issue.field.is_empty()).then(|| plain(&issue.field));
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len()).label(label);
        let snippet = Snippet::source(format!("{before}{marked}{after}")).line_start(line).annotation(mark);
        column_in_excerpt = before.chars().count() + 1;
        group = group.element(snippet.path(&file));
    } else if line > 0 {
        group = group.element(Origin::path(&file).line(line).char_column(column));
    } else if !file.is_empty() {
        group = group.element(Origin::path(&file));
    }
    let origin = match &issue.mod_id {
        Some(id) => Some(format!("this comes from the mod `{}`", plain(id))),
        None => issue.is_brought_by_mods.then(|| "the town does not have this without its mods".into()),
    };
    let help = issue
        .help
        .iter()
        .map(|help| Level::HELP.message(plain(help)))
        .chain(origin.map(|note| Level::NOTE.message(note)));
    // The renderer counts the column within the excerpt, which for a long line is only a part of it.
    let [counted, actual] = [column_in_excerpt, column].map(|column| format!("{file}:{line}:{column}"));
    Renderer::styled().render(&[group.elements(help)]).replacen(&counted, &actual, 1)
}
