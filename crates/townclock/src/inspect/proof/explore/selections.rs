//! The combinations of schedules and beats' overrides that conditions can select for one NPC's day.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::content::{BeatId, Content, Schedule, Source};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::logic::ConditionScope;
use crate::inspect::proof::cases::sets::{Set, Sets};
use crate::inspect::proof::cases::story::{note_beats, with_prerequisites};
use crate::inspect::proof::simulate::simulator::{DayConfig, Switch, are_alike};
use crate::inspect::scenario::{BeatStatus, RelativeDay};
use crate::plan::{self, Picked, Picks, ScheduleCandidate};
use crate::state::EntityIx;
use crate::text::Code;
use crate::time::Moment;

/// The most beats that override one NPC on one day, unless the calendar forces more.
const MOST_FIRINGS: usize = 2;
/// Once a source's partial schedules have made so many combinations, no more than two of them are tried
/// together, unless the calendar leaves no choice.
const MOST_COMBINATIONS: usize = 64;

/// Lists of schedules that can apply together, each with the cases in which just they do.
pub(crate) type ScheduleLists = Vec<(Picked, Set)>;

/// What can apply to one NPC, and in which cases.
pub(crate) struct Selections {
    /// Each combination that can occur, with its cases. Within `possible`, the sets partition them.
    pub configs: Vec<(DayConfig, Set)>,
    /// Her own schedules, and then the events.
    pub candidates: Vec<ScheduleCases>,
    /// The statuses that the beats which matter to her can have on day 1.
    pub opening: Set,
    /// The cases that those beats leave possible.
    pub possible: Set,
}

/// One of her schedules, or an event, with the cases in which it applies.
pub(crate) struct ScheduleCases {
    pub schedule: Arc<Schedule>,
    pub is_event: bool,
    /// The cases in which its condition holds.
    pub holds: Set,
    /// Those of them in which no earlier one of its source takes the whole day.
    pub wins: Set,
    /// As `wins`, but with the cases too that the story's invariants rule out for a whole day.
    pub would_win: Set,
}

