//! What only a played game has: its entities, holds and overrides, and how its bodies drift.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use townclock::Town;
use townclock::tools::attach::Body;
use townclock::tools::describe;

use super::context::AnswerContext;
use crate::viewer::error::ViewResult;

/// The id of the player's entity, unless the game says which body is hers.
const PLAYER: &str = "player";
/// An answer has at most this many entities, the player first.
const MOST_ENTITIES: usize = 1_000;

/// What the map draws beside the NPCs.
#[derive(Default, Serialize)]
pub struct Extras {
    entities: Vec<Entity>,
    /// How many entities are left out.
    more: usize,
    /// The names of the holds on each NPC who has any.
    holds: BTreeMap<String, Vec<String>>,
    drifts: BTreeMap<String, [f64; 3]>,
}

#[derive(Serialize)]
struct Entity {
    id: String,
    name: String,
    is_player: bool,
    world: Option<String>,
    at: Option<[f64; 3]>,
    /// Whose inventory it is in.
    holder: Option<String>,
}

pub fn extras(context: &AnswerContext, town: &Town) -> Extras {
    let (mut extras, mut players) = (Extras::default(), BTreeMap::new());
    let game = context.viewer.game().filter(|_| context.played.is_some());
    for (id, body) in game.map_or_else(Vec::new, |game| game.bodies_at(town.now())) {
        match body {
            // A what-if moves the NPC, but not the body that the game had.
            Body::Drift(drift) => {
                extras.drifts.extend(context.scenario.changes.is_empty().then_some((id, drift)))
            }
            Body::At(world, at) => _ = players.insert(id, (world, at)),
        }
    }
    for id in town.entities() {
        if let Ok(holds) = town.holds(id) {
            let holds = Vec::from_iter(holds.map(String::from));
            extras.holds.extend((!holds.is_empty()).then(|| (id.into(), holds)));
        } else if let Ok(status) = town.status(id) {
            let body = players.remove(id);
            let is_player = id == PLAYER || body.is_some();
            let (world, at) = status.exact.map(|at| (at.world.into(), at.position)).or(body).unzip();
            let (name, holder) = (status.name.into(), status.in_inventory_of.map(String::from));
            extras.entities.push(Entity { id: id.into(), name, is_player, world, at, holder });
        }
    }
    for (id, (world, at)) in players {
        let (world, at) = (Some(world), Some(at));
        extras.entities.push(Entity { name: id.clone(), id, is_player: true, world, at, holder: None });
    }
    extras.entities.sort_by_key(|entity| (!entity.is_player, entity.world.is_none()));
    extras.more = extras.entities.len().saturating_sub(MOST_ENTITIES);
    extras.entities.truncate(MOST_ENTITIES);
    extras
}

/// The extras, and the `overrides` that are in force.
pub fn state(context: &AnswerContext, town: &Town) -> ViewResult<Value> {
    let mut state = json!(extras(context, town));
    state["overrides"] = serde_json::to_value(describe::overrides(town))?["overrides"].take();
    Ok(state)
}
