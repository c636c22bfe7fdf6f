// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.

//! The declared calls, as methods of a town.

use std::sync::Arc;

use crate::Error;
use crate::content::Value;
use crate::live::{At, Hold, Observer, Step, Town, records::*};
use crate::protocol::{Command, CommandAnswer, handlers, shorthands};
use crate::time::Moment;
use crate::words::*;

impl Town {
    /// What the clock says.
    pub fn now(&self) -> Moment {
        handlers::now(self)
    }

    /// Moves the clock, and reports every event up to and including that instant, once and in order. The
    /// result does not depend on how the time is cut into frames.
    ///
    /// # Errors
    /// If `to` is in the past, or after day 1,000,000.
    pub fn advance(&mut self, to: Moment) -> Result<(), Error> {
        self.apply(&Command::Advance { to }).map(drop)
    }

    /// Reaches the same state as [`advance`](crate::Town::advance), but reports only story beats, effects, holds that run out, the
    /// puppets that come and go, and catch-up. Use it for sleep and fast travel.
    ///
    /// # Errors
    /// If `to` is in the past, or after day 1,000,000.
    pub fn jump(&mut self, to: Moment) -> Result<(), Error> {
        self.apply(&Command::Jump { to }).map(drop)
    }

    /// Has each rollover from now on reported as an event, or stops that. It is off at first.
    ///
    /// The event comes once for each day that passes, in a jump too, and never for a new game or a load. One that
    /// has not been taken is kept in a save, as an effect is, so crops that grow by it miss no day.
    pub fn report_days(&mut self, is_reported: bool) {
        shorthands::report_days(self, is_reported)
    }

