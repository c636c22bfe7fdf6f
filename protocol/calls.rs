//! The calls on a town. One that takes `&mut self` is a command, and one that takes `&self` is a query.
//! Each trait is a section of the manual.

/// Time
trait Time {
    /// What the clock says.
    #[only(rust, c, godot)]
    fn now(&self) -> Moment;

    /// Moves the clock, and reports every event up to and including that instant, once and in order. The
    /// result does not depend on how the time is cut into frames.
    ///
    /// # Errors
    /// If `to` is in the past, or after day 1,000,000.
    fn advance(&mut self, to: Moment) -> Result<(), Error>;

    /// Reaches the same state as [`advance`], but reports only story beats, effects, holds that run out, the
    /// puppets that come and go, and catch-up. Use it for sleep and fast travel.
    ///
    /// # Errors
    /// If `to` is in the past, or after day 1,000,000.
    #[godot_then = "note_jump"]
    fn jump(&mut self, to: Moment) -> Result<(), Error>;

    /// Has each rollover from now on reported as an event, or stops that. It is off at first.
    ///
    /// The event comes once for each day that passes, in a jump too, and never for a new game or a load. One that
    /// has not been taken is kept in a save, as an effect is, so crops that grow by it miss no day.
    // Godot always has it on.
    #[only(rust, c)]
    fn report_days(&mut self, is_reported: bool);
}

/// Asking about people
trait People {
    /// Where an NPC or another entity is now, and doing what.
    ///
    /// # Errors
    /// If the entity is unknown.
    #[only(rust, c, godot)]
    fn status(&self, id: &str) -> Result<Status<'_>, Error>;

    /// Where an NPC or another entity is now, and doing what.
    #[only(script)]
    #[op = "where"]
    fn whereabouts(&self, id: &str) -> Result<Whereabouts<'_>, Error>;

    /// An NPC's steps from the start of today to the rollover, each beginning where the last ends. After more
    /// than 50 changes of plan in one day, they begin with the fiftieth last.
    ///
    /// Those before now have been played and never change. The rest are what will happen if nothing else does.
    /// A step lasts no time if she arrives, or is blocked, and leaves for her next block at once.
    ///
    /// # Errors
    /// If she is unknown.
    #[answer = "steps"]
    fn day(&self, npc: &str) -> Result<impl Iterator<Item = Step<'_>> + use<'_>, Error>;

    /// What [`townclock why`](explaining.md) answers, for now or a later moment.
    #[only(script)]
    fn why(&self, npc: &str, time: Option<Moment>) -> Result<Why, Error>;

    /// What [`townclock find`](explaining.md) answers. Give `at`; `npc` and `at`; `npc` and `meets`, and
    /// perhaps `distance`; or `staffed`, and perhaps `activity`.
    #[only(script)]
    #[answer = "found"]
    fn find(
        &self,
        npc: Option<&str>,
        at: Option<&str>,
        meets: Option<&str>,
        distance: Option<f64>,
        staffed: Option<&str>,
        activity: Option<&str>,
        from: Option<Moment>,
        to: Option<Moment>,
    ) -> Result<Vec<Spell>, Error>;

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
    #[only(rust, c, godot)]
    fn speed(&self, npc: Option<&str>) -> Result<f64, Error>;

    /// The id of every entity, NPCs included: the authored ones, then those created since.
    #[only(rust, c, godot)]
    #[answer = "ids"]
    fn entities(&self) -> impl Iterator<Item = &str>;

    /// The id of every NPC: the authored ones, then those created since.
    #[only(rust, c, godot)]
    #[answer = "ids"]
    fn npcs(&self) -> impl Iterator<Item = &str>;

    /// An entity's tags, or with no `id` every tag that anyone has. They are sorted, and each comes once.
    ///
    /// # Errors
    /// If the entity is unknown.
    fn tags(&self, id: Option<&str>) -> Result<impl Iterator<Item = &str> + use<'_>, Error>;

    /// The ids of the entities that have a tag: the authored ones, then those created since.
    fn tagged(&self, tag: &str) -> impl Iterator<Item = &str> + use<'_>;
}

/// Asking about the map
trait Map {
    /// The id of every world, in authored order.
    fn worlds(&self) -> impl Iterator<Item = &str>;

