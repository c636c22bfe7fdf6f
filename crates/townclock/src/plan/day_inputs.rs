//! What an NPC's day depends on, and what each shortcut may conclude from that.
//!
//! The first half classifies every field of the state and every feature of the content. The second half holds the
//! decisions of guessed days, detours and skipped days, which read only that classification.
//!
//! No pattern here uses `..` or `_ =>`, so a new field or variant does not compile until it is classified. Bind it to
//! `_`, with the reason, if no step depends on it. Otherwise count it under the input or the trait that fits. If
//! none fits, add one: each decision then fails to compile in turn, until it says what the newcomer means to it.
//!
//! One NPC affects another's day through her fields, her claims on spots, the `where` tests that ask after her, and by
//! leading her. A compile takes in the escorts of whoever it compiles. The other two shortcuts leave all such NPCs alone.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Context, Plan, Pose, Step, candidates};
use crate::content::{
    Block, CalendarEvent, Condition, Door, FactId, Hook, Location, PatrolStop, Reserve, Roaming, Schedule,
    Subject, Timing, Value, Wall,
};
use crate::space::Obstacles;
use crate::state::{BeatState, Entities, Entity, EntityIx, GameState, Own, Scenario};
use crate::text::Name;
use crate::time::Moment;

// The classification.

/// The parts of the state that a compile reads.
struct TownInputs<'a> {
    now: Moment,
    seed: u64,
    facts: &'a [Value],
    beats: &'a [BeatState],
    entities: &'a Entities,
    blocked: &'a Obstacles,
    holding_where: &'a BTreeSet<Name>,
    scenario: &'a Option<Arc<dyn Scenario>>,
}

impl GameState {
    fn day_inputs(&self) -> TownInputs<'_> {
        let Self {
            now,
            seed,
            facts,
            beats,
            entities,
            blocked,
            holding_where,
            scenario,
            // Group calls follow from the steps, and no step follows from them.
            calls: _,
            // These only number new things, or serve saves.
            overrides_given: _,
            ids_generated: _,
            removed: _,
            orphaned: _,
        } = self;
        TownInputs { now: *now, seed: *seed, facts, beats, entities, blocked, holding_where, scenario }
    }
}

/// The parts of an entity's own state that a compile reads.
struct EntityInputs<'a> {
    /// Anyone's conditions may read these.
    fields: &'a [Value],
    /// She has something that the clock or the host will end, so her coming days are not those of her schedules.
    is_off_schedule: bool,
}

impl Own {
    fn day_inputs(&self) -> EntityInputs<'_> {
        let Self {
            fields,
            slots,
            holds,
            skipped,
            // Only her own day reads her bindings, and only the host changes them. A guessed day is compiled again
            // after any write to its NPC.
            rebound: _,
            // These decide what is reported and saved, and no step.
            delivered: _,
            history: _,
            created: _,
            // Only its escorts read where a thing is, and they are compiled again after any write to it.
            placement: _,
            inventory: _,
            inventory_key: _,
        } = self;
        EntityInputs { fields, is_off_schedule: !slots.is_empty() || holds.is_some() || !skipped.is_empty() }
    }
}

/// What one test in a condition reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ConditionInput<'a> {
    /// The date, the day's dice or the time of day. These change with no write to the state.
    Time,
    /// A fact, a beat, a named entity's field or a `where` test, which is the same whoever asks.
    Shared(&'a Subject),
    /// A tag of the NPC who asks.
    OwnTag,
    /// A field or the id of the NPC who asks.
    OwnField,
}

impl Condition {
    pub(crate) fn for_each_input<'a>(&'a self, visit: &mut impl FnMut(ConditionInput<'a>)) {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.for_each_input(visit)),
            Self::Not(inner) => inner.for_each_input(visit),
            Self::Named(_, inner) => inner.for_each_input(visit),
            Self::Tag(_, _) => visit(ConditionInput::OwnTag),
            Self::Id(_, _) => visit(ConditionInput::OwnField),
            Self::Time(_, _, _) | Self::Chance { odds: _, salt: _, span: _ } => visit(ConditionInput::Time),
            Self::Test(subject, _, _) => visit(match subject {
                Subject::Season | Subject::Weekday | Subject::DayOfSeason | Subject::Year => {
                    ConditionInput::Time
                }
                Subject::Fact(_)
                | Subject::BeatActive(_)
                | Subject::BeatFired(_)
                | Subject::Where(_)
                | Subject::Field { entity: _, field: _ } => ConditionInput::Shared(subject),
                Subject::OwnField(_) => ConditionInput::OwnField,
            }),
        }
    }
}

