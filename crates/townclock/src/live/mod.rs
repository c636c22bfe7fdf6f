//! The running town: its clock, the host's inputs, presence and events.

pub(crate) mod as_json;
mod at;
mod changes;
mod clock;
mod day;
mod detours;
mod entities;
mod event;
mod example;
mod facts;
mod holds;
mod observers;
mod options;
mod overrides;
mod placing;
mod prepare;
mod presence;
mod quiet_days;
mod readers;
mod recording;
mod report;
mod route;
mod sampling;
mod snapshot;
mod status;
mod timetable;
mod tomorrow;
mod troupe;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

pub use at::At;
pub(crate) use at::to_floats;
pub use day::Step;
pub use event::{Event, EventKind, HookEvent, Phase, Spawn};
pub use holds::Hold;
pub use observers::Observer;
pub use options::Options;
pub use route::{Leg, Route};
pub use snapshot::Snapshot;
pub use status::{Coordinates, Presence, Puppet, State, Status};
pub use troupe::Troupe;

use crate::Error;
use crate::content::{Content, Source};
use crate::plan::{Context, Detour, Job, Plans, Start};
use crate::space::{PortalId, Router};
use crate::state::{self, EntityIx};
use crate::text::Name;
use crate::time::{Calendar, Moment};
use prepare::SpareTime;
use presence::Watch;
use readers::Readers;
use recording::Recording;
use report::Scratch;
use timetable::Timetable;

/// A running town: a clock, and what play has changed.
///
/// Nothing ticks. Move the clock with [`advance`](Self::advance), ask with [`status`](Self::status) or
/// [`puppets`](Self::puppets), and poll [`take_events`](Self::take_events). A call that returns an
/// error has changed nothing.
///
/// A clone is an independent town that shares its content and route caches with the original: advance
/// one to look into the future.
#[derive(Clone)]
pub struct Town {
    pub(crate) content: Arc<Content>,
    pub(crate) router: Arc<Router>,
    pub(crate) content_digest: Arc<OnceLock<u64>>,
    pub(crate) state: state::State,
    pub(crate) plans: Plans,

    // Indexes over the above, rebuilt after a load.
    readers: Arc<Readers>,
    /// When each NPC next has something to report.
    agenda: Timetable<Moment>,
    expiries: BTreeSet<(Moment, EntityIx, Source)>,
    closed_to_all: Arc<[PortalId]>,
    /// One that the present instant has brought, until its compile.
    detour: Option<Detour>,

    // The host's side, which is not saved.
    watch: Watch,
    followed: BTreeSet<Name>,
    pub(crate) events: Vec<Event>,
    /// In a jump, which reports only the story.
    is_jumping: bool,
    recording: Option<Recording>,
    threads: usize,
    spare_time: SpareTime,
    scratch: Scratch,
}

impl Town {
    /// Starts a new game at the beginning of day 1.
    ///
    /// # Errors
    /// If story beats set each other off without end.
    pub fn new(content: impl Into<Arc<Content>>) -> Result<Self, Error> {
        Self::with_options(content, &Options::new())
    }

    /// Starts a new game with other [`Options`].
    ///
    /// # Errors
    /// If a fact or its value is unknown, or story beats set each other off without end.
    pub fn with_options(content: impl Into<Arc<Content>>, options: &Options) -> Result<Self, Error> {
        let mut town = Self::unopened(content.into(), options);
        town.readers = Arc::new(Readers::new(&town.content, &town.state.entities));
        let writes = town.fact_writes(options.facts.iter().map(|(name, value)| (&**name, value.clone())))?;
        let settled = town.state.settle(&town.content, writes)?;
        town.tell_story(&settled, &mut BTreeMap::new());
        town.open_day_one();
        Ok(town)
    }

    /// A town with no day compiled yet. It must be opened, or loaded into.
    pub(crate) fn unopened(content: Arc<Content>, options: &Options) -> Self {
        let router = Arc::new(Router::new(content.atlas.clone(), options.cache_bytes));
        let (state, plans) =
            (state::State::new(&content, options.seed.unwrap_or(content.seed)), Plans::new(&content));
        Self { threads: options.threads, ..Self::of_parts(content, router, state, plans) }
    }

    /// A copy in which the story can be played ahead. It has no compiled days and no host.
    fn with_no_days(&self) -> Self {
        let town = Self::of_parts(
            self.content.clone(),
            self.router.clone(),
            self.state.clone(),
            self.plans.emptied(),
        );
        Self { readers: self.readers.clone(), expiries: self.expiries.clone(), is_jumping: true, ..town }
    }

    fn of_parts(content: Arc<Content>, router: Arc<Router>, state: state::State, plans: Plans) -> Self {
        Self {
            content,
            router,
            content_digest: Arc::default(),
            state,
            plans,
            readers: Arc::default(),
            agenda: Timetable::default(),
            expiries: BTreeSet::new(),
            closed_to_all: Arc::default(),
            detour: None,
            watch: Watch::default(),
            followed: BTreeSet::new(),
            events: Vec::new(),
            is_jumping: false,
            recording: None,
            threads: 1,
            spare_time: SpareTime::default(),
            scratch: Scratch::default(),
        }
    }

    /// Everyone already stands at her place, so the hooks that put her there count only as catch-up.
    fn open_day_one(&mut self) {
        self.note_doors();
        let jobs = self.state.entities.npcs().map(|npc| (npc, Job::New(None))).collect();
        let mut compiled = self.compile(jobs, Start::BeforeSteps);
        compiled.sort_unstable();
        for &(npc, _) in &compiled {
            let Some(day) = self.plans.day(npc) else { continue };
            if let Some(duty) = &day.step_at(Moment::START).duty {
                for call in duty.hooks_before().flat_map(|hook| &hook.calls) {
                    self.state.note_call(&self.state.entities[npc].id().clone(), call);
                }
            }
        }
        let story = self.events.len();
        self.play_instant(compiled, Start::BeforeSteps);
        let mut opening = self.events.split_off(story);
        opening.retain(|event| !matches!(event.kind, EventKind::Hook(_)));
        self.events.append(&mut opening);
        self.catch_up();
    }

    /// The content that this town runs.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// The town's calendar, which reads and writes moments.
    pub fn calendar(&self) -> &Calendar {
        &self.content.calendar
    }

    /// What the clock says.
    pub fn now(&self) -> Moment {
        self.state.now
    }

    /// Takes the events that have happened since the last call, oldest first. They pile up until taken.
    pub fn take_events(&mut self) -> impl ExactSizeIterator<Item = Event> {
        self.events.drain(..)
    }

    pub(crate) fn context(&self) -> Context<'_> {
        Context { content: &self.content, router: &self.router, state: &self.state }
    }

    /// `jobs` are in order of row.
    fn compile(&mut self, jobs: Vec<(EntityIx, Job)>, start: Start) -> Vec<(EntityIx, usize)> {
        let context = Context { content: &self.content, router: &self.router, state: &self.state };
        self.plans.compile(context, jobs, start, self.threads)
    }

    fn emit(&mut self, id: &Name, kind: EventKind) {
        self.events.push(Event { time: self.state.now, id: id.clone(), kind });
    }
}

impl std::fmt::Debug for Town {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let now = self.calendar().format_moment(self.now());
        f.debug_struct("Town").field("name", &self.content.name).field("now", &now).finish_non_exhaustive()
    }
}
