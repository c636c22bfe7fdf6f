//! What rests on the schedules that errors leave out: in the proof, and in answers about an NPC.

use std::collections::{BTreeMap, BTreeSet};

use crate::content::{BeatId, BeatWrite, Block, Condition, Content, EntityDef, Reliance, Subject};
use crate::text::{Issue, Json, Name, Severity, Span};

/// A schedule that the proof does not cover, because of errors in the town's files.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// The NPC's id.
    pub npc: String,
    /// The id of her schedule, or of the event, the meeting or the beat.
    pub schedule: String,
    /// If it has no errors itself, and so is proved in part: the NPC and the schedule that keep it from being proved in full.
    pub rests_on: Option<[String; 2]>,
}

impl LeftOut {
    pub(super) fn json(&self) -> Json {
        let named =
            |npc: &str, schedule: &str| Json::object([("npc", npc.into()), ("schedule", schedule.into())]);
        let mut json = named(&self.npc, &self.schedule);
        self.rests_on.iter().for_each(|[npc, schedule]| json.push("rests_on", named(npc, schedule)));
        json
    }
}

/// The NPCs whose days cannot be told, in a town that was read in part.
pub struct Unsound<'a> {
    content: &'a Content,
    /// For each of them, the NPCs with errors on whom her days depend. She may be one of those herself.
    causes: BTreeMap<&'a str, BTreeSet<&'a str>>,
    /// Where the errors of each NPC's blocks point.
    errors: BTreeMap<&'a str, BTreeSet<Span>>,
}

/// Something that a day may depend on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Input {
    Npc(Name),
    Fact(u32),
    /// Anyone's field of this name.
    Field(Name),
    Beat(BeatId),
    /// Any door or wall.
    Ways,
}

impl Content {
    /// The id and the blocks of each of her schedules, and of each beat that overrides her.
    fn block_lists<'a>(&'a self, def: &'a EntityDef) -> impl Iterator<Item = (&'a Name, &'a [Block])> {
        let given = self.story.iter().flat_map(|beat| {
            beat.overrides
                .iter()
                .filter(|given| given.npc == def.id)
                .map(|given| (&beat.id, &*given.what.blocks))
        });
        self.schedules_of(def).map(|schedule| (&schedule.id, &*schedule.blocks)).chain(given)
    }

    pub(super) fn left_out(&self) -> Vec<LeftOut> {
        let defs = if self.has_errors() { &self.entities[..] } else { &[] };
        // The first left-out schedule of each NPC, or else of someone whom she follows.
        let mut first = BTreeMap::<Name, [String; 2]>::new();
        let mut followers = BTreeMap::<Name, Vec<&Name>>::new();
        for def in defs {
            for (id, blocks) in self.block_lists(def) {
                if blocks.iter().any(Block::is_left_out) {
                    first.entry(def.id.clone()).or_insert_with(|| [def.id.to_string(), id.to_string()]);
                }
                Reliance::of_blocks(blocks)
                    .for_each(|one| followers.entry(one.on).or_default().push(&def.id));
            }
        }
        let mut leaders = Vec::from_iter(first.keys().cloned());
        while let Some(leader) = leaders.pop() {
            for follower in followers.remove(&leader).unwrap_or_default() {
                let cause = first[&leader].clone();
                first.entry(follower.clone()).or_insert(cause);
                leaders.push(follower.clone());
            }
        }
        let mut all = Vec::new();
        for def in defs.iter().filter(|def| first.contains_key(&def.id)) {
            let schedules = Vec::from_iter(self.schedules_of(def));
            for (index, (id, blocks)) in self.block_lists(def).enumerate() {
                let row = |rests_on| LeftOut { npc: def.id.to_string(), schedule: id.to_string(), rests_on };
                let hider =
                    schedules.get(index).and_then(|own| schedules.iter().find(|other| other.may_hide(own)));
                let hider = hider.map(|other| [def.id.to_string(), other.id.to_string()]);
                let mut leaders = Reliance::of_blocks(blocks).filter(|one| one.on != def.id);
                if blocks.iter().any(Block::is_left_out) {
                    all.push(row(None));
                } else if let Some(cause) =
                    hider.or_else(|| leaders.find_map(|one| first.get(&one.on).cloned()))
                {
                    all.push(row(Some(cause)));
                }
            }
        }
        all
    }

    /// For each input that an error in a schedule may reach, what depends on it directly.
    fn readers(&self) -> BTreeMap<Input, BTreeSet<Input>> {
        let mut readers = BTreeMap::<_, BTreeSet<_>>::new();
        let mut link =
            |input: Input, reader: &Input| _ = readers.entry(input).or_default().insert(reader.clone());
        let walls = self.walls.iter().map(|wall| &wall.when);
        let of_ways = self.doors.iter().flat_map(|door| door.conditions()).chain(walls);
        of_ways.flat_map(inputs).for_each(|input| link(input, &Input::Ways));
        for (id, beat) in (0..).map(BeatId).map(Input::Beat).zip(&self.story) {
            beat.until.iter().chain([&beat.when]).flat_map(inputs).for_each(|input| link(input, &id));
            let written = beat.set.iter().map(|write| match write {
                BeatWrite::Fact(fact, _) => Input::Fact(fact.0),
                BeatWrite::Field { field, .. } => Input::Field(field.clone()),
            });
            let overridden = beat.overrides.iter().map(|given| Input::Npc(given.npc.clone()));
            written.chain(overridden).for_each(|reader| link(id.clone(), &reader));
        }
        // An error reaches a fact, a beat or a door only through a `where` of a beat or a door.
        let reaches_the_town = readers.keys().any(|input| matches!(input, Input::Npc(_)));
        for def in self.entities.iter().filter(|def| def.npc.is_some()) {
            let guests = self.events.iter().filter(|event| event.conditions().all(|one| def.may_meet(one)));
            let conditions = self.schedules_of(def).flat_map(|schedule| &schedule.when);
            let read = conditions.chain(guests.flat_map(|event| &event.who)).flat_map(inputs);
            let leaders = self.block_lists(def).flat_map(|(_, blocks)| Reliance::of_blocks(blocks));
            let reader = Input::Npc(def.id.clone());
            read.chain(leaders.map(|one| Input::Npc(one.on)))
                .chain([Input::Ways])
                .filter(|input| reaches_the_town || matches!(input, Input::Npc(_)))
                .for_each(|input| _ = readers.entry(input).or_default().insert(reader.clone()));
        }
        readers
    }
}

