//! An entity for each puppet, and the town's events as messages.

use std::sync::Arc;

#[cfg(feature = "visibility")]
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_math::{DVec3, Vec3, Vec3A};
use bevy_platform::collections::HashMap;
use bevy_transform::prelude::Transform;
use townclock::tools::renewed_puppets;
use townclock::{EventKind, Facing, Moment, State, Town, Troupe};

use crate::level::Mapping;
use crate::{Level, RunningTown};

/// An NPC or a thing that is on screen. The plugin spawns it with a [`Pose`], a `Name` and a `Transform` that
/// follows the town, and despawns it. Give it a sprite or a mesh when it is added.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puppet {
    /// The entity's id in the town.
    pub id: Arc<str>,
    /// The world that it is in. It gets a new puppet in the next.
    pub world: Arc<str>,
    /// The game's own data about it, as JSON.
    pub meta: Option<Arc<str>>,
}

/// How a puppet looks. It counts as changed only when it has, so `Changed<Pose>` says when to switch animations.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// What it is doing.
    pub state: State,
    /// The direction in which it walks, in its level, of length 1; zero when it stands.
    pub heading: Vec3,
    /// The way that it looks.
    pub facing: Option<Facing>,
    /// The animation that hooks have set.
    pub animation: Option<Arc<str>>,
    /// Whether hooks have left it visible.
    pub visible: bool,
}

/// One of the town's events. They come in the town's own order.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TownMessage {
    /// When it happened, which may be earlier than the clock.
    pub time: Moment,
    /// The entity, or the story beat, that it is about.
    pub id: Arc<str>,
    /// The puppet of that id, if there is one now.
    pub puppet: Option<Entity>,
    /// What happened.
    pub kind: EventKind,
}

/// Finds a puppet by its id in the town.
#[derive(Resource, Default)]
pub struct Puppets {
    by_id: HashMap<Arc<str>, Member>,
    troupe: Troupe,
    /// In the troupe's order.
    entities: Vec<Entity>,
    positions: Vec<Vec3A>,
    /// The first is for puppets with no level.
    mappings: Vec<Mapping>,
}

struct Member {
    entity: Entity,
    world: Arc<str>,
    level: Option<Entity>,
}

/// A puppet's index in the troupe, and that of its level's mapping. It is small, since each frame reads them all.
#[derive(Component)]
pub(crate) struct Following {
    index: u32,
    mapping: u32,
}

impl Puppets {
    /// The puppet of an NPC or another entity, if it has one.
    pub fn get(&self, id: &str) -> Option<Entity> {
        self.by_id.get(id).map(|member| member.entity)
    }

    fn despawn_all(&mut self, commands: &mut Commands) {
        std::mem::take(self)
            .by_id
            .into_values()
            .for_each(|member| commands.entity(member.entity).try_despawn());
    }

    /// Makes the entities those of the troupe. It goes by what is, and not by events, so it is right whatever the
    /// game has done to the town or to its levels.
    fn recast(
        &mut self,
        commands: &mut Commands,
        town: &Town,
        levels: &Query<(Entity, Ref<Level>)>,
        puppets: &mut Query<(&mut Following, &mut Transform)>,
    ) {
        let mut old = std::mem::take(&mut self.by_id);
        self.entities.clear();
        let mut levels = Vec::from_iter(levels);
        levels.sort_by_key(|&(entity, _)| entity);
        self.mappings =
            [Mapping::IDENTITY].into_iter().chain(levels.iter().map(|(_, level)| level.mapping)).collect();
        for (index, puppet) in (0..).zip(self.troupe.puppets()) {
            let level = (1..).zip(&levels).find(|(_, (_, level))| level.world() == puppet.at.world);
            let (level, mapping) = level.map_or((None, 0), |(mapping, &(entity, _))| (Some(entity), mapping));
            let stays = old
                .get(puppet.id)
                .filter(|member| member.level == level && *member.world == *puppet.at.world);
            let (id, member) = match stays.and_then(|member| puppets.get_mut(member.entity).ok()) {
                Some((mut following, _)) => {
                    *following = Following { index, mapping };
                    old.remove_entry(puppet.id).expect("it was just found")
                }
                None => {
                    let placed = (Following { index, mapping }, &self.mappings[mapping as usize]);
                    spawn(commands, town, &puppet, level, placed)
                }
            };
            self.entities.push(member.entity);
            self.by_id.insert(id, member);
        }
        for member in old.into_values() {
            // It is no longer the troupe's, though it lasts until the commands are applied.
            _ = puppets.get_mut(member.entity).map(|(mut following, _)| following.index = u32::MAX);
            commands.entity(member.entity).try_despawn();
        }
    }
}

