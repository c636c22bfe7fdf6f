//! Follows `include`, and sorts what the files hold into sections.

use std::collections::BTreeSet;
use std::io;

use super::files::{File, FileLoader, read_encoding};
use super::formats::{self, LooseSchedule};
use super::ids::id_of;
use super::mods::Manifest;
use super::patch::{self, AnyEdit, Edit};
use super::report::Report;
use super::schema::fields::{ALLOW, ENTITY, MOD, NPC, PATCH, PREAMBLE, SECTIONS, SETTINGS};
use super::worlds::{CellBudget, DoorPoints, MapWorld, MapWorlds};
use crate::content::CellEdit;
use crate::text::{Code, Finding, Json, JsonKind, Member, Name, Span};

const WORLD_MARKS: &[&str] = &["grid", "network", "mesh", "places", "kind", "scale"];
const NPC_MARKS: &[&str] =
    &["schedules", "routine", "template", "bindings", "state", "tags", "meta", "speed", "name"];

/// A file that holds sections or schedules.
#[derive(Clone, Copy)]
pub(super) struct Part {
    /// Its number among the sources.
    pub file: u32,
    kind: PartKind,
}

#[derive(Clone, Copy, PartialEq)]
enum PartKind {
    Town,
    Mod,
    Included,
    Sheet,
    Patch,
}

impl Part {
    pub fn is_manifest(self) -> bool {
        self.kind == PartKind::Mod
    }

    pub fn of_patch(file: File) -> Self {
        Self { file: file.number, kind: PartKind::Patch }
    }
}

/// What all of a town's files hold: the town file's own first, then each include's, each mod's and each patch's.
#[derive(Default)]
pub(super) struct Sections {
    /// The town file, with its sections taken out.
    pub settings: Json,
    pub facts: Vec<Member>,
    pub conditions: Vec<Member>,
    pub worlds: Vec<Json>,
    pub maps: Vec<Json>,
    pub portals: Vec<Json>,
    pub routines: Vec<Json>,
    pub templates: Vec<Json>,
    /// Those that are [brief](is_brief) stay [unparsed](Json::parsed), unless something changes them.
    pub npcs: Vec<Json>,
    pub loose_schedules: Vec<LooseSchedule>,
    pub events: Vec<Json>,
    pub meetings: Vec<Json>,
    pub story: Vec<Json>,
    pub promises: Vec<Json>,
    pub entities: Vec<Json>,
    pub edits: Vec<Edit>,
    pub cell_edits: Vec<CellEdit>,
    /// The files that these came from.
    pub parts: Vec<Part>,
    pub mods: Vec<Name>,
    /// The ground of those of `worlds` that are maps.
    pub map_worlds: MapWorlds,
}

