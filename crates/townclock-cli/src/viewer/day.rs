//! One day, played to its end.
//!
//! Steps that have been played never change, so the town at the day's end says where everyone was at any instant.
//! That is why scrubbing backwards costs no more than forwards.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, Once, OnceLock};

use townclock::tools::describe;
use townclock::tools::protocol::Command;
use townclock::{Moment, State, Step, Town, tools};

use super::cache::lock;
use super::cursor::Cursor;
use super::error::{Refusal, ViewResult};
use super::heat::Heat;
use super::layout::TownMap;
use super::loaded_town::LoadedTown;
use super::person::Person;

/// What a frame has for an NPC who is in no world.
const NOWHERE: [f32; 4] = [-1.0, 0.0, 0.0, 0.0];

/// Each frame's offsets are worked out afresh, which for more people would slow the page.
const MOST_SPACED: usize = 2_000;

pub struct Day {
    pub people: Vec<Person>,
    pub at_end: Cursor,
    /// Each other map that the town has during the day, with the moment from which it does.
    pub built: Vec<(Moment, TownMap)>,
    heat: OnceLock<Heat>,
    at_start: Cursor,
    /// The game at the moment last asked about, from which a later one is reached.
    latest: Mutex<Cursor>,
    /// They are indexed by person, and then by step.
    cached_steps: OnceLock<Vec<Vec<CachedStep>>>,
    route_prefetch: Once,
}

/// A step, with its position unless it is a walk, or the worlds' numbers may change.
struct CachedStep {
    during: std::ops::Range<Moment>,
    at: Option<[f32; 4]>,
}

impl Day {
    pub fn play(at_start: Cursor) -> ViewResult<Self> {
        let (mut at_end, mut gone) = (at_start.clone(), BTreeMap::new());
        townclock::tools::keep_whole_days(&mut at_end.town);
        let end = Moment::start_of_day(at_start.town.now().day() + 1).plus_millis(-1);
        let (mut built, mut last_input) = (Vec::<(Moment, TownMap)>::new(), Moment::start_of_day(end.day()));
        let mut note_map = |town: &Town, since| {
            let content = town.content();
            if !built.last().map_or(describe::has_own_map(content), |(_, map)| {
                describe::has_same_map(&map.content, content)
            }) {
                built.push((since, TownMap::new(content.clone())));
            }
        };
        at_end.run_to(end, |town, command| {
            note_map(town, std::mem::replace(&mut last_input, town.now()));
            let may_go = match *command {
                Command::Remove { id } => vec![id],
                Command::Patch { .. } | Command::Unpatch { .. } => town.npcs().collect(),
                _ => return,
            };
            let before = Arc::new(town.clone());
            for id in may_go.into_iter().filter(|id| town.day(id).is_ok()) {
                gone.insert(
                    id.to_owned(),
                    Person { id: id.into(), town: before.clone(), removed: Some(town.now()) },
                );
            }
        })?;
        note_map(&at_end.town, last_input);
        let town = Arc::new(at_end.town.clone());
        let people = town.npcs().map(|id| Person { id: id.into(), town: town.clone(), removed: None });
        let people = people.chain(gone.into_values().filter(|gone| town.day(&gone.id).is_err())).collect();
        let latest = Mutex::new(at_start.clone());
        Ok(Self {
            people,
            built,
            at_end,
            at_start,
            latest,
            heat: OnceLock::new(),
            cached_steps: OnceLock::new(),
            route_prefetch: Once::new(),
        })
    }

    pub fn begins(&self) -> Moment {
        Moment::start_of_day(self.at_start.town.now().day())
    }

    pub fn map_at<'a>(&'a self, loaded: &'a LoadedTown, moment: Moment) -> &'a TownMap {
        self.built.iter().rfind(|(since, _)| *since <= moment).map_or(&loaded.map, |(_, map)| map)
    }

    pub fn heat(&self) -> &Heat {
        self.heat.get_or_init(|| Heat::of(&self.people))
    }

