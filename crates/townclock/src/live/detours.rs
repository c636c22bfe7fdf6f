//! Doors that open or close, and who must walk another way for it.

use super::Town;
use super::changes::Jobs;
use crate::plan::{Context, Detour, Job, Start};
use crate::state::EntityIx;

impl Town {
    /// Adds a job for each of `npcs` for whom a change of doors or cells makes a difference.
    pub(super) fn find_rerouted(&mut self, npcs: Vec<EntityIx>, jobs: &mut Jobs) {
        let context = Context { content: &self.content, router: &self.router, state: &self.state };
        let mut doors = self.plans.doors(context);
        for npc in npcs {
            let ways = doors.ways(context, Some(&context.state.entities[npc]));
            if !jobs.contains_key(&npc) && self.plans.needs_rerouting(context, npc, ways) {
                jobs.insert(npc, Job::Changed);
            }
        }
    }

    /// After something has changed that locks read. `is_personal` if one of them also looks at the walker.
    pub(super) fn follow_doors(&mut self, is_personal: bool, jobs: &mut Jobs) {
        self.finish_detour();
        let doors = self.plans.doors(self.context());
        let before = std::mem::replace(&mut self.closed_to_all, doors.common().closed.clone());
        let find = || self.router.in_a_hurry(|| Detour::find(self.context(), &before, &doors));
        match (!is_personal).then(find).flatten() {
            Some(detour) => self.detour = Some(detour).filter(|detour| !detour.is_empty()),
            None => self.find_rerouted(self.state.entities.npcs().collect(), jobs),
        }
    }

    /// Notes which doors the days now suit.
    pub(super) fn note_doors(&mut self) {
        self.closed_to_all = self.plans.doors(self.context()).common().closed.clone();
    }

    /// Begins the detour that this instant has brought. Those of whom the host may soon hear take it in at
    /// once, and join `compiled`.
    pub(super) fn begin_detour(
        &mut self,
        detour: Detour,
        compiled: &mut Vec<(EntityIx, usize)>,
        start: Start,
    ) {
        let mut heard = Vec::from_iter(self.plans.timed_by_routes().chain(self.watched()));
        heard.sort_unstable();
        heard.dedup();
        let played = |npc| Some((npc, start.played(&self.plans.day(npc)?.plan(), self.now())));
        let heard = Vec::from_iter(heard.into_iter().filter_map(played));
        let router = self.router.clone();
        self.plans.begin_detour(detour, (self.content.clone(), router.clone()), self.state.clone(), start);
        router.in_a_hurry(|| {
            for (npc, played) in heard {
                match (!self.is_watched(npc)).then(|| self.plans.quiet_under_detour(npc)).flatten() {
                    Some(until) => self.agenda.set(npc, Some(until)),
                    None => {
                        self.plans.take_in_detour(npc);
                        compiled.push((npc, played));
                    }
                }
            }
        });
    }

    /// Has one more NPC take in the detour, if there is one.
    pub(super) fn go_on_with_detour(&mut self) -> bool {
        let Some(npc) = self.plans.next_in_backlog(&mut self.spare_time.litter) else { return false };
        if self.watch.has_observers() && !self.is_jumping && !self.watch.has_puppet(npc) {
            self.look_at(&[npc]);
        }
        true
    }

    pub(super) fn finish_detour(&mut self) {
        if self.plans.has_backlog() {
            while self.go_on_with_detour() {}
            self.spare_time.litter.clear();
        }
    }
}