    /// The named places of one world, or of all, by world and then by name. A network's nodes are places too.
    ///
    /// # Errors
    /// If the world is unknown.
    fn places(&self, world: Option<&str>) -> Result<impl Iterator<Item = PlaceInfo<'_>> + use<'_>, Error>;

    /// The spots that blocks can reserve at a place. The `spot` of a status is an index into these.
    ///
    /// # Errors
    /// If the location is unknown, or nobody can stand there.
    fn spots<'a>(&self, at: impl Into<At<'a>>) -> Result<Vec<LocationInfo<'_>>, Error>;

    /// The portals that have an end in one world, or all of them. Each is `open` or not for `npc`, or else for a
    /// walker with no tags.
    ///
    /// # Errors
    /// If the world or the NPC is unknown.
    fn portals(
        &self,
        world: Option<&str>,
        npc: Option<&str>,
    ) -> Result<impl Iterator<Item = PortalInfo<'_>> + use<'_>, Error>;

    /// Whether one portal is `open` for `npc`, or else for a walker with no tags, and when it next `opens` and `shuts`.
    /// `id` may be the location of its `from` instead. `npc` may be any entity, so the player's doors can obey the same hours.
    ///
    /// # Errors
    /// If the portal or the entity is unknown.
    fn portal(&self, id: &str, npc: Option<&str>) -> Result<PortalTimes, Error>;

    /// The cells and nodes that [`block`] has closed, in one world or in all.
    ///
    /// # Errors
    /// If the world is unknown.
    fn blocked_cells(
        &self,
        world: Option<&str>,
    ) -> Result<impl Iterator<Item = LocationInfo<'_>> + use<'_>, Error>;

    /// Whether a location exists, is walkable, and is not closed by [`block`] or by a wall. It is false, and no error, for one that
    /// is misspelt. In a network any point can be stood on, and counts as its nearest node.
    fn can_stand<'a>(&self, at: impl Into<At<'a>>) -> bool;

    /// The way that a walker would take who leaves at `time`, or else now. `npc` gives her pace, her rights at doors
    /// and her bindings. `cost` is `null` if there is no way.
    #[only(script)]
    #[op = "route"]
    fn route_answer(
        &self,
        from: At,
        to: At,
        npc: Option<&str>,
        time: Option<Moment>,
    ) -> Result<RouteAnswer, Error>;

    /// The whole route of the walk that an NPC is on; none if she is not walking.
    ///
    /// # Errors
    /// If she is unknown.
    #[only(rust, godot)]
    fn current_route(&self, npc: &str) -> Result<Option<Route>, Error>;
}

/// Facts and fields
trait Facts {
    /// An entity's fields. With no `id`: the facts, the `time`, and the active `story` beats.
    #[only(script)]
    fn get(&self, id: Option<&str>) -> Result<Variables<'_>, Error>;

    /// Sets facts, or with an `id` that entity's fields, all at once.
    #[only(script)]
    fn set(&mut self, values: Vec<(&str, Value)>, id: Option<&str>) -> Result<(), Error>;

    /// A fact's value: true or false, a number or a text.
    ///
    /// # Errors
    /// If there is no such fact.
    #[only(rust, c, godot)]
    #[answer = "value"]
    fn fact(&self, name: &str) -> Result<&Value, Error>;

    /// Every fact and its value, by name.
    #[only(rust, c, godot)]
    #[answer = "values"]
    fn facts(&self) -> impl Iterator<Item = (&str, &Value)>;

