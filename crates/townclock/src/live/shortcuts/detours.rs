//! Doors and cells that open or close, and who must walk another way for it.

use crate::live::Town;
use crate::live::replan::Jobs;
use crate::plan::{Context, Detour, Job, Start};
use crate::space::Site;
use crate::state::EntityIx;

impl Town {
    /// Adds a job for each of `npcs` for whom a change of doors or cells makes a difference.
    pub(in crate::live) fn find_rerouted(&mut self, npcs: Vec<EntityIx>, jobs: &mut Jobs) {
        let context = Context { content: &self.content, router: &self.router, state: &self.state };
        let mut doors = self.plans.doors(context);
        for npc in npcs {
            let routing = doors.routing(context, Some(&context.state.entities[npc]));
            if jobs.contains_key(&npc) || self.plans.day(npc).is_none_or(|day| *day.routing() == routing) {
                continue;
            } else if self.plans.needs_rerouting(context, npc, routing) {
                jobs.insert(npc, Job::Changed);
            }
            // Her walks may take other ways, though they take as long.
            self.plans
                .escorts_of(context, npc)
                .into_iter()
                .for_each(|escort| _ = jobs.entry(escort).or_default());
            let id = context.state.entities[npc].id();
            self.clock.moved.extend(self.dependencies.asks_after(id).then(|| id.clone()));
        }
    }

    /// Reacts to a change in something that locks or walls read, by a detour if it can and else by compile jobs.
    pub(in crate::live) fn follow_doors(&mut self, allows_detour: bool, jobs: &mut Jobs) {
        self.finish_detour();
        let doors = self.plans.doors(self.context());
        let before = std::mem::replace(&mut self.shortcuts.closed_to_all, doors.common().closed.clone());
        let find = || self.router.without_table_builds(|| Detour::find(self.context(), &before, &doors));
        match (allows_detour && self.may_take_detours()).then(find).flatten() {
            Some(detour) => self.shortcuts.detour = Some(detour).filter(|detour| !detour.is_empty()),
            None => self.find_rerouted(self.state.entities.npcs().collect(), jobs),
        }
    }

    /// Reacts to cells that patches have closed or reopened, likewise. They are sorted.
    pub(in crate::live) fn follow_cells(&mut self, cells: &[Site], jobs: &mut Jobs) {
        let context = self.context();
        let job = |npc| Some((npc, context.job_on_changed_cell(self.plans.day(npc)?, cells)?));
        let find = || {
            // One who was shut in on a closed cell is blocked, and may now be set free.
            let reopens_any = cells.iter().any(|&site| !self.content.closed.contains(site));
            let is_freed = |npc| matches!(job(npc), Some((_, Job::Changed)));
            (!(reopens_any && self.plans.timed_by_routes(&self.state).any(is_freed))).then_some(())?;
            Detour::round_cells(context, cells, &self.plans.doors(context))
        };
        match self.may_take_detours().then(|| self.router.without_table_builds(find)).flatten() {
            Some(detour) => self.shortcuts.detour = Some(detour),
            None => {
                jobs.extend(self.state.entities.npcs().filter_map(job));
                self.find_rerouted(self.state.entities.npcs().collect(), jobs);
            }
        }
    }

    fn may_take_detours(&self) -> bool {
        // With one-way routes, how long a walk takes can decide which seats she can reach later.
        let may_move_seats =
            self.router.has_one_ways() && self.plans.has_claims() || self.plans.seats_go_by_routes();
        // With timetables, a longer way round may miss the last ferry.
        let may_cut_off = self.router.has_timed_links();
        // A day that others are made from cannot wait until somebody reads it.
        let may_affect_others = self.plans.has_escorts() || self.dependencies.has_where_tests();
        self.plans.takes_shortcuts && !may_move_seats && !may_cut_off && !may_affect_others
    }

    /// Records the doors that are shut to everyone, which all days now allow for.
    pub(in crate::live) fn note_doors(&mut self) {
        self.shortcuts.closed_to_all = self.plans.doors(self.context()).common().closed.clone();
    }

    /// Begins a detour. The NPCs whose events it may move soon are rerouted at once, and join `compiled`.
    pub(in crate::live) fn begin_detour(
        &mut self,
        detour: Detour,
        compiled: &mut Vec<(EntityIx, usize)>,
        start: Start,
    ) {
        self.shortcuts.taken.detours += 1;
        let mut reroute_now = Vec::from_iter(self.plans.timed_by_routes(&self.state).chain(self.watched()));
        reroute_now.sort_unstable();
        reroute_now.dedup();
        let played = |npc| Some((npc, start.played(&self.plans.day(npc)?.plan(), self.now())));
        let reroute_now = Vec::from_iter(reroute_now.into_iter().filter_map(played));
        let router = self.router.clone();
        self.plans.begin_detour(detour, (self.content.clone(), router.clone()), self.state.clone(), start);
        router.without_table_builds(|| {
            for (npc, played) in reroute_now {
                match (!self.is_watched(npc)).then(|| self.plans.quiet_under_detour(npc)).flatten() {
                    Some(until) => self.clock.agenda.set(npc, Some(until)),
                    None => {
                        self.plans.take_in_detour(npc);
                        compiled.push((npc, played));
                    }
                }
            }
        });
    }

    /// Applies the detour to one more NPC. Returns whether there was one.
    pub(super) fn go_on_with_detour(&mut self) -> bool {
        let Some(npc) = self.plans.next_in_backlog(&mut self.shortcuts.spare_time.drop_queue) else {
            return false;
        };
        if self.presence.has_observers() && !self.clock.is_jumping && !self.presence.has_puppet(npc) {
            self.look_at(&[npc]);
        }
        true
    }

    pub(in crate::live) fn finish_detour(&mut self) {
        if self.plans.has_backlog() {
            while self.go_on_with_detour() {}
            self.shortcuts.spare_time.drop_queue.clear();
        }
    }
}
