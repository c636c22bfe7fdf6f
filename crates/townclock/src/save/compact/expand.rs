//! Turns a compact day back into the records that a load reads.

use super::records::*;
use crate::Error;
use crate::content::Speed;
use crate::plan::{RoamProgress, Stops};
use crate::save::encoded::Encoded;
use crate::save::records::*;
use crate::save::shared::Shared;
use crate::save::show::Millionths;
use crate::save::{damaged, envelope};
use crate::time::{DAY_MINUTES, Moment};

/// A day whose steps took more as records would not have fitted in memory, so only a damaged save has one.
const MOST_BYTES: u64 = 1 << 28;

/// A save's tables, ready to be shared among its NPCs' records.
pub(in crate::save) struct Expander {
    pub positions: Vec<Shared<SavedPosition>>,
    pub places: Vec<Shared<String>>,
    schedules: Vec<Shared<SavedSchedule>>,
    /// Each is `None` if it names a schedule that is not there.
    blocks: Vec<Option<SavedInstance>>,
    picks: Vec<Vec<Vec<Row>>>,
    manners: Vec<Manner>,
    now: i64,
    dawn: i64,
}

fn row<T>(table: &[T], row: Row) -> Option<&T> {
    table.get(usize::try_from(row).ok()?)
}

/// Looks up a row that may be left out. The outer `None` means that it is not in the table.
fn optional<T: Clone>(table: &[T], index: Option<Row>) -> Option<Option<T>> {
    index.map_or(Some(None), |index| row(table, index).cloned().map(Some))
}

impl Expander {
    /// It takes the tables out of the save.
    pub fn new(saved: &mut SavedTown) -> Self {
        fn shared<T>(records: Vec<T>) -> Vec<Shared<T>> {
            records.into_iter().enumerate().map(|(row, record)| Shared::in_row(record, row)).collect()
        }
        let Tables { positions, places, schedules, blocks, picks, manners } =
            saved.tables.take().unwrap_or_default();
        let schedules = shared(schedules);
        let block = |(index, TableBlock { id, day, likeness, schedule, override_serial })| {
            let (block, schedule) = (Shared::in_row(id, index), optional(&schedules, schedule)?);
            Some(SavedInstance { block, day, due: 0, schedule, override_serial, likeness })
        };
        let blocks = blocks.into_iter().enumerate().map(block).collect();
        let dawn = Moment::start_of_day(Moment(saved.now.clamp(0, Moment::LAST.0)).day()).0;
        Self {
            positions: shared(positions),
            places: shared(places),
            schedules,
            blocks,
            picks,
            manners,
            now: saved.now,
            dawn,
        }
    }

    /// Decodes an NPC's record, with her `instances` and her `day` written out.
    pub fn open(&self, encoded: &Encoded<SavedNpc>) -> Result<SavedNpc, Error> {
        let mut npc = encoded.open()?;
        if let Some(compact) = npc.compact.take() {
            (npc.instances, npc.day) =
                self.day(compact).ok_or_else(|| damaged("it has a day that does not fit its tables"))?;
        }
        Ok(npc)
    }

    fn day(&self, compact: CompactDay) -> Option<(Vec<SavedInstance>, Option<SavedDay>)> {
        let mut instances = Vec::with_capacity(compact.instances.len());
        for CompactInstance { block, due } in compact.instances {
            instances.push(SavedInstance { due: time(due, self.dawn), ..row(&self.blocks, block)?.clone()? });
        }
        let picks = row(&self.picks, compact.picks)?;
        let list = |index: usize| {
            picks
                .get(index)?
                .iter()
                .map(|&one| row(&self.schedules, one).cloned())
                .collect::<Option<Vec<_>>>()
        };
        let mut day = SavedDay {
            today: list(0)?,
            yesterday: list(1)?,
            tomorrow: if_any(list(2)?),
            decided_at_dawn: list(3)?,
            decided_at_last_dawn: if_any(list(4)?),
            walks: Vec::with_capacity(compact.steps.len()),
            steps: Vec::with_capacity(2 * compact.steps.len()),
            claims: compact
                .claims
                .into_iter()
                .map(|claim| self.claim(claim, &instances))
                .collect::<Option<_>>()?,
            history: compact.history,
        };
        let mut here = None;
        for step in compact.steps {
            let at = step.at;
            self.add_step(&mut day, step, here, &instances)?;
            here = at;
        }
        Some((instances, Some(day)))
    }

