//! Gives NPCs the schedules that name them from outside: block records and rows of a spreadsheet.

use std::collections::BTreeMap;

use super::spelling::folded;
use crate::Content;
use crate::author::report::{Report, either, keys};
use crate::text::{Code, Finding, Json, JsonKind, Member, Name};

/// A native schedule, except that its locations may be bare names, in any letter case.
pub(in crate::author) struct LooseSchedule {
    /// A text.
    pub npc: Json,
    pub schedule: Json,
}

/// Each comes after her own schedules. An NPC who is not there yet is made.
pub(in crate::author) fn join(
    loose: Vec<LooseSchedule>,
    npcs: &mut Vec<Json>,
    town: &Content,
    has_lost_places: bool,
    report: &mut Report,
) {
    if loose.is_empty() {
        return;
    }
    let mut ids = Spellings::default();
    for (index, npc) in npcs.iter().enumerate() {
        npc.get("id").and_then(Json::as_name).inspect(|id| ids.add(id, index));
    }
    let gazetteer = Gazetteer::new(town, has_lost_places);
    for LooseSchedule { npc: id, mut schedule } in loose {
        let Some(name) = id.as_name().cloned() else { continue };
        let index = ids.find(&name).first().map(|&&(_, index)| index).unwrap_or_else(|| {
            ids.add(&name, npcs.len());
            npcs.push(Json::object([("id", id.clone())]).at(id.span));
            npcs.len() - 1
        });
        let npc = &mut npcs[index];
        report.npc = npc.get("id").and_then(Json::as_name).cloned();
        let bindings = npc.get("bindings").map_or(&[][..], Json::members);
        for block in items_mut(schedule.get_mut("blocks")) {
            for key in ["at", "else"] {
                let Some(at) = block.get_mut(key) else { continue };
                items_mut(at.get_mut("one_of"))
                    .iter_mut()
                    .for_each(|at| gazetteer.complete(at, bindings, report));
                gazetteer.complete(at, bindings, report);
            }
        }
        if npc.given("schedules").is_none() {
            npc.remove("schedules");
            npc.push("schedules", Vec::new());
        }
        if let Some(Json { kind: JsonKind::List(schedules), .. }) = npc.get_mut("schedules") {
            schedules.push(schedule);
        }
    }
    report.npc = None;
}

fn items_mut(json: Option<&mut Json>) -> &mut [Json] {
    if let Some(Json { kind: JsonKind::List(items), .. }) = json { items } else { &mut [] }
}

/// Names, to be found in any letter case.
struct Spellings<T>(BTreeMap<String, Vec<(Name, T)>>);

impl<T> Default for Spellings<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Spellings<T> {
    fn add(&mut self, name: &Name, value: T) {
        self.0.entry(folded(name)).or_default().push((name.clone(), value));
    }

    /// Those spelt just so, or else those spelt in another case.
    fn find(&self, name: &str) -> Vec<&(Name, T)> {
        let alike = self.0.get(&folded(name)).map_or(&[][..], Vec::as_slice);
        let has_exact = alike.iter().any(|(other, _)| &**other == name);
        alike.iter().filter(|(other, _)| !has_exact || &**other == name).collect()
    }
}

struct Gazetteer<'a> {
    town: &'a Content,
    /// Each place's name, with its whole location.
    places: Spellings<Name>,
    labels: Spellings<()>,
    /// Some world or place may have been lost to an error.
    has_lost_places: bool,
}

impl<'a> Gazetteer<'a> {
    fn new(town: &'a Content, has_lost_places: bool) -> Self {
        let (mut places, mut labels) = (Spellings::default(), Spellings::default());
        for (name, place) in town.worlds.iter().flat_map(|world| &world.places) {
            places.add(name, place.label.clone());
            labels.add(&place.label, ());
        }
        Self { town, places, labels, has_lost_places }
    }

    /// Makes a native location of a text. What is not found but is whole is left for the native reader to refuse.
    fn complete(&self, at: &mut Json, bindings: &[Member], report: &mut Report) {
        let Some(text) = at.as_str() else { return };
        let name = text.strip_prefix('@').unwrap_or(text);
        let exact = bindings.iter().find(|binding| &*binding.key == name);
        let any_case = || bindings.iter().find(|binding| folded(&binding.key) == folded(name));
        let whole = if let Some(binding) = exact.or_else(any_case) {
            format!("@{}", binding.key).into()
        } else if text.contains('/') || text.starts_with('@') {
            let [(label, ())] = self.labels.find(text)[..] else { return };
            label.into()
        } else if text.eq_ignore_ascii_case("nowhere") {
            "nowhere".into()
        } else if let Some(label) = self.only_place(at, name, bindings, report) {
            Json::from(label)
        } else {
            return *at = Report::stand_in();
        };
        *at = whole.at(at.span);
    }

    fn only_place(&self, at: &Json, name: &str, bindings: &[Member], report: &mut Report) -> Option<&Name> {
        match self.places.find(name)[..] {
            [(_, label)] => Some(label),
            [] if self.has_lost_places => None,
            [] => {
                let places = self.town.worlds.iter().flat_map(|world| keys(&world.places));
                let known = bindings.iter().map(|binding| &*binding.key).chain(places);
                let message = format!("`{name}` is neither a binding of hers nor a place in any world");
                report.not_among(at.span, message, name, known)
            }
            ref several => {
                let message = format!("{} places are called `{name}`", several.len());
                let help = format!("write {}", either(several.iter().take(8).map(|(_, label)| &**label)));
                report.fail(Finding::new(Code::BadValue, at.span, message).help(help))
            }
        }
    }
}
