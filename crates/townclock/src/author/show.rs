//! Shows a part of a town as it stands after templates and mods, with where each piece came from.

use std::fmt::Write;

use super::ids::id_of;
use super::inheritance::{self, name_schedules};
use super::native::{Afresh, Assembled, assemble};
use super::patch::{Missing, SECTIONS, find_child, section_of};
use super::reading::Reading;
use crate::content::CellEdit;
use crate::space::{CellShape, Grid, Moves, PLAIN_COST};
use crate::text::{Decimal, Json, JsonKind, Locator, Member, Name, Span, find_id};
use crate::{Content, Error, ErrorKind};

/// The widest that a value may be and still stand on one line.
const ONE_LINE: usize = 100;
/// The letters that stand for a map's terrain costs.
const COST_LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A part of a town, in two forms.
pub struct Shown {
    /// JSON with comments, which say where each line came from.
    pub text: String,
    /// One JSON object: the `value`, and the `origins` of its pieces.
    pub json: String,
}

/// Shows what a patch with this target would find.
///
/// # Errors
/// If there is no such thing.
pub fn show(content: &Content, target: &str) -> Result<Shown, Error> {
    let Reading { sections, mut loader, mut report } = Reading::of(content, true, content.patches());
    let town = assemble(sections, &mut loader, &mut report, &mut Afresh);
    let value = find(&town, target).map_err(|missing| {
        Error::new(ErrorKind::UnknownName, missing.finding(Span::default(), &mut report).sentence())
    })?;
    let templates = town.sections.templates.iter().map(|json| (json.span, id_of(json))).collect();
    let mut writer =
        Writer { locator: loader.sources.locator(), templates, text: String::new(), origins: Vec::new() };
    writer.write(&value, (target.trim_matches('/'), ""), 0, "");
    let json =
        Json::object([("ok", true.into()), ("value", value), ("origins", writer.origins.into())]).to_string();
    Ok(Shown { text: writer.text, json })
}

fn find(town: &Assembled, target: &str) -> Result<Json, Missing> {
    let (section, mut rest) = section_of(target)?;
    let (mut node, mut path) = (whole_section(town, section), section.to_owned());
    if rest.is_empty()
        && let JsonKind::List(items) = &mut node.kind
    {
        items.iter_mut().for_each(|item| write_out(town, section, item));
    }
    while !rest.is_empty() {
        let (index, name, after) = find_child(&node, rest).ok_or_else(|| Missing::new(&node, &path, rest))?;
        node = node.as_list().map_or_else(|| &node.members()[index].value, |items| &items[index]).clone();
        if SECTIONS.iter().any(|&(section, _)| section == path) {
            write_out(town, section, &mut node);
        }
        (path, rest) = (format!("{path}/{name}"), after);
    }
    Ok(node)
}

pub(super) fn whole_section(Assembled { town, sections, ground, .. }: &Assembled, name: &str) -> Json {
    let list = match name {
        "facts" => return JsonKind::Object(sections.facts.clone()).into(),
        "conditions" => return JsonKind::Object(sections.conditions.clone()).into(),
        "portals" => {
            let warps = ground.warps.iter().flat_map(|(world, warp)| {
                warp.cells.iter().map(|&cell| warp.as_portal(&town.world(*world).id, cell))
            });
            return sections.portals.iter().cloned().chain(warps).collect();
        }
        "npcs" => {
            return sections
                .npcs
                .iter()
                .chain(sections.entities.iter().filter(|json| super::is_npc(json)))
                .cloned()
                .collect();
        }
        "worlds" => &sections.worlds,
        "routines" => &sections.routines,
        "templates" => &sections.templates,
        "entities" => &sections.entities,
        "events" => &sections.events,
        "meetings" => &sections.meetings,
        "promises" => &sections.promises,
        _ => &sections.story,
    };
    list.clone().into()
}

/// Adds to an item what it inherits, or the ground that a map or a patch gives it.
fn write_out(town: &Assembled, section: &str, item: &mut Json) {
    item.parse_in_place();
    item.get_mut("schedules").into_iter().for_each(|schedules| name_schedules(schedules, "schedule"));
    if let Some(template) = item.given("template").and_then(|name| find_id(&town.templates, name.as_str()?)) {
        *item = inheritance::merged(item, template);
    }
    let id = id_of(item);
    let edits = Vec::from_iter(town.sections.cell_edits.iter().filter(|edit| edit.world == id));
    let grid = town.town.world_ids.get(&id).and_then(|world| town.ground.terrains[world.0 as usize].grid());
    if let Some(grid) =
        grid.filter(|_| section == "worlds" && (item.given("grid").is_none() || !edits.is_empty()))
    {
        item.put(Member::new("grid", drawn(grid, item.given("grid").unwrap_or(item).span, &edits)));
    }
}