    pub fn person(&self, id: &str) -> ViewResult<&Person> {
        let person = self.people.iter().find(|person| person.id == id);
        person.ok_or_else(|| Refusal(format!("there is no NPC `{id}` on day {}", self.begins().day())))
    }

    /// Pairs each person with the same NPC in another day, if that has her.
    pub fn pair_with<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a Person, Option<&'a Person>)> {
        let others: HashMap<&str, &Person> =
            other.people.iter().map(|person| (&*person.id, person)).collect();
        self.people.iter().map(move |person| (person, others.get(&*person.id).copied()))
    }

    /// Returns the town at a moment of this day. A game that opens with a later save gives the town as saved.
    pub fn town_at(&self, moment: Moment) -> ViewResult<Town> {
        let mut latest = lock(&self.latest);
        if latest.town.now() > moment {
            *latest = self.at_start.clone();
        }
        latest.run_to(moment, |_, _| {})?;
        Ok(latest.town.clone())
    }

    /// Packs each person's world index and three coordinates as little-endian floats. In a world with no geometry,
    /// the first coordinate is the index of her place, or -1 while she walks. Each person's offset follows, unless there are too many.
    pub fn frame(self: &Arc<Self>, loaded: &LoadedTown, moment: Moment) -> Vec<u8> {
        self.route_prefetch.call_once(|| self.prefetch_routes());
        let map = self.map_at(loaded, moment);
        let locate = |step: &Step, moment| {
            // A save has steps from before its own moment, when the town may have had other worlds.
            step.at(moment).and_then(|at| Some((at, *map.worlds.get(at.world)?))).map_or(
                NOWHERE,
                |(at, world)| {
                    let [x, y, z] = at.position.map(|part| part as f32);
                    let place = || {
                        let (node, places) = (tools::node(step)?, &map.layout().worlds[world].places);
                        places.binary_search_by(|place| place.id.as_str().cmp(node)).ok()
                    };
                    let x = if at.dimensions > 0 { x } else { place().map_or(-1.0, |index| index as f32) };
                    [world as f32, x, y, z]
                },
            )
        };
        let cached = |step: Step| CachedStep {
            during: step.start()..step.end(),
            at: (step.state() != State::Walking && self.built.is_empty())
                .then(|| locate(&step, step.start())),
        };
        let cached_steps = self
            .cached_steps
            .get_or_init(|| self.people.iter().map(|person| person.steps().map(cached).collect()).collect());
        let mut bytes = Vec::with_capacity(self.people.len() * size_of_val(&NOWHERE));
        for (person, cached_steps) in self.people.iter().zip(cached_steps) {
            let index = cached_steps.partition_point(|cached| cached.during.end <= moment);
            let is_there = |cached: &&CachedStep| {
                cached.during.contains(&moment) && person.removed.is_none_or(|then| moment < then)
            };
            let at = cached_steps
                .get(index)
                .filter(is_there)
                .and_then(|cached| cached.at.or_else(|| Some(locate(&person.steps().nth(index)?, moment))));
            bytes.extend(at.unwrap_or(NOWHERE).into_iter().flat_map(f32::to_le_bytes));
        }
        if self.people.len() <= MOST_SPACED {
            let offsets = HashMap::<_, _>::from_iter(tools::offsets_at(&self.at_end.town, moment));
            let offset = |person: &Person| offsets.get(&*person.id).copied().unwrap_or_default();
            bytes.extend(self.people.iter().flat_map(offset).flat_map(|part| (part as f32).to_le_bytes()));
        }
        bytes
    }

    /// Finds every route on another thread. The library finds one on first use, which would stall a crowded frame.
    fn prefetch_routes(self: &Arc<Self>) {
        let (day, people) = (Arc::downgrade(self), self.people.len());
        std::thread::spawn(move || {
            for index in 0..people {
                let Some(day) = day.upgrade() else { return };
                day.people[index].steps().for_each(|step| _ = step.from());
            }
        });
    }
}
