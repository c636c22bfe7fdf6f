//! Words for whom an NPC follows, meets or waits for.

use super::phrases::listed;
use crate::live::Town;
use crate::plan::{Action, BlockProgress, Pose, Step};
use crate::state::EntityIx;
use crate::text::Name;

/// What she is doing in this step at `here`, if she does it with others.
pub(super) fn company_words(town: &Town, npc: EntityIx, step: &Step, here: &str) -> Option<String> {
    let entities = &town.state.entities;
    let name =
        |id: &Name| entities.find(id).and_then(|ix| entities[ix].def.name.as_ref()).unwrap_or(id).to_string();
    if let Some(meeting) = step.meeting().filter(|_| step.pose() == Some(Pose::Performing)) {
        let others = meeting.npcs.iter().filter(|id| *id != entities[npc].id());
        let has_come = |id: &&Name| entities.find(id).is_some_and(|other| town.is_at_meeting(other, meeting));
        let (present, awaited): (Vec<_>, Vec<_>) = others.partition(has_come);
        let (verb, named) = if awaited.is_empty() { ("meeting", present) } else { ("waiting for", awaited) };
        let names = listed(&Vec::from_iter(named.into_iter().map(name)), "and");
        return Some(format!(
            "at {}, {verb} {names}",
            step.place.as_ref().map_or(here, |place| &place.label)
        ));
    }
    let leader = name(&step.escort()?.leader);
    Some(match &step.action {
        Action::Walk(_) if step.is_behind => format!("far behind {leader}, and following"),
        Action::Walk(_) if step.stage < BlockProgress::Arrived => format!("walking to join {leader}"),
        Action::Walk(_) => format!("following {leader}"),
        Action::Wait(_, part) => {
            let portal = part.portal.map_or("a portal", |portal| &town.content.door(portal).id);
            format!("waiting at {here} for `{portal}`, on the way to {leader}")
        }
        Action::Stay(_, Pose::Performing) => format!("beside {leader} at {here}"),
        Action::Stay(_, Pose::Idle) => format!("waiting for {leader} at {here}"),
        Action::Stay(_, Pose::Blocked) => format!("stuck at {here}, with no way to {leader}"),
        Action::Absent if entities[npc].holds.is_none() => format!("in no world, as {leader} is"),
        Action::Stay(_, Pose::Held) | Action::Absent => return None,
    })
}