impl FileLoader<'_> {
    /// Returns `None` if the town file is too broken to read on.
    pub fn gather(
        &mut self,
        path: &str,
        bytes: io::Result<Vec<u8>>,
        mods: &[String],
        report: &mut Report,
    ) -> Option<Sections> {
        let (mut sections, mut included) = (Sections::default(), BTreeSet::from([path.to_owned()]));
        let town = Part { file: self.load_town(path, bytes, report)?.number, kind: PartKind::Town };
        let includes = self.take_part(town, None, &mut sections, report)?;
        self.follow_includes(&includes, &mut included, &mut sections, report);
        for Manifest { file, json, .. } in self.load_mods(mods, report) {
            included.insert(self.sources.path(json.span).into());
            match self.take_part(
                Part { file: file.number, kind: PartKind::Mod },
                Some(json),
                &mut sections,
                report,
            ) {
                Some(includes) => self.follow_includes(&includes, &mut included, &mut sections, report),
                None => report.mark_all_incomplete(),
            }
        }
        Some(sections)
    }

    /// `included` holds the paths of the files that have been taken in, since each is only once.
    fn follow_includes(
        &mut self,
        includes: &[Json],
        included: &mut BTreeSet<String>,
        sections: &mut Sections,
        report: &mut Report,
    ) {
        let mut pending = self.find_all(includes, report);
        pending.reverse();
        while let Some(found) = pending.pop() {
            if found.as_ref().is_some_and(|(path, _)| !included.insert(path.clone())) {
                continue;
            }
            let part = found.and_then(|(path, named_at)| self.included_part(&path, named_at, report));
            match part.and_then(|part| self.take_part(part, None, sections, report)) {
                Some(includes) => pending.extend(self.find_all(&includes, report).into_iter().rev()),
                None => report.mark_all_incomplete(),
            }
        }
    }

    fn included_part(&mut self, path: &str, named_at: Span, report: &mut Report) -> Option<Part> {
        let extension = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        if ["xlsx", "xls", "ods", "numbers"].contains(&&*extension) {
            let finding = Finding::new(Code::BadValue, named_at, format!("`{path}` is a workbook"));
            return report.fail(finding.help("save the sheet as CSV, and include that".to_owned()));
        }
        let file = self.load(path, named_at, report)?;
        let is_sheet =
            ["csv", "tsv", "tab", "txt"].contains(&&*extension) && !file.text.trim_start().starts_with('{');
        Some(Part { file: file.number, kind: if is_sheet { PartKind::Sheet } else { PartKind::Included } })
    }

    /// Sorts what a file holds into `sections`. Returns its includes, or nothing if it could not be read.
    pub fn take_part(
        &mut self,
        part: Part,
        parsed: Option<Json>,
        sections: &mut Sections,
        report: &mut Report,
    ) -> Option<Vec<Json>> {
        sections.parts.push(part);
        let file = self.file(part.file);
        if part.kind == PartKind::Sheet {
            sections.loose_schedules.extend(self.sheet(&file, report)?);
            return Some(Vec::new());
        }
        let mut json = parsed.or_else(|| self.sections(&file, is_brief, report))?;
        match part.kind {
            PartKind::Town => {
                if json.is_object() {
                    let format = report.required(&json, "a town", "format");
                    check_format(format, report)?;
                }
                report.object(&json, "a town", &[PREAMBLE, SETTINGS, SECTIONS, ALLOW])?;
                report.allowances.extend_to_all_files(json.span);
                self.encoding = read_encoding(json.given("encoding"), report)?;
                let includes = sections.take_from(&mut json, false, report);
                sections.settings = json;
                return Some(includes);
            }
            PartKind::Mod => {
                check_format(json.given("format"), report)?;
                report.object(&json, "a mod", &[PREAMBLE, MOD, SECTIONS, PATCH, ALLOW]);
                sections.mods.push(id_of(&json));
            }
            PartKind::Patch => {
                _ = report.object(&json, "a patch", &[PREAMBLE, SECTIONS, PATCH, &["meta"]])?
            }
            PartKind::Included | PartKind::Sheet => {
                let may_patch = self.sources.mod_of(json.span).is_some();
                return Some(sections.include(json, may_patch, report));
            }
        }
        Some(sections.take_from(&mut json, true, report))
    }

    #[cfg(feature = "csv")]
    fn sheet(&mut self, file: &File, report: &mut Report) -> Option<Vec<LooseSchedule>> {
        let mut names = Default::default();
        let schedules = formats::read_sheet(file, &mut names, report);
        self.sources.name_cells(file.span(0..0), names);
        schedules
    }

    #[cfg(not(feature = "csv"))]
    fn sheet(&mut self, file: &File, report: &mut Report) -> Option<Vec<LooseSchedule>> {
        report.lacks_feature(file.span(0..0), "csv")
    }
}

/// Whether an NPC has only native fields, and no schedules of her own. Crowds are made of those, and they are quick to
/// parse again.
fn is_brief(npc: &Json) -> bool {
    let is_plain = |key: &str| key != "schedules" && (ENTITY.contains(&key) || NPC.contains(&key));
    npc.members().iter().all(|member| is_plain(&member.key))
}

/// Returns `None` for a later format, where every other message would mislead.
fn check_format(format: Option<&Json>, report: &mut Report) -> Option<()> {
    let Some(format) = format else { return Some(()) };
    match format.as_integer() {
        Some(1) => Some(()),
        Some(later @ 2..) => report
            .bad_value(format.span, format!("this version of Townclock reads format 1, not format {later}")),
        _ => report.expected(format, "the number 1").or(Some(())),
    }
}

impl Sections {
    /// Takes in an included file, which is recognised by its shape, and gives its own includes.
    fn include(&mut self, json: Json, may_patch: bool, report: &mut Report) -> Vec<Json> {
        match json.kind {
            JsonKind::List(items) => {
                items.into_iter().flat_map(|item| self.include_one(item, may_patch, report)).collect()
            }
            _ => self.include_one(json, may_patch, report),
        }
    }

