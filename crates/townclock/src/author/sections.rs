//! Follows `include`, and sorts what the files hold into sections.

use std::collections::BTreeSet;
use std::io;

use super::files::{File, FileLoader, read_encoding};
use super::formats::{self, LooseSchedule};
use super::report::Report;
use super::schema::fields::{ALLOW, PREAMBLE, SECTIONS, SETTINGS};
use crate::text::{Code, Finding, Json, JsonKind, Member, Span};

const WORLD_MARKS: &[&str] = &["grid", "network", "places", "kind", "scale"];
const NPC_MARKS: &[&str] = &["schedules", "routine", "bindings", "state", "tags", "meta", "speed", "name"];

/// What all of a town's files hold: the town file's own first, and then each include's.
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
    pub npcs: Vec<Json>,
    pub loose_schedules: Vec<LooseSchedule>,
    pub events: Vec<Json>,
    pub story: Vec<Json>,
    pub entities: Vec<Json>,
}

impl FileLoader<'_> {
    /// Returns `None` if the town file is too broken to read on.
    pub fn gather(
        &mut self,
        path: &str,
        bytes: io::Result<Vec<u8>>,
        report: &mut Report,
    ) -> Option<Sections> {
        let mut town = self.load_town(path, bytes, report)?.json(report)?;
        if town.is_object() {
            let format = report.required(&town, "a town", "format");
            check_format(format, report)?;
        }
        report.object(&town, "a town", &[PREAMBLE, SETTINGS, SECTIONS, ALLOW])?;
        report.allowances.extend_to_all_files(town.span);
        self.encoding = read_encoding(town.given("encoding"), report)?;
        let mut sections = Sections::default();
        let mut pending = self.find_all(&sections.take_from(&mut town, report), report);
        pending.reverse();
        let mut included = BTreeSet::from([path.to_owned()]);
        while let Some(found) = pending.pop() {
            if found.as_ref().is_some_and(|(path, _)| !included.insert(path.clone())) {
                continue;
            }
            match found.and_then(|(path, named_at)| self.include(&path, named_at, &mut sections, report)) {
                Some(includes) => pending.extend(self.find_all(&includes, report).into_iter().rev()),
                None => report.mark_all_incomplete(),
            }
        }
        Some(Sections { settings: town, ..sections })
    }

    /// Returns the file's own includes, or nothing if it could not be read.
    fn include(
        &mut self,
        path: &str,
        named_at: Span,
        sections: &mut Sections,
        report: &mut Report,
    ) -> Option<Vec<Json>> {
        let extension = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        if ["xlsx", "xls", "ods", "numbers"].contains(&&*extension) {
            let finding = Finding::new(Code::BadValue, named_at, format!("`{path}` is a workbook"));
            return report.fail(finding.help("save the sheet as CSV, and include that".to_owned()));
        }
        let file = self.load(path, named_at, report)?;
        if ["csv", "tsv", "tab", "txt"].contains(&&*extension) && !file.text.trim_start().starts_with('{') {
            sections.loose_schedules.extend(self.sheet(&file, report)?);
            return Some(Vec::new());
        }
        Some(sections.include(file.json(report)?, report))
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
    fn include(&mut self, json: Json, report: &mut Report) -> Vec<Json> {
        match json.kind {
            JsonKind::List(items) => {
                items.into_iter().flat_map(|item| self.include_one(item, report)).collect()
            }
            _ => self.include_one(json, report),
        }
    }

    fn include_one(&mut self, mut json: Json, report: &mut Report) -> Vec<Json> {
        let has = |keys: &[&str]| {
            json.members().iter().any(|member| keys.iter().any(|key| key.eq_ignore_ascii_case(&member.key)))
        };
        let is_one_thing = has(&["id"]);
        let is_blank =
            json.is_object() && json.members().iter().all(|member| PREAMBLE.contains(&&*member.key));
        let (is_part, is_world, is_npc) = (has(SECTIONS) || is_blank, has(WORLD_MARKS), has(NPC_MARKS));
        if check_format(json.given("format"), report).is_none() {
            report.mark_all_incomplete();
        } else if !is_one_thing && formats::is_definition(&json) {
            PREAMBLE.iter().for_each(|key| drop(json.remove(key)));
            self.loose_schedules.extend(formats::read_definition(json, report));
        } else if is_part && !(is_one_thing && (is_world || is_npc)) {
            report.object(&json, "an included file", &[PREAMBLE, SECTIONS]);
            return self.take_from(&mut json, report);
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
    fn take_from(&mut self, file: &mut Json, report: &mut Report) -> Vec<Json> {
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
            ("npcs", "NPC", &mut self.npcs),
            ("events", "event", &mut self.events),
            ("story", "beat", &mut self.story),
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
        take("include").map_or(Vec::new(), |includes| includes.one_or_many().to_vec())
    }
}
