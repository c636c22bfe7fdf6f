//! Random picks among what a town has. Each gives none if the town has nothing of the kind.

use crate::content::{Value, ValueKind, Variable};
use crate::live::queries::location;
use crate::live::{At, Town, to_floats};
use crate::space::{MAX_COORDINATE, Point, Position, UNIT, WorldId};
use crate::state::{Dice, Entity};
use crate::text::Json;
use crate::time::{DAY, MINUTE, Moment};

pub(super) struct Choices<'a> {
    pub town: &'a Town,
    pub saved: Option<&'a [u8]>,
    dice: Dice,
}

impl<'a> Choices<'a> {
    pub fn new(town: &'a Town, seed: u64, line: u64, saved: Option<&'a [u8]>) -> Self {
        Self { town, saved, dice: Dice::new(seed).name("play").number(line) }
    }

    fn roll(&mut self) -> Dice {
        self.dice = self.dice.number(1_u32);
        self.dice
    }

    /// Both ends are included.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.roll().between(low, high)
    }

    pub fn one_in(&mut self, odds: i64) -> bool {
        self.between(1, odds) == 1
    }

    /// None, except once in `odds` times.
    pub fn maybe<T>(&mut self, odds: i64, make: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.one_in(odds).then(|| make(self))?
    }

    /// Null, except once in `odds` times.
    pub fn sometimes<T: Into<Json>>(&mut self, odds: i64, make: impl FnOnce(&mut Self) -> T) -> Json {
        self.one_in(odds).then(|| make(self)).into()
    }

    pub fn one_of<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<T> = items.into_iter().collect();
        let index = self.roll().below(items.len() as u64);
        items.into_iter().nth(index as usize)
    }

    pub fn entity(&mut self, fits: impl Fn(&Entity) -> bool) -> Option<&'a Entity> {
        self.one_of(self.town.state.entities.iter().map(|(_, entity)| entity).filter(|entity| fits(entity)))
    }

    pub fn npc(&mut self) -> Option<&'a str> {
        self.one_of(self.town.npcs())
    }

    pub fn world(&mut self) -> Option<WorldId> {
        self.one_of(self.town.content.world_ids.values().copied())
    }

    pub fn world_name(&mut self) -> Option<&'a str> {
        self.one_of(self.town.worlds())
    }

    /// Favours the instants at which something happens, and their neighbours, since faults gather there.
    pub fn later(&mut self, than: Moment) -> Moment {
        let moment = match self.between(0, 19) {
            0..2 => than.plus_millis(self.between(0, 2_000)),
            2..7 => than.plus_millis(self.between(1, 10 * MINUTE)),
            7..11 => than.plus_minutes(self.between(1, 240)),
            11..14 => self.step_start(than).plus_millis(self.between(-1, 1)),
            14..18 => self.step_start(than).plus_millis(self.between(1, 3 * MINUTE)),
            18 => than.next_rollover().plus_millis(self.between(-1, 1)),
            _ => than.plus_millis(self.between(1, 3 * DAY)),
        };
        moment.max(than).min(Moment::LAST)
    }

    fn step_start(&mut self, after: Moment) -> Moment {
        let steps = self.npc().and_then(|npc| self.town.day(npc).ok()).into_iter().flatten();
        let starts = steps.map(|step| step.start()).filter(|&start| start > after);
        self.one_of(starts.take(2)).unwrap_or(after.next_rollover())
    }

    /// Where one can stand: mostly a named place.
    pub fn location(&mut self) -> Option<String> {
        let world = self.world()?;
        let named = self.one_of(self.town.content.world(world).places.values());
        let anywhere = self.position_near(world, Point::default(), MAX_COORDINATE);
        match anywhere.filter(|_| named.is_none() || self.one_in(4)) {
            Some(at) => Some(location(self.town, &at).at),
            None => named.map(|place| place.label.to_string()),
        }
    }

    /// Close to an entity, and sometimes between cells, where a puppet might have strayed to.
    pub fn location_near(&mut self, id: &str) -> Option<String> {
        let whereabouts = self.town.whereabouts(self.town.state.entities.find(id)?);
        let Some(near) = whereabouts.and_then(|(world, point)| self.position_near(world, point, 3)) else {
            return self.location();
        };
        let (world, mut point) = self.town.content.atlas.whereabouts(&near);
        if self.one_in(2) {
            point.x += self.between(-4, 4) * UNIT / 10;
            point.y += self.between(-4, 4) * UNIT / 10;
        }
        Some(self.coordinates(world, point))
    }

    /// A corner of a route that somebody is walking or soon will.
    pub fn on_a_way(&mut self) -> Option<String> {
        let (steps, now) = (self.town.day(self.npc()?).ok()?, self.town.now());
        let route = steps.filter(|step| step.end() > now).find_map(|step| step.route())?;
        let leg = self.one_of(route.legs.iter().filter(|leg| leg.dimensions > 0))?;
        Some(At::from((&*leg.world, *self.one_of(&leg.points)?)).to_string())
    }

    fn position_near(&mut self, world: WorldId, Point { x, y, z }: Point, reach: i64) -> Option<Position> {
        let [min, max] = [-reach * UNIT, reach * UNIT].map(|by| Point { x: x + by, y: y + by, z: z + by });
        (0..8).find_map(|_| self.town.content.atlas.pick(world, min, max, self.roll().roll()))
    }

    fn coordinates(&self, world: WorldId, point: Point) -> String {
        At::from((&*self.town.content.world(world).id, to_floats(point))).to_string()
    }

    /// One or two of these variables, each with a value that it accepts.
    pub fn values(&mut self, variables: &'a [Variable]) -> Option<Vec<(&'a str, Value)>> {
        let (first, second) = (self.one_of(variables)?, self.one_of(variables)?);
        let chosen =
            [first].into_iter().chain((second.name != first.name && self.one_in(3)).then_some(second));
        Some(chosen.map(|variable| (&*variable.name, self.value(variable))).collect())
    }

    fn value(&mut self, variable: &Variable) -> Value {
        self.one_of(&variable.one_of).cloned().unwrap_or_else(|| match variable.default.0 {
            ValueKind::Bool(_) => self.one_in(2).into(),
            _ if self.one_in(4) => variable.default.clone(),
            ValueKind::Number(_) if self.one_in(5) => self.between(-100, 1_000).into(),
            ValueKind::Number(_) => self.between(0, 10).into(),
            _ => format!("word {}", self.between(1, 3)).into(),
        })
    }
}
