//! Turns findings into messages: one for each cause, with when it happens and how to mend it.

pub(super) mod barriers;
pub(super) mod causes;
pub(super) mod faults;
pub(super) mod gaps;
pub(super) mod knock_ons;
pub(super) mod messages;
pub(super) mod remedies;
pub(super) mod scope;
mod strandings;
pub(super) mod words;