/// A grid as a town file would have it. A row that `edits` change has the span of the last.
fn drawn(grid: &Grid, span: Span, edits: &[&CellEdit]) -> Json {
    let mut costs =
        Vec::from_iter(grid.costs().iter().copied().filter(|cost| ![0, PLAIN_COST].contains(cost)));
    costs.sort_unstable();
    costs.dedup();
    let letter = |&cost: &u32| match costs.binary_search(&cost) {
        Ok(index) => COST_LETTERS.chars().nth(index).unwrap_or('?'),
        Err(_) => {
            if cost == 0 {
                '#'
            } else {
                '.'
            }
        }
    };
    let rows = (grid.origin()[1]..).zip(grid.costs().chunks(grid.width() as usize)).map(|(y, row)| {
        let edit = edits.iter().rfind(|edit| edit.cells.iter().any(|&([_, own], _)| own == y));
        Json::from(String::from_iter(row.iter().map(letter))).at(edit.map_or(span, |edit| edit.span))
    });
    let mut json =
        Json::object([("origin", Json::from_iter(grid.origin())), ("rows", rows.collect())]).at(span);
    if grid.moves() == Moves::Eight && grid.tiling().is_none_or(|tiling| tiling.shape != CellShape::Hexagon) {
        json.push("moves", 8);
    }
    grid.tiling().into_iter().flat_map(super::tiling_fields).for_each(|(key, word)| json.push(key, word));
    if !costs.is_empty() {
        json.push(
            "costs",
            Json::object(
                costs.iter().map(|cost| (letter(cost).to_string(), Decimal(i64::from(*cost) * 1_000).into())),
            ),
        );
    }
    json
}

struct Writer<'a> {
    locator: Locator<'a>,
    /// Where each template is written.
    templates: Vec<(Span, Name)>,
    text: String,
    origins: Vec<Json>,
}

impl Writer<'_> {
    /// `label` is its key as it is printed, and `comma` what follows it.
    fn write(&mut self, json: &Json, (path, label): (&str, &str), indent: usize, comma: &str) {
        let (line, origin) = (json.one_line(), self.origin(json.span, path));
        let children = children(json);
        if children.is_empty()
            || indent + label.len() + line.len() <= ONE_LINE && self.has_one_origin(json, json.span)
        {
            _ = writeln!(self.text, "{:indent$}{label}{line}{comma}{origin}", "");
            return;
        }
        let [open, close] = if json.is_object() { ['{', '}'] } else { ['[', ']'] };
        _ = writeln!(self.text, "{:indent$}{label}{open}{origin}", "");
        for (index, (name, label, child)) in children.iter().enumerate() {
            self.write(
                child,
                (&format!("{path}/{name}"), label),
                indent + 2,
                if index + 1 < children.len() { "," } else { "" },
            );
        }
        _ = writeln!(self.text, "{:indent$}{close}{comma}", "");
    }

    /// What reading has added has no place, and counts as of the same.
    fn has_one_origin(&self, json: &Json, whole: Span) -> bool {
        let is_within = json.span.file == 0
            || json.span.file == whole.file && self.template_of(json.span) == self.template_of(whole);
        is_within && children(json).iter().all(|(_, _, child)| self.has_one_origin(child, whole))
    }

    fn template_of(&self, span: Span) -> Option<&Name> {
        self.templates.iter().find(|(whole, _)| whole.holds(span)).map(|(_, id)| id)
    }

    /// Lists where a piece came from, and returns that as a comment.
    fn origin(&mut self, span: Span, path: &str) -> String {
        let ((file, line @ 1.., _), mod_id) = (self.locator.position(span), self.locator.mod_of(span)) else {
            return String::new();
        };
        let (mut comment, mut origin) = (
            format!("  // {file}:{line}"),
            Json::object([("target", path.into()), ("file", file.into()), ("line", line.into())]),
        );
        for (key, id) in [("template", self.template_of(span).map(|id| id.to_string())), ("mod", mod_id)] {
            if let Some(id) = id {
                comment += &format!(", {key} {id}");
                origin.push(key, id);
            }
        }
        self.origins.push(origin);
        comment
    }
}

/// Each with its name in a target, and its key as it is printed.
fn children(json: &Json) -> Vec<(String, String, &Json)> {
    let members = json.members().iter().filter(|member| !member.value.is_null());
    let members = members
        .map(|member| (member.key.to_string(), format!("{}: ", Json::from(&member.key)), &member.value));
    let name = |index: usize, item| super::formats::item_id(item).unwrap_or_else(|| index.to_string());
    members
        .chain(
            json.as_list()
                .unwrap_or_default()
                .iter()
                .enumerate()
                .map(|(index, item)| (name(index, item), String::new(), item)),
        )
        .collect()
}
