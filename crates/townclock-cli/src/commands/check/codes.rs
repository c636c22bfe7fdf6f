//! What each code means, in a few words. `docs/diagnostics.md` says it in full.

pub fn meaning(code: &str) -> Option<&'static str> {
    Some(match code {
        "syntax" => "A file is not valid JSON, XML or CSV",
        "missing-field" => "A required field is left out",
        "bad-value" => "A value has the wrong type, form or range",
        "duplicate-id" => "Two things share an id",
        "limit" => "Something is over a limit",
        "unreadable" => "A file is missing or cannot be opened",
        "encoding" => "A file is not text in its encoding",
        "mixed-encodings" => "A file may be in another encoding",
        "left-out" => "Something on a map was not understood",
        "unknown-field" => "A key means nothing there",
        "unused-field" => "Something has no effect",
        "unknown-name" => "Nothing has that name",
        "near-name" => "A name may be misspelt",
        "hidden-key" => "A fact hides a built-in key of conditions",
        "off-walkable" => "Nobody can stand at a location",
        "empty-block" => "A block ends when it starts",
        "overlap" => "Two blocks cover the same minute",
        "circle" => "NPCs depend on each other in a circle",
        "gap" => "A schedule leaves minutes uncovered",
        "dangling-portal" => "A map's warp leads nowhere",
        "unreachable" => "There is no way to a block's place",
        "never-arrives" => "A block ends before the walk to it does",
        "cut-short" => "A higher block leaves no time to arrive",
        "late" => "An NPC arrives after she is due",
        "long-wait" => "A timetable makes an NPC wait for hours",
        "stranded" => "A way can be shut while an NPC needs it",
        "missed-meeting" => "An NPC cannot make it to a meeting",
        "left-behind" => "An escort cannot keep up",
        "teleport" => "A command starts away from the last one's end",
        "overbooked" => "A place has too few spots",
        "shared-spot" => "NPCs stand on one spot at once",
        "shadowed" => "A schedule, event or beat never applies",
        "no-schedule" => "On some day no schedule applies",
        "event-clash" => "Two events or beats want an NPC at once",
        "dropped-schedule" => "A work schedule needlessly hides another",
        "story-cycle" => "Beats can set each other off without end",
        "mod-conflict" => "Two mods change the same thing",
        "broken-promise" => "One of the town's own rules does not hold",
        "unproved" => "The check did not cover everything",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_code_has_a_meaning() {
        townclock::tools::codes().for_each(|(code, _)| assert!(super::meaning(code).is_some(), "{code}"));
    }
}