/// What decides whether a door is open.
#[derive(Default)]
pub(crate) struct DoorTraits<'a> {
    pub lock: Option<&'a Condition>,
    /// It may be open to one walker and shut to another.
    pub is_personal: bool,
    /// That may be so even if the two have the same tags.
    pub reads_own_fields: bool,
    /// It may open or shut with no write to the state.
    changes_with_time: bool,
    /// Whether and when she gets through depends on when she comes.
    pub(super) keeps_timetable: bool,
}

impl Door {
    pub(crate) fn traits(&self) -> DoorTraits<'_> {
        let Self { when, timetable, id: _ } = self;
        let mut traits =
            DoorTraits { lock: when.as_ref(), keeps_timetable: timetable.is_some(), ..DoorTraits::default() };
        let Some(when) = when else { return traits };
        when.for_each_input(&mut |input| match input {
            ConditionInput::Time => traits.changes_with_time = true,
            ConditionInput::Shared(_) => {}
            ConditionInput::OwnTag => traits.is_personal = true,
            ConditionInput::OwnField => (traits.is_personal, traits.reads_own_fields) = (true, true),
        });
        traits
    }
}

impl Wall {
    /// Whether it may come or go with no write to the state.
    fn changes_with_time(&self) -> bool {
        let (Self { when, id: _, sites: _ }, mut changes) = (self, false);
        when.for_each_input(&mut |input| changes |= input == ConditionInput::Time);
        changes
    }
}

/// What a schedule brings to a day.
pub(crate) struct ScheduleTraits<'a> {
    /// It decides on which days the schedule applies.
    pub condition: Option<&'a Condition>,
    blocks: &'a [Block],
    /// Its last block lasts for as many days as it takes another to begin.
    is_open_ended: bool,
}

impl Schedule {
    pub(crate) fn traits(&self) -> ScheduleTraits<'_> {
        let Self {
            when,
            blocks,
            open_ended,
            // Each dawn judges it afresh, and a resumed day judges the dawn before it too.
            at_dawn: _,
            // These order the schedules within one day, and are the same on every day.
            source: _,
            partial: _,
            rank: _,
            id: _,
            span: _,
        } = self;
        ScheduleTraits { condition: when.as_ref(), blocks, is_open_ended: *open_ended }
    }
}

impl CalendarEvent {
    /// The conditions that decide on which days it applies, and to whom.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let Self { schedule, who } = self;
        schedule.traits().condition.into_iter().chain(who)
    }
}

/// The ways in which a block's steps depend on more than its own times and place.
#[derive(Clone, Copy)]
struct BlockTraits {
    /// The length of her route decides when she sets off, which may be the day before.
    leaves_early: bool,
    /// The length of the route before it decides when she sets off.
    leaves_after: bool,
    /// Other NPCs' claims decide where she stands.
    reserves: bool,
    /// The length of her routes decides which spot she gets.
    picks_nearest: bool,
    /// Her steps are made from another's.
    escorts: bool,
    /// Whether its meeting's hooks fire depends on the others who attend.
    has_joint_hooks: bool,
    /// Its patrol's stops differ in more than their places.
    has_marked_stops: bool,
    /// She may leave the town, or turn up at her place with no walk.
    may_teleport: bool,
    /// Her walk begins at a given place, wherever she was.
    has_own_origin: bool,
    /// She walks on after she has arrived.
    roams: bool,
    /// Its start differs from day to day.
    has_jitter: bool,
    /// The host hears of its hooks even when nobody watches her.
    makes_calls: bool,
    /// Its hooks set these, which may outlast the block and the day.
    sets_animation: bool,
    sets_visibility: bool,
}

