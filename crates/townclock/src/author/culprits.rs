//! Finds which mod brings an issue into the town's own files, by reading the town with fewer of its mods.

use std::collections::BTreeSet;

use crate::Issue;
use crate::text::{Name, mark_brought_by_mods};

/// Each is a reading of the whole town. Issues that are left over say only that mods bring them.
const MOST_READINGS: usize = 32;

/// Marks the issues that mods bring, and names the mod with which each first appears. `mods` are in the order in which they
/// apply, and `read` gives the issues of the town with only some of them.
pub(super) fn name_mods(issues: &mut [Issue], mods: &[Name], read: impl Fn(&[Name]) -> Vec<Issue>) {
    mark_brought_by_mods(issues, &read(&[]));
    let unnamed = issues.iter_mut().filter(|issue| issue.is_brought_by_mods && issue.mod_id.is_none());
    // Each group of issues is absent with the first `without` mods, and there with the first `with`.
    let (mut groups, mut readings) = (vec![(Vec::from_iter(unnamed), 0, mods.len())], 0);
    while let Some((group, without, with)) = groups.pop() {
        if with == without + 1 {
            group.into_iter().for_each(|issue| issue.mod_id = Some(mods[without].to_string()));
        } else if with > without && !group.is_empty() && readings < MOST_READINGS {
            let middle = without.midpoint(with);
            let found = read(&mods[..middle]);
            let known = BTreeSet::from_iter(found.iter().map(Issue::cause));
            let (earlier, later) = group.into_iter().partition(|issue| known.contains(&issue.cause()));
            groups.extend([(later, middle, with), (earlier, without, middle)]);
            readings += 1;
        }
    }
}
