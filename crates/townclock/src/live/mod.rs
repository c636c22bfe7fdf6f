//! The running town: its clock, the host's inputs, presence and events.

mod arguments;
mod at;
mod clock;
pub(crate) mod commands;
mod events;
mod hashed;
pub(crate) mod listener;
mod options;
mod presence;
pub(crate) mod queries;
mod queue;
mod recorder;
pub(crate) mod records;
mod replan;
mod shortcuts;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, OnceLock};

pub use crate::words::State;
pub use arguments::{Hold, Object, Observer};
pub(crate) use at::to_floats;
pub use at::{At, Coordinates};
pub(crate) use commands::snapshot::Restored;
pub use commands::snapshot::Snapshot;
pub use events::Event;
pub(crate) use hashed::Hashed;
pub use options::Options;
pub use presence::troupe::Troupe;
pub use queries::{Step, TimedRoute};
pub(crate) use recorder::Recorder;
pub use records::*;

pub use shortcuts::new_game::NewGame;
pub use shortcuts::{ShortcutsTaken, shortcuts_taken, without_shortcuts};

use crate::Error;
use crate::content::Content;
use crate::plan::{Context, Job, Plans, Start};
use crate::space::Router;
use crate::state::{self, EntityIx};
use crate::text::Name;
use crate::time::Calendar;
use clock::Clock;
use events::Scratch;
use presence::PresenceTracker;
use replan::dependencies::DependencyIndex;
use shortcuts::Shortcuts;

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
    pub(crate) state: state::GameState,
    pub(crate) plans: Plans,

    /// Derived from `content` and `state`, and rebuilt after a load.
    dependencies: Arc<DependencyIndex>,

    // None of these is saved, but for the effects and days among `events`.
    clock: Clock,
    pub(crate) presence: PresenceTracker,
    pub(crate) events: VecDeque<Event>,
    pub(crate) recorder: Recorder,
    pub(crate) listener: listener::ListenerSlot,
    shortcuts: Shortcuts,
    pub(crate) options: Arc<Options>,
    pub(crate) hashed: hashed::LastHash,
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
        let mut town = Self::unopened(content.into().base().clone(), options);
        town.begin_story(options)?;
        town.open_day_one();
        Ok(town)
    }

    /// Sets a new game's facts, and fires the beats that it begins with.
    fn begin_story(&mut self, options: &Options) -> Result<(), Error> {
        self.dependencies = Arc::new(DependencyIndex::new(&self.content, &self.state.entities));
        let writes = self.named_writes(options.facts.iter().map(|(name, value)| (&**name, value.clone())))?;
        self.foresee_where_tests(&writes);
        let unfired = self.state.beats.clone();
        let settled = self.state.settle(&self.content, writes)?;
        self.state.note_day_end(&unfired);
        self.tell_story(&settled, &mut BTreeMap::new());
        Ok(())
    }

    /// A town with no day compiled yet. It must be opened, or loaded into.
    pub(crate) fn unopened(content: Arc<Content>, options: &Options) -> Self {
        Self::unopened_with(options.router_for(&content), content, options)
    }

    fn unopened_with(router: Arc<Router>, content: Arc<Content>, options: &Options) -> Self {
        let state = state::GameState::new(&content, options.seed.unwrap_or(content.seed));
        let plans = Plans::new(&content, options.takes_shortcuts);
        Self { options: Arc::new(options.clone()), ..Self::of_parts(content, router, state, plans) }
    }

    /// An unopened town of other content, with all that the host has told this one and that no save holds.
    pub(crate) fn with_same_host(&self, content: Arc<Content>) -> Self {
        let mut town = Self::unopened(content, &self.options);
        town.clock.reports_days = self.clock.reports_days;
        town.recorder = self.recorder.clone();
        town.presence.followed = self.presence.followed.clone();
        town.presence.observers = self.presence.observers.clone();
        town.presence.renumber_worlds(&self.content, &town.content);
        town.events = self.events.clone();
        town.events.extend(self.presence.encounters.partings(self.now()));
        self.presence.puppets.values().for_each(|(id, _)| {
            town.events.push_back(Event { time: self.now(), id: id.clone(), kind: EventKind::Despawn });
        });
        presence::spacing::space_puppets(&mut town, self.presence.spacing.is_on());
        town
    }

    /// A copy in which the story can be played ahead. It has no compiled days and no host.
    fn with_no_days(&self) -> Self {
        let town = Self::of_parts(
            self.content.clone(),
            self.router.clone(),
            self.state.clone(),
            self.plans.emptied(),
        );
        Self { dependencies: self.dependencies.clone(), clock: self.clock.for_looking_ahead(), ..town }
    }

    pub(crate) fn of_parts(
        content: Arc<Content>,
        router: Arc<Router>,
        state: state::GameState,
        plans: Plans,
    ) -> Self {
        Self {
            content,
            router,
            content_digest: Arc::default(),
            state,
            plans,
            dependencies: Arc::default(),
            clock: Clock::default(),
            presence: PresenceTracker::default(),
            events: VecDeque::new(),
            recorder: Recorder::default(),
            listener: Default::default(),
            shortcuts: Shortcuts::default(),
            options: Arc::default(),
            hashed: Default::default(),
            scratch: Scratch::default(),
        }
    }

    fn open_day_one(&mut self) {
        self.note_doors();
        let jobs = self.state.entities.npcs().map(|npc| (npc, Job::NewGame)).collect();
        let compiled = self.compile(jobs, Start::BeforeSteps);
        self.note_past_calls(&compiled);
        self.play_first_instant(compiled);
    }

    /// Everyone is where yesterday would have left her, so the state calls that go with that count only as catch-up.
    fn play_first_instant(&mut self, mut compiled: Vec<(EntityIx, usize)>) {
        self.follow_where_tests(&mut compiled, Start::BeforeSteps);
        let story = self.events.len();
        self.play_instant(compiled, Start::BeforeSteps);
        let mut opening = self.events.split_off(story);
        opening.retain(|event| event.is_effect() || !matches!(event.kind, EventKind::Hook(_)));
        self.events.append(&mut opening);
        self.catch_up();
    }

    /// The content that this town runs, with its [patches](Self::patch). A new game that is made of it has none.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// The town's calendar, which reads and writes moments.
    pub fn calendar(&self) -> &Calendar {
        &self.content.calendar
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
        self.plans.compile(context, jobs, start, self.options.threads)
    }

    pub(crate) fn emit(&mut self, id: &Name, kind: EventKind) {
        self.events.push_back(Event { time: self.state.now, id: id.clone(), kind });
    }
}

impl std::fmt::Debug for Town {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let now = self.calendar().format_moment(self.now());
        f.debug_struct("Town").field("name", &self.content.name).field("now", &now).finish_non_exhaustive()
    }
}
