//! Giving an override. One dictionary holds what Rust takes as a builder and a range.

use std::ops::Bound;

use godot::prelude::*;
use townclock::build::Override;
use townclock::tools::protocol::parse_word;

use super::TownclockTown;
use crate::convert::{moment, to_json};

#[godot_api(secondary)]
impl TownclockTown {
    /// Puts an override in one of an NPC's five slots: `story`, `quest`, `calendar`, `work` or `routine`.
    /// `what` has a block's fields, such as `at` and `activity`, or `blocks` that repeat each day. It lasts
    /// from now until cleared, unless `what` has the moments `from` or `until`.
    #[func]
    fn set_override(&mut self, npc: String, source: String, what: AnyDictionary) -> bool {
        self.tell("set_override", |town| {
            let mut what: VarDictionary = what.iter_shared().collect();
            let [from, until] = ["from", "until"].map(|key| {
                let given = what.remove(key).filter(|given| !given.is_nil());
                given.map(|given| moment(town.calendar(), &given)).transpose()
            });
            let during = (
                from?.map_or(Bound::Unbounded, Bound::Included),
                until?.map_or(Bound::Unbounded, Bound::Excluded),
            );
            Ok(town.set_override(
                &npc,
                parse_word(&source)?,
                &Override::from_json(&to_json(&what))?,
                during,
            )?)
        })
    }
}