    /// Sets a fact. Story beats may fire, and the NPCs whom it affects replan from now.
    ///
    /// # Errors
    /// If the fact or the value is unknown, or story beats would set each other off without end.
    #[only(rust, c, godot)]
    fn set_fact(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error>;

    /// Sets several facts at once, so that nothing sees some set and others not.
    ///
    /// # Errors
    /// As [`set_fact`]. Then none is set.
    #[only(rust, c, godot)]
    fn set_facts<'a>(&mut self, values: impl IntoIterator<Item = (&'a str, Value)>) -> Result<(), Error>;

    /// The value of one of the fields in an entity's `state`.
    ///
    /// # Errors
    /// If there is no such entity, or it has no such field.
    #[only(rust, c, godot)]
    #[answer = "value"]
    fn field(&self, id: &str, name: &str) -> Result<&Value, Error>;

    /// Every field of an entity and its value, by name.
    ///
    /// # Errors
    /// If there is no such entity.
    #[only(rust, c, godot)]
    #[answer = "values"]
    fn fields(&self, id: &str) -> Result<impl Iterator<Item = (&str, &Value)> + use<'_>, Error>;

    /// Sets an entity's field. Story beats may fire, and the NPCs whom it affects replan from now.
    ///
    /// # Errors
    /// If the entity, the field or the value is unknown, or story beats would set each other off
    /// without end.
    #[only(rust, c, godot)]
    fn set_field(&mut self, id: &str, name: &str, value: impl Into<Value>) -> Result<(), Error>;

    /// Sets several of an entity's fields at once.
    ///
    /// # Errors
    /// As [`set_field`]. Then none is set.
    #[only(rust, c, godot)]
    fn set_fields<'a>(
        &mut self,
        id: &str,
        values: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<(), Error>;

    /// The ids of the story beats that are active, in authored order.
    #[only(rust, c, godot)]
    #[answer = "ids"]
    fn active_beats(&self) -> impl Iterator<Item = &str>;
}

/// Changing what people do
trait Plans {
    /// Puts an [override](behaviour.md#overrides) in a slot, now or from a later moment. Give one block's fields,
    /// such as `at` and `activity`, or `blocks` for a list of timed blocks.
    #[only(script)]
    #[op = "override"]
    fn set_override(
        &mut self,
        npc: &str,
        source: Source,
        from: Option<Moment>,
        until: Option<Moment>,
        what: Object,
    ) -> Result<(), Error>;

    /// Ends the overrides that the game has put in one of an NPC's slots, in force or booked, so that a beat which
    /// had given way fills it again. If there are none, it ends the beat's that is in force. The answer says
    /// whether it ended any.
    ///
    /// # Errors
    /// If the NPC is unknown.
    #[op = "clear"]
    #[answer = "cleared"]
    fn clear_override(&mut self, npc: &str, source: Source) -> Result<bool, Error>;