fn inputs(condition: &Condition) -> Vec<Input> {
    let mut all = Vec::new();
    condition.for_each_leaf(&mut |leaf| {
        let Condition::Test(subject, ..) = leaf else { return };
        all.extend(match subject {
            Subject::Fact(fact) => Some(Input::Fact(fact.0)),
            Subject::BeatActive(beat) | Subject::BeatFired(beat) => Some(Input::Beat(*beat)),
            Subject::OwnField(field) | Subject::Field { field, .. } => Some(Input::Field(field.clone())),
            Subject::Where(test) => Some(Input::Npc(test.npc.clone())),
            Subject::Season | Subject::Weekday | Subject::DayOfSeason | Subject::Year => None,
        });
    });
    all
}

impl<'a> Unsound<'a> {
    /// Finds those who have a schedule that is left out, and all who follow them or depend on where they are.
    pub fn of(content: &'a Content) -> Self {
        let mut unsound = Self { content, causes: BTreeMap::new(), errors: BTreeMap::new() };
        if !content.has_errors() {
            return unsound;
        }
        let readers = content.readers();
        let ids = BTreeSet::from_iter(content.entities.iter().map(|def| &*def.id));
        for def in content.entities.iter() {
            let errors =
                content.block_lists(def).flat_map(|(_, blocks)| blocks).flat_map(|block| &block.errors);
            let errors = BTreeSet::from_iter(errors.map(|error| error.cause));
            if errors.is_empty() {
                continue;
            }
            unsound.errors.insert(&def.id, errors);
            let (mut reached, mut open) = (BTreeSet::new(), vec![Input::Npc(def.id.clone())]);
            while let Some(input) = open.pop() {
                if let Input::Npc(id) = &input {
                    ids.get(&**id)
                        .into_iter()
                        .for_each(|id| _ = unsound.causes.entry(id).or_default().insert(&def.id));
                }
                open.extend(
                    readers.get(&input).into_iter().flatten().filter(|&one| reached.insert(one)).cloned(),
                );
            }
        }
        unsound
    }

    /// Their ids, sorted.
    pub fn npcs(&self) -> impl ExactSizeIterator<Item = &'a str> {
        self.causes.keys().copied()
    }

    /// Whether she is one of them.
    pub fn has(&self, npc: &str) -> bool {
        self.causes(npc).next().is_some()
    }

    /// The NPCs with errors on whom her days depend. There are none if she is sound.
    pub fn causes(&self, npc: &str) -> impl Iterator<Item = &'a str> {
        crate::text::find_id_by(npc, |id| self.causes.get(id)).into_iter().flatten().copied()
    }

    /// The errors of those NPCs, in the order of the files.
    pub fn errors(&self, npc: &str) -> Vec<Issue> {
        let (causes, mut locator) = (BTreeSet::from_iter(self.causes(npc)), self.content.sources.locator());
        let spans = causes.iter().flat_map(|id| &self.errors[id]);
        let places = BTreeSet::from_iter(spans.map(|&span| locator.position(span)));
        let is_theirs = |issue: &&Issue| {
            places.contains(&(&*issue.file, issue.line, issue.column))
                || issue.npc.as_deref().is_some_and(|id| causes.contains(id))
        };
        let errors = self.content.warnings.iter().filter(|issue| issue.severity == Severity::Error);
        errors.filter(is_theirs).cloned().collect()
    }
}
