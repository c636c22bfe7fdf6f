//! What a town uses that the proof does not cover.

use super::cases::logic::conditions;
use super::{blocks, schedules};
use crate::content::{Block, Condition, Content, Reserve, Roaming, Schedule, Source, Subject};
use crate::time::DAY_MINUTES;

/// So many partial schedules make no more combinations than the proof tries.
const FEW_PARTIALS: usize = 6;

/// Names each such thing in a few words. `docs/proof.md` explains them under the same words.
pub(in crate::inspect) fn outside_the_proof(content: &Content) -> Vec<&'static str> {
    let any_block = |test: &dyn Fn(&Block) -> bool| blocks(content).any(test);
    let npcs = || content.entities.iter().filter_map(|def| Some((def, def.npc.as_ref()?)));
    let follows_the_game =
        |block: &Block| block.escort().is_some_and(|escort| npcs().all(|(def, _)| def.id != escort.leader));
    let asks_where =
        |when: &Condition| when.has_leaf(|leaf| matches!(leaf, Condition::Test(Subject::Where(_), ..)));
    let idles_on_a_seat = |schedule: &Schedule| {
        (schedule.source, schedule.partial) == (Source::Routine, false)
            && schedule.blocks.iter().map(|block| block.minutes).sum::<u32>() < DAY_MINUTES
            && schedule.blocks.iter().any(|block| block.reserve != Reserve::None)
    };
    let mut overridden =
        Vec::from_iter(content.story.iter().flat_map(|beat| &beat.overrides).map(|given| &given.npc));
    overridden.sort();
    let uses = [
        ("jitter between its extremes", any_block(&|block| block.jitter > 0)),
        ("strolls between their extremes", any_block(&Block::wanders)),
        ("what follows from a lost seat", any_block(&|block| block.reserve == Reserve::Exclusive)),
        ("idling on a seat", schedules(content).any(idles_on_a_seat)),
        (
            "endless patrols at midnight",
            any_block(&|block| {
                matches!(block.roaming, Some(Roaming::Patrol(_))) && block.is_round_the_clock()
            }),
        ),
        ("a `where` that changes in mid-day", conditions(content).any(asks_where)),
        ("leaders whom the game moves", any_block(&follows_the_game)),
        ("escorts overnight", any_block(&|block| block.escort().is_some() && block.lasts_to_dawn())),
        (
            "overrides that begin in mid-day",
            content.story.iter().any(|beat| !beat.overrides.is_empty() && !beat.is_foreseen(&content.story)),
        ),
        ("three overrides at once", overridden.windows(3).any(|three| three[0] == three[2])),
        (
            "many partial schedules at once",
            npcs().any(|(_, npc)| npc.schedules.iter().filter(|one| one.partial).count() > FEW_PARTIALS),
        ),
    ];
    uses.into_iter().filter(|(_, is_used)| *is_used).map(|(words, _)| words).collect()
}