    /// `here` is the `at` of the step before.
    fn add_step(
        &self,
        day: &mut SavedDay,
        step: CompactStep,
        here: Option<Row>,
        instances: &[SavedInstance],
    ) -> Option<()> {
        let (manner, at) = (row(&self.manners, step.manner)?, optional(&self.positions, step.at)?);
        let due = step.instance.map_or(Some(self.dawn), |index| Some(instances.get(index as usize)?.due))?;
        let start = time(step.start, due);
        let StepDetails { from, round, stops, route, depart, journey, strolls } =
            step.details.map(|details| *details).unwrap_or_default();
        let mut saved = SavedStep {
            start,
            state: manner.state,
            stage: manner.stage,
            visible: manner.look.visible,
            turned_away: manner.turned_away,
            is_behind: manner.is_behind,
            instance: step.instance,
            walk: None,
            at,
            place: optional(&self.places, step.place)?,
            animation: manner.look.animation.clone(),
            spot: step.spot,
            round: round.map(|round| {
                Box::new(SavedRoamProgress {
                    stop: round.stop,
                    lap_start: time(round.lap_start, start),
                    leaves: round.leaves.map(|leaves| time(leaves, start)),
                })
            }),
            look_unless_held: manner.look_unless_held.clone().map(Box::new),
            journey,
            strolls,
        };
        let Some(pace) = &manner.pace else {
            day.steps.push(saved);
            return stops.map_or(Some(()), |stops| self.add_stops(day, *stops));
        };
        let ends = [row(&self.positions, from.or(here)?)?.clone(), saved.at.take()?];
        let walk = SavedWalk {
            route,
            journey: saved.journey.take(),
            ..walk(ends, time(depart.unwrap_or(0), start), step.length?, pace)?
        };
        let arrival = manner.arrival.as_ref().map(|look| SavedStep {
            start: walk.depart.saturating_add(speed(pace).time_for(walk.length.0.cast_unsigned())),
            state: SavedState::Performing,
            stage: SavedBlockProgress::Arrived,
            visible: look.visible,
            animation: look.animation.clone(),
            at: Some(walk.to.clone()),
            ..saved.clone()
        });
        day.steps.push(SavedStep { walk: Some(day.walks.len() as u32), ..saved });
        day.steps.extend(arrival);
        day.walks.push(walk);
        Some(())
    }

    fn add_stops(&self, day: &mut SavedDay, saved: CompactStops) -> Option<()> {
        let (stay, listed) = (day.steps.last()?.clone(), saved.listed.0.len() as u64 / 5);
        // A lap lasts at least a minute, and a day's steps may begin the day before.
        let most_stops = listed + listed.min(saved.lap.into()) * 2 * u64::from(DAY_MINUTES);
        let steps = day.steps.len() as u64 + 2 * u64::from(saved.count);
        (u64::from(saved.count) <= most_stops
            && steps.saturating_mul(envelope::encode(&stay).len() as u64) <= MOST_BYTES)
            .then_some(())?;
        let stops = Stops {
            places: saved
                .places
                .iter()
                .map(|&at| row(&self.positions, at).cloned())
                .collect::<Option<_>>()?,
            lengths: saved.lengths.iter().map(|length| length.0.cast_unsigned()).collect(),
            listed: saved.listed.0.as_chunks().0.to_vec(),
            lap: saved.lap,
            count: saved.count,
        };

        let round = stay.round.as_ref()?;
        let round = RoamProgress {
            stop: round.stop,
            lap_start: Moment(round.lap_start),
            leaves: round.leaves.map(Moment),
        };
        let (mut last, speed) = ((stay.at.clone()?, round), saved.pace.as_ref().map_or(Speed(1), speed));
        for index in 0..saved.count {
            let visit = stops.visit(index, &last.0, last.1, speed)?;
            last = (visit.to.clone(), visit.round);
            let RoamProgress { stop, lap_start, leaves } = visit.round;
            let round = |leaves: Option<Moment>| {
                Some(
                    SavedRoamProgress { stop, lap_start: lap_start.0, leaves: leaves.map(Moment::millis) }
                        .into(),
                )
            };
            if visit.length > 0 {
                let (start, state, index) =
                    (visit.depart.0, SavedState::Walking, Some(day.walks.len() as u32));
                let ends = [visit.from, visit.to.clone()];
                let walk = walk(ends, start, Millionths(visit.length.cast_signed()), saved.pace.as_ref()?)?;
                let route = saved.route.filter(|_| (start..visit.arrival.0).contains(&self.now));
                day.walks.push(SavedWalk { route, ..walk });
                day.steps.push(SavedStep {
                    start,
                    state,
                    walk: index,
                    at: None,
                    round: round(None),
                    ..stay.clone()
                });
            }
            day.steps.push(SavedStep {
                start: visit.arrival.0,
                at: Some(visit.to),
                round: round(leaves),
                ..stay.clone()
            });
        }
        Some(())
    }

    fn claim(&self, claim: CompactClaim, instances: &[SavedInstance]) -> Option<SavedClaim> {
        let due = instances.get(claim.instance as usize)?.due;
        let (from, to) = (time(claim.from, due), time(claim.to, due));
        let request = |place, out_of_reach: Option<_>, nearest_first| SavedRequest {
            place,
            nearest_first,
            out_of_reach: out_of_reach.unwrap_or_default(),
        };
        let whole = claim.spot.map(|spot| SavedSpotGrant { spot, from, to });
        Some(SavedClaim {
            instance: claim.instance,
            from,
            to,
            wish: request(row(&self.places, claim.place)?.clone(), claim.out_of_reach, claim.nearest_first),
            holdings: whole.into_iter().chain(claim.holdings.into_iter().flatten()).collect(),
            fallback: optional(&self.places, claim.fallback)?
                .map(|place| request(place, claim.out_of_reach_of_fallback, claim.nearest_first_of_fallback)),
            fallback_spot: claim.fallback_spot,
        })
    }
}

fn speed(pace: &Pace) -> Speed {
    Speed(pace.speed.0.cast_unsigned().max(1))
}

fn walk(
    [from, to]: [Shared<SavedPosition>; 2],
    depart: i64,
    length: Millionths,
    pace: &Pace,
) -> Option<SavedWalk> {
    let (speed, routing, keeps_to_its_world) =
        (pace.speed, pace.routing.try_into().ok()?, pace.keeps_to_its_world);
    Some(SavedWalk {
        from,
        to,
        depart,
        speed,
        length,
        routing,
        keeps_to_its_world,
        route: None,
        journey: None,
    })
}