impl Block {
    /// It is inlined so that a caller pays only for the traits that it reads.
    #[inline(always)]
    fn traits(&self) -> BlockTraits {
        let Self {
            // `Block::locations` must list every location that these four name.
            at,
            walk_from,
            otherwise,
            roaming,
            timing,
            reserve,
            picks_nearest,
            meeting,
            jitter,
            on_start,
            on_arrive,
            on_end,
            // Every compile reads these, and they are the same on every day and under any doors.
            id: _,
            start: _,
            minutes: _,
            is_open: _,
            speed: _,
            priority: _,
            // This acts only through her holds and skips.
            interrupt: _,
            // These are handed to the host, and change no step.
            facing: _,
            activity: _,
            tag: _,
            behavior: _,
            interaction: _,
            dialogue: _,
            tags: _,
            errors: _,
            span: _,
        } = self;
        let (leaves_early, leaves_after, appears) = match timing {
            Timing::Depart => (false, false, false),
            Timing::Arrive => (true, false, false),
            Timing::After => (false, true, false),
            Timing::Appear => (false, false, true),
        };
        let stops: &[PatrolStop] = match roaming {
            Some(Roaming::Patrol(stops)) => stops,
            Some(Roaming::Radius { radius: _, wait: _ } | Roaming::Box { min: _, max: _, wait: _ })
            | None => &[],
        };
        let is_nowhere = |location: &Location| match location {
            Location::Place(_) | Location::Binding(_) => false,
            // She leaves the town with her leader.
            Location::Nowhere | Location::With(_) => true,
        };
        let has_joint_hooks = meeting.as_ref().is_some_and(|meeting| meeting.has_hooks());
        let mut traits = BlockTraits {
            leaves_early,
            leaves_after,
            picks_nearest: *picks_nearest,
            escorts: self.escort().is_some(),
            has_joint_hooks,
            has_marked_stops: stops.iter().any(PatrolStop::is_marked),
            reserves: match reserve {
                Reserve::None => false,
                Reserve::Shared | Reserve::Exclusive => true,
            },
            may_teleport: appears
                || at.iter().any(is_nowhere)
                || [walk_from, otherwise].iter().any(|location| location.as_ref().is_some_and(is_nowhere))
                || stops.iter().any(|PatrolStop { at, wait: _, activity: _, on_arrive: _ }| is_nowhere(at)),
            has_own_origin: walk_from.is_some(),
            roams: roaming.is_some(),
            has_jitter: *jitter > 0,
            makes_calls: has_joint_hooks || stops.iter().any(|stop| !stop.on_arrive.calls.is_empty()),
            sets_animation: false,
            sets_visibility: false,
        };
        for Hook { animation, visible, calls, say: _ } in [&**on_start, &**on_arrive, &**on_end] {
            traits.makes_calls |= !calls.is_empty();
            traits.sets_animation |= animation.is_some();
            traits.sets_visibility |= visible.is_some();
        }
        traits
    }
}

// Guessed days, which compile tomorrow in full from a guess at the state.

impl GameState {
    /// Whether tomorrow may be guessed at all. A scenario may set it up otherwise than the story would.
    pub(crate) fn may_guess_days(&self) -> bool {
        self.day_inputs().scenario.is_none()
    }

    /// Whether an NPC who is herself the same in both states has the same day in both. `is_read` says whether any
    /// schedule, event or door reads a subject.
    pub(crate) fn gives_same_days(&self, other: &Self, is_read: impl Fn(&Subject) -> bool) -> bool {
        // No day is guessed under a scenario.
        let TownInputs { now, seed, facts, beats, entities, blocked, holding_where, scenario: _ } =
            self.day_inputs();
        let other = other.day_inputs();
        let mut changed_facts = (0..).zip(facts.iter().zip(other.facts)).filter(|(_, (a, b))| a != b);
        let as_conditions_see = |&BeatState { active, fired_on, at_day_end, held: _ }: &BeatState| {
            (active, fired_on.is_some(), at_day_end)
        };
        let is_field_read = |ix: EntityIx| {
            let both = [entities, other.entities].map(|entities| entities.get(ix));
            let [before, after] =
                both.map(|entity| entity.map(|entity| (entity.id(), entity.shared_inputs())));
            before != after
                && both.into_iter().flatten().flat_map(Entity::field_subjects).any(|field| is_read(&field))
        };
        (now, seed, blocked, holding_where) == (other.now, other.seed, other.blocked, other.holding_where)
            && !changed_facts.any(|(fact, _)| is_read(&Subject::Fact(FactId(fact))))
            && beats.iter().map(as_conditions_see).eq(other.beats.iter().map(as_conditions_see))
            && !entities.differences(other.entities).any(is_field_read)
    }

