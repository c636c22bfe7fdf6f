//! Gives NPCs the schedules that name them from outside: block records and rows of a spreadsheet.

use std::collections::BTreeMap;

use super::spelling::find_calendar_name;
use crate::Content;
use crate::author::ids::id_of;
use crate::author::limits;
use crate::author::report::{Report, either, keys};
use crate::author::worlds::UnreadableNames;
use crate::text::{Code, Finding, Json, JsonKind, Member, Name, Span, folded};
use crate::time::Calendar;

/// A native schedule, except that its locations may be bare names, in any letter case.
pub(in crate::author) struct LooseSchedule {
    /// A text.
    pub npc: Json,
    pub schedule: Json,
}

/// Adds each schedule to those of the NPC, or else the template, that it names. An NPC that is not declared is created.
pub(in crate::author) fn join(
    loose: Vec<LooseSchedule>,
    [npcs, templates]: [&mut Vec<Json>; 2],
    conditions: &[Member],
    known: KnownPlaces,
    report: &mut Report,
) {
    if loose.is_empty() {
        return;
    }
    let mut ids = Spellings::default();
    for (index, npc) in npcs.iter().enumerate() {
        npc.id().inspect(|id| ids.add(id, index));
    }
    let declared: Vec<Name> = npcs.iter().filter_map(|npc| npc.id().cloned()).collect();
    let mut made = BTreeMap::new();
    let mut condition_names = Spellings::default();
    conditions.iter().for_each(|condition| condition_names.add(&condition.key, ()));
    let places = PlaceIndex::new(known);
    for LooseSchedule { npc: id, mut schedule } in loose {
        let Some(name) = id.as_name().cloned() else { continue };
        let has_its_name = |json: &Json| id_of(json) == name;
        let (known, template) =
            (ids.find(&name).first().map(|&&(_, index)| index), templates.iter().position(has_its_name));
        let (is_template, index) =
            known.map(|index| (false, index)).or(template.map(|index| (true, index))).unwrap_or_else(|| {
                warn_of_typo(&name, id.span, &declared, &mut made, report);
                ids.add(&name, npcs.len());
                npcs.push(Json::object([("id", id.clone())]).at(id.span));
                (false, npcs.len() - 1)
            });
        if !is_template {
            report.log(|log| log.edited.push(npcs[index].span));
            npcs[index].parse_in_place();
        }
        let bindings = &binding_names(if is_template { &templates[index] } else { &npcs[index] }, templates);
        if let Some(when) = schedule.get_mut("when") {
            complete_condition(when, &condition_names, &places.known.town.calendar);
        }
        let npc = if is_template { &mut templates[index] } else { &mut npcs[index] };
        report.npc = (!is_template).then(|| id_of(npc));
        for block in items_mut(schedule.get_mut("blocks")) {
            for key in ["at", "else"] {
                let Some(at) = block.get_mut(key) else { continue };
                items_mut(at.get_mut("one_of"))
                    .iter_mut()
                    .for_each(|at| places.complete(at, bindings, report));
                places.complete(at, bindings, report);
            }
        }
        if npc.given("schedules").is_none() {
            npc.remove("schedules");
            npc.push("schedules", Vec::new());
        }
        if let Some(Json { kind: JsonKind::List(schedules), .. }) = npc.get_mut("schedules") {
            // A mod's go before those that it finds, as when it adds one by an edit.
            let (sources, own_mod) = (places.known.sources, places.known.sources.mod_of(id.span));
            let first_found =
                schedules.iter().position(|other| own_mod.is_some() && sources.mod_of(other.span) != own_mod);
            schedules.insert(first_found.unwrap_or(schedules.len()), schedule);
        }
    }
    report.npc = None;
}

/// The names of her own bindings, and of those that she inherits.
fn binding_names(npc: &Json, templates: &[Json]) -> Vec<Name> {
    let template = |json: &&Json| {
        templates.iter().find(|other| other.get("id").is_some_and(|id| json.get("template") == Some(id)))
    };
    let chain = std::iter::successors(Some(npc), template).take(limits::TEMPLATE_DEPTH);
    chain
        .filter_map(|json| json.get("bindings"))
        .flat_map(Json::members)
        .map(|binding| binding.key.clone())
        .collect()
}

/// Warns if a new NPC's name is nearly that of a declared one, or differs only in punctuation from that of
/// another new one. Names that differ only in digits are not typos. `made` holds the new names, keyed by
/// their letters and digits.
fn warn_of_typo(
    name: &Name,
    span: Span,
    declared: &[Name],
    made: &mut BTreeMap<String, Name>,
    report: &mut Report,
) {
    let letters = |name: &str| folded(name).replace(|letter: char| letter.is_ascii_digit(), "");
    let near =
        report.near(name, declared.iter().map(|id| &**id)).filter(|near| letters(near) != letters(name));
    let similar = made
        .entry(folded(name).replace(|letter: char| !letter.is_alphanumeric(), ""))
        .or_insert(name.clone());
    if let Some(near) = near.or((similar != name).then_some(similar)) {
        let finding = Finding::new(
            Code::NearName,
            span,
            format!("no NPC `{name}` is declared, so this makes a new one"),
        );
        let help = format!("did you mean `{near}`? If not, add {{\"id\": \"{name}\"}} to `npcs`");
        report.add(Finding { npc: Some(name.clone()), ..finding.help(help) });
    }
}

