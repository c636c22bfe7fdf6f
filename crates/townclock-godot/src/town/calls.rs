// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.

//! The calls that the protocol declares.

use godot::prelude::*;

use super::TownclockTown;
use crate::{convert, records};

#[godot_api(secondary)]
impl TownclockTown {
    /// What the clock says.
    #[func]
    fn now(&self) -> i64 {
        self.ask("now", |town| {
            let answer = town.now();
            Ok(answer.millis())
        })
    }

    /// Moves the clock, and reports every event up to and including that instant, once and in order. The
    /// result does not depend on how the time is cut into frames.
    #[func]
    fn advance(&mut self, to: Variant) -> bool {
        self.act("advance", |town| {
            town.advance(convert::moment(town.calendar(), &to)?)?;
            Ok(true)
        })
    }

    /// Reaches the same state as [method advance], but reports only story beats, effects, holds that run
    /// out, the puppets that come and go, and catch-up. Use it for sleep and fast travel.
    #[func]
    fn jump(&mut self, to: Variant) -> bool {
        let is_done = self.act("jump", |town| {
            town.jump(convert::moment(town.calendar(), &to)?)?;
            Ok(true)
        });
        if is_done {
            self.note_jump();
        }
        is_done
    }

    /// Where an NPC or another entity is now, and doing what.
    #[func]
    fn status(&self, id: String) -> Option<Gd<records::TownclockStatus>> {
        self.ask("status", |town| {
            let answer = town.status(&id)?;
            Ok(Some(records::TownclockStatus::new(&answer)))
        })
    }

    /// An NPC's steps from the start of today to the rollover, each beginning where the last ends. After
    /// more than 50 changes of plan in one day, they begin with the fiftieth last.
    ///
    /// Those before now have been played and never change. The rest are what will happen if nothing else
    /// does. A step lasts no time if she arrives, or is blocked, and leaves for her next block at once.
    ///
    /// Each has `start`, `end`, `state`, `source`, `schedule`, `block`, `activity`, `place`, `spot`,
    /// `lost_seat`, `roaming`, `from`, `to`, `portal` and `leader`.
    #[func]
    fn day(&self, npc: String) -> Array<VarDictionary> {
        self.ask("day", |town| {
            let answer = town.day(&npc)?;
            Ok(convert::dictionaries(answer, records::step))
        })
    }

    /// An NPC's pace, or with none the town's, in distance a game minute. A block may set another.
    #[func]
    fn speed(&self, #[opt(default = "")] npc: GString) -> f64 {
        self.ask("speed", |town| {
            let answer = town.speed(convert::unless_empty(&npc).as_deref())?;
            Ok(answer)
        })
    }

    /// The id of every entity, NPCs included: the authored ones, then those created since.
    #[func]
    fn entities(&self) -> PackedStringArray {
        self.ask("entities", |town| {
            let answer = town.entities();
            Ok(convert::texts(answer))
        })
    }

    /// The id of every NPC: the authored ones, then those created since.
    #[func]
    fn npcs(&self) -> PackedStringArray {
        self.ask("npcs", |town| {
            let answer = town.npcs();
            Ok(convert::texts(answer))
        })
    }

    /// An entity's tags, or with no `id` every tag that anyone has. They are sorted, and each comes once.
    #[func]
    fn tags(&self, #[opt(default = "")] id: GString) -> PackedStringArray {
        self.ask("tags", |town| {
            let answer = town.tags(convert::unless_empty(&id).as_deref())?;
            Ok(convert::texts(answer))
        })
    }

    /// The ids of the entities that have a tag: the authored ones, then those created since.
    #[func]
    fn tagged(&self, tag: String) -> PackedStringArray {
        self.ask("tagged", |town| {
            let answer = town.tagged(&tag);
            Ok(convert::texts(answer))
        })
    }

    /// The id of every world, in authored order.
    #[func]
    fn worlds(&self) -> PackedStringArray {
        self.ask("worlds", |town| {
            let answer = town.worlds();
            Ok(convert::texts(answer))
        })
    }