    /// Points one of an NPC's bindings, such as `home`, at a place. A new name makes a new binding.
    ///
    /// # Errors
    /// If the NPC or the location is unknown, or nobody can stand there.
    fn bind<'a>(&mut self, npc: &str, name: &str, at: impl Into<At<'a>>) -> Result<(), Error>;

    /// Stops an NPC until every [hold](behaviour.md#interruptions) on her is released, or has run out of `minutes`.
    #[only(script)]
    fn interrupt(
        &mut self,
        npc: &str,
        hold: Option<&str>,
        priority: Option<u32>,
        force: bool,
        minutes: Option<u32>,
        transient: bool,
    ) -> Result<(), Error>;

    /// Hands an NPC to the game, for a talk or a fight. She stays where she is, whatever her schedule
    /// says, until every hold on her is released.
    ///
    /// # Errors
    /// If she is unknown or absent for the rest of the day, already has a hold of that name, or her block
    /// refuses. Also if the hold would last no time.
    // Godot's holds end at a load, unless they are made to last.
    #[only(rust, c)]
    fn interrupt(&mut self, npc: &str, #[default = "{}"] hold: &Hold) -> Result<(), Error>;

    /// Ends a hold. `at` says where the game has left the NPC.
    #[only(script)]
    fn release(&mut self, npc: &str, hold: Option<&str>, at: Option<At>) -> Result<(), Error>;

    /// Ends a hold. When it was the last, the NPC walks on from where she is.
    ///
    /// # Errors
    /// If she is unknown, or has no hold of that name.
    #[only(rust, c)]
    fn release(&mut self, npc: &str, #[default = "default"] hold: &str) -> Result<(), Error>;

    /// Ends a hold, and says where the game has left the NPC.
    ///
    /// # Errors
    /// As [`release`], and if nobody can stand there.
    #[only(rust, c)]
    fn release_at<'a>(
        &mut self,
        npc: &str,
        #[default = "default"] hold: &str,
        at: impl Into<At<'a>>,
    ) -> Result<(), Error>;

    /// Turns a held NPC `toward` an entity or a location, or to a `facing`, until her last hold ends.
    #[only(script)]
    fn face(&mut self, npc: &str, toward: Option<&str>, facing: Option<Facing>) -> Result<(), Error>;

    /// Turns a held NPC until her last hold ends. `toward` is a location, one of `up`, `down`, `left` and `right`, or
    /// the id of an entity, which she goes on facing as it moves.
    ///
    /// # Errors
    /// If she or the target is unknown, or she is not held.
    #[only(rust, c, godot)]
    fn face(&mut self, npc: &str, toward: &str) -> Result<(), Error>;

    /// The NPCs who will turn up with no walk in the next so many minutes of today, the soonest first. To keep one from
    /// [appearing in plain view](together.md#appearing-unseen), hold her until nobody looks.
    fn appearances(&self, minutes: u32) -> impl Iterator<Item = Appearance<'_>>;

    /// Releases every hold that is marked `transient`, and reports each as expired.
    ///
    /// Call it when the player loads a game. A load does not do it, since a hot reload and a replay
    /// are loads too, and there the release is still to come.
    // Godot's `load_save` calls it.
    #[only(rust, script, c)]
    fn end_transient_holds(&mut self);

    /// The names of the holds on an NPC, oldest first.
    ///
    /// # Errors
    /// If she is unknown.
    #[only(rust, c, godot)]
    #[answer = "names"]
    fn holds(&self, npc: &str) -> Result<impl Iterator<Item = &str> + use<'_>, Error>;

    /// Replans an NPC's walk from where her puppet really stands, when it has been held up.
    ///
    /// # Errors
    /// If she is unknown or absent, or nobody can stand there.
    fn resync<'a>(&mut self, npc: &str, at: impl Into<At<'a>>) -> Result<(), Error>;

    /// Blocks a cell, a node or a mesh's polygon: it can be left, but not entered. Walkers who needed it replan. In a
    /// network, a point stands for its nearest node.
    ///
    /// # Errors
    /// If the location is unknown, or nobody can stand there.
    fn block<'a>(&mut self, at: impl Into<At<'a>>) -> Result<(), Error>;

    /// Opens a cell or a node that [`block`] closed. Those who were blocked by it set off.
    ///
    /// # Errors
    /// If the location is unknown, or nobody can stand there.
    fn unblock<'a>(&mut self, at: impl Into<At<'a>>) -> Result<(), Error>;
}