impl Prover<'_> {
    pub fn selections(&mut self, npc: EntityIx) -> Selections {
        let (content, entity) = (self.content, self.logic.entities[npc].clone());
        let overriding_beats = self.overriding_beats.get(entity.id()).cloned().unwrap_or_default();
        let mut beats: BTreeSet<BeatId> = self.door_beats.iter().chain(&overriding_beats).copied().collect();
        let (mut candidates, mut undecided) = (Vec::new(), [Set::ALL; Source::ALL.len()]);
        for (candidate, holds) in
            plan::candidates(content, &entity).zip(self.holding(npc, RelativeDay::Today))
        {
            let may_invite = candidate
                .who
                .is_none_or(|who| !self.logic.holds(who, scope_of(npc, RelativeDay::Today)).is_empty());
            let when = candidate.schedule.when.as_ref().filter(|_| may_invite);
            candidate.who.into_iter().chain(when).for_each(|condition| note_beats(condition, &mut beats));
            let left = &mut undecided[candidate.schedule.source as usize];
            let wins = self.logic.sets.and(*left, holds);
            if !candidate.schedule.partial {
                *left = self.logic.sets.minus(*left, holds);
            }
            candidates.push(ScheduleCases {
                schedule: self.simulator.retiming.schedule(candidate.schedule),
                is_event: candidate.is_event,
                holds,
                wins,
                would_win: wins,
            });
        }
        let (possible, opening) = self.invariants(beats);
        for candidate in &mut candidates {
            candidate.holds = self.logic.sets.and(candidate.holds, possible);
            candidate.wins = self.logic.sets.and(candidate.wins, possible);
        }
        // With many beats, each set would have a copy of most of `possible`.
        let within = if self.logic.sets.is_deep(possible) { Set::ALL } else { possible };
        let mut configs = self.configs(npc, &candidates, within);
        overriding_beats
            .into_iter()
            .rev()
            .for_each(|beat| self.split_by_firing(npc, &mut configs, beat, possible));
        configs.retain(|&(_, set)| within == possible || self.logic.sets.overlap([set, possible], Set::ALL));
        Selections { configs, candidates, opening, possible }
    }

    /// Partitions the possible cases by the schedules that apply at dawn, and at each minute at which a clock fact may
    /// change them.
    fn configs(
        &mut self,
        npc: EntityIx,
        candidates: &[ScheduleCases],
        possible: Set,
    ) -> Vec<(DayConfig, Set)> {
        let (content, entity) = (self.content, self.logic.entities[npc].clone());
        let conditions =
            plan::candidates(content, &entity).flat_map(|one| one.schedule.when.iter().chain(one.who));
        let minutes =
            BTreeSet::from_iter(conditions.flat_map(|when| self.logic.clock_facts.turning_minutes(when)));
        let schedules = || candidates.iter().map(|one| &one.schedule);
        let alike = |one: &Schedule, other: &Schedule| give_same_day(content, one, other);
        let listed = Vec::from_iter(schedules().zip(self.holding_at(npc, RelativeDay::Today, 0)));
        let decided = Vec::from_iter(listed.iter().copied().filter(|(schedule, _)| schedule.at_dawn));
        let (today, at_dawn) =
            (self.lists(&listed, possible, alike), self.lists(&decided, possible, |_, _| false));
        let configs = self.product(&today, &at_dawn, |today, at_dawn| {
            let picks = Picks { today: today.clone(), at_dawn: at_dawn.clone(), ..Picks::default() };
            DayConfig { picks, ..DayConfig::default() }
        });
        if minutes.len() < 2 {
            return configs;
        }
        let lists_at = |prover: &mut Self, day, minute| {
            let listed = Vec::from_iter(schedules().zip(prover.holding_at(npc, day, minute)));
            prover.lists(&listed, possible, alike)
        };
        let nights = lists_at(self, RelativeDay::Yesterday, 0);
        let mut configs = self.product(&configs, &nights, |config, night| (config.clone(), night.clone()));
        for minute in minutes.into_iter().skip(1) {
            let [todays, nights] =
                [RelativeDay::Today, RelativeDay::Yesterday].map(|day| lists_at(self, day, minute));
            let both = self.product(&todays, &nights, |today, night| (today.clone(), night.clone()));
            configs = self.product(&configs, &both, |(config, last_night), (today, night)| {
                let (mut config, yesterday) =
                    (config.clone(), (!are_alike(last_night, night, alike)).then(|| night.clone()));
                if yesterday.is_some() || !are_alike(&config.picks_at(minute).today, today, alike) {
                    config.switches.push(Switch { minute, today: today.clone(), yesterday, fires: None });
                }
                (config, night.clone())
            });
        }
        configs.into_iter().map(|((config, _), set)| (config, set)).collect()
    }

    /// For each of her own schedules and then each event: the cases in which its condition holds for a day, whatever
    /// values the clock facts have.
    pub fn holding(&mut self, npc: EntityIx, day: RelativeDay) -> Vec<Set> {
        self.holding_in(scope_of(npc, day), npc)
    }

    /// The same, as they are judged at a minute of today.
    pub fn holding_at(&mut self, npc: EntityIx, day: RelativeDay, minute: u32) -> Vec<Set> {
        self.holding_in(ConditionScope { minute, knows_clock_facts: true, ..scope_of(npc, day) }, npc)
    }

    fn holding_in(&mut self, scope: ConditionScope, npc: EntityIx) -> Vec<Set> {
        let entity = self.logic.entities[npc].clone();
        let holds = |candidate: ScheduleCandidate| {
            let is_decided = candidate.schedule.at_dawn && scope.day == RelativeDay::Today;
            let scope = ConditionScope { minute: if is_decided { 0 } else { scope.minute }, ..scope };
            let invited = candidate.who.map_or(Set::ALL, |who| self.logic.holds(who, scope));
            let when = candidate.schedule.when.as_ref().filter(|_| !invited.is_empty());
            let scope = ConditionScope { has_own_luck: !candidate.shares_roll(), ..scope };
            let holds = when.map_or(Set::ALL, |when| self.logic.holds(when, scope));
            self.logic.sets.and(invited, holds)
        };
        plan::candidates(self.content, &entity).map(holds).collect()
    }

    /// Returns the cases that these beats leave possible on any day, and their possible statuses on day 1.
    pub fn invariants(&mut self, beats: BTreeSet<BeatId>) -> (Set, Set) {
        if let Some(&known) = self.known_invariants.get(&beats) {
            return known;
        }
        let (mut possible, mut opening) = (Set::ALL, Set::ALL);
        let all = with_prerequisites(self.content, beats.clone());
        let each = Vec::from_iter(all.into_iter().map(|beat| (beat, self.logic.invariant(beat))));
        // From the last variables to the first, each adds only a few nodes at the top.
        for (beat, invariant) in each.into_iter().rev() {
            let is_new =
                self.logic.beat_is(beat, |status| matches!(status, BeatStatus::Unfired | BeatStatus::Fires));
            (possible, opening) =
                (self.logic.sets.and(possible, invariant), self.logic.sets.and(opening, is_new));
        }
        if !self.logic.sets.is_spent() {
            self.known_invariants.insert(beats, (possible, opening));
        }
        (possible, opening)
    }

    /// Partitions the cases `within` by which of these schedules apply. Two lists count as one if their schedules are
    /// `alike` in pairs.
    pub fn lists(
        &mut self,
        listed: &[(&Arc<Schedule>, Set)],
        within: Set,
        alike: impl Fn(&Schedule, &Schedule) -> bool,
    ) -> ScheduleLists {
        let mut all = vec![(Picked::new(), within)];
        for source in Source::AUTHORED {
            let (sets, mut open, mut whole) =
                (&mut self.logic.sets, vec![(Picked::new(), within)], ScheduleLists::new());
            for &(schedule, holds) in listed.iter().filter(|(schedule, _)| schedule.source == source) {
                let is_crowded = open.len() + whole.len() > MOST_COMBINATIONS;
                for (list, set) in std::mem::take(&mut open) {
                    let (without, mut with) = (sets.minus(set, holds), sets.and(set, holds));
                    if schedule.partial && is_crowded && list.len() >= 2 {
                        with = sets.minus(with, sets.days_of(without));
                    }
                    let longer = (list.iter().chain([schedule]).cloned().collect(), with);
                    open.extend(Some((list, without)).filter(|_| !without.is_empty()));
                    match schedule.partial {
                        _ if with.is_empty() || !sets.spend(1) => {}
                        true => open.push(longer),
                        false => add_list(sets, &mut whole, longer, &alike),
                    }
                }
            }
            whole.append(&mut open);
            all = self.product(&all, &whole, |higher, own| higher.iter().chain(own).cloned().collect());
        }
        all
    }

    /// Joins each pair whose sets intersect, and gives it that intersection. The sets of `other` must not overlap.
    pub fn product<A, B, C>(
        &mut self,
        one: &[(A, Set)],
        other: &[(B, Set)],
        join: impl Fn(&A, &B) -> C,
    ) -> Vec<(C, Set)> {
        let (sets, mut all) = (&mut self.logic.sets, Vec::new());
        for (a, its_set) in one {
            // A set that is one of the others meets no more of them.
            let same = other.iter().find(|(_, set)| set == its_set);
            for (b, other_set) in same.map_or(other, std::slice::from_ref) {
                let both = sets.and(*its_set, *other_set);
                if !both.is_empty() && sets.spend(1) {
                    all.push((join(a, b), both));
                }
            }
        }
        all
    }

    /// Takes the beats from the last to the first. A firing that a later one hides changes nothing, and one too many is
    /// ignored, so neither splits a configuration.
    fn split_by_firing(
        &mut self,
        npc: EntityIx,
        configs: &mut Vec<(DayConfig, Set)>,
        beat: BeatId,
        possible: Set,
    ) {
        let fires = self.logic.beat_lasts(beat, |status| status == BeatStatus::Fires);
        for (config, set) in std::mem::take(configs) {
            if config.firing.iter().any(|&later| self.hides(npc, later, beat)) {
                configs.push((config, set));
                continue;
            }
            let sets = &mut self.logic.sets;
            let (mut quiet, mut overridden) = (sets.minus(set, fires), sets.and(set, fires));
            if config.firing.len() >= MOST_FIRINGS {
                let avoidable = sets.and(quiet, possible);
                overridden = sets.minus(overridden, sets.days_of(avoidable));
                quiet = sets.minus(set, overridden);
            }
            let firing = [&[beat], &config.firing[..]].concat();
            let both = [(config.clone(), quiet), (DayConfig { firing, ..config }, overridden)];
            configs.extend(both.into_iter().filter(|(_, set)| !set.is_empty() && sets.spend(1)));
        }
    }

    /// Whether a later beat that fires on the same day takes all the time that an earlier one would override her for.
    pub fn hides(&self, npc: EntityIx, later: BeatId, earlier: BeatId) -> bool {
        let time = |id: BeatId| {
            let beat = &self.content.story[id.0 as usize];
            let given = beat.overrides.iter().find(|given| given.npc == *self.logic.entities[npc].id())?;
            let retimed = self.simulator.retiming.beat_override(given);
            let fires = Moment::START.plus_minutes(beat.firing_minute(&self.content.story).into());
            Some(beat.override_time(retimed.as_ref().unwrap_or(given), fires))
        };
        self.content.story[later.0 as usize].until.is_none()
            && time(later)
                .zip(time(earlier))
                .is_some_and(|(over, under)| over.start == under.start && over.end >= under.end)
    }
}

fn scope_of(npc: EntityIx, day: RelativeDay) -> ConditionScope {
    ConditionScope { who: Some(npc), has_own_luck: true, minute: 0, day, knows_clock_facts: false }
}

/// Schedules that `use` the same blocks give the same day.
pub(crate) fn give_same_day(content: &Content, one: &Schedule, other: &Schedule) -> bool {
    let allows = |schedule: &Schedule, code| content.allowances.covers(code, schedule.span);
    std::ptr::eq(one, other)
        || Arc::ptr_eq(&one.blocks, &other.blocks)
            && (one.source, one.partial, other.partial) == (other.source, false, false)
            && Code::ALL.iter().all(|&code| allows(one, code) == allows(other, code))
}

/// Adds a list, or its cases to one that is alike.
pub(crate) fn add_list(
    sets: &mut Sets,
    lists: &mut ScheduleLists,
    (list, set): (Picked, Set),
    alike: impl Fn(&Schedule, &Schedule) -> bool,
) {
    match lists.iter_mut().find(|(other, _)| are_alike(other, &list, &alike)) {
        Some((_, known)) => *known = sets.or(*known, set),
        None => lists.push((list, set)),
    }
}
