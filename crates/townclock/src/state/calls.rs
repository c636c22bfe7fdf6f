//! Group calls: the state that catch-up repeats, and the effects that have been delivered.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smallvec::SmallVec;

use super::BlockInstance;
use crate::content::{Call, Hook, Once, Phase};
use crate::text::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Calls {
    /// By group: the state calls that the latest hook made to it, in order.
    standing: BTreeMap<Name, SmallVec<[StandingCall; 1]>>,
    /// How many state calls have been made.
    count: u64,
    /// The caller, group and method of each effect that has been delivered. A patch may make any `"once": "ever"`.
    pub delivered_ever: Arc<BTreeSet<[Name; 3]>>,
}

/// A state call that is still in force, and that catch-up repeats.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StandingCall {
    pub group: Name,
    pub method: Name,
    /// The NPC or the beat that made it.
    pub caller: Name,
    /// The host wrote its hook, so no patch to the town's files can take it away.
    pub is_from_host: bool,
    /// Counts up, so that catch-up keeps the order in which the calls were made.
    pub rank: u64,
}

/// An effect that one day's block has delivered.
#[derive(Clone, Debug)]
pub(crate) struct Delivery {
    pub instance: BlockInstance,
    pub phase: Phase,
    pub group: Name,
    pub method: Name,
}

impl Calls {
    /// Records a hook's state calls, which replace the earlier ones to their groups. Effects are not recorded, and
    /// replace nothing.
    pub fn note(&mut self, caller: &Name, hook: &Hook, is_from_host: bool) {
        let earlier = self.count;
        for Call { group, method, .. } in hook.calls.iter().filter(|call| !call.is_effect()) {
            if let Some(standing) = self.standing.get_mut(group) {
                standing.retain(|call| call.rank > earlier);
            }
            let (group, method, caller) = (group.clone(), method.clone(), caller.clone());
            self.push(StandingCall { group, method, caller, is_from_host, rank: 0 });
        }
    }

    /// Adds a call after all the others, whatever its rank was.
    pub fn push(&mut self, call: StandingCall) {
        self.count += 1;
        self.standing.entry(call.group.clone()).or_default().push(StandingCall { rank: self.count, ..call });
    }

    /// Copies `older`'s calls to the groups that have none here, as though they had been made first.
    pub fn fill_from(&mut self, older: &Self) {
        let own = std::mem::take(&mut self.standing);
        let missing = older.in_order().into_iter().filter(|call| !own.contains_key(&call.group));
        missing.chain(in_order(&own)).for_each(|call| self.push(call.clone()));
    }

    /// Returns the calls, oldest first.
    pub fn in_order(&self) -> Vec<&StandingCall> {
        in_order(&self.standing)
    }

    pub fn has(&self, group: &str) -> bool {
        self.standing.contains_key(group)
    }

    /// Whether the group has been called since these were as `before`.
    pub fn has_newer(&self, group: &str, before: &Self) -> bool {
        self.standing.get(group).is_some_and(|calls| calls[0].rank > before.count)
    }

    /// Marks an NPC's calls as the host's. It is for one who was made in play and is removed, since no content has
    /// her hooks any more.
    pub fn disown(&mut self, caller: &str) {
        let hers = self.standing.values_mut().flatten().filter(|call| *call.caller == *caller);
        hers.for_each(|call| call.is_from_host = true);
    }

    /// Whether it is `"once": "ever"`, and this caller has delivered it.
    pub fn is_used_up(&self, caller: &Name, call: &Call) -> bool {
        call.once == Once::Ever && self.delivered_ever.contains(&ever_key(caller, call))
    }

    pub fn note_delivery(&mut self, caller: &Name, call: &Call) {
        let key = ever_key(caller, call);
        if call.is_effect() && !self.delivered_ever.contains(&key) {
            Arc::make_mut(&mut self.delivered_ever).insert(key);
        }
    }
}

impl Delivery {
    pub fn new(instance: &BlockInstance, phase: Phase, call: &Call) -> Self {
        Self { instance: instance.clone(), phase, group: call.group.clone(), method: call.method.clone() }
    }

    pub fn is_of(&self, instance: &BlockInstance, phase: Phase, call: &Call) -> bool {
        (&self.instance, self.phase, &self.group, &self.method)
            == (instance, phase, &call.group, &call.method)
    }
}

fn in_order(standing: &BTreeMap<Name, SmallVec<[StandingCall; 1]>>) -> Vec<&StandingCall> {
    let mut calls = Vec::from_iter(standing.values().flatten());
    calls.sort_by_key(|call| call.rank);
    calls
}

fn ever_key(caller: &Name, call: &Call) -> [Name; 3] {
    [caller, &call.group, &call.method].map(Name::clone)
}