/// Spells the names of conditions as the town does, and writes out ranges such as `Mon-Fri`.
fn complete_condition(when: &mut Json, names: &Spellings<()>, calendar: &Calendar) {
    if let Some(&[(name, ())]) = when.as_str().map(|text| names.find(text)).as_deref() {
        *when = Json::from(name).at(when.span);
    }
    items_mut(when.get_mut("all")).iter_mut().for_each(|part| complete_condition(part, names, calendar));
    let seasons = calendar.seasons.iter().map(|season| &season.name);
    for (key, cycle) in [("weekday", Vec::from_iter(&calendar.weekdays)), ("season", seasons.collect())] {
        if let Some(Json { kind: JsonKind::List(items), .. }) = when.get_mut(key) {
            *items =
                items.iter().flat_map(|item| range(item, &cycle).unwrap_or(vec![item.clone()])).collect();
        }
    }
}

/// Expands a range such as `Fri-Mon`, wrapping round if need be. Returns `None` if the text is no range.
fn range(json: &Json, cycle: &[&Name]) -> Option<Vec<Json>> {
    let index = |text: &str| {
        let name = find_calendar_name(text, cycle.iter().copied())?;
        cycle.iter().position(|&other| other == name)
    };
    let text = json.as_str().filter(|text| index(text).is_none())?;
    let (first, last) = text.split_once(['-', '–', '—']).or(text.split_once(" to "))?;
    let (first, last) = (index(first)?, index(last)?);
    let names = cycle.iter().cycle().skip(first).take((last + cycle.len() - first) % cycle.len() + 1);
    Some(names.map(|&name| Json::from(name).at(json.span)).collect())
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
        self.0.entry(folded(name.trim())).or_default().push((name.clone(), value));
    }

    /// Returns the exact matches if there are any, and otherwise those in another letter case.
    fn find(&self, name: &str) -> Vec<&(Name, T)> {
        let alike = self.0.get(&folded(name.trim())).map_or(&[][..], Vec::as_slice);
        let has_exact = alike.iter().any(|(other, _)| &**other == name);
        alike.iter().filter(|(other, _)| !has_exact || &**other == name).collect()
    }
}

/// What a sheet's locations may name.
pub(in crate::author) struct KnownPlaces<'a> {
    pub town: &'a Content,
    pub sources: &'a crate::text::Sources,
    pub unreadable: &'a UnreadableNames,
    /// Some world may have been lost to an error, and its places with it.
    pub has_lost_places: bool,
    /// Of places with one name, only those for which this is least count. It is given a location, and where that is named.
    pub remoteness: &'a dyn Fn(&str, Span) -> u8,
}

/// Finds places by bare name, in any letter case.
struct PlaceIndex<'a> {
    known: KnownPlaces<'a>,
    /// Each place's name, with its whole location.
    places: Spellings<Name>,
    labels: Spellings<()>,
}

impl<'a> PlaceIndex<'a> {
    fn new(known: KnownPlaces<'a>) -> Self {
        let (mut places, mut labels) = (Spellings::default(), Spellings::default());
        let sound = known.town.worlds.iter().flat_map(|world| &world.places);
        let unreadable = known.unreadable.places.iter().flat_map(|(&id, places)| {
            let world = known.town.world(id);
            let names = places.keys().filter(|name| !world.places.contains_key(*name));
            names.map(|name| (name, Name::from(format!("{}/{name}", world.id))))
        });
        for (name, label) in sound.map(|(name, place)| (name, place.label.clone())).chain(unreadable) {
            labels.add(&label, ());
            places.add(name, label);
        }
        Self { known, places, labels }
    }

    /// Expands a bare name to a full location. An unknown full location is left for the native reader to
    /// refuse.
    fn complete(&self, at: &mut Json, bindings: &[Name], report: &mut Report) {
        let Some(text) = at.as_str() else { return };
        let (name, mark) = (text.strip_prefix('@').unwrap_or(text), report.mark());
        let exact = bindings.iter().find(|binding| ***binding == *name);
        let any_case = || bindings.iter().find(|binding| folded(binding.trim()) == folded(name.trim()));
        let whole = if let Some(binding) = exact.or_else(any_case) {
            format!("@{binding}").into()
        } else if text.contains('/') || text.starts_with('@') {
            let [(label, ())] = self.labels.find(text)[..] else { return };
            label.into()
        } else if text.eq_ignore_ascii_case("nowhere") {
            "nowhere".into()
        } else if let Some(label) = self.only_place(at, name, bindings, report) {
            Json::from(label)
        } else {
            return *at = report.placeholders_since(mark).next().unwrap_or_else(Report::placeholder);
        };
        *at = whole.at(at.span);
    }

    fn only_place(&self, at: &Json, name: &str, bindings: &[Name], report: &mut Report) -> Option<&Name> {
        let mut found = self.places.find(name);
        if found.len() > 1 {
            let remoteness = |(_, label): &&(Name, Name)| (self.known.remoteness)(label, at.span);
            let least = found.iter().map(remoteness).min();
            found.retain(|place| Some(remoteness(place)) == least);
        }
        match found[..] {
            [(_, label)] => Some(label),
            [] if self.known.has_lost_places => None,
            [] => {
                let places = self.known.town.worlds.iter().flat_map(|world| keys(&world.places));
                let known = bindings.iter().map(|binding| &**binding).chain(places);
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
