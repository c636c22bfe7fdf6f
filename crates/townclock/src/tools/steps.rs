//! What the viewer needs to know of a step, beyond the API.

use crate::Step;
use crate::content::Roaming;
use crate::live::queries::Ground;
use crate::plan::{self, Action};

/// Whether she has arrived, and is going round the stops of a patrol.
pub fn patrols(step: &Step) -> bool {
    let roaming = compiled(step)
        .and_then(|step| step.instance.as_ref())
        .and_then(|instance| instance.block().roaming.as_ref());
    step.roaming() && matches!(roaming, Some(Roaming::Patrol(_)))
}

/// The name of the node on which she stays. In a world with no geometry, only this tells places apart.
pub fn node<'a>(step: &Step<'a>) -> Option<&'a str> {
    let (Action::Stay(at, _) | Action::Wait(at, _)) = &compiled(step)?.action else { return None };
    let nodes = &step.town.content.world(at.site.world).nodes;
    nodes.get(at.site.node as usize).map(|name| &**name)
}

/// Whether two steps in one town's content are the same part of the same walk. It compares what the routes are found
/// from, so it is false for two equal routes that were found with different doors shut or cells blocked.
pub fn is_same_walk(one: &Step, other: &Step) -> bool {
    let (Some(a), Some(b)) =
        (compiled(one).and_then(plan::Step::walk), compiled(other).and_then(plan::Step::walk))
    else {
        return false;
    };
    one.town.content.atlas == other.town.content.atlas
        && (one.start(), one.end(), a.depart, a.speed) == (other.start(), other.end(), b.depart, b.speed)
        && (&a.from, &a.to, a.roam, &a.routing) == (&b.from, &b.to, b.roam, &b.routing)
}

fn compiled<'a>(step: &Step<'a>) -> Option<&'a plan::Step> {
    if let Ground::Compiled(step) = step.ground { Some(step) } else { None }
}
