//! Handing an NPC to the host and taking her back.

use super::{At, Town};
use crate::content::Interrupt;
use crate::plan::{Action, Job, Pose, Stage};
use crate::space::{Offsite, Position, Site};
use crate::state::{Duty, EntityIx, Holds, Origin};
use crate::text::Name;
use crate::{Error, ErrorKind};

/// A request to [interrupt](Town::interrupt) an NPC.
#[derive(Clone, Debug)]
#[must_use]
pub struct Hold {
    name: Name,
    priority: Option<u32>,
    force: bool,
}

impl Hold {
    /// The name of a hold that was given none.
    pub const DEFAULT_NAME: &'static str = "default";

    /// A hold by this name, which [`Town::release`] takes to end it.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), priority: None, force: false }
    }

    /// Lets a block of a higher priority than this refuse the request.
    pub fn priority(mut self, priority: u32) -> Self {
        self.priority = Some(priority);
        self
    }

    /// Interrupts her whatever her block's policy and priority.
    pub fn force(mut self) -> Self {
        self.force = true;
        self
    }
}

impl Default for Hold {
    fn default() -> Self {
        Self::named(Self::DEFAULT_NAME)
    }
}

impl Town {
    /// Hands an NPC to the host, for a talk or a fight. She stays where she is, whatever her schedule
    /// says, until every hold on her is released.
    ///
    /// # Errors
    /// If she is unknown or absent, already has a hold of that name, or her block refuses.
    pub fn interrupt(&mut self, npc: &str, hold: &Hold) -> Result<(), Error> {
        let ix = self.state.entities.npc_named(npc)?;
        let (holds, step) = (&self.state.entities[ix].holds, self.plans[ix].step_at(self.now()));
        if matches!(step.action, Action::Absent) {
            return Err(Error::refused(format!("`{npc}` is absent, so she cannot be interrupted")));
        }
        if holds.as_ref().is_some_and(|holds| holds.names.contains(&hold.name)) {
            return Err(Error::refused(format!("`{npc}` already has a hold named `{}`", hold.name)));
        }
        // A block that only came due during an earlier hold has no say, as she never took it up.
        let duty = step.duty.as_ref().filter(|_| holds.is_none() || step.stage >= Stage::Begun);
        if let Some(block) = duty.map(|duty| duty.block()).filter(|_| !hold.force) {
            let id = &block.id;
            if block.interrupt == Interrupt::Never {
                return Err(Error::refused(format!(
                    "`{npc}` is in the block `{id}`, which is never interrupted"
                )));
            }
            if let Some(asked) = hold.priority.filter(|&asked| asked < block.priority) {
                let message = format!(
                    "`{npc}` is in the block `{id}`, whose priority {} is above {asked}",
                    block.priority
                );
                return Err(Error::refused(message));
            }
        }
        let skips = duty.filter(|duty| duty.block().interrupt == Interrupt::Skip).cloned();
        let holds =
            self.state.entities[ix].holds.get_or_insert_with(|| Box::new(Holds { names: Vec::new(), skips }));
        holds.names.push(hold.name.clone());
        self.recompile_one(ix, Job::Changed);
        self.log("interrupt", |_| {
            vec![
                ("npc", npc.into()),
                ("hold", (&hold.name).into()),
                ("priority", hold.priority.into()),
                ("force", hold.force.into()),
            ]
        });
        Ok(())
    }

    /// Ends a hold. When it was the last, she walks on from where she is.
    ///
    /// # Errors
    /// If she is unknown, or has no hold of that name.
    pub fn release(&mut self, npc: &str, hold: &str) -> Result<(), Error> {
        self.release_with(npc, hold, None)
    }

