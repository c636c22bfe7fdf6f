//! Levels: the worlds that the game shows, and where their positions lie.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, BVec3A, Mat3, Vec2, Vec3, Vec3A};
use bevy_transform::prelude::{GlobalTransform, Transform};
use townclock::Observer;

use crate::running::fail;
use crate::{RunningTown, TownNotice};

/// One of the town's worlds, on screen. While it exists the world is observed, and its puppets are its children.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[cfg_attr(feature = "visibility", require(bevy_camera::visibility::Visibility))]
pub struct Level {
    world: String,
    pub(crate) mapping: Mapping,
    around: Option<(Entity, f64)>,
}

/// From a world's positions to a level's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mapping {
    pub to_local: Affine3A,
    /// The axis that a grid does not have, which is the game's to set.
    pub free_axis: BVec3A,
    /// Which rows or columns are moved by half a cell before `to_local` applies.
    stagger: Option<Stagger>,
}

/// Which rows of a hexagonal or staggered map lie half a cell to the right, or which columns half a cell down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stagger {
    /// The grid's `layout` is `odd`, with shifted `rows`.
    OddRows,
    /// Its `layout` is `even`, with shifted `rows`.
    EvenRows,
    /// Its `layout` is `odd`, with shifted `columns`.
    OddColumns,
    /// Its `layout` is `even`, with shifted `columns`.
    EvenColumns,
}

impl Stagger {
    /// How far a position is moved. It does not depend on the axis along which that is.
    fn shift(self, position: Vec3A) -> Vec3A {
        let odd = (position - 2.0 * (position / 2.0).round()).abs();
        0.5 * match self {
            Self::OddRows => Vec3A::X * odd.y,
            Self::EvenRows => Vec3A::X * (1.0 - odd.y),
            Self::OddColumns => Vec3A::Y * odd.x,
            Self::EvenColumns => Vec3A::Y * (1.0 - odd.x),
        }
    }
}

impl Level {
    /// A grid in a 2D game. The level's origin is the top left corner of cell (0, 0), and puppets stand in the
    /// middle of their cells. Their `z` is left to you.
    pub fn flat(world: impl Into<String>, cell_size: f32) -> Self {
        Self::grid(world, [Vec3::X * cell_size, Vec3::NEG_Y * cell_size], 2)
    }

    /// A grid on the ground of a 3D game, with its rows along `z`. Puppets' heights are left to you.
    pub fn ground(world: impl Into<String>, cell_size: f32) -> Self {
        Self::grid(world, [Vec3::X * cell_size, Vec3::Z * cell_size], 1)
    }

    /// An isometric grid in a 2D game. The level's origin is the top corner of cell (0, 0).
    pub fn isometric(world: impl Into<String>, tile_width: f32, tile_height: f32) -> Self {
        let step = Vec3::new(tile_width, -tile_height, 0.0) / 2.0;
        Self::grid(world, [step, step.with_x(-step.x)], 2)
    }

    /// A hexagonal or staggered grid in a 2D game. `spacing` is the distance between columns and that between rows. The level's origin
    /// is the middle of cell (0, 0), or where that would be if it were not shifted.
    pub fn staggered(world: impl Into<String>, spacing: Vec2, stagger: Stagger) -> Self {
        let to_local = Affine3A::from_scale(Vec3::new(spacing.x, -spacing.y, 1.0));
        Self {
            mapping: Mapping { to_local, free_axis: BVec3A::new(false, false, true), stagger: Some(stagger) },
            ..Self::network(world)
        }
    }

    /// A mesh in a 2D game, on which one unit is so many pixels. The level's origin is the world's, and `z` is left to you.
    pub fn flat_mesh(world: impl Into<String>, unit: f32) -> Self {
        let level = Self::staggered(world, Vec2::splat(unit), Stagger::OddRows);
        Self { mapping: Mapping { stagger: None, ..level.mapping }, ..level }
    }

    /// A mesh in a 3D game, whose positions are the level's own.
    pub fn mesh(world: impl Into<String>) -> Self {
        Self::network(world)
    }

    /// A network, whose positions are the level's own.
    pub fn network(world: impl Into<String>) -> Self {
        Self { world: world.into(), mapping: Mapping::IDENTITY, around: None }
    }