/// Building in play
trait Building {
    /// [Builds or demolishes](building.md). The line's `content` is a mod's body with no files. It replaces any patch
    /// that has this `id`.
    #[only(script)]
    fn patch(&mut self, id: &str, fields: Object) -> Result<(), Error>;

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
    #[only(rust, c, godot)]
    fn patch(&mut self, id: &str, #[json] content: &str) -> Result<(), Error>;

    /// Takes a patch back. Whoever is in a world that goes with it is put out at its door.
    ///
    /// # Errors
    /// If there is no such patch, or something that remains needs what it brought.
    fn unpatch(&mut self, id: &str) -> Result<(), Error>;

    /// The id of every patch, in the order in which they apply.
    fn patches(&self) -> impl Iterator<Item = &str>;

    /// The `content` that a patch was given, as JSON text with its keys sorted.
    ///
    /// # Errors
    /// If there is no such patch.
    #[answer = "content"]
    fn patch_content(&self, id: &str) -> Result<&str, Error>;
}

/// Entities
trait Entities {
    /// Makes an entity from its fields, or an NPC if it has `routine` or `schedules`. It starts `at` a location, or
    /// is given `to` another entity. Its `id` is generated if left out.
    #[only(script)]
    #[answer = "id"]
    fn create(&mut self, to: Option<&str>, entity: Object) -> Result<Arc<str>, Error>;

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
    #[only(rust, c, godot)]
    #[c_name = "create"]
    #[godot_name = "create"]
    #[answer = "id"]
    fn create_from_json(&mut self, #[json] entity: &str) -> Result<Arc<str>, Error>;

    /// Removes an entity or an NPC. What it held is left where it was. An NPC's block ends, and her spots go to
    /// others.
    ///
    /// # Errors
    /// If the entity is unknown.
    fn remove(&mut self, #[echo] id: &str) -> Result<(), Error>;

    /// Says where an entity is: a puppet's write-back, or dropping a thing that is held. That moves a free entity,
    /// to any point, or an interrupted NPC. A scheduled NPC is not moved: the position is only compared with hers,
    /// to give her `drift`.
    ///
    /// # Errors
    /// If the entity or the location is unknown, or an interrupted NPC could not stand there.
    fn place<'a>(&mut self, #[echo] id: &str, at: impl Into<At<'a>>) -> Result<(), Error>;

    /// Puts an entity in another's inventory, taking it from wherever it was.
    ///
    /// # Errors
    /// If either is unknown, `id` is an NPC, or it would end up inside itself.
    fn give(&mut self, #[echo] id: &str, to: &str) -> Result<(), Error>;

    /// The ids of the entities that this one holds, in the order given.
    ///
    /// # Errors
    /// If the entity is unknown.
    #[only(rust, c, godot)]
    #[answer = "ids"]
    fn inventory(&self, id: &str) -> Result<impl Iterator<Item = &str> + use<'_>, Error>;
}

/// Observers
// Godot keeps its own list of observers and followed NPCs, to declare again in a new game.
trait Observers {
    /// Declares an observer of a world, or of what is within `radius` of `position`, or moves it.
    #[only(script)]
    fn observe(
        &mut self,
        id: &str,
        world: &str,
        position: Option<[f64; 3]>,
        radius: Option<f64>,
    ) -> Result<(), Error>;

    /// Declares an observer, or moves the one of that id. Moving one each frame is cheap.
    ///
    /// Puppets come and go as spawn and despawn events. When a world comes under observation, catch-up follows.
    ///
    /// # Errors
    /// If the world is unknown, or a number is out of range.
    #[only(rust, c)]
    fn observe(&mut self, id: &str, observer: Observer) -> Result<(), Error>;

    /// Ends an observer.
    ///
    /// # Errors
    /// If there is none of that id.
    #[only(rust, script, c)]
    fn unobserve(&mut self, id: &str) -> Result<(), Error>;

    /// Has an NPC yield all her events, even with no puppet.
    #[only(script)]
    fn follow(&mut self, npc: &str) -> Result<(), Error>;

    /// Undoes [`follow`].
    #[only(script)]
    fn unfollow(&mut self, npc: &str) -> Result<(), Error>;

    /// Has an NPC yield all her events even with no puppet, or stops that.
    ///
    /// # Errors
    /// If she is unknown.
    #[only(rust, c)]
    fn follow(&mut self, npc: &str, #[default = "true"] is_followed: bool) -> Result<(), Error>;

    /// Has each puppet come with an `offset` that keeps it out of the others. `is_spaced` is true unless it is given.
    ///
    /// Offsets are zero until this is called. They change no position and no hash.
    // Godot has a property for it.
    #[only(rust, script, c)]
    fn space_puppets(&mut self, #[default = "true"] is_spaced: bool);

    /// The entities that an observer covers, and the map's dots for distant NPCs who are visible.
    #[only(script)]
    #[op = "puppets"]
    fn frame(&self) -> Frame<'_>;
}

/// Saves
trait Saves {
    /// Writes the file, and keeps the one before as `.bak`. With no `path`, it answers the save in hexadecimal.
    #[only(script)]
    fn save(&self, path: Option<&str>) -> Result<Saved, Error>;

    /// Loads the save at `path`, or the one in hexadecimal `data`. The
    /// [notes](saves.md#loading-into-changed-content) say what did not fit.
    #[only(script)]
    fn load(&mut self, path: Option<&str>, data: Option<&[u8]>) -> Result<LoadReport, Error>;

    /// A digest of the town's state. Peers that have made the same calls at the same game times agree on it.
    /// It costs only as much as has changed since the last.
    #[godot_name = "state_hash"]
    fn hash(&self) -> u64;

    /// Begins logging every command as a script that `townclock run` replays, in place of any log so far. The
    /// script opens with a save of the present state, so it replays on its own.
    #[only(rust, c, godot)]
    fn start_recording(&mut self);
}
