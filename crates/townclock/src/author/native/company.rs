//! `with`, `facing` and `where`, which name other entities.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::comparisons::is_true;
use super::reader::ContentReader;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::content::{
    Area, CircleSearch, Condition, Content, Escort, Facing, FacingTarget, Location, SharedWhereTest, Subject,
    Timing, WhereTest,
};
use crate::space::{MAX_COORDINATE, UNIT};
use crate::text::{Code, Finding, Json, Name, Span, find_id, find_id_by};

impl ContentReader<'_> {
    /// Reads the `at` of a block that follows someone.
    pub(super) fn escort(&mut self, block: &Json, at: &Json) -> Option<Location> {
        self.report.object(at, "an `at` with `with`", &[fields::ESCORT]);
        for key in ["reserve", "pick", "wander", "patrol"] {
            if let Some(json) = block.given(key).filter(|json| json.as_str() != Some("none")) {
                let message =
                    format!("a block that is `with` someone goes where they go, so it has no `{key}`");
                self.report.bad_value::<()>(json.span, message);
            }
        }
        let is_arrival = |json: &&Json| {
            fields::TIMINGS
                .iter()
                .any(|&(word, timing)| timing == Timing::Arrive && json.as_str() == Some(word))
        };
        if let Some(timing) = block.given("timing").filter(is_arrival) {
            let message = "a block that is `with` someone has no place to arrive at by its start";
            let help = "start it earlier, or write a meeting if they are to be somewhere at a set time";
            self.report.add(Finding::new(Code::BadValue, timing.span, message).help(help.to_owned()));
        }
        let distance = self.report.positive(at.given("distance"), MAX_COORDINATE).unwrap_or(UNIT as u64);
        let leader = self.report.required(at, "an `at` that follows someone", "with")?;
        self.has_reliances = true;
        Some(Location::With(Arc::new(Escort { leader: self.known_entity(leader)?, distance })))
    }

    pub(super) fn facing(&mut self, json: &Json) -> Option<FacingTarget> {
        if let Some(id) = json.as_str().filter(|text| Facing::ALL.iter().all(|way| way.name() != *text))
            && (id.contains('/') || self.entity_table.as_ref().is_some_and(|table| table.get(id).is_some()))
        {
            let finding = Finding::new(Code::BadValue, json.span, format!("`{id}` is not a direction"));
            return self.report.fail(finding.help(format!(r#"write {{"toward": "{id}"}}"#)));
        }
        if !json.is_object() {
            return self.report.facing(json).map(FacingTarget::Direction);
        }
        self.report.object(json, "`facing`", &[fields::TOWARD]);
        let toward = self.report.required(json, "`facing`", "toward")?;
        self.toward(toward)
    }

    /// Reads an entity's id, a binding, or any point of a world.
    pub fn toward(&mut self, json: &Json) -> Option<FacingTarget> {
        let text = self.report.filled_text(json)?;
        match text.strip_prefix('@') {
            Some(name) => Some(FacingTarget::Binding(name.into())),
            None if text.contains('/') => {
                self.world_point(json).map(|(world, point)| FacingTarget::Point(world, point))
            }
            None => self.known_entity(json).map(FacingTarget::Entity),
        }
    }

    pub(super) fn where_test(&mut self, json: &Json, span: Span) -> Option<Condition> {
        self.report.object(json, "`where`", &[fields::WHERE])?;
        let npc = self.report.required(json, "`where`", "npc").and_then(|id| self.known_entity(id));
        let activity = self.report.filled_text(json.given("activity"));
        let at = match json.given("at") {
            None if json.given("activity").is_some() => None,
            _ => {
                let at = self.report.required(json, "`where` with no `activity`", "at")?;
                Some(self.area(at, npc.as_deref())?)
            }
        };
        let npc = npc?;
        let mut text = npc.to_string();
        text.extend(at.as_ref().map(|(_, words)| format!(" at {words}")));
        text.extend(activity.as_ref().map(|activity| format!(" doing {activity}")));
        if let (Some(activity), Some(json)) = (&activity, json.given("activity")) {
            self.asked_activities.push((npc.clone(), activity.clone(), json.span));
        }
        self.has_reliances = true;
        let test = WhereTest { text: text.into(), npc, at: at.map(|(area, _)| area), activity };
        Some(is_true(Subject::Where(SharedWhereTest(test.into())), span))
    }

    /// Reads a world or a location. Also returns it in one spelling.
    pub(super) fn area(&mut self, json: &Json, npc: Option<&str>) -> Option<(Area, Name)> {
        let text = self.report.filled_text(json)?;
        if !text.contains('/') && !text.starts_with('@') && &*text != "nowhere" {
            if let Some(help) =
                find_id(&self.town.world_ids, &text).is_none().then(|| self.place_suggestion(&text)).flatten()
            {
                return self.report.fail(
                    Finding::new(Code::UnknownName, json.span, format!("unknown world `{text}`")).help(help),
                );
            }
            let world = self.world_id(&text, json.span)?;
            return Some((Area::World(world), self.town.world(world).id.clone()));
        }
        let (location, table) = (self.location(json)?, self.entity_table.clone());
        let declared = table.as_ref().zip(npc).and_then(|(table, npc)| table.get(npc));
        if let (Location::Binding(name), Some(npc)) = (&location, declared) {
            let names = npc.bindings.as_ref().map_or(&[][..], |bindings| &bindings.names);
            if !names.contains(name) {
                let message = format!("`{}` has no binding `{name}`", npc.id);
                return self.report.not_among(json.span, message, name, names.iter().map(|name| &**name));
            }
        }
        let words = if let Location::Place(place) = &location { place.label.clone() } else { text };
        Some((Area::Location(location), words))
    }

    /// Reads the id of an entity. While a town runs, the caller checks that there is one.
    pub(super) fn known_entity(&mut self, json: &Json) -> Option<Name> {
        let id = self.report.id(json)?;
        let Some(table) = self.entity_table.clone() else { return Some(id) };
        if let Some(known) = find_id_by(&id, |id| table.get(id)) {
            return Some(known.id.clone());
        }
        let help = match self.report.meant(&id, table.ids()) {
            _ if self.report.is_incomplete("NPC") => return None,
            Some(near) => format!("did you mean `{near}`?"),
            None => self.place_suggestion(&id).unwrap_or_else(|| {
                format!(r#"if the game moves it, list it in `entities`, as {{"id": "{id}"}}"#)
            }),
        };
        let message = format!("unknown NPC or entity `{id}`");
        self.report.fail(Finding::new(Code::UnknownName, json.span, message).help(help))
    }
}

/// Reports each circle of NPCs whose days depend on each other's.
pub(super) fn check_circles(content: &Content, report: &mut Report) {
    let own = content.entities.iter().map(|def| (&def.id, content.reliances(def)));
    let mut reliances = BTreeMap::from_iter(own.filter(|(_, all)| !all.is_empty()));
    content.story_reliances().for_each(|(npc, one)| reliances.entry(npc).or_default().push(one));
    let mut search = CircleSearch::default();
    for &npc in reliances.keys() {
        if let Some((circle, span)) = search.from(npc, |id| reliances.get(id).cloned().unwrap_or_default()) {
            let help =
                "one of them must have a day of her own: send her to a place, or let a beat set a fact";
            report.add(Finding::new(Code::Circle, span, circle).help(help.to_owned()));
        }
    }
}

/// Warns of each activity that a `where` asks after and no block of its NPC has. An override in play may have any, so
/// that is only if it looks like a slip.
pub(super) fn check_activities(content: &Content, asked: &[(Name, Name, Span)], report: &mut Report) {
    let defs = BTreeMap::from_iter(
        content.entities.iter().take_while(|_| !asked.is_empty()).map(|def| (&def.id, def)),
    );
    for (id, activity, span) in asked {
        let own = defs.get(id).into_iter().flat_map(|def| &def.npc).flat_map(|npc| npc.schedules.iter());
        let scheduled =
            own.chain(content.events.iter().map(|event| &event.schedule)).map(|schedule| &schedule.blocks);
        let given = content.story.iter().flat_map(|beat| &beat.overrides).map(|given| &given.what.blocks);
        let known = scheduled.chain(given).flat_map(|blocks| blocks.iter()).flat_map(|block| {
            block.stops().iter().map(|stop| &stop.activity).chain([&block.activity]).flatten()
        });
        let known = Vec::from_iter(known.map(|activity| &**activity));
        if !known.contains(&&**activity)
            && let Some(near) = report.near(activity, known)
        {
            let finding = Finding::new(
                Code::NearName,
                *span,
                format!("no block of `{id}` has the activity `{activity}`"),
            );
            report.add(finding.help(format!("did you mean `{near}`?")));
        }
    }
}