fn spawn(
    commands: &mut Commands,
    town: &Town,
    puppet: &townclock::Puppet,
    level: Option<Entity>,
    (following, mapping): (Following, &Mapping),
) -> (Arc<str>, Member) {
    let (id, world): (Arc<str>, Arc<str>) = (puppet.id.into(), puppet.at.world.into());
    let (name, meta) = town.status(&id).map_or((puppet.id, None), |status| (status.name, status.meta));
    let mut entity = commands.spawn((
        Name::new(name.to_owned()),
        Transform::from_translation(mapping.apply(puppet.drawn_position())),
        Pose::of(puppet, mapping),
        #[cfg(feature = "visibility")]
        visibility(puppet.visible),
        following,
    ));
    if let Some(level) = level {
        entity.insert(ChildOf(level));
    }
    // It comes last, so that whatever observes it finds the rest.
    entity.insert(Puppet { id: id.clone(), world: world.clone(), meta: meta.map(Arc::from) });
    (id, Member { entity: entity.id(), world, level })
}

impl Pose {
    fn of(puppet: &townclock::Puppet, mapping: &Mapping) -> Self {
        let heading = mapping.turn(puppet.heading.map(|axis| axis as f32).into());
        let &townclock::Puppet { state, facing, animation, visible, .. } = puppet;
        Self {
            state,
            heading: heading.normalize_or_zero(),
            facing,
            animation: animation.map(Arc::from),
            visible,
        }
    }
}

#[cfg(feature = "visibility")]
fn visibility(is_visible: bool) -> Visibility {
    if is_visible { Visibility::Inherited } else { Visibility::Hidden }
}

pub(crate) fn update(
    mut commands: Commands,
    running: Option<ResMut<RunningTown>>,
    mut cast: ResMut<Puppets>,
    levels: Query<(Entity, Ref<Level>)>,
    mut gone_levels: RemovedComponents<Level>,
    mut puppets: Query<(&mut Following, &mut Transform)>,
    mut poses: Query<&mut Pose>,
    mut messages: MessageWriter<TownMessage>,
) {
    let cast = &mut *cast;
    let Some(mut town) = running else { return cast.despawn_all(&mut commands) };
    if std::mem::take(&mut town.is_new) {
        cast.despawn_all(&mut commands);
    }
    let have_levels_changed =
        gone_levels.read().count() > 0 || levels.iter().any(|(_, level)| level.is_changed());
    if cast.troupe.update(&town) | have_levels_changed {
        cast.recast(&mut commands, &town, &levels, &mut puppets);
    }
    cast.positions.resize(cast.entities.len(), Vec3A::ZERO);
    for (puppet, position) in cast.troupe.puppets().zip(&mut cast.positions) {
        *position = DVec3::from(puppet.drawn_position()).as_vec3a();
    }
    // A level's mapping turns their headings.
    let all = have_levels_changed.then(|| cast.troupe.puppets().enumerate());
    for (index, puppet) in renewed_puppets(&cast.troupe).chain(all.into_iter().flatten()) {
        let entity = cast.entities[index];
        if let (Ok((following, _)), Ok(mut pose)) = (puppets.get(entity), poses.get_mut(entity)) {
            #[cfg(feature = "visibility")]
            if pose.visible != puppet.visible {
                commands.entity(entity).try_insert(visibility(puppet.visible));
            }
            pose.set_if_neq(Pose::of(&puppet, &cast.mappings[following.mapping as usize]));
        }
    }
    puppets.iter_mut().for_each(|(following, mut transform)| {
        let Some(&position) = cast.positions.get(following.index as usize) else { return };
        let (mapping, old) = (&cast.mappings[following.mapping as usize], transform.translation.into());
        let new = Vec3A::select(mapping.free_axis, old, mapping.place(position));
        if new != old {
            transform.translation = new.into();
        }
    });
    for townclock::Event { time, id, kind, .. } in town.take_events() {
        messages.write(TownMessage { time, puppet: cast.get(&id), id, kind });
    }
}