    /// Whether play since `earlier` may have changed how tomorrow dawns, so that it is worth guessing again.
    pub(crate) fn may_change_tomorrow(&self, earlier: &Self) -> bool {
        // The guess has allowed for the clock, and only a load changes the seed.
        let TownInputs { facts, beats, entities, blocked, holding_where, now: _, seed: _, scenario: _ } =
            self.day_inputs();
        let earlier = earlier.day_inputs();
        let matters = |ix: EntityIx| match earlier.entities.get(ix).zip(entities.get(ix)) {
            Some((before, after)) => after.is_npc() || before.shared_inputs() != after.shared_inputs(),
            None => true,
        };
        (facts, beats, blocked, holding_where)
            != (earlier.facts, earlier.beats, earlier.blocked, earlier.holding_where)
            || entities.differences(earlier.entities).any(matters)
    }
}

impl Entity {
    /// All that other entities' days can read of this one.
    fn shared_inputs(&self) -> Cow<'_, [Value]> {
        let EntityInputs { fields, is_off_schedule: _ } = self.day_inputs();
        if fields.is_empty() { self.values().cloned().collect() } else { fields.into() }
    }
}

// Detours, which put off laying a day again until somebody reads it.

/// What a block's traits mean when only the routes change.
struct RouteEffects {
    moves_departure: bool,
    moves_calls: bool,
    /// The host may hear that she is turned away.
    may_lose_spot: bool,
}

impl Block {
    #[inline(always)]
    fn route_effects(&self) -> RouteEffects {
        let BlockTraits {
            leaves_early,
            makes_calls,
            reserves,
            // It may have no step at all, so `Plan::waits_for_walks` looks for it in her schedules.
            leaves_after: _,
            // A step says whether she is roaming in it.
            roams: _,
            has_marked_stops: _,
            // A town that has any of these takes no detours.
            picks_nearest: _,
            escorts: _,
            // It counts as making calls.
            has_joint_hooks: _,
            // No route has a say in these.
            may_teleport: _,
            has_own_origin: _,
            has_jitter: _,
            sets_animation: _,
            sets_visibility: _,
        } = self.traits();
        RouteEffects { moves_departure: leaves_early, moves_calls: makes_calls, may_lose_spot: reserves }
    }
}

impl DoorTraits<'_> {
    /// Whether a change in what its lock reads may be taken in as a detour, which is the same for every walker.
    pub fn allows_detours(&self) -> bool {
        // A day is compiled under the locks as they stand at one instant, so time changes none within it.
        // A town with any timetable takes no detours at all.
        let Self { is_personal, keeps_timetable: _, lock: _, reads_own_fields: _, changes_with_time: _ } =
            self;
        !is_personal
    }
}

impl Step {
    /// Whether any change of doors may change it, even one that leaves all her walks as they are.
    pub(super) fn depends_on_every_door(&self) -> bool {
        self.round.is_some()
            || self.pose() == Some(Pose::Blocked)
            || self.block().is_some_and(|block| block.escort().is_some() || block.meeting.is_some())
    }

    /// Whether another route may move the start of its block.
    pub(super) fn starts_by_route(&self) -> bool {
        self.instance.as_ref().is_some_and(|instance| instance.block().route_effects().moves_departure)
    }
}

impl Plan {
    pub(super) fn has_calls(&self) -> bool {
        let mut instances = self.steps.iter().flat_map(|step| &step.instance);
        instances.any(|instance| instance.block().route_effects().moves_calls)
    }

    /// Whether it is read too often to be packed or folded: by the frames that report its calls, or by each compile of a
    /// leader. Nor can a fold tell one stop from another.
    pub(super) fn must_stay_open(&self) -> bool {
        self.steps
            .iter()
            .filter_map(Step::block)
            .map(Block::traits)
            .any(|block| block.makes_calls || block.escorts || block.has_marked_stops)
    }

    /// Whether she loses a seat, falls behind or is blocked, which the host hears of though nobody watches her.
    pub(super) fn has_trouble(&self) -> bool {
        self.steps.iter().any(|step| step.turned_away || step.is_behind || step.pose() == Some(Pose::Blocked))
    }

    /// Whether another route could change when the host hears of her, even if nobody watches her.
    pub(super) fn is_timed_by_routes(&self, npc: &Entity) -> bool {
        let is_timed =
            |step: &Step| step.pose() == Some(Pose::Blocked) || step.turned_away && step.starts_by_route();
        let is_heard = |block: &Block| {
            let RouteEffects { moves_calls, may_lose_spot, moves_departure: _ } = block.route_effects();
            moves_calls || may_lose_spot
        };
        self.has_calls()
            || self.steps.iter().any(is_timed)
            || self.arrivals_ahead(npc).any(is_heard)
            || self.waits_for_walks(npc)
    }

