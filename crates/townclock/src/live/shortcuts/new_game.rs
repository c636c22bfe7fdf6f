//! A new game of an edited town, which compiles only the days that the edit can have changed.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use crate::content::{Content, EntityDef};
use crate::live::{Options, Town};
use crate::plan::{Job, Links, PastHook, Plans, Start};
use crate::state::EntityIx;
use crate::text::Name;
use crate::{Error, digest};

/// A game as [`Town::with_options`] makes it, with what it takes to make the next one quickly after an edit.
pub struct NewGame {
    town: Town,
    /// The days as the first compile left them, and the `where` tests that held for it.
    plans: Plans,
    holding_where: Arc<BTreeSet<Name>>,
    /// By row: the index of her first step that was not yet played, unless she had an override or is no NPC.
    played: Vec<Option<usize>>,
    /// By row: the hooks that she would have fired before the game began.
    past_hooks: Vec<Option<Vec<PastHook>>>,
    /// Of what every day may depend on, besides the ground.
    shared_digest: u64,
    kept_days: usize,
}

impl NewGame {
    /// # Errors
    /// As [`Town::with_options`].
    pub fn new(content: Arc<Content>, options: &Options) -> Result<Self, Error> {
        Self::open(Town::unopened(content.base().clone(), options), options, None)
    }

    /// `is_unchanged` says for each entity whether it is an NPC who means just what she did, among the same worlds, facts
    /// and settings.
    pub(crate) fn after(
        &self,
        content: Arc<Content>,
        options: &Options,
        is_unchanged: &[bool],
    ) -> Result<Self, Error> {
        let router =
            match self.router.atlas() == &*content.atlas && self.options.cache_bytes == options.cache_bytes {
                true => self.router.clone(),
                false => Arc::new(self.router.for_atlas(content.atlas.clone(), options.cache_bytes)),
            };
        Self::open(Town::unopened_with(router, content, options), options, Some((self, is_unchanged)))
    }

    fn open(mut town: Town, options: &Options, old: Option<(&Self, &[bool])>) -> Result<Self, Error> {
        town.begin_story(options)?;
        town.note_doors();
        let Content { doors, walls, events, story, .. } = &*town.content;
        let shared_digest = digest::of_value(&((doors, walls), (events, story)));
        let old = old.filter(|(old, _)| old.shared_digest == shared_digest && old.begins_as(&town));
        let mut compiled =
            old.map(|(old, is_unchanged)| old.copy_days(&mut town, is_unchanged)).unwrap_or_default();
        let kept_days = compiled.len();
        let left = town.state.entities.npcs().filter(|&npc| town.plans.day(npc).is_none());
        compiled.extend(town.compile(left.map(|npc| (npc, Job::NewGame)).collect(), Start::BeforeSteps));

        let mut played = vec![None; town.content.entities.len()];
        for &(npc, first) in compiled.iter().filter(|(npc, _)| town.state.entities[*npc].slots.is_empty()) {
            played[npc.row()] = Some(first);
        }
        let mut past_hooks = vec![None; played.len()];
        for (index, &(npc, _)) in compiled.iter().enumerate() {
            past_hooks[npc.row()] = match old.filter(|_| index < kept_days) {
                Some((old, _)) => old.past_hooks[npc.row()].clone(),
                None => town.past_hooks(npc),
            };
        }
        town.note_calls_of(&compiled, &|_, npc| past_hooks[npc.row()].clone());
        let (plans, holding_where) = (town.plans.clone(), town.state.holding_where.clone());
        town.play_first_instant(compiled);
        Ok(Self { town, plans, holding_where, played, past_hooks, shared_digest, kept_days })
    }

    /// Whether the other has the state and the ground that this one had at its first compile.
    fn begins_as(&self, other: &Town) -> bool {
        let (own, others) = (&self.content.entities, &other.content.entities);
        let looks_alike = |(one, other): (&Arc<EntityDef>, &Arc<EntityDef>)| {
            (&one.id, one.npc.is_some(), &one.fields, &one.placement)
                == (&other.id, other.npc.is_some(), &other.fields, &other.placement)
        };
        let [options, other_options] =
            [&self.options, &other.options].map(|it| (it.seed, &it.facts, it.takes_shortcuts));
        Arc::ptr_eq(&self.router, &other.router)
            && options == other_options
            && self.holding_where == other.state.holding_where
            && own.len() == others.len()
            && own.iter().zip(others.iter()).all(looks_alike)
    }

    /// Gives a town the days of all who have no link to a changed NPC. Returns them as a compile would.
    fn copy_days(&self, town: &mut Town, is_unchanged: &[bool]) -> Vec<(EntityIx, usize)> {
        let content = town.content.clone();
        let defs = |row: usize| [&self.content.entities[row], &content.entities[row]];
        let npcs = || self.state.entities.npcs().map(EntityIx::row);
        let changed = npcs().filter(|&row| !is_unchanged[row] || self.played[row].is_none());
        let is_affected = Links::new(&content).joined_to(changed.flat_map(defs).map(|def| &**def));
        let copy = |row: usize| {
            town.plans.copy_day(EntityIx::at(row), &self.plans, defs(row));
            Some((EntityIx::at(row), self.played[row]?))
        };
        npcs().filter(|&row| !is_affected[row]).filter_map(copy).collect()
    }

    /// How many NPCs' days it took over, and did not compile.
    pub fn kept_days(&self) -> usize {
        self.kept_days
    }
}

impl Deref for NewGame {
    type Target = Town;

    fn deref(&self) -> &Town {
        &self.town
    }
}
