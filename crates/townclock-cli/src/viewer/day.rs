//! One day, played to its end.
//!
//! Steps that have been played never change, so the town at dusk says where everyone was at any instant of the day.
//! That is why scrubbing backwards costs no more than forwards.

use std::sync::{Arc, Mutex, Once, OnceLock};

use townclock::{Moment, State, Step, Town};

use super::answers::Heat;
use super::edition::Edition;
use super::play::{Cursor, Play};
use super::{Answer, Refusal, lock};

/// What a frame has for an NPC who is in no world.
const NOWHERE: [f32; 4] = [-1.0, 0.0, 0.0, 0.0];

pub struct Day {
    pub people: Vec<Person>,
    pub dusk: Cursor,
    pub heat: OnceLock<Heat>,
    dawn: Cursor,
    /// At the moment last asked about.
    latest: Mutex<Cursor>,
    /// By person, and then by step.
    stays: OnceLock<Vec<Vec<Stay>>>,
    routes_wanted: Once,
}

pub struct Person {
    pub id: String,
    /// The last town of the day that has her, and when she was removed from it.
    town: Arc<Town>,
    pub removed: Option<Moment>,
}

/// A step, with its position unless it is a walk.
struct Stay {
    during: std::ops::Range<Moment>,
    at: Option<[f32; 4]>,
}

impl Day {
    pub fn play(play: &Play, dawn: Cursor) -> Answer<Self> {
        let (mut dusk, mut gone) = (dawn.clone(), Vec::new());
        let end = Moment::start_of_day(dawn.town.now().day() + 1).plus_millis(-1);
        dusk.run_to(play, end, |town, input| {
            let removed =
                input.line["id"].as_str().filter(|id| input.line["op"] == "remove" && town.day(id).is_ok());
            gone.extend(removed.map(|id| Person {
                id: id.into(),
                town: town.clone().into(),
                removed: Some(input.at),
            }));
        })?;
        let town = Arc::new(dusk.town.clone());
        let people = town.npcs().map(|id| Person { id: id.into(), town: town.clone(), removed: None });
        let people = people.chain(gone.into_iter().filter(|gone| town.day(&gone.id).is_err())).collect();
        let latest = Mutex::new(dawn.clone());
        Ok(Self {
            people,
            dusk,
            dawn,
            latest,
            heat: OnceLock::new(),
            stays: OnceLock::new(),
            routes_wanted: Once::new(),
        })
    }

    pub fn begins(&self) -> Moment {
        Moment::start_of_day(self.dawn.town.now().day())
    }

    pub fn person(&self, id: &str) -> Answer<&Person> {
        let person = self.people.iter().find(|person| person.id == id);
        person.ok_or_else(|| Refusal(format!("there is no NPC `{id}` on day {}", self.begins().day())))
    }

    /// The town itself at a moment of this day, or where a save begins if that is later.
    pub fn town_at(&self, play: &Play, moment: Moment) -> Answer<Town> {
        let mut latest = lock(&self.latest);
        if latest.town.now() > moment {
            *latest = self.dawn.clone();
        }
        latest.run_to(play, moment, |_, _| {})?;
        Ok(latest.town.clone())
    }

    /// For each person, her world's index and her three coordinates, as little-endian floats.
    pub fn frame(self: &Arc<Self>, edition: &Edition, moment: Moment) -> Vec<u8> {
        self.routes_wanted.call_once(|| self.find_routes_ahead());
        let locate = |step: &Step, moment| {
            step.at(moment).map_or(NOWHERE, |at| {
                let [x, y, z] = at.position.map(|coordinate| coordinate as f32);
                [edition.worlds[at.world] as f32, x, y, z]
            })
        };
        let stay = |step: Step| Stay {
            during: step.start()..step.end(),
            at: (step.state() != State::Walking).then(|| locate(&step, step.start())),
        };
        let stays = self
            .stays
            .get_or_init(|| self.people.iter().map(|person| person.steps().map(stay).collect()).collect());
        let mut bytes = Vec::with_capacity(self.people.len() * size_of_val(&NOWHERE));
        for (person, stays) in self.people.iter().zip(stays) {
            let index = stays.partition_point(|stay| stay.during.end <= moment);
            let is_there = |stay: &&Stay| {
                stay.during.contains(&moment) && person.removed.is_none_or(|then| moment < then)
            };
            let at = stays
                .get(index)
                .filter(is_there)
                .and_then(|stay| stay.at.or_else(|| Some(locate(&person.steps().nth(index)?, moment))));
            bytes.extend(at.unwrap_or(NOWHERE).into_iter().flat_map(f32::to_le_bytes));
        }
        bytes
    }

    /// A walk's geometry is worked out when somebody first looks, which would stall the frame in which a crowd sets off.
    fn find_routes_ahead(self: &Arc<Self>) {
        let (day, people) = (Arc::downgrade(self), self.people.len());
        std::thread::spawn(move || {
            for index in 0..people {
                let Some(day) = day.upgrade() else { return };
                day.people[index].steps().for_each(|step| _ = step.from());
            }
        });
    }
}

impl Person {
    pub fn name(&self) -> &str {
        self.town.status(&self.id).map_or(&self.id, |status| status.name)
    }

    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        let steps = self.town.day(&self.id).into_iter().flatten();
        steps.take_while(|step| self.removed.is_none_or(|then| step.start() < then))
    }

    /// When one of her steps ends for her.
    pub fn end_of(&self, step: &Step) -> Moment {
        self.removed.map_or(step.end(), |then| then.min(step.end()))
    }
}
