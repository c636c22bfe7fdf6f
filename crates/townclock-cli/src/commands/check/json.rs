//! The report as JSON: the library's own, and what only the command line knows.

use serde_json::{Value, json};
use townclock::tools::baseline::Entry;

use super::findings::Findings;
use super::fixing::Fixes;
use super::summary::Summary;
use super::{Args, fix_report};

pub fn report(args: &Args, findings: &Findings, fixes: Option<&Fixes>) -> String {
    let mut more = json!({"summary": Summary::of(&findings.report.issues).json()});
    if !args.codes.is_empty() || !args.npcs.is_empty() {
        more["filtered_out"] = findings.filtered_out.into();
    }
    if findings.has_baseline {
        let new = entries(findings.compared.iter().flat_map(|compared| &compared.new));
        more["baseline"] =
            json!({"accepted": findings.accepted, "new": new, "gone": entries(&findings.gone)});
    }
    if let Some(fixes) = fixes {
        more["fix"] = fix_report::json(args, fixes);
    }
    // The two objects are joined as text, since parsing would round the numbers of examples.
    let (report, more) = (findings.report.to_json(), more.to_string());
    format!("{},{}", &report[..report.len() - 1], &more[1..])
}

fn entries<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Value {
    let parse = |entry: &Entry| {
        serde_json::from_str::<Value>(&entry.to_json()).expect("the library writes valid JSON")
    };
    entries.into_iter().map(parse).collect()
}