    /// The named places of one world, or of all, by world and then by name. A network's nodes are places
    /// too.
    ///
    /// Each has `id`, `at`, `world`, `position`, `facing` and `spots`.
    #[func]
    fn places(&self, #[opt(default = "")] world: GString) -> Array<VarDictionary> {
        self.ask("places", |town| {
            let answer = town.places(convert::unless_empty(&world).as_deref())?;
            Ok(convert::dictionaries(answer, records::place_info))
        })
    }

    /// The spots that blocks can reserve at a place. The `spot` of a status is an index into these.
    ///
    /// Each has `at`, `world` and `position`.
    #[func]
    fn spots(&self, at: String) -> Array<VarDictionary> {
        self.ask("spots", |town| {
            let answer = town.spots(&at)?;
            Ok(convert::dictionaries(answer.iter(), records::location_info))
        })
    }

    /// The portals that have an end in one world, or all of them. Each is `open` or not for `npc`, or else
    /// for a walker with no tags.
    ///
    /// Each has `id`, `from`, `to`, `entry`, `exit`, `one_way` and `open`.
    #[func]
    fn portals(
        &self,
        #[opt(default = "")] world: GString,
        #[opt(default = "")] npc: GString,
    ) -> Array<VarDictionary> {
        self.ask("portals", |town| {
            let answer = town
                .portals(convert::unless_empty(&world).as_deref(), convert::unless_empty(&npc).as_deref())?;
            Ok(convert::dictionaries(answer, records::portal_info))
        })
    }

    /// Whether one portal is `open` for `npc`, or else for a walker with no tags, and when it next `opens`
    /// and `shuts`. `id` may be the location of its `from` instead. `npc` may be any entity, so the
    /// player's doors can obey the same hours.
    ///
    /// The answer has `open`, `opens` and `shuts`.
    #[func]
    fn portal(&self, id: String, #[opt(default = "")] npc: GString) -> VarDictionary {
        self.ask("portal", |town| {
            let answer = town.portal(&id, convert::unless_empty(&npc).as_deref())?;
            Ok(records::portal_times(&answer))
        })
    }

    /// The cells and nodes that [method block] has closed, in one world or in all.
    ///
    /// Each has `at`, `world` and `position`.
    #[func]
    fn blocked_cells(&self, #[opt(default = "")] world: GString) -> Array<VarDictionary> {
        self.ask("blocked_cells", |town| {
            let answer = town.blocked_cells(convert::unless_empty(&world).as_deref())?;
            Ok(convert::dictionaries(answer, records::location_info))
        })
    }

    /// Whether a location exists, is walkable, and is not closed by [method block] or by a wall. It is
    /// false, and no error, for one that is misspelt. In a network any point can be stood on, and counts as
    /// its nearest node.
    #[func]
    fn can_stand(&self, at: String) -> bool {
        self.ask("can_stand", |town| {
            let answer = town.can_stand(&at);
            Ok(answer)
        })
    }

    /// The whole route of the walk that an NPC is on; none if she is not walking.
    ///
    /// The answer has `cost`, `length` and `legs`.
    #[func]
    fn current_route(&self, npc: String) -> VarDictionary {
        self.ask("current_route", |town| {
            let answer = town.current_route(&npc)?;
            Ok(answer.as_ref().map(records::route).unwrap_or_default())
        })
    }

    /// A fact's value: true or false, a number or a text.
    #[func]
    fn fact(&self, name: String) -> Variant {
        self.ask("fact", |town| {
            let answer = town.fact(&name)?;
            Ok(convert::variant(answer))
        })
    }

    /// Every fact and its value, by name.
    #[func]
    fn facts(&self) -> VarDictionary {
        self.ask("facts", |town| {
            let answer = town.facts();
            Ok(convert::variants(answer))
        })
    }

    /// Sets a fact. Story beats may fire, and the NPCs whom it affects replan from now.
    #[func]
    fn set_fact(&mut self, name: String, value: Variant) -> bool {
        self.act("set_fact", |town| {
            town.set_fact(&name, convert::value(&name, &value)?)?;
            Ok(true)
        })
    }

