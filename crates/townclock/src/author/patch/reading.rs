//! Reads an item of `patch`.

use super::{Action, Anchor, Edit, Missing, section_of};
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::author::worlds::{letter_costs, origin};
use crate::content::{Cell, CellEdit};
use crate::space::{MAX_COORDINATE, PLAIN_COST, Point, UNIT};
use crate::text::{Code, Finding, Json};

const ACTIONS: [&str; 4] = ["add", "set", "remove", "cells"];

pub(in crate::author) enum AnyEdit {
    Tree(Edit),
    Cells(CellEdit),
}

pub(in crate::author) fn read_edit(json: &Json, report: &mut Report) -> Option<AnyEdit> {
    report.object(json, "an edit", &[fields::EDIT, fields::ALLOW])?;
    let target = report.required(json, "an edit", "target")?;
    let (text, span) = (report.filled_text(target)?, target.span);
    let (section, path) = section_of(&text).map_err(|missing: Missing| missing.report(span, report)).ok()?;
    let is_optional = report.flag(json.given("optional")).unwrap_or(false);
    let mut given = ACTIONS.into_iter().filter_map(|key| Some((key, json.given(key)?)));
    let Some((key, value)) = given.next() else {
        let message = "an edit needs one of `add`, `set`, `remove` and `cells`";
        return report.fail(Finding::new(Code::MissingField, json.span, message));
    };
    given.for_each(|(other, _)| report.not_both(json, "an edit", [key, other]));
    let action = match (key, anchor(json, report)) {
        ("add", anchor) => Action::Add(value.clone(), anchor),
        (_, Some(Anchor { id, .. })) => {
            return report.bad_value(id.span, "only `add` takes `before` or `after`");
        }
        ("set", None) => Action::Set(value.clone()),
        ("remove", None) if value.as_bool() == Some(true) => Action::Remove,
        ("remove", None) => return report.expected(value, "true, with what to remove named in `target`"),
        _ => {
            let world = path.strip_suffix("/grid").or(path.strip_suffix("/mesh")).unwrap_or(path);
            if section != "worlds" || world.is_empty() || world.contains('/') {
                return report.bad_value(span, "the target of `cells` is a world, such as `worlds/town`");
            }
            return Some(AnyEdit::Cells(CellEdit {
                world: world.into(),
                cells: cells(value, report)?,
                height: report.number(value.given("height"), -MAX_COORDINATE * UNIT..=MAX_COORDINATE * UNIT),
                is_optional,
                span,
            }));
        }
    };
    Some(AnyEdit::Tree(Edit { section, path: path.into(), span, action, is_optional }))
}

fn anchor(json: &Json, report: &mut Report) -> Option<Anchor> {
    report.not_both(json, "an edit", ["before", "after"]);
    let id = json.given("before").or(json.given("after")).filter(|id| report.text(*id).is_some())?;
    Some(Anchor { id: id.clone(), is_before: json.given("before").is_some() })
}

fn cells(json: &Json, report: &mut Report) -> Option<Vec<([i32; 2], Cell)>> {
    report.object(json, "`cells`", &[fields::CELLS])?;
    let [left, top] = json.given("origin").map_or(Some([0, 0]), |json| origin(json, report))?;
    let legend = json.given("costs").map_or(Some(Vec::new()), |json| letter_costs(json, report))?;
    let rows = report.required(json, "`cells`", "rows");
    let mut cells = Vec::new();
    for (y, row) in (top..).zip(report.filled_list(rows, "rows")?) {
        for (x, letter) in (left..).zip(report.text(row)?.chars()).filter(|&(_, letter)| letter != '?') {
            report.bounded(Point::cell(x, y), row.span)?;
            let cell = match (legend.iter().rfind(|(own, _)| *own == letter), letter) {
                (Some(&(_, cost)), _) => Cell::Cost(cost),
                (None, '.') => Cell::Cost(PLAIN_COST),
                (None, '#' | ' ') => Cell::Wall,
                (None, _) => Cell::Letter(letter),
            };
            cells.push(([x, y], cell));
        }
    }
    Some(cells)
}