    fn include_one(&mut self, mut json: Json, may_patch: bool, report: &mut Report) -> Vec<Json> {
        if matches!(json.kind, JsonKind::Unparsed { .. }) {
            self.npcs.push(json);
            return Vec::new();
        }
        let has = |keys: &[&str]| {
            json.members().iter().any(|member| keys.iter().any(|key| key.eq_ignore_ascii_case(&member.key)))
        };
        let is_one_thing = has(&["id"]);
        let is_blank =
            json.is_object() && json.members().iter().all(|member| PREAMBLE.contains(&&*member.key));
        let (is_part, is_world, is_npc) =
            (has(SECTIONS) || has(PATCH) || is_blank, has(WORLD_MARKS), has(NPC_MARKS));
        let has_sections = is_part && !(is_one_thing && (is_world || is_npc));
        // In anything else, `npcs` is only an unknown field.
        if !has_sections && let Some(Json { kind: JsonKind::List(items), .. }) = json.get_mut("npcs") {
            items.iter_mut().for_each(Json::parse_in_place);
        }
        if check_format(json.given("format"), report).is_none() {
            report.mark_all_incomplete();
        } else if !is_one_thing && formats::is_definition(&json) {
            PREAMBLE.iter().for_each(|key| drop(json.remove(key)));
            self.loose_schedules.extend(formats::read_definition(json, report));
        } else if has_sections {
            report.object(
                &json,
                "an included file",
                &[PREAMBLE, SECTIONS, if may_patch { PATCH } else { &[] }],
            );
            return self.take_from(&mut json, may_patch, report);
        } else if is_world || is_npc {
            PREAMBLE.iter().for_each(|key| drop(json.remove(key)));
            let is_world = is_world && json.given("schedules").is_none();
            if is_world { &mut self.worlds } else { &mut self.npcs }.push(json);
        } else {
            let help = "an included file holds sections such as `npcs`, or one NPC with `schedules`, \
                        or one world with `grid`, `network` or `places`";
            report.add(
                Finding::new(Code::BadValue, json.span, "cannot tell what this is").help(help.to_owned()),
            );
            report.mark_all_incomplete();
        }
        Vec::new()
    }

    /// Moves the sections out of a file, and gives its includes.
    fn take_from(&mut self, file: &mut Json, may_patch: bool, report: &mut Report) -> Vec<Json> {
        let mut take = |key| file.remove(key).filter(|json| !json.is_null());
        for (key, kind, table) in
            [("facts", "fact", &mut self.facts), ("conditions", "condition", &mut self.conditions)]
        {
            let Some(json) = take(key) else { continue };
            match report.table(&json) {
                Some(members) => table.extend_from_slice(members),
                None => report.mark_incomplete(kind),
            }
        }
        for (key, kind, list) in [
            ("worlds", "world", &mut self.worlds),
            ("maps", "world", &mut self.maps),
            ("portals", "portal", &mut self.portals),
            ("routines", "routine", &mut self.routines),
            ("templates", "template", &mut self.templates),
            ("npcs", "NPC", &mut self.npcs),
            ("events", "event", &mut self.events),
            ("meetings", "meeting", &mut self.meetings),
            ("story", "beat", &mut self.story),
            ("promises", "promise", &mut self.promises),
            ("entities", "NPC", &mut self.entities),
        ] {
            match take(key) {
                Some(Json { kind: JsonKind::List(items), .. }) => list.extend(items),
                Some(other) => {
                    report.list(&other);
                    report.mark_incomplete(kind);
                }
                None => {}
            }
        }
        let edits = may_patch.then(|| take("patch")).flatten();
        for json in edits.as_ref().map_or(&[][..], Json::one_or_many) {
            match patch::read_edit(json, report) {
                Some(AnyEdit::Tree(edit)) => self.edits.push(edit),
                Some(AnyEdit::Cells(edit)) => self.cell_edits.push(edit),
                None => report.mark_all_incomplete(),
            }
        }
        take("include").map_or(Vec::new(), |includes| includes.one_or_many().to_vec())
    }

    pub fn door_points(&self) -> DoorPoints {
        DoorPoints::new(&self.portals, self.map_worlds.by_id.values().flat_map(|map| &map.warps))
    }

    /// Lists maps among the worlds, with any places and walls that the town adds to them. `budget` has their cells.
    pub fn add_maps<'m>(
        &mut self,
        maps: impl Iterator<Item = &'m MapWorld>,
        budget: CellBudget,
        report: &mut Report,
    ) {
        self.map_worlds = MapWorlds::new(maps, budget, &mut self.worlds, !self.maps.is_empty(), report);
    }
}
