//! Everyone's offset at any moment of a day that has been played, for a tool that has no observers.

use std::collections::{BTreeMap, BTreeSet};

use super::neighbourhood::{Neighbourhood, key_interval};
use super::usual_pace;
use crate::live::Town;
use crate::space::WorldId;
use crate::state::EntityIx;
use crate::time::Moment;

impl Town {
    /// Those that are not zero.
    pub(crate) fn offsets_at(&self, moment: Moment) -> Vec<(EntityIx, [f64; 3])> {
        let (mut town, pace) = (self.clone(), usual_pace(&self.content));
        town.state.now = moment;
        let worlds = (0..town.content.worlds.len() as u32).map(WorldId);
        let intervals = BTreeSet::from_iter(worlds.map(|world| key_interval(&town, world, pace)));
        let keys = intervals
            .iter()
            .flat_map(|interval| [0, *interval].map(|on| Moment(moment.0 - moment.0 % interval + on)));
        // For each world, who is in it at a key or now, and whether she is now.
        let mut members = BTreeMap::<WorldId, BTreeMap<EntityIx, bool>>::new();
        for (time, is_now) in keys.map(|key| (key, false)).chain([(moment, true)]) {
            for (npc, day) in town.plans.iter() {
                if let Some((world, _)) = town.context().point(day.open().step_at(time), time) {
                    members.entry(world).or_default().insert(npc, is_now);
                }
            }
        }
        let (blocked, mut offsets) = (town.plans.obstacles(town.context()), Vec::new());
        for (world, members) in members {
            if members.len() > 1 && town.content.dimensions(world) > 0 {
                let mut neighbourhood = Neighbourhood::new(&town, world, pace);
                neighbourhood.arrange_only(&town, &blocked, members);
                neighbourhood.list_offsets(&town, &blocked, &mut offsets);
            }
        }
        offsets
    }
}