    /// Whether a block of hers may begin only once the walk before it is over.
    pub(crate) fn waits_for_walks(&self, npc: &Entity) -> bool {
        let scheduled = self
            .picks
            .today
            .iter()
            .chain(&self.picks.yesterday)
            .flat_map(|schedule| schedule.traits().blocks);
        let overridden = npc.slots.iter().flat_map(|active| active.what.blocks.iter());
        scheduled.chain(overridden).any(|block| block.traits().leaves_after)
    }

    /// Tomorrow's blocks for which some route might make her set off today.
    pub(super) fn arrivals_ahead<'a>(&'a self, npc: &'a Entity) -> impl Iterator<Item = &'a Block> {
        let scheduled = self.picks.tomorrow.iter().flat_map(|schedule| schedule.traits().blocks);
        let overridden = npc.slots.iter().flat_map(|active| active.what.blocks.iter());
        scheduled.chain(overridden).filter(|block| block.route_effects().moves_departure)
    }
}

// Skipped days, which compile only the last days of a long jump.

/// What holds on every day that an NPC's schedules can give her.
pub(super) struct RoutineTraits {
    /// She may get somewhere that she could not walk to.
    pub may_teleport: bool,
    /// She stays on the very position of each place.
    pub stands_still: bool,
    /// No condition and no jitter makes one day's blocks differ from another's.
    pub repeats_exactly: bool,
    pub sets_animation: bool,
    pub sets_visibility: bool,
}

impl DoorTraits<'_> {
    /// Whether it stays as it is, at all hours, until the host or the story changes something.
    pub(super) fn is_steady(&self) -> bool {
        let Self { changes_with_time, keeps_timetable, lock: _, is_personal: _, reads_own_fields: _ } = self;
        !changes_with_time && !keeps_timetable
    }
}

impl Context<'_> {
    /// Whether only the story and doors change the town while the host does nothing. The caller runs the story ahead.
    pub fn may_skip_days(&self) -> bool {
        // A resumed day has its own date and dice. Only the host and the story write the rest, but for
        // `where` tests, whose NPCs the caller has play every day.
        let TownInputs {
            scenario,
            now: _,
            seed: _,
            facts: _,
            beats: _,
            entities: _,
            blocked: _,
            holding_where: _,
        } = self.state.day_inputs();
        scenario.is_none()
            && !self.content.resets_at_rollover
            && !self.content.walls.iter().any(Wall::changes_with_time)
    }

    /// Returns `None` if this NPC's days cannot be skipped.
    pub(super) fn routine_traits(&self, npc: &Entity) -> Option<RoutineTraits> {
        let EntityInputs { is_off_schedule, fields: _ } = npc.day_inputs();
        let mut routine = (!is_off_schedule).then_some(RoutineTraits {
            may_teleport: false,
            stands_still: true,
            repeats_exactly: true,
            sets_animation: false,
            sets_visibility: false,
        })?;
        for candidate in candidates(self.content, npc) {
            let ScheduleTraits { condition, blocks, is_open_ended } = candidate.schedule.traits();
            if is_open_ended {
                return None;
            }
            routine.repeats_exactly &= condition.is_none() && candidate.who.is_none();
            for block in blocks {
                let BlockTraits {
                    reserves,
                    may_teleport,
                    has_own_origin,
                    roams,
                    has_jitter,
                    makes_calls,
                    sets_animation,
                    sets_visibility,
                    leaves_after,
                    picks_nearest,
                    escorts,
                    has_joint_hooks,
                    // What a stop sets does not outlast it.
                    has_marked_stops: _,
                    // The convergence check allows for her longest walk.
                    leaves_early: _,
                } = block.traits();
                // Effects are delivered however time passes, and only a compile can tell when.
                let has_effects = makes_calls
                    && block
                        .calls()
                        .any(|call| call.is_effect() && !self.state.calls.is_used_up(npc.id(), call));
                if has_own_origin
                    || leaves_after
                    || has_effects
                    || picks_nearest
                    || escorts
                    || has_joint_hooks
                {
                    return None;
                }
                routine.may_teleport |= may_teleport;
                routine.stands_still &= !roams && !reserves;
                routine.repeats_exactly &= !has_jitter;
                routine.sets_animation |= sets_animation;
                routine.sets_visibility |= sets_visibility;
            }
        }
        Some(routine)
    }
}
