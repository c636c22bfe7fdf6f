//! Marks blocks with the errors that concern them alone, so that the rest of the town can be read in part.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::condition_users::ConditionUser;
use super::reader::ContentReader;
use crate::author::report::Report;
use crate::content::{Block, BlockError, Condition, Content, Rank, Schedule, Source, Unknown};
use crate::text::{Affected, Json, JsonKind, Member, Name, Span};
use crate::time::DAY_MINUTES;

impl ContentReader<'_> {
    /// Runs `read`, and takes over the errors that it meets. Each leaves at least so much `unknown`.
    pub(super) fn catch<T>(
        &mut self,
        unknown: Unknown,
        read: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<BlockError>) {
        let mark = self.report.mark();
        let value = read(self);
        (value, self.report.catch_since(mark, unknown))
    }

    /// Reads the condition of a schedule. One with errors becomes what its sound parts ask, so it holds on every day
    /// that may have been meant.
    pub(super) fn schedule_condition(
        &mut self,
        json: Option<&Json>,
        owner: (&str, &str),
        user: ConditionUser,
    ) -> Option<Condition> {
        let (condition, errors) = self.catch(Unknown::Days, |reader| reader.condition(json, owner, user));
        if errors.is_empty() {
            return condition;
        }
        self.report.raise(errors);
        // A chance that is read alone would be rolled with another salt.
        let is_steady = |part: &Condition| !part.has_leaf(|leaf| matches!(leaf, Condition::Chance { .. }));
        let sound = |json: Json| {
            let (part, errors) = self.catch(Unknown::Days, |reader| reader.condition(&json, owner, user));
            part.filter(|part| errors.is_empty() && is_steady(part))
        };
        Some(Condition::All(required_parts(json?).into_iter().filter_map(sound).collect()))
    }

    /// The condition of a shared schedule. If it does not suit this user, it becomes one that always holds.
    pub(super) fn inherited_condition(
        &mut self,
        shared: &Schedule,
        user: ConditionUser,
        at: Span,
    ) -> Option<Condition> {
        let when = shared.when.as_ref()?;
        let ((), errors) = self.catch(Unknown::Days, |reader| reader.check_user(when, user, at));
        let when = if errors.is_empty() { when.clone() } else { Condition::All(Vec::new()) };
        self.report.raise(errors);
        Some(when)
    }

    /// Returns a shared schedule as one NPC has it, whose fields its condition may not suit.
    pub(super) fn for_user(&mut self, shared: Arc<Schedule>, user: ConditionUser, at: Span) -> Arc<Schedule> {
        let (_, errors) = self.catch(Unknown::Days, |reader| {
            shared.when.iter().for_each(|when| reader.check_user(when, user, at))
        });
        if errors.is_empty() {
            return shared;
        }
        let blocks = marked(shared.blocks.clone(), errors);
        Arc::new(Schedule { when: Some(Condition::All(Vec::new())), ..shared.with_blocks(blocks) })
    }
}

/// The parts of a condition that must all hold.
fn required_parts(json: &Json) -> Vec<Json> {
    let parts = |member: &Member| match &*member.key {
        "all" => {
            let items = member.value.one_or_many().iter();
            items
                .flat_map(|item| if item.is_object() { required_parts(item) } else { vec![item.clone()] })
                .collect()
        }
        _ => vec![Json::from(JsonKind::Object(vec![member.clone()])).at(json.span)],
    };
    json.members().iter().flat_map(parts).collect()
}

/// Gives a schedule's own errors to its first block. If it has none, it gets one.
pub(super) fn marked(blocks: Arc<[Block]>, errors: Vec<BlockError>) -> Arc<[Block]> {
    let Some(first) = errors.first() else { return blocks };
    let mut blocks = blocks.to_vec();
    if blocks.is_empty() {
        blocks.push(Block { minutes: DAY_MINUTES, span: first.at, ..Block::default() });
    }
    blocks[0].add_errors(errors);
    blocks.into()
}

/// A schedule of which nothing could be read. It is a routine that always applies.
pub(super) fn unread_schedule(id: Name, span: Span, errors: Vec<BlockError>) -> Schedule {
    Schedule {
        id,
        source: Source::Routine,
        when: None,
        at_dawn: false,
        partial: false,
        rank: Rank::LAST,
        open_ended: false,
        blocks: marked(Arc::default(), errors),
        span,
    }
}

impl Block {
    pub(super) fn add_errors(&mut self, errors: Vec<BlockError>) {
        if !errors.is_empty() {
            self.errors =
                BTreeSet::from_iter(self.errors.iter().copied().chain(errors)).into_iter().collect();
        }
    }
}

/// Tells each error whose blocks it affects.
pub(super) fn note_affected(content: &Content, report: &mut Report) {
    let of_npcs = content
        .entities
        .iter()
        .flat_map(|def| content.schedules_of(def).map(|schedule| (&def.id, &schedule.id, &schedule.blocks)));
    let of_story = content
        .story
        .iter()
        .flat_map(|beat| beat.overrides.iter().map(|given| (&given.npc, &beat.id, &given.what.blocks)));
    for (npc, owner, blocks) in of_npcs.chain(of_story) {
        for (block, error) in blocks.iter().flat_map(|block| block.errors.iter().map(move |one| (block, one)))
        {
            let is_own = error.unknown == Unknown::Places && block.meeting.is_none();
            let name = if is_own { format!("{owner}/{}", block.written_id()) } else { owner.to_string() };
            report.note_affected(error, Affected { npc: npc.to_string(), block: Some(name) });
        }
    }
}
