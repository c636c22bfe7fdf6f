//! What the host is looking at.

use super::Town;
use super::at::{to_floats, to_millionths};
use super::presence::{Circle, View};
use crate::Error;
use crate::text::{Decimal, Json};

/// A world that the host draws, or a part of one. Entities within it get puppets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Observer<'a> {
    world: &'a str,
    circle: Option<([f64; 3], f64)>,
}

impl<'a> Observer<'a> {
    /// Covers a whole world.
    pub fn of(world: &'a str) -> Self {
        Self { world, circle: None }
    }

    /// Covers only what is within `radius` of `position`, in the world's coordinates. A puppet stays
    /// until it is a tenth farther away (at least 1), so that none flickers on the edge.
    pub fn within(mut self, position: [f64; 3], radius: f64) -> Self {
        self.circle = Some((position, radius));
        self
    }
}

impl Town {
    /// Declares an observer, or moves the one of that id. Moving one each frame is cheap.
    ///
    /// Puppets come and go as [`Spawn`](super::EventKind::Spawn) and
    /// [`Despawn`](super::EventKind::Despawn) events. When a world comes under observation, catch-up follows.
    ///
    /// # Errors
    /// If the world is unknown, or a number is out of range.
    pub fn observe(&mut self, id: &str, observer: Observer) -> Result<(), Error> {
        let world = self.content.world_id(observer.world)?;
        let circle = observer.circle.map(|(position, radius)| {
            let bad_radius = || {
                Error::bad_value(format!(
                    "{radius} is not a radius: it runs from 0 to {}",
                    crate::space::MAX_COORDINATE
                ))
            };
            let radius = to_millionths(radius)
                .ok()
                .and_then(|radius| u64::try_from(radius).ok())
                .ok_or_else(bad_radius)?;
            Ok(Circle { centre: self.point_in(world, position)?, radius })
        });
        let view = View { world, circle: circle.transpose()? };
        let was_observed = self.watch.observes(world);
        let mut due = std::mem::take(&mut self.scratch.passed);
        match self.watch.set_view(id, view, &mut due) {
            true => self.look_at(&due),
            false => self.look_at_everyone(),
        }
        due.clear();
        self.scratch.passed = due;
        if !was_observed {
            self.catch_up();
        }
        self.log("observe", |town| town.observer_fields(id, view));
        Ok(())
    }

    /// Ends an observer.
    ///
    /// # Errors
    /// If there is none of that id.
    pub fn unobserve(&mut self, id: &str) -> Result<(), Error> {
        if self.watch.remove_view(id).is_none() {
            return Err(Error::unknown("observer", id, self.watch.views.keys().map(|id| &**id)));
        }
        self.look_at_everyone();
        self.log("unobserve", |_| vec![("id", id.into())]);
        Ok(())
    }

    /// Has an NPC yield all her events even with no puppet, or stops that.
    ///
    /// # Errors
    /// If she is unknown.
    pub fn follow(&mut self, npc: &str, is_followed: bool) -> Result<(), Error> {
        let ix = self.state.entities.npc_named(npc)?;
        if is_followed {
            self.followed.insert(npc.into());
        } else {
            self.followed.remove(npc);
        }
        self.put_on_agenda(ix);
        self.log(if is_followed { "follow" } else { "unfollow" }, |_| vec![("npc", npc.into())]);
        Ok(())
    }

    /// How far a scheduled NPC's puppet was from her true position when it last
    /// [wrote back](Self::place): the puppet's position less hers. It is none if it has not, or if the
    /// two were in different worlds.
    ///
    /// # Errors
    /// If she is unknown.
    pub fn drift(&self, npc: &str) -> Result<Option<[f64; 3]>, Error> {
        Ok(self.watch.drift(self.state.entities.npc_named(npc)?).map(to_floats))
    }

    pub(super) fn observer_fields(&self, id: &str, view: View) -> Vec<(&'static str, Json)> {
        let mut fields = vec![("id", id.into()), ("world", (&self.content.world(view.world).id).into())];
        if let Some(Circle { centre, radius }) = view.circle {
            fields.push(("position", [centre.x, centre.y, centre.z].into_iter().map(Decimal).collect()));
            fields.push(("radius", Decimal(radius as i64).into()));
        }
        fields
    }
}
