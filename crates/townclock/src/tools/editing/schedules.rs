//! Finds where each of an NPC's schedules and blocks is written, and who shares it.

use std::collections::BTreeSet;

use super::destination::Destination;
use crate::author::Written;
use crate::content::{Block, Schedule};
use crate::text::{Json, Name};
use crate::{Content, Error};

/// An NPC, with her schedules in the order in which they are tried. The town's events come last.
pub(super) struct Npc<'a> {
    pub id: &'a str,
    pub written: Written,
    pub schedules: Vec<NpcSchedule<'a>>,
}

pub(super) struct NpcSchedule<'a> {
    pub schedule: &'a Schedule,
    /// Its own text, and then what it uses, topmost first. There are none if it is written in another format.
    pub layers: Vec<Layer>,
}

/// A schedule, a routine, an event or a meeting, as a list of blocks.
pub(super) struct Layer {
    pub owner: Written,
    pub blocks: Vec<Written>,
    /// The minutes by which she has them later than they are written.
    pub shift: i64,
}

/// Something that other NPCs may have too.
pub struct Shared {
    /// Such as ``the routine `villager` ``.
    pub what: String,
    /// The NPCs who have it. It is `None` for an event, since conditions decide who takes part.
    pub npcs: Option<Vec<String>>,
    /// Whether one NPC can have a copy of her own.
    pub can_be_copied: bool,
}

impl<'a> Npc<'a> {
    pub fn find(into: Destination<'a>, id: &str) -> Result<Self, Error> {
        let npcs = || into.content.entities.iter().filter_map(|def| Some((&*def.id, def.npc.as_ref()?)));
        let unknown = || Error::unknown("NPC", id, npcs().map(|(id, _)| id));
        let (id, def) = npcs().find(|(own, _)| *own == id).ok_or_else(unknown)?;
        let written = into.written.item("npcs", id).ok_or_else(unknown)?;
        let listed = listed_schedules(into, &written);
        let of_own = def.schedules.iter().map(|schedule| {
            let own = || listed.iter().find(|one| one.json.id() == Some(&schedule.id)).cloned();
            let routine =
                || into.content.routines.get(&schedule.id).filter(|routine| routine.span == schedule.span);
            match schedule.is_meeting() {
                true => (schedule, into.written.item("meetings", &schedule.id)),
                false => (
                    schedule,
                    own().or_else(|| routine().and_then(|_| into.written.item("routines", &schedule.id))),
                ),
            }
        });
        let events = into
            .content
            .events
            .iter()
            .map(|event| (&event.schedule, into.written.item("events", &event.schedule.id)));
        let schedules = of_own.chain(events).map(|(schedule, owner)| {
            let mut layers = Vec::new();
            owner
                .filter(|_| !schedule.open_ended)
                .into_iter()
                .for_each(|owner| add_layers(into, &listed, owner, 0, &mut layers));
            NpcSchedule { schedule, layers }
        });
        Ok(Self { id, schedules: schedules.collect(), written })
    }

    /// One that she lacks has an index that [`schedule`](Self::schedule) refuses.
    pub fn index_of(&self, schedule: &str) -> usize {
        self.schedules.iter().position(|own| *own.schedule.id == *schedule).unwrap_or(self.schedules.len())
    }

    pub fn schedule(&self, index: usize) -> Result<&NpcSchedule<'a>, Error> {
        self.schedules
            .get(index)
            .ok_or_else(|| Error::bad_value(format!("`{}` has no schedule number {index}", self.id)))
    }
}

/// Her own schedules, and then those of her templates.
fn listed_schedules(into: Destination, npc: &Written) -> Vec<Written> {
    let template = |id: &str| into.written.item("templates", id);
    let mut listed = npc.items("schedules");
    if !into.content.mods.is_empty() {
        // A mod that edits her has her template's schedules written out for her.
        let all = into
            .content
            .templates
            .0
            .keys()
            .filter_map(|id| template(id))
            .flat_map(|one| one.items("schedules"));
        for inherited in all {
            let is_it = |own: &&mut Written| {
                own.json.span == inherited.json.span && (into.mod_id.is_none() || own.json == inherited.json)
            };
            listed.iter_mut().find(is_it).into_iter().for_each(|own| *own = inherited.clone());
        }
    }
    let parent = |child: &Written| template(child.json.given("template")?.as_str()?);
    let chain = std::iter::successors(parent(npc), parent).take(into.content.templates.0.len());
    listed.extend(chain.flat_map(|template| template.items("schedules")));
    listed
}

