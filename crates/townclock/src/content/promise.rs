//! A designer's own rule, which the proof holds the town to. No game reads it.

use std::ops::Range;

use super::{Area, Condition};
use crate::text::{Name, Span};

#[derive(Debug)]
pub(crate) struct Promise {
    pub id: Name,
    pub rule: PromiseRule,
    pub who: Option<Condition>,
    pub when: Option<Condition>,
    /// In minutes after the game day begins. They may run into the next day. With none, it holds at all times.
    pub hours: Option<Range<u32>>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum PromiseRule {
    /// Somebody is there: at this activity if it has one, or else one of `who`, or else anyone who is at work.
    Staffed { at: Area, activity: Option<Name> },
    /// Each of `who` is there.
    At(Area),
    /// No two of these NPCs are at one place, or in one interior.
    Apart(Vec<Name>),
    /// Blocks start and end only at multiples of so many minutes after midnight.
    TimesEvery(u32),
}

impl Promise {
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.who.iter().chain(&self.when)
    }
}
