//! How many findings each code and each NPC has, worst first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use townclock::{Issue, Severity};

use super::codes;
use super::findings::npcs_of;
use crate::table::Table;

pub struct Summary<'a> {
    /// Each row's others are the NPCs whom the code affects.
    by_code: Vec<Row<'a>>,
    /// A finding counts for everyone whom it affects. Each row's others are her codes.
    by_npc: Vec<Row<'a>>,
}

#[derive(Default)]
struct Row<'a> {
    name: &'a str,
    errors: usize,
    warnings: usize,
    others: BTreeSet<&'a str>,
}

impl<'a> Summary<'a> {
    pub fn of(issues: &'a [Issue]) -> Self {
        let (mut by_code, mut by_npc) = (BTreeMap::<_, Row>::new(), BTreeMap::<_, Row>::new());
        for issue in issues {
            by_code.entry(issue.code).or_default().add(issue, npcs_of(issue));
            npcs_of(issue)
                .into_iter()
                .for_each(|npc| by_npc.entry(npc).or_default().add(issue, [issue.code]));
        }
        let [by_code, by_npc] = [by_code, by_npc].map(|rows| {
            let mut rows = Vec::from_iter(rows.into_iter().map(|(name, row)| Row { name, ..row }));
            rows.sort_by_key(|row| Reverse((row.errors, row.warnings)));
            rows
        });
        Self { by_code, by_npc }
    }

    pub fn npc_count(&self) -> usize {
        self.by_npc.len()
    }

    pub fn code_table(&self) -> Table {
        let mut table = Table::new(&["Code", "Errors", "Warnings", "NPCs", "Meaning"]);
        for row in &self.by_code {
            let [errors, warnings, npcs] =
                [row.errors, row.warnings, row.others.len()].map(|count| count.to_string());
            table.row([row.name, &errors, &warnings, &npcs, codes::meaning(row.name).unwrap_or_default()]);
        }
        table
    }

    pub fn npc_table(&self, most_rows: usize) -> Table {
        let mut table = Table::new(&["NPC", "Errors", "Warnings", "Codes"]);
        for row in self.by_npc.iter().take(most_rows) {
            let codes = self.by_code.iter().map(|code| code.name).filter(|code| row.others.contains(code));
            table.row([
                row.name,
                &row.errors.to_string(),
                &row.warnings.to_string(),
                &Vec::from_iter(codes).join(", "),
            ]);
        }
        table
    }

    pub fn json(&self) -> Value {
        let rows = |rows: &[Row], [name, others]: [&str; 2]| {
            let row = |row: &Row| json!({name: row.name, "errors": row.errors, "warnings": row.warnings, others: row.others});
            Value::from_iter(rows.iter().map(row))
        };
        json!({"by_code": rows(&self.by_code, ["code", "npcs"]), "by_npc": rows(&self.by_npc, ["npc", "codes"])})
    }
}

impl<'a> Row<'a> {
    fn add(&mut self, issue: &Issue, others: impl IntoIterator<Item = &'a str>) {
        *if issue.severity == Severity::Error { &mut self.errors } else { &mut self.warnings } += 1;
        self.others.extend(others);
    }
}