    /// Ends a hold, and says where the host has left her.
    ///
    /// # Errors
    /// As [`release`](Self::release), and if nobody can stand there.
    pub fn release_at<'a>(&mut self, npc: &str, hold: &str, at: impl Into<At<'a>>) -> Result<(), Error> {
        self.release_with(npc, hold, Some(at.into()))
    }

    pub(crate) fn release_with(&mut self, npc: &str, hold: &str, at: Option<At>) -> Result<(), Error> {
        let ix = self.state.entities.npc_named(npc)?;
        let Some(holds) = &self.state.entities[ix].holds else {
            return Err(Error::refused(format!("`{npc}` is not interrupted")));
        };
        if !holds.names.iter().any(|name| **name == *hold) {
            let message =
                format!("`{npc}` has no hold named `{hold}`; her holds are {}", holds.names.join(", "));
            return Err(Error::new(ErrorKind::UnknownName, message));
        }
        let position = at.map(|at| self.position_for(ix, at)).transpose()?;
        if let Some(mut holds) = self.state.entities[ix].holds.take() {
            holds.names.retain(|name| **name != *hold);
            if !holds.names.is_empty() {
                self.state.entities[ix].holds = Some(holds);
            } else if let Some(duty) = holds.skips {
                self.give_up(ix, duty);
            }
        }
        self.watch.forget_drift(ix);
        self.recompile_one(ix, position.map_or(Job::Changed, Job::MovedTo));
        self.log("release", |_| {
            vec![("npc", npc.into()), ("hold", hold.into()), ("at", at.map(|at| at.to_string()).into())]
        });
        Ok(())
    }

    /// An override of one block has no other day to come back on, so giving it up ends it.
    fn give_up(&mut self, npc: EntityIx, duty: Duty) {
        match &duty.origin {
            Origin::Order(order) if !order.what.daily => {
                if self.state.entities[npc].slot(order.source).is_some_and(|held| held.serial == order.serial)
                {
                    self.expire(npc, order.source);
                }
            }
            _ => self.state.entities[npc].skipped.push(duty),
        }
    }

    /// The names of the holds on an NPC, oldest first.
    ///
    /// # Errors
    /// If she is unknown.
    pub fn holds(&self, npc: &str) -> Result<impl Iterator<Item = &str> + use<'_>, Error> {
        let entity = &self.state.entities[self.state.entities.npc_named(npc)?];
        Ok(entity.holds.iter().flat_map(|holds| &holds.names).map(|name| &**name))
    }

    /// Replans her walk from where her puppet really stands, when it has been held up.
    ///
    /// # Errors
    /// If she is unknown or absent, or nobody can stand there.
    pub fn resync<'a>(&mut self, npc: &str, at: impl Into<At<'a>>) -> Result<(), Error> {
        let (ix, at) = (self.state.entities.npc_named(npc)?, at.into());
        if matches!(self.plans[ix].step_at(self.now()).action, Action::Absent) {
            return Err(Error::refused(format!("`{npc}` is absent, so she has no walk to replan")));
        }
        let position = self.position_for(ix, at)?;
        self.watch.forget_drift(ix);
        self.recompile_one(ix, Job::MovedTo(position));
        self.log("resync", |_| vec![("npc", npc.into()), ("at", at.to_string().into())]);
        Ok(())
    }

    /// Moves an interrupted NPC. A puppet may do this every frame, so it adds no step.
    pub(super) fn move_held(&mut self, npc: EntityIx, at: At) -> Result<(), Error> {
        let position = self.position_for(npc, at)?;
        let current = self.plans[npc].index_at(self.now());
        for step in &mut self.plans[npc].steps[current..] {
            if !matches!(&step.action, Action::Stay(at, _) if *at == position) {
                step.action = Action::Stay(position.clone(), Pose::Held);
                step.round.iter_mut().for_each(|round| round.leaves = None);
            }
        }
        Ok(())
    }

    /// A position that the host names for her. Beside an edge that she was walking it joins that edge,
    /// since the nearest node may well be the one behind her.
    fn position_for(&self, npc: EntityIx, at: At) -> Result<Position, Error> {
        let named = self.place_at(at, Some(&self.state.entities[npc]))?.at.clone();
        let edges: Vec<(Site, Site)> = match &self.plans[npc].step_at(self.now()).action {
            Action::Walk(walk) => walk.route(&self.router).map(|route| route.edges()).unwrap_or_default(),
            Action::Stay(Position { site, off: Some(off) }, _) => match **off {
                Offsite::Edge { from, .. } => vec![(from, *site)],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        let (world, point) = self.content.atlas.whereabouts(&named);
        let along = named.off.as_ref().and_then(|_| self.content.atlas.locate_along(&edges, world, point));
        Ok(along.unwrap_or(named))
    }
}