    /// Sets several facts at once, so that nothing sees some set and others not.
    #[func]
    fn set_facts(&mut self, values: AnyDictionary) -> bool {
        self.act("set_facts", |town| {
            town.set_facts(convert::borrowed(&convert::values(&values)?))?;
            Ok(true)
        })
    }

    /// The value of one of the fields in an entity's `state`.
    #[func]
    fn field(&self, id: String, name: String) -> Variant {
        self.ask("field", |town| {
            let answer = town.field(&id, &name)?;
            Ok(convert::variant(answer))
        })
    }

    /// Every field of an entity and its value, by name.
    #[func]
    fn fields(&self, id: String) -> VarDictionary {
        self.ask("fields", |town| {
            let answer = town.fields(&id)?;
            Ok(convert::variants(answer))
        })
    }

    /// Sets an entity's field. Story beats may fire, and the NPCs whom it affects replan from now.
    #[func]
    fn set_field(&mut self, id: String, name: String, value: Variant) -> bool {
        self.act("set_field", |town| {
            town.set_field(&id, &name, convert::value(&name, &value)?)?;
            Ok(true)
        })
    }

    /// Sets several of an entity's fields at once.
    #[func]
    fn set_fields(&mut self, id: String, values: AnyDictionary) -> bool {
        self.act("set_fields", |town| {
            town.set_fields(&id, convert::borrowed(&convert::values(&values)?))?;
            Ok(true)
        })
    }

    /// The ids of the story beats that are active, in authored order.
    #[func]
    fn active_beats(&self) -> PackedStringArray {
        self.ask("active_beats", |town| {
            let answer = town.active_beats();
            Ok(convert::texts(answer))
        })
    }

    /// Ends the overrides that the game has put in one of an NPC's slots, in force or booked, so that a
    /// beat which had given way fills it again. If there are none, it ends the beat's that is in force. The
    /// answer says whether it ended any.
    #[func]
    fn clear_override(&mut self, npc: String, source: String) -> bool {
        self.act("clear_override", |town| {
            let answer = town.clear_override(&npc, townclock::tools::protocol::parse_word(&source)?)?;
            Ok(answer)
        })
    }

    /// Points one of an NPC's bindings, such as `home`, at a place. A new name makes a new binding.
    #[func]
    fn bind(&mut self, npc: String, name: String, at: String) -> bool {
        self.act("bind", |town| {
            town.bind(&npc, &name, &at)?;
            Ok(true)
        })
    }

    /// Turns a held NPC until her last hold ends. `toward` is a location, one of `up`, `down`, `left` and
    /// `right`, or the id of an entity, which she goes on facing as it moves.
    #[func]
    fn face(&mut self, npc: String, toward: String) -> bool {
        self.act("face", |town| {
            town.face(&npc, &toward)?;
            Ok(true)
        })
    }

    /// The NPCs who will turn up with no walk in the next so many minutes of today, the soonest first. To
    /// keep one from [appearing in plain view](together.md#appearing-unseen), hold her until nobody looks.
    ///
    /// Each has `id`, `time`, `world` and `position`.
    #[func]
    fn appearances(&self, minutes: i64) -> Array<VarDictionary> {
        self.ask("appearances", |town| {
            let answer = town.appearances(convert::count("minutes", minutes)?);
            Ok(convert::dictionaries(answer, records::appearance))
        })
    }

    /// The names of the holds on an NPC, oldest first.
    #[func]
    fn holds(&self, npc: String) -> PackedStringArray {
        self.ask("holds", |town| {
            let answer = town.holds(&npc)?;
            Ok(convert::texts(answer))
        })
    }

    /// Replans an NPC's walk from where her puppet really stands, when it has been held up.
    #[func]
    fn resync(&mut self, npc: String, at: String) -> bool {
        self.act("resync", |town| {
            town.resync(&npc, &at)?;
            Ok(true)
        })
    }

