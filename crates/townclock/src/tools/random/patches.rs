//! The patches that random play makes up. Some are faulty, as a game's may be.

use super::choices::Choices;
use crate::space::{Mesh, UNIT};
use crate::text::Json;

/// They are few, so that patches often replace each other.
pub(super) const IDS: [&str; 4] = ["barn", "fence", "path", "shed"];

pub(super) fn content(pick: &mut Choices, id: &str) -> Option<Json> {
    let text = match pick.between(0, 9) {
        0..3 => format!(
            r#"{{"patch": [{}]}}"#,
            cells(pick, &[r##"["#"]"##, r###"["##", "#?"]"###, r##"["#", "#", "#"]"##])?
        ),
        3 => format!(r#"{{"patch": [{}]}}"#, cells(pick, &[r#"["...", "..."]"#, r##"[".#."]"##])?),
        4 => {
            let [from, to] = [pick.location()?, pick.location()?].map(Json::from);
            format!(r#"{{"portals": [{{"id": "{id}", "from": {from}, "to": {to}}}]}}"#)
        }
        5 => {
            let target = match pick.one_in(3) {
                true => format!("worlds/{}", pick.world_name()?),
                false => format!("portals/{}", pick.one_of(&pick.town.content.doors)?.id),
            };
            format!(r#"{{"patch": [{{"target": {}, "remove": true}}]}}"#, Json::from(target))
        }
        kind => building(pick, id, kind > 7)?,
    };
    Json::parse(&text).ok()
}

/// Changes the cells at or beside somebody, or on somebody's way.
fn cells(pick: &mut Choices, shapes: &[&str]) -> Option<String> {
    let at =
        if pick.one_in(2) { pick.on_a_way() } else { pick.npc().and_then(|npc| pick.location_near(npc)) }?;
    let (world, point) = pick.town.content.world_point(&at).ok()?;
    let is_y_up = pick.town.content.atlas.terrain(world).mesh().is_some_and(Mesh::is_y_up);
    let [x, y] =
        [point.x, if is_y_up { point.z } else { point.y }].map(|axis| axis / UNIT - pick.between(0, 1));
    let target = Json::from(format!("worlds/{}", pick.town.content.world(world).id));
    Some(format!(
        r#"{{"target": {target}, "cells": {{"origin": [{x}, {y}], "rows": {}}}}}"#,
        pick.one_of(shapes)?
    ))
}

/// A room with a door, and perhaps work there for somebody.
fn building(pick: &mut Choices, id: &str, has_worker: bool) -> Option<String> {
    let door = Json::from(pick.location()?);
    let edit = if has_worker {
        let target = Json::from(format!("npcs/{}/schedules", pick.npc()?));
        let block =
            format!(r#"{{"from": "06:00", "to": "22:00", "at": "{id}/bench", "reserve": "exclusive"}}"#);
        format!(r#"{{"target": {target}, "add": {{"id": "{id}", "source": "work", "blocks": [{block}]}}}}"#)
    } else {
        pick.maybe(2, |pick| cells(pick, &[r###"["##"]"###])).unwrap_or_default()
    };
    Some(format!(
        r#"{{"worlds": [{{"id": "{id}", "kind": "interior", "grid": {{"rows": ["....", "...."]}}, "places": {{"bench": {{"spots": [[3, 0], [3, 1]]}}}}}}],
        "portals": [{{"from": {door}, "to": "{id}/0,0"}}], "patch": [{edit}]}}"#
    ))
}