    /// Where an NPC or another entity is now, and doing what.
    ///
    /// # Errors
    /// If the entity is unknown.
    pub fn status(&self, id: &str) -> Result<Status<'_>, Error> {
        handlers::status(self, id)
    }

    /// An NPC's steps from the start of today to the rollover, each beginning where the last ends. After more
    /// than 50 changes of plan in one day, they begin with the fiftieth last.
    ///
    /// Those before now have been played and never change. The rest are what will happen if nothing else does.
    /// A step lasts no time if she arrives, or is blocked, and leaves for her next block at once.
    ///
    /// # Errors
    /// If she is unknown.
    pub fn day(&self, npc: &str) -> Result<impl Iterator<Item = Step<'_>> + use<'_>, Error> {
        handlers::day(self, npc)
    }

    /// An NPC's pace, or with none the town's, in distance a game minute. A block may set another.
    ///
    /// # Errors
    /// If she is unknown.
    ///
    /// # Examples
    /// ```
    /// # use townclock::{Content, Town};
    /// let town = r#"{"format": 1, "speed": 3, "npcs": [{"id": "odo", "speed": 4.5, "schedules": []}]}"#;
    /// let town = Town::new(Content::from_json(town)?)?;
    /// assert_eq!((town.speed(None)?, town.speed(Some("odo"))?), (3.0, 4.5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn speed(&self, npc: Option<&str>) -> Result<f64, Error> {
        handlers::speed(self, npc)
    }

    /// The id of every entity, NPCs included: the authored ones, then those created since.
    pub fn entities(&self) -> impl Iterator<Item = &str> {
        handlers::entities(self)
    }

    /// The id of every NPC: the authored ones, then those created since.
    pub fn npcs(&self) -> impl Iterator<Item = &str> {
        handlers::npcs(self)
    }

    /// An entity's tags, or with no `id` every tag that anyone has. They are sorted, and each comes once.
    ///
    /// # Errors
    /// If the entity is unknown.
    pub fn tags(&self, id: Option<&str>) -> Result<impl Iterator<Item = &str> + use<'_>, Error> {
        handlers::tags(self, id)
    }

    /// The ids of the entities that have a tag: the authored ones, then those created since.
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = &str> + use<'_> {
        handlers::tagged(self, tag)
    }

    /// The id of every world, in authored order.
    pub fn worlds(&self) -> impl Iterator<Item = &str> {
        handlers::worlds(self)
    }

    /// The named places of one world, or of all, by world and then by name. A network's nodes are places too.
    ///
    /// # Errors
    /// If the world is unknown.
    pub fn places(
        &self,
        world: Option<&str>,
    ) -> Result<impl Iterator<Item = PlaceInfo<'_>> + use<'_>, Error> {
        handlers::places(self, world)
    }

    /// The spots that blocks can reserve at a place. The `spot` of a status is an index into these.
    ///
    /// # Errors
    /// If the location is unknown, or nobody can stand there.
    pub fn spots<'a>(&self, at: impl Into<At<'a>>) -> Result<Vec<LocationInfo<'_>>, Error> {
        handlers::spots(self, at.into())
    }

    /// The portals that have an end in one world, or all of them. Each is `open` or not for `npc`, or else for a
    /// walker with no tags.
    ///
    /// # Errors
    /// If the world or the NPC is unknown.
    pub fn portals(
        &self,
        world: Option<&str>,
        npc: Option<&str>,
    ) -> Result<impl Iterator<Item = PortalInfo<'_>> + use<'_>, Error> {
        handlers::portals(self, world, npc)
    }

    /// Whether one portal is `open` for `npc`, or else for a walker with no tags, and when it next `opens` and `shuts`.
    /// `id` may be the location of its `from` instead. `npc` may be any entity, so the player's doors can obey the same hours.
    ///
    /// # Errors
    /// If the portal or the entity is unknown.
    pub fn portal(&self, id: &str, npc: Option<&str>) -> Result<PortalTimes, Error> {
        handlers::portal(self, id, npc)
    }

    /// The cells and nodes that [`block`](crate::Town::block) has closed, in one world or in all.
    ///
    /// # Errors
    /// If the world is unknown.
    pub fn blocked_cells(
        &self,
        world: Option<&str>,
    ) -> Result<impl Iterator<Item = LocationInfo<'_>> + use<'_>, Error> {
        handlers::blocked_cells(self, world)
    }

    /// Whether a location exists, is walkable, and is not closed by [`block`](crate::Town::block) or by a wall. It is false, and no error, for one that
    /// is misspelt. In a network any point can be stood on, and counts as its nearest node.
    pub fn can_stand<'a>(&self, at: impl Into<At<'a>>) -> bool {
        handlers::can_stand(self, at.into())
    }

    /// The whole route of the walk that an NPC is on; none if she is not walking.
    ///
    /// # Errors
    /// If she is unknown.
    pub fn current_route(&self, npc: &str) -> Result<Option<Route>, Error> {
        handlers::current_route(self, npc)
    }

    /// A fact's value: true or false, a number or a text.
    ///
    /// # Errors
    /// If there is no such fact.
    pub fn fact(&self, name: &str) -> Result<&Value, Error> {
        handlers::fact(self, name)
    }

    /// Every fact and its value, by name.
    pub fn facts(&self) -> impl Iterator<Item = (&str, &Value)> {
        handlers::facts(self)
    }

    /// Sets a fact. Story beats may fire, and the NPCs whom it affects replan from now.
    ///
    /// # Errors
    /// If the fact or the value is unknown, or story beats would set each other off without end.
    pub fn set_fact(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        shorthands::set_fact(self, name, value.into())
    }

    /// Sets several facts at once, so that nothing sees some set and others not.
    ///
    /// # Errors
    /// As [`set_fact`](crate::Town::set_fact). Then none is set.
    pub fn set_facts<'a>(&mut self, values: impl IntoIterator<Item = (&'a str, Value)>) -> Result<(), Error> {
        shorthands::set_facts(self, values.into_iter().collect())
    }

    /// The value of one of the fields in an entity's `state`.
    ///
    /// # Errors
    /// If there is no such entity, or it has no such field.
    pub fn field(&self, id: &str, name: &str) -> Result<&Value, Error> {
        handlers::field(self, id, name)
    }

    /// Every field of an entity and its value, by name.
    ///
    /// # Errors
    /// If there is no such entity.
    pub fn fields(&self, id: &str) -> Result<impl Iterator<Item = (&str, &Value)> + use<'_>, Error> {
        handlers::fields(self, id)
    }

    /// Sets an entity's field. Story beats may fire, and the NPCs whom it affects replan from now.
    ///
    /// # Errors
    /// If the entity, the field or the value is unknown, or story beats would set each other off
    /// without end.
    pub fn set_field(&mut self, id: &str, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        shorthands::set_field(self, id, name, value.into())
    }

    /// Sets several of an entity's fields at once.
    ///
    /// # Errors
    /// As [`set_field`](crate::Town::set_field). Then none is set.
    pub fn set_fields<'a>(
        &mut self,
        id: &str,
        values: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<(), Error> {
        shorthands::set_fields(self, id, values.into_iter().collect())
    }

    /// The ids of the story beats that are active, in authored order.
    pub fn active_beats(&self) -> impl Iterator<Item = &str> {
        handlers::active_beats(self)
    }

    /// Ends the overrides that the game has put in one of an NPC's slots, in force or booked, so that a beat which
    /// had given way fills it again. If there are none, it ends the beat's that is in force. The answer says
    /// whether it ended any.
    ///
    /// # Errors
    /// If the NPC is unknown.
    pub fn clear_override(&mut self, npc: &str, source: Source) -> Result<bool, Error> {
        let CommandAnswer::Clear(answer) = self.apply(&Command::Clear { npc, source })? else {
            unreachable!("each command has its own answer")
        };
        Ok(answer)
    }

    /// Points one of an NPC's bindings, such as `home`, at a place. A new name makes a new binding.
    ///
    /// # Errors
    /// If the NPC or the location is unknown, or nobody can stand there.
    pub fn bind<'a>(&mut self, npc: &str, name: &str, at: impl Into<At<'a>>) -> Result<(), Error> {
        self.apply(&Command::Bind { npc, name, at: at.into() }).map(drop)
    }

    /// Hands an NPC to the game, for a talk or a fight. She stays where she is, whatever her schedule
    /// says, until every hold on her is released.
    ///
    /// # Errors
    /// If she is unknown or absent for the rest of the day, already has a hold of that name, or her block
    /// refuses. Also if the hold would last no time.
    pub fn interrupt(&mut self, npc: &str, hold: &Hold) -> Result<(), Error> {
        shorthands::interrupt(self, npc, hold)
    }

    /// Ends a hold. When it was the last, the NPC walks on from where she is.
    ///
    /// # Errors
    /// If she is unknown, or has no hold of that name.
    pub fn release(&mut self, npc: &str, hold: &str) -> Result<(), Error> {
        shorthands::release(self, npc, hold)
    }

    /// Ends a hold, and says where the game has left the NPC.
    ///
    /// # Errors
    /// As [`release`](crate::Town::release), and if nobody can stand there.
    pub fn release_at<'a>(&mut self, npc: &str, hold: &str, at: impl Into<At<'a>>) -> Result<(), Error> {
        shorthands::release_at(self, npc, hold, at.into())
    }

    /// Turns a held NPC until her last hold ends. `toward` is a location, one of `up`, `down`, `left` and `right`, or
    /// the id of an entity, which she goes on facing as it moves.
    ///
    /// # Errors
    /// If she or the target is unknown, or she is not held.
    pub fn face(&mut self, npc: &str, toward: &str) -> Result<(), Error> {
        shorthands::face(self, npc, toward)
    }

    /// The NPCs who will turn up with no walk in the next so many minutes of today, the soonest first. To keep one from
    /// [appearing in plain view](together.md#appearing-unseen), hold her until nobody looks.
    pub fn appearances(&self, minutes: u32) -> impl Iterator<Item = Appearance<'_>> {
        handlers::appearances(self, minutes)
    }

    /// Releases every hold that is marked `transient`, and reports each as expired.
    ///
    /// Call it when the player loads a game. A load does not do it, since a hot reload and a replay
    /// are loads too, and there the release is still to come.
    pub fn end_transient_holds(&mut self) {
        _ = self.apply(&Command::EndTransientHolds);
    }

    /// The names of the holds on an NPC, oldest first.
    ///
    /// # Errors
    /// If she is unknown.
    pub fn holds(&self, npc: &str) -> Result<impl Iterator<Item = &str> + use<'_>, Error> {
        handlers::holds(self, npc)
    }

    /// Replans an NPC's walk from where her puppet really stands, when it has been held up.
    ///
    /// # Errors
    /// If she is unknown or absent, or nobody can stand there.
    pub fn resync<'a>(&mut self, npc: &str, at: impl Into<At<'a>>) -> Result<(), Error> {
        self.apply(&Command::Resync { npc, at: at.into() }).map(drop)
    }

    /// Blocks a cell, a node or a mesh's polygon: it can be left, but not entered. Walkers who needed it replan. In a
    /// network, a point stands for its nearest node.
    ///
    /// # Errors
    /// If the location is unknown, or nobody can stand there.
    pub fn block<'a>(&mut self, at: impl Into<At<'a>>) -> Result<(), Error> {
        self.apply(&Command::Block { at: at.into() }).map(drop)
    }

    /// Opens a cell or a node that [`block`](crate::Town::block) closed. Those who were blocked by it set off.
    ///
    /// # Errors
    /// If the location is unknown, or nobody can stand there.
    pub fn unblock<'a>(&mut self, at: impl Into<At<'a>>) -> Result<(), Error> {
        self.apply(&Command::Unblock { at: at.into() }).map(drop)
    }

    /// Builds or demolishes: adds and removes worlds, portals and places, opens and closes cells, or changes anything
    /// else that a mod can. `content` is a mod's body with no files. It replaces any patch that has this `id`.
    ///
    /// A patch is part of the game, and is saved with it. Steps that have been played stay as they were, and walkers
    /// replan from where they are.
    ///
    /// # Errors
    /// If the town would have a fault with it. [`Error::issues`] lists them.
    ///
    /// # Examples
    /// ```
    /// # use townclock::{Content, Town};
    /// let lane = r#"{"format": 1, "worlds": [{"id": "lane", "grid": {"rows": ["....."]}}]}"#;
    /// let mut town = Town::new(Content::from_json(lane)?)?;
    /// town.patch("post", r##"{"patch": [{"target": "worlds/lane", "cells": {"origin": [2, 0], "rows": ["#"]}}]}"##)?;
    /// assert!(!town.can_stand("lane/2,0"));
    /// town.unpatch("post")?;
    /// assert!(town.can_stand("lane/2,0"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn patch(&mut self, id: &str, content: &str) -> Result<(), Error> {
        shorthands::patch(self, id, content)
    }

    /// Takes a patch back. Whoever is in a world that goes with it is put out at its door.
    ///
    /// # Errors
    /// If there is no such patch, or something that remains needs what it brought.
    pub fn unpatch(&mut self, id: &str) -> Result<(), Error> {
        self.apply(&Command::Unpatch { id }).map(drop)
    }

    /// The id of every patch, in the order in which they apply.
    pub fn patches(&self) -> impl Iterator<Item = &str> {
        handlers::patches(self)
    }

    /// The `content` that a patch was given, as JSON text with its keys sorted.
    ///
    /// # Errors
    /// If there is no such patch.
    pub fn patch_content(&self, id: &str) -> Result<&str, Error> {
        handlers::patch_content(self, id)
    }

    /// Creates an entity from an object as in a town file's `entities`, or an NPC if it has `schedules` or
    /// a `routine`, and gives its id. An NPC with an `at` walks from there, and any other stands where her day
    /// has her. One with no id gets a UUID made from the seed.
    ///
    /// # Errors
    /// If the text is not a JSON object, the id is taken, or the description is not valid in this town.
    ///
    /// # Examples
    /// ```
    /// # use townclock::{Content, Town};
    /// # let mut town = Town::new(Content::from_json(r#"{"format": 1, "worlds": [{"id": "inn", "places": ["bar"]}]}"#)?)?;
    /// let mug = town.create_from_json(r#"{"at": "inn/bar", "state": {"full": true}}"#)?;
    /// assert_eq!(town.field(&mug, "full")?.as_bool(), Some(true));
    /// assert!(town.create_from_json("7").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn create_from_json(&mut self, entity: &str) -> Result<Arc<str>, Error> {
        shorthands::create_from_json(self, entity)
    }

    /// Removes an entity or an NPC. What it held is left where it was. An NPC's block ends, and her spots go to
    /// others.
    ///
    /// # Errors
    /// If the entity is unknown.
    pub fn remove(&mut self, id: &str) -> Result<(), Error> {
        self.apply(&Command::Remove { id }).map(drop)
    }

    /// Says where an entity is: a puppet's write-back, or dropping a thing that is held. That moves a free entity,
    /// to any point, or an interrupted NPC. A scheduled NPC is not moved: the position is only compared with hers,
    /// to give her `drift`.
    ///
    /// # Errors
    /// If the entity or the location is unknown, or an interrupted NPC could not stand there.
    pub fn place<'a>(&mut self, id: &str, at: impl Into<At<'a>>) -> Result<(), Error> {
        self.apply(&Command::Place { id, at: at.into() }).map(drop)
    }

    /// Puts an entity in another's inventory, taking it from wherever it was.
    ///
    /// # Errors
    /// If either is unknown, `id` is an NPC, or it would end up inside itself.
    pub fn give(&mut self, id: &str, to: &str) -> Result<(), Error> {
        self.apply(&Command::Give { id, to }).map(drop)
    }

    /// The ids of the entities that this one holds, in the order given.
    ///
    /// # Errors
    /// If the entity is unknown.
    pub fn inventory(&self, id: &str) -> Result<impl Iterator<Item = &str> + use<'_>, Error> {
        handlers::inventory(self, id)
    }

    /// Declares an observer, or moves the one of that id. Moving one each frame is cheap.
    ///
    /// Puppets come and go as spawn and despawn events. When a world comes under observation, catch-up follows.
    ///
    /// # Errors
    /// If the world is unknown, or a number is out of range.
    pub fn observe(&mut self, id: &str, observer: Observer) -> Result<(), Error> {
        shorthands::observe(self, id, observer)
    }

    /// Ends an observer.
    ///
    /// # Errors
    /// If there is none of that id.
    pub fn unobserve(&mut self, id: &str) -> Result<(), Error> {
        self.apply(&Command::Unobserve { id }).map(drop)
    }

    /// Has an NPC yield all her events even with no puppet, or stops that.
    ///
    /// # Errors
    /// If she is unknown.
    pub fn follow(&mut self, npc: &str, is_followed: bool) -> Result<(), Error> {
        shorthands::follow(self, npc, is_followed)
    }

    /// Has each puppet come with an `offset` that keeps it out of the others. `is_spaced` is true unless it is given.
    ///
    /// Offsets are zero until this is called. They change no position and no hash.
    pub fn space_puppets(&mut self, is_spaced: bool) {
        _ = self.apply(&Command::SpacePuppets { is_spaced });
    }

    /// A digest of the town's state. Peers that have made the same calls at the same game times agree on it.
    /// It costs only as much as has changed since the last.
    pub fn hash(&self) -> u64 {
        handlers::hash(self)
    }

    /// Begins logging every command as a script that `townclock run` replays, in place of any log so far. The
    /// script opens with a save of the present state, so it replays on its own.
    pub fn start_recording(&mut self) {
        shorthands::start_recording(self)
    }
}
