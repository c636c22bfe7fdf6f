//! Moving a level's puppets, in one call a frame.

use godot::prelude::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use townclock::{Facing, Puppet, State, Town, Troupe};

use crate::convert::{text, vector};
use crate::town::TownclockTown;

/// Moves all the puppets of one world in one call.
///
/// This is internal to [TownclockLevel], and any version may change it.
#[derive(GodotClass)]
#[class(init, tool)]
pub struct TownclockMover {
    rows: IndexMap<String, Row, FxBuildHasher>,
    troupe: Troupe,
    /// The row of each of the troupe's puppets, if she has one and is in `world`. Empty when out of date.
    order: Vec<Option<usize>>,
    world: String,
}

struct Row {
    body: Body,
    on_look: Callable,
    placed_at: Option<Vector3>,
    look: Option<Look>,
}

enum Body {
    Flat(Gd<Node2D>),
    Solid(Gd<Node3D>),
    MovesItself,
}

struct Look {
    state: State,
    facing: Option<Facing>,
    heading: [f64; 3],
    animation: Option<Box<str>>,
    visible: bool,
}

/// What a frame does to the scene. That can run the game's scripts, so it waits until the town is free.
struct Changes {
    moves: Vec<(usize, Vector3)>,
    looks: Vec<(Callable, [Variant; 5])>,
}

#[godot_api]
impl TownclockMover {
    /// Takes on the puppet of the entity `id`. `body` is the `Node2D` or `Node3D` to move, or null for one
    /// that moves itself. `on_look` is called with its state, facing, heading, animation and visibility at
    /// the next update, and whenever one of them changes.
    #[func]
    fn add(&mut self, id: String, body: Option<Gd<Node>>, on_look: Callable) {
        let flat = body.clone().and_then(|body| body.try_cast().ok()).map(Body::Flat);
        let solid = || body.and_then(|body| body.try_cast().ok()).map(Body::Solid);
        let body = flat.or_else(solid).unwrap_or(Body::MovesItself);
        self.order.clear();
        self.rows.insert(id, Row { body, on_look, placed_at: None, look: None });
    }

    /// Lets go of a puppet.
    #[func]
    fn remove(&mut self, id: String) {
        self.order.clear();
        self.rows.swap_remove(&id);
    }

    /// Puts each body where `town` has it in `world`, with its offset. `to_parent` takes the town's coordinates
    /// to those of the bodies' parent; a `Node2D` gets x and y. Before that, odd rows are shifted by `stagger.x`, and odd
    /// columns by `stagger.y`.
    #[func(gd_self)]
    fn update(
        mut this: Gd<Self>,
        town: Gd<TownclockTown>,
        world: String,
        to_parent: Transform3D,
        stagger: Vector2,
    ) {
        let mut mover = this.bind_mut();
        let changes = town.bind().town.as_ref().map(|town| mover.changes(town, world, to_parent, stagger));
        let Some(changes) = changes else { return };
        for (index, at) in changes.moves {
            match &mut mover.rows[index].body {
                Body::Flat(body) if body.is_instance_valid() => body.set_position(Vector2::new(at.x, at.y)),
                Body::Solid(body) if body.is_instance_valid() => body.set_position(at),
                _ => {}
            }
        }
        drop(mover);
        for (on_look, look) in changes.looks.iter().filter(|(on_look, _)| on_look.is_valid()) {
            on_look.call(look);
        }
    }
}

impl TownclockMover {
    fn changes(&mut self, town: &Town, world: String, to_parent: Transform3D, stagger: Vector2) -> Changes {
        if self.troupe.update(town) || self.order.is_empty() || self.world != world {
            let row = |puppet: Puppet| self.rows.get_index_of(puppet.id).filter(|_| puppet.at.world == world);
            self.order = self.troupe.puppets().map(row).collect();
            self.world = world;
        }
        let mut changes = Changes { moves: Vec::with_capacity(self.rows.len()), looks: Vec::new() };
        for (puppet, &index) in self.troupe.puppets().zip(&self.order) {
            let Some(index) = index else { continue };
            let (row, at) =
                (&mut self.rows[index], to_parent * shifted(vector(puppet.drawn_position()), stagger));
            if row.placed_at.replace(at) != Some(at) {
                changes.moves.push((index, at));
            }
            if !row.look.as_ref().is_some_and(|look| look.is_of(&puppet)) {
                changes.looks.push((row.on_look.clone(), row.look.insert(Look::of(&puppet)).arguments()));
            }
        }
        changes
    }
}

/// As `shifted` in `nodes/space.gd`.
fn shifted(at: Vector3, stagger: Vector2) -> Vector3 {
    if stagger == Vector2::ZERO {
        return at;
    }
    let oddness = |row: f32| ((row + 1.0).rem_euclid(2.0) - 1.0).abs();
    at + Vector3::new(stagger.x * oddness(at.y), stagger.y * oddness(at.x), 0.0)
}

impl Look {
    fn of(&Puppet { state, facing, heading, animation, visible, .. }: &Puppet) -> Self {
        Self { state, facing, heading, animation: animation.map(Box::from), visible }
    }

    fn is_of(&self, puppet: &Puppet) -> bool {
        (self.state, self.facing, self.heading, self.animation.as_deref(), self.visible)
            == (puppet.state, puppet.facing, puppet.heading, puppet.animation, puppet.visible)
    }

    fn arguments(&self) -> [Variant; 5] {
        [
            self.state.name().to_variant(),
            text(self.facing.map(Facing::name)).to_variant(),
            vector(self.heading).to_variant(),
            text(self.animation.as_deref()).to_variant(),
            self.visible.to_variant(),
        ]
    }
}