fn add_layers(into: Destination, listed: &[Written], owner: Written, shift: i64, layers: &mut Vec<Layer>) {
    let blocks = if section(&owner) == "meetings" { vec![owner.clone()] } else { owner.items("blocks") };
    let siblings = if matches!(section(&owner), "npcs" | "templates") { listed } else { &[] };
    let names = Vec::from_iter(
        owner.json.given("use").into_iter().flat_map(Json::one_or_many).filter_map(Json::as_name).cloned(),
    );
    let below = shift + owner.json.given("shift").and_then(Json::as_integer).unwrap_or(0) as i64;
    layers.push(Layer { owner, blocks, shift });
    for name in names {
        let is_new = |one: &Written| layers.iter().all(|layer| layer.owner.target != one.target);
        let sibling = siblings.iter().find(|one| one.json.id() == Some(&name) && is_new(one)).cloned();
        if let Some(used) = sibling.or_else(|| into.written.item("routines", &name).filter(is_new)) {
            add_layers(into, listed, used, below, layers);
        }
    }
}

/// The section that a thing is in.
pub(super) fn section(written: &Written) -> &str {
    written.target.split('/').next().unwrap_or_default()
}

impl NpcSchedule<'_> {
    pub fn block(&self, index: usize) -> Result<&Block, Error> {
        let unknown = || Error::bad_value(format!("`{}` has no block number {index}", self.schedule.id));
        self.schedule.blocks.get(index).ok_or_else(unknown)
    }

    /// The index of the layer in which a block is written, and its index there.
    pub fn origin(&self, block: &Block) -> Option<(usize, usize)> {
        let index_in = |layer: &Layer| layer.blocks.iter().position(|own| own.json.span == block.span);
        self.layers.iter().enumerate().find_map(|(number, layer)| Some((number, index_in(layer)?)))
    }

    /// Whether she can have it as her own. Events and meetings are the town's.
    pub fn is_hers(&self) -> bool {
        self.layers.first().is_some_and(|top| !matches!(section(&top.owner), "events" | "meetings"))
    }

    pub fn owner(&self, into: Destination) -> Result<&Written, Error> {
        let top =
            self.layers.first().ok_or_else(|| Error::refused(into.where_to_edit(self.schedule.span)))?;
        Ok(&top.owner)
    }
}

impl Layer {
    /// Names it, unless it is the NPC's own.
    pub fn shared_name(&self) -> Option<String> {
        let id = self.owner.target.split('/').nth(1).unwrap_or_default();
        Some(match section(&self.owner) {
            "routines" => format!("the routine `{id}`"),
            "templates" => format!("the template `{id}`"),
            "events" => format!("the event `{id}`"),
            "meetings" => format!("the meeting `{id}`"),
            _ => return None,
        })
    }

    /// See [`Shared::npcs`].
    pub fn users(&self, content: &Content) -> Option<Vec<String>> {
        let spans = BTreeSet::from_iter(self.blocks.iter().map(|block| block.json.span));
        let has_it = |schedule: &Schedule| {
            schedule.span == self.owner.json.span
                || schedule.blocks.iter().any(|block| spans.contains(&block.span))
        };
        let users = content
            .entities
            .iter()
            .filter(|def| def.npc.iter().flat_map(|npc| npc.schedules.iter()).any(|own| has_it(own)));
        let is_an_events =
            section(&self.owner) == "events" || content.events.iter().any(|event| has_it(&event.schedule));
        (!is_an_events).then(|| users.map(|def| def.id.to_string()).collect())
    }
}

/// `name`, or else that with the first number that makes it new.
pub(super) fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    let names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
    names.into_iter().find(|name| !is_taken(name)).unwrap_or_default().into()
}