    /// Blocks a cell, a node or a mesh's polygon: it can be left, but not entered. Walkers who needed it
    /// replan. In a network, a point stands for its nearest node.
    #[func]
    fn block(&mut self, at: String) -> bool {
        self.act("block", |town| {
            town.block(&at)?;
            Ok(true)
        })
    }

    /// Opens a cell or a node that [method block] closed. Those who were blocked by it set off.
    #[func]
    fn unblock(&mut self, at: String) -> bool {
        self.act("unblock", |town| {
            town.unblock(&at)?;
            Ok(true)
        })
    }

    /// Builds or demolishes: adds and removes worlds, portals and places, opens and closes cells, or
    /// changes anything else that a mod can. `content` is a mod's body with no files. It replaces any patch
    /// that has this `id`.
    ///
    /// A patch is part of the game, and is saved with it. Steps that have been played stay as they were,
    /// and walkers replan from where they are.
    #[func]
    fn patch(&mut self, id: String, content: AnyDictionary) -> bool {
        self.act("patch", |town| {
            town.patch(&id, &convert::to_json(&content))?;
            Ok(true)
        })
    }

    /// Takes a patch back. Whoever is in a world that goes with it is put out at its door.
    #[func]
    fn unpatch(&mut self, id: String) -> bool {
        self.act("unpatch", |town| {
            town.unpatch(&id)?;
            Ok(true)
        })
    }

    /// The id of every patch, in the order in which they apply.
    #[func]
    fn patches(&self) -> PackedStringArray {
        self.ask("patches", |town| {
            let answer = town.patches();
            Ok(convert::texts(answer))
        })
    }

    /// The `content` that a patch was given, as JSON text with its keys sorted.
    #[func]
    fn patch_content(&self, id: String) -> GString {
        self.ask("patch_content", |town| {
            let answer = town.patch_content(&id)?;
            Ok(convert::text(answer))
        })
    }

    /// Creates an entity from an object as in a town file's `entities`, or an NPC if it has `schedules` or
    /// a `routine`, and gives its id. An NPC with an `at` walks from there, and any other stands where her
    /// day has her. One with no id gets a UUID made from the seed.
    #[func]
    fn create(&mut self, entity: AnyDictionary) -> GString {
        self.act("create", |town| {
            let answer = town.create_from_json(&convert::to_json(&entity))?;
            Ok(convert::text(&answer[..]))
        })
    }

    /// Removes an entity or an NPC. What it held is left where it was. An NPC's block ends, and her spots
    /// go to others.
    #[func]
    fn remove(&mut self, id: String) -> bool {
        self.act("remove", |town| {
            town.remove(&id)?;
            Ok(true)
        })
    }

    /// Says where an entity is: a puppet's write-back, or dropping a thing that is held. That moves a free
    /// entity, to any point, or an interrupted NPC. A scheduled NPC is not moved: the position is only
    /// compared with hers, to give her `drift`.
    #[func]
    fn place(&mut self, id: String, at: String) -> bool {
        self.act("place", |town| {
            town.place(&id, &at)?;
            Ok(true)
        })
    }

    /// Puts an entity in another's inventory, taking it from wherever it was.
    #[func]
    fn give(&mut self, id: String, to: String) -> bool {
        self.act("give", |town| {
            town.give(&id, &to)?;
            Ok(true)
        })
    }

    /// The ids of the entities that this one holds, in the order given.
    #[func]
    fn inventory(&self, id: String) -> PackedStringArray {
        self.ask("inventory", |town| {
            let answer = town.inventory(&id)?;
            Ok(convert::texts(answer))
        })
    }

    /// A digest of the town's state. Peers that have made the same calls at the same game times agree on
    /// it. It costs only as much as has changed since the last.
    #[func]
    fn state_hash(&self) -> String {
        self.ask("state_hash", |town| {
            let answer = town.hash();
            Ok(format!("{answer:016x}"))
        })
    }

    /// Begins logging every command as a script that `townclock run` replays, in place of any log so far.
    /// The script opens with a save of the present state, so it replays on its own.
    #[func]
    fn start_recording(&mut self) -> bool {
        self.act("start_recording", |town| {
            town.start_recording();
            Ok(true)
        })
    }
}
