//! One day, played to its end.
//!
//! Steps that have been played never change, so the town at the day's end says where everyone was at any instant.
//! That is why scrubbing backwards costs no more than forwards.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Once, OnceLock};

use townclock::{Coordinates, Moment, State, Step, Town, tools};

use super::cache::lock;
use super::checkpoints::Checkpoints;
use super::cursor::Cursor;
use super::error::{Refusal, ViewResult};
use super::heat::Heat;
use super::input::Inputs;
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
    heat: OnceLock<Heat>,
    inputs: Inputs,
    /// The first is at the start of the day.
    checkpoints: Checkpoints,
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
    /// It goes on from the last of the `played` checkpoints that lie in the day.
    pub fn play(at_start: Cursor, played: &Checkpoints, inputs: &Inputs) -> ViewResult<Self> {
        let end = Moment::start_of_day(at_start.town.now().day() + 1).plus_millis(-1);
        let mut checkpoints = Checkpoints::starting_at(at_start.clone());
        checkpoints.extend_from(played, end);
        let mut at_end = checkpoints.latest_by(end).unwrap_or(&at_start).clone();
        tools::keep_whole_days(&mut at_end.town);
        checkpoints.run_to(&mut at_end, inputs, end)?;
        let town = Arc::new(at_end.town.clone());
        let people = town.npcs().map(|id| Person { id: id.into(), town: town.clone(), removed: None });
        let gone = at_end.today.gone.values().filter(|gone| town.day(&gone.id).is_err());
        Ok(Self {
            people: people.chain(gone.cloned()).collect(),
            at_end,
            inputs: inputs.clone(),
            checkpoints,
            latest: Mutex::new(at_start),
            heat: OnceLock::new(),
            cached_steps: OnceLock::new(),
            route_prefetch: Once::new(),
        })
    }

    pub fn begins(&self) -> Moment {
        Moment::start_of_day(self.at_end.town.now().day())
    }

    /// Each other map that the town has during the day, with the moment from which it does.
    pub fn built(&self) -> &[(Moment, Arc<TownMap>)] {
        &self.at_end.today.built
    }

    pub fn map_at<'a>(&'a self, loaded: &'a LoadedTown, moment: Moment) -> &'a TownMap {
        self.built().iter().rfind(|(since, _)| *since <= moment).map_or(&loaded.map, |(_, map)| map)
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
        let nearest = self.checkpoints.latest_by(moment).unwrap_or(self.checkpoints.first());
        if latest.town.now() > moment || latest.inputs_applied < nearest.inputs_applied {
            *latest = nearest.clone();
        }
        latest.run_to(&self.inputs, moment)?;
        Ok(latest.town.clone())
    }

    /// Packs each person's world index and three coordinates as little-endian floats. In a world with no geometry,
    /// the first coordinate is the index of her place, or -1 while she walks. Each person's offset follows, unless there are too many.
    pub fn frame(self: &Arc<Self>, loaded: &LoadedTown, moment: Moment) -> Vec<u8> {
        self.route_prefetch.call_once(|| self.prefetch_routes());
        let map = self.map_at(loaded, moment);
        let locate = |step: &Step, moment| pack(map, step.at(moment), || tools::node(step));
        let cached = |step: Step| CachedStep {
            during: step.start()..step.end(),
            at: (step.state() != State::Walking && self.built().is_empty())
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
        self.add_offsets(&self.at_end.town, moment, &mut bytes);
        bytes
    }

    /// As [`frame`](Self::frame), from the town as it was at one moment of this day.
    pub fn frame_of(&self, loaded: &LoadedTown, town: &Town) -> Vec<u8> {
        let (map, mut bytes) = (self.map_at(loaded, town.now()), Vec::new());
        for Person { id, .. } in &self.people {
            let node = || tools::node(&town.day(id).ok()?.find(|step| town.now() < step.end())?);
            let at = pack(map, town.status(id).ok().and_then(|status| status.exact), node);
            bytes.extend(at.into_iter().flat_map(f32::to_le_bytes));
        }
        self.add_offsets(town, town.now(), &mut bytes);
        bytes
    }

    fn add_offsets(&self, town: &Town, moment: Moment, bytes: &mut Vec<u8>) {
        if self.people.len() <= MOST_SPACED {
            let offsets = HashMap::<_, _>::from_iter(tools::offsets_at(town, moment));
            let offset = |person: &Person| offsets.get(&*person.id).copied().unwrap_or_default();
            bytes.extend(self.people.iter().flat_map(offset).flat_map(|part| (part as f32).to_le_bytes()));
        }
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

/// One person's four numbers. `node` gives her place in a world with no geometry.
fn pack<'a>(map: &TownMap, at: Option<Coordinates>, node: impl FnOnce() -> Option<&'a str>) -> [f32; 4] {
    // A save has steps from before its own moment, when the town may have had other worlds.
    let Some((at, &world)) = at.and_then(|at| Some((at, map.worlds.get(at.world)?))) else { return NOWHERE };
    let [x, y, z] = at.position.map(|part| part as f32);
    let place = || {
        let (node, places) = (node()?, &map.layout().worlds[world].places);
        places.binary_search_by(|place| place.id.as_str().cmp(node)).ok()
    };
    let x = if at.dimensions > 0 { x } else { place().map_or(-1.0, |index| index as f32) };
    [world as f32, x, y, z]
}
