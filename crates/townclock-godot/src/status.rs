//! Where an entity is, as an object with typed properties.

use godot::prelude::*;
use townclock::{Facing, Source, Status};

use crate::convert::{from_json, text, texts, vector};

/// Where an NPC or another entity was at one instant, and doing what.
///
/// It comes from [method TownclockTown.status]. A name that does not apply is empty. While an NPC walks,
/// the block is the one that she is going to.
#[derive(GodotClass)]
#[class(no_init, tool)]
pub struct TownclockStatus {
    /// Its id.
    #[var]
    id: GString,
    /// Its name, or else its id.
    #[var]
    name: GString,
    /// `walking`, `performing`, `idle`, `interrupted`, `blocked` or `absent`.
    #[var]
    state: GString,
    /// `puppet`, `distant` (a dot on the map), `inside` (an unobserved interior) or `absent`.
    #[var]
    presence: GString,
    /// The world that it is in; empty if it is absent or in an inventory.
    #[var]
    world: GString,
    /// Where in that world, in the town's coordinates. A level's `to_scene` converts them.
    #[var]
    position: Vector3,
    /// The entity whose inventory holds it.
    #[var]
    in_inventory_of: GString,
    /// The source of the block in force: `story`, `quest`, `calendar`, `work` or `routine`.
    #[var]
    source: GString,
    /// The schedule or event that the block is from.
    #[var]
    schedule: GString,
    /// The block's id.
    #[var]
    block: GString,
    /// Where the block sends her, such as `bakery/oven`.
    #[var]
    place: GString,
    /// The index of the spot that she has reserved there, or -1.
    #[var]
    spot: i64,
    /// The block's `activity`.
    #[var]
    activity: GString,
    /// The block's `tag`.
    #[var]
    tag: GString,
    /// The block's `tags`.
    #[var]
    tags: PackedStringArray,
    /// The block's `behavior`.
    #[var]
    behavior: GString,
    /// The block's `interaction`.
    #[var]
    interaction: GString,
    /// The block's pool of dialogue.
    #[var]
    dialogue: GString,
    /// Whether hooks have left her visible.
    #[var]
    visible: bool,
    /// The animation that hooks have set.
    #[var]
    animation: GString,
    /// `up`, `down`, `left` or `right`.
    #[var]
    facing: GString,
    /// Your own data about it, from its `meta`.
    #[var]
    meta: VarDictionary,
}

impl TownclockStatus {
    pub(crate) fn of(status: Status) -> Gd<Self> {
        Gd::from_object(Self {
            id: status.id.into(),
            name: status.name.into(),
            state: status.state.name().into(),
            presence: status.presence.name().into(),
            world: text(status.exact.map(|at| at.world)),
            position: status.exact.map(|at| vector(at.position)).unwrap_or_default(),
            in_inventory_of: text(status.in_inventory_of),
            source: text(status.source.map(Source::name)),
            schedule: text(status.schedule),
            block: text(status.block),
            place: text(status.place),
            spot: status.spot.map_or(-1, i64::from),
            activity: text(status.activity),
            tag: text(status.tag),
            tags: texts(status.tags.iter().map(|tag| &**tag)),
            behavior: text(status.behavior),
            interaction: text(status.interaction),
            dialogue: text(status.dialogue),
            visible: status.visible,
            animation: text(status.animation),
            facing: text(status.facing.map(Facing::name)),
            meta: status.meta.map(from_json).unwrap_or_default(),
        })
    }
}