    /// Has puppets only for those within `radius` of an entity, such as the player. The radius is in the world's
    /// units, such as cells.
    #[must_use]
    pub fn around(self, entity: Entity, radius: f64) -> Self {
        Self { around: Some((entity, radius)), ..self }
    }

    /// The world's id.
    pub fn world(&self) -> &str {
        &self.world
    }

    /// Where a position of the world lies in the level.
    pub fn to_local(&self, position: [f64; 3]) -> Vec3 {
        self.mapping.apply(position)
    }

    /// The position of the world at a point of the level, for calls such as `place` and `block`.
    pub fn to_town(&self, local: Vec3) -> [f64; 3] {
        let shifted = self.mapping.to_local.inverse().transform_point3a(local.into());
        let position = shifted - self.mapping.shift(shifted);
        let position = if self.mapping.free_axis.any() { position.with_z(0.0) } else { position };
        position.as_dvec3().to_array()
    }

    fn grid(world: impl Into<String>, [column, row]: [Vec3; 2], free_axis: usize) -> Self {
        let axes = Mat3::from_cols(column, row, Vec3::AXES[free_axis]);
        let to_local = Affine3A::from_mat3_translation(axes, (column + row) / 2.0);
        Self {
            mapping: Mapping {
                to_local,
                free_axis: BVec3A::from([0, 1, 2].map(|axis| axis == free_axis)),
                stagger: None,
            },
            ..Self::network(world)
        }
    }
}

impl Mapping {
    pub const IDENTITY: Self = Self { to_local: Affine3A::IDENTITY, free_axis: BVec3A::FALSE, stagger: None };

    pub fn apply(&self, [x, y, z]: [f64; 3]) -> Vec3 {
        self.place(Vec3A::new(x as f32, y as f32, z as f32)).into()
    }

    #[inline]
    pub fn place(&self, position: Vec3A) -> Vec3A {
        self.to_local.transform_point3a(position + self.shift(position))
    }

    /// A staggered grid's headings are as it is drawn already.
    pub fn turn(&self, heading: Vec3) -> Vec3 {
        if self.stagger.is_some() {
            heading.with_y(-heading.y)
        } else {
            self.to_local.transform_vector3(heading)
        }
    }

    #[inline]
    fn shift(&self, position: Vec3A) -> Vec3A {
        self.stagger.map_or(Vec3A::ZERO, |stagger| stagger.shift(position))
    }
}

/// What a level last asked of the town.
pub(crate) struct Observation {
    id: String,
    world: String,
    circle: Option<([f64; 3], f64)>,
    is_refused: bool,
}

pub(crate) fn observe(
    running: Option<ResMut<RunningTown>>,
    levels: Query<(Entity, Ref<Level>, &GlobalTransform)>,
    transforms: Query<&GlobalTransform>,
    mut notices: MessageWriter<TownNotice>,
    mut observed: Local<EntityHashMap<Observation>>,
) {
    let Some(mut town) = running else { return };
    // Levels go before others come, so that a scene which is entered again gets its catch-up.
    observed.retain(|&entity, Observation { id, world, .. }| {
        let stays = levels.get(entity).is_ok_and(|(_, level, _)| level.world == *world);
        if !stays {
            // One that was refused has no observer.
            _ = town.unobserve(id);
        }
        stays
    });
    for (entity, level, placed) in &levels {
        let Observation { id, circle, is_refused, .. } =
            observed.entry(entity).or_insert_with(|| Observation {
                id: format!("level {entity}"),
                world: level.world.clone(),
                circle: None,
                is_refused: false,
            });
        let to_level =
            |centre: &GlobalTransform| placed.affine().inverse().transform_point3(centre.translation());
        // An entity that has gone leaves the circle where it last was.
        let wanted = level.around.map(|(centre, radius)| {
            let last = circle.map(|(position, _)| position).unwrap_or_default();
            (transforms.get(centre).map_or(last, |centre| level.to_town(to_level(centre))), radius)
        });
        let is_asked_anew = town.is_new || level.is_changed();
        if is_asked_anew || wanted != *circle {
            *circle = wanted;
            let whole = Observer::of(&level.world);
            let outcome =
                town.observe(id, wanted.map_or(whole, |(position, radius)| whole.within(position, radius)));
            if let Err(error) = &outcome
                && (is_asked_anew || !*is_refused)
            {
                fail(&mut notices, format!("the level {entity} cannot be shown: {error}"));
            }
            *is_refused = outcome.is_err();
        }
    }
}
