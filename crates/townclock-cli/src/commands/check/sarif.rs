//! Findings as a SARIF 2.1.0 log, with all that GitHub's code scanning requires of one.

use std::collections::BTreeMap;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use townclock::tools::baseline::{Baseline, ComparedFinding};
use townclock::{Fix, Issue, Severity, tools};

use super::findings::{Findings, npcs_of, whats_new};
use super::location::{Location, Locations, RepositoryPath};
use super::{Args, codes, text};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn log(args: &Args, findings: &Findings) -> Value {
    let (locations, issues) = (Locations::new(args), &findings.report.issues);
    let named =
        findings.content.as_ref().map(|content| Baseline::default().compare(content, issues).findings);
    let results = findings.iter().enumerate().map(|(index, (issue, compared))| {
        let mut result = result(args, issue, compared, &locations);
        // GitHub's uploader adds the one fingerprint that it reads, and warns if that is there already.
        if let Some(entry) = named.as_ref().and_then(|named| named[index].new.first()) {
            result["partialFingerprints"] = json!({"townclock/v1": format!("{}: {entry}", issue.code)});
        }
        result
    });
    let driver = json!({
        "name": "Townclock",
        "semanticVersion": env!("CARGO_PKG_VERSION"),
        "rules": Value::from_iter(tools::codes().map(rule)),
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": Value::from_iter(results)}],
    })
}

fn rule((code, severity): (&str, Severity)) -> Value {
    let meaning = codes::meaning(code).unwrap_or(code);
    json!({
        "id": code,
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": format!("{meaning}.")},
        "help": {"text": format!("{meaning}. Townclock's manual says how to mend `{code}`, on its page Diagnostics.")},
        "defaultConfiguration": {"level": severity.name()},
    })
}

fn result(args: &Args, issue: &Issue, compared: &ComparedFinding, locations: &Locations) -> Value {
    let Location { path, line, column, end_column } = locations.of(issue);
    let help = issue.help.as_ref().map(|help| format!("help: {help}"));
    let parts = Vec::from_iter([issue.message.clone()].into_iter().chain(whats_new(compared)).chain(help));
    let mut result = json!({
        "ruleId": issue.code,
        "ruleIndex": tools::codes().position(|(code, _)| code == issue.code),
        "level": issue.severity.name(),
        "message": message(&parts.join("\n")),
        "locations": [{"physicalLocation": {
            "artifactLocation": artifact(&path),
            "region": region([line, column, line, end_column]),
        }}],
        "properties": {"npcs": npcs_of(issue)},
    });
    if let Some(call) = text::replay(args, issue) {
        result["properties"]["seeIt"] = call.into();
    }
    let fixes =
        Vec::from_iter(issue.fixes.iter().filter(|one| !one.edits.is_empty()).map(|one| fix(one, locations)));
    if !fixes.is_empty() {
        result["fixes"] = fixes.into();
    }
    result
}

fn fix(fix: &Fix, locations: &Locations) -> Value {
    let mut by_file = BTreeMap::<&str, Vec<Value>>::new();
    for edit in &fix.edits {
        let region = region([edit.line, edit.column, edit.end_line, edit.end_column]);
        let replacement = json!({"deletedRegion": region, "insertedContent": {"text": edit.new_text}});
        by_file.entry(&edit.file).or_default().push(replacement);
    }
    let changes = by_file.into_iter().map(|(file, replacements)| {
        json!({"artifactLocation": artifact(&locations.path(Path::new(file))), "replacements": replacements})
    });
    json!({"description": message(&fix.description), "artifactChanges": Value::from_iter(changes)})
}

fn region([line, column, end_line, end_column]: [u32; 4]) -> Value {
    json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column})
}

/// A single brace would begin a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn artifact(RepositoryPath { text, is_outside }: &RepositoryPath) -> Value {
    let uri = utf8_percent_encode(text, ESCAPED).to_string();
    match is_outside {
        false => json!({"uri": uri, "uriBaseId": "%SRCROOT%"}),
        true if text.starts_with("//") => json!({"uri": format!("file:{uri}")}),
        true if text.starts_with('/') => json!({"uri": format!("file://{uri}")}),
        // It begins with a drive.
        true => json!({"uri": format!("file:///{}", uri.replacen("%3A", ":", 1))}),
    }
}
