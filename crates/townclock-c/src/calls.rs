// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.

//! The calls that the protocol declares.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use townclock::Moment;

use crate::arguments::{TownclockAt, optional_text, text};
use crate::options::*;
use crate::output::{List, Out};
use crate::result::{TownclockError, TownclockResult};
use crate::town::{TownclockTown, ask, change};
use crate::types::*;
use crate::values::{TownclockMoment, TownclockNamedValue, TownclockValue};

/// What the clock says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_now(
    town: *const TownclockTown,
    now: *mut TownclockMoment,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        let out = Out::new(now, "now")?;
        let answer = town.now();
        out.put(answer.millis());
        Ok(())
    })
}

/// Moves the clock, and reports every event up to and including that instant, once and in order. The result
/// does not depend on how the time is cut into frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_advance(
    town: *mut TownclockTown,
    to: TownclockMoment,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.advance(Moment::from_millis(to))?;
        Ok(())
    })
}

/// Reaches the same state as `townclock_advance`, but reports only story beats, effects, holds that run
/// out, the puppets that come and go, and catch-up. Use it for sleep and fast travel.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_jump(
    town: *mut TownclockTown,
    to: TownclockMoment,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.jump(Moment::from_millis(to))?;
        Ok(())
    })
}

/// Has each rollover from now on reported as an event, or stops that. It is off at first.
///
/// The event comes once for each day that passes, in a jump too, and never for a new game or a load. One
/// that has not been taken is kept in a save, as an effect is, so crops that grow by it miss no day.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_report_days(
    town: *mut TownclockTown,
    is_reported: bool,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.report_days(is_reported);
        Ok(())
    })
}

/// Where an NPC or another entity is now, and doing what.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_status(
    town: *const TownclockTown,
    id: *const c_char,
    status: *mut TownclockStatus,
    status_size: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let out = Out::sized(status, status_size, "status")?;
        let answer = town.status(text(id, "id")?)?;
        out.put(TownclockStatus::new(&answer, &mut texts.lock()));
        Ok(())
    })
}

/// An NPC's steps from the start of today to the rollover, each beginning where the last ends. After more
/// than 50 changes of plan in one day, they begin with the fiftieth last.
///
/// Those before now have been played and never change. The rest are what will happen if nothing else does.
/// A step lasts no time if she arrives, or is blocked, and leaves for her next block at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_day(
    town: *const TownclockTown,
    npc: *const c_char,
    steps: *mut TownclockStep,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::sized(steps, item_size, capacity, count)?;
        let answer = town.day(text(npc, "npc")?)?;
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| TownclockStep::new(&one, texts)))
    })
}

/// An NPC's pace, or with none the town's, in distance a game minute. A block may set another. `npc` may be
/// NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_speed(
    town: *const TownclockTown,
    npc: *const c_char,
    speed: *mut f64,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        let out = Out::new(speed, "speed")?;
        let answer = town.speed(optional_text(npc, "npc")?)?;
        out.put(answer);
        Ok(())
    })
}

/// The id of every entity, NPCs included: the authored ones, then those created since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_entities(
    town: *const TownclockTown,
    ids: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::new(ids, capacity, count)?;
        let answer = town.entities();
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| texts.lend(one)))
    })
}

/// The id of every NPC: the authored ones, then those created since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_npcs(
    town: *const TownclockTown,
    ids: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::new(ids, capacity, count)?;
        let answer = town.npcs();
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| texts.lend(one)))
    })
}

/// An entity's tags, or with no `id` every tag that anyone has. They are sorted, and each comes once. `id`
/// may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_tags(
    town: *const TownclockTown,
    id: *const c_char,
    tags: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::new(tags, capacity, count)?;
        let answer = town.tags(optional_text(id, "id")?)?;
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| texts.lend(one)))
    })
}

/// The ids of the entities that have a tag: the authored ones, then those created since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_tagged(
    town: *const TownclockTown,
    tag: *const c_char,
    tagged: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::new(tagged, capacity, count)?;
        let answer = town.tagged(text(tag, "tag")?);
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| texts.lend(one)))
    })
}

/// The id of every world, in authored order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_worlds(
    town: *const TownclockTown,
    worlds: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::new(worlds, capacity, count)?;
        let answer = town.worlds();
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| texts.lend(one)))
    })
}

/// The named places of one world, or of all, by world and then by name. A network's nodes are places too.
/// `world` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_places(
    town: *const TownclockTown,
    world: *const c_char,
    places: *mut TownclockPlaceInfo,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::sized(places, item_size, capacity, count)?;
        let answer = town.places(optional_text(world, "world")?)?;
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| TownclockPlaceInfo::new(&one, texts)))
    })
}

/// The spots that blocks can reserve at a place. The `spot` of a status is an index into these.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_spots(
    town: *const TownclockTown,
    at: TownclockAt,
    spots: *mut TownclockLocationInfo,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::sized(spots, item_size, capacity, count)?;
        let answer = town.spots(at.read("at")?)?;
        let texts = &mut texts.lock();
        list.fill(answer.into_iter().map(|one| TownclockLocationInfo::new(&one, texts)))
    })
}

/// The portals that have an end in one world, or all of them. Each is `open` or not for `npc`, or else for
/// a walker with no tags. `world` and `npc` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_portals(
    town: *const TownclockTown,
    world: *const c_char,
    npc: *const c_char,
    portals: *mut TownclockPortalInfo,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::sized(portals, item_size, capacity, count)?;
        let answer = town.portals(optional_text(world, "world")?, optional_text(npc, "npc")?)?;
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| TownclockPortalInfo::new(&one, texts)))
    })
}

/// Whether one portal is `open` for `npc`, or else for a walker with no tags, and when it next `opens` and
/// `shuts`. `id` may be the location of its `from` instead. `npc` may be any entity, so the player's doors
/// can obey the same hours. `npc` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_portal(
    town: *const TownclockTown,
    id: *const c_char,
    npc: *const c_char,
    portal: *mut TownclockPortalTimes,
    portal_size: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let out = Out::sized(portal, portal_size, "portal")?;
        let answer = town.portal(text(id, "id")?, optional_text(npc, "npc")?)?;
        out.put(TownclockPortalTimes::new(&answer, &mut texts.lock()));
        Ok(())
    })
}

/// The cells and nodes that `townclock_block` has closed, in one world or in all. `world` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_blocked_cells(
    town: *const TownclockTown,
    world: *const c_char,
    blocked_cells: *mut TownclockLocationInfo,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::sized(blocked_cells, item_size, capacity, count)?;
        let answer = town.blocked_cells(optional_text(world, "world")?)?;
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| TownclockLocationInfo::new(&one, texts)))
    })
}

/// Whether a location exists, is walkable, and is not closed by `townclock_block` or by a wall. It is
/// false, and no error, for one that is misspelt. In a network any point can be stood on, and counts as its
/// nearest node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_can_stand(
    town: *const TownclockTown,
    at: TownclockAt,
    can_stand: *mut bool,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        let out = Out::new(can_stand, "can_stand")?;
        let answer = town.can_stand(at.read("at")?);
        out.put(answer);
        Ok(())
    })
}

/// A fact's value: true or false, a number or a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_fact(
    town: *const TownclockTown,
    name: *const c_char,
    value: *mut TownclockValue,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let out = Out::new(value, "value")?;
        let answer = town.fact(text(name, "name")?)?;
        out.put(TownclockValue::new(answer, &mut texts.lock()));
        Ok(())
    })
}

/// Every fact and its value, by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_facts(
    town: *const TownclockTown,
    values: *mut TownclockNamedValue,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::new(values, capacity, count)?;
        let answer = town.facts();
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| TownclockNamedValue::new(one, texts)))
    })
}

/// Sets a fact. Story beats may fire, and the NPCs whom it affects replan from now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_set_fact(
    town: *mut TownclockTown,
    name: *const c_char,
    value: TownclockValue,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.set_fact(text(name, "name")?, value.read()?)?;
        Ok(())
    })
}

/// Sets several facts at once, so that nothing sees some set and others not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_set_facts(
    town: *mut TownclockTown,
    values: *const TownclockNamedValue,
    count: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.set_facts(TownclockNamedValue::read(values, count, "values")?)?;
        Ok(())
    })
}

/// The value of one of the fields in an entity's `state`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_field(
    town: *const TownclockTown,
    id: *const c_char,
    name: *const c_char,
    value: *mut TownclockValue,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let out = Out::new(value, "value")?;
        let answer = town.field(text(id, "id")?, text(name, "name")?)?;
        out.put(TownclockValue::new(answer, &mut texts.lock()));
        Ok(())
    })
}

/// Every field of an entity and its value, by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_fields(
    town: *const TownclockTown,
    id: *const c_char,
    values: *mut TownclockNamedValue,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::new(values, capacity, count)?;
        let answer = town.fields(text(id, "id")?)?;
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| TownclockNamedValue::new(one, texts)))
    })
}

/// Sets an entity's field. Story beats may fire, and the NPCs whom it affects replan from now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_set_field(
    town: *mut TownclockTown,
    id: *const c_char,
    name: *const c_char,
    value: TownclockValue,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.set_field(text(id, "id")?, text(name, "name")?, value.read()?)?;
        Ok(())
    })
}

/// Sets several of an entity's fields at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_set_fields(
    town: *mut TownclockTown,
    id: *const c_char,
    values: *const TownclockNamedValue,
    count: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.set_fields(text(id, "id")?, TownclockNamedValue::read(values, count, "values")?)?;
        Ok(())
    })
}

/// The ids of the story beats that are active, in authored order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_active_beats(
    town: *const TownclockTown,
    ids: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::new(ids, capacity, count)?;
        let answer = town.active_beats();
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| texts.lend(one)))
    })
}

/// Ends the overrides that the game has put in one of an NPC's slots, in force or booked, so that a beat
/// which had given way fills it again. If there are none, it ends the beat's that is in force. The answer
/// says whether it ended any. `cleared` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_clear_override(
    town: *mut TownclockTown,
    npc: *const c_char,
    source: MaybeUninit<TownclockSource>,
    cleared: *mut bool,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        let out = Out::optional(cleared);
        let answer = town.clear_override(text(npc, "npc")?, TownclockSource::read(source)?)?;
        out.inspect(|out| out.put(answer));
        Ok(())
    })
}

/// Points one of an NPC's bindings, such as `home`, at a place. A new name makes a new binding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_bind(
    town: *mut TownclockTown,
    npc: *const c_char,
    name: *const c_char,
    at: TownclockAt,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.bind(text(npc, "npc")?, text(name, "name")?, at.read("at")?)?;
        Ok(())
    })
}

/// Hands an NPC to the game, for a talk or a fight. She stays where she is, whatever her schedule says,
/// until every hold on her is released. `hold` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_interrupt(
    town: *mut TownclockTown,
    npc: *const c_char,
    hold: *const TownclockHold,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.interrupt(text(npc, "npc")?, &TownclockHold::read(hold)?)?;
        Ok(())
    })
}

/// Ends a hold. When it was the last, the NPC walks on from where she is. `hold` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_release(
    town: *mut TownclockTown,
    npc: *const c_char,
    hold: *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.release(text(npc, "npc")?, optional_text(hold, "hold")?.unwrap_or("default"))?;
        Ok(())
    })
}

/// Ends a hold, and says where the game has left the NPC. `hold` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_release_at(
    town: *mut TownclockTown,
    npc: *const c_char,
    hold: *const c_char,
    at: TownclockAt,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.release_at(
            text(npc, "npc")?,
            optional_text(hold, "hold")?.unwrap_or("default"),
            at.read("at")?,
        )?;
        Ok(())
    })
}

/// Turns a held NPC until her last hold ends. `toward` is a location, one of `up`, `down`, `left` and
/// `right`, or the id of an entity, which she goes on facing as it moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_face(
    town: *mut TownclockTown,
    npc: *const c_char,
    toward: *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.face(text(npc, "npc")?, text(toward, "toward")?)?;
        Ok(())
    })
}

/// The NPCs who will turn up with no walk in the next so many minutes of today, the soonest first. To keep
/// one from [appearing in plain view](together.md#appearing-unseen), hold her until nobody looks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_appearances(
    town: *const TownclockTown,
    minutes: u32,
    appearances: *mut TownclockAppearance,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::sized(appearances, item_size, capacity, count)?;
        let answer = town.appearances(minutes);
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| TownclockAppearance::new(&one, texts)))
    })
}

/// Releases every hold that is marked `transient`, and reports each as expired.
///
/// Call it when the player loads a game. A load does not do it, since a hot reload and a replay are loads
/// too, and there the release is still to come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_end_transient_holds(
    town: *mut TownclockTown,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.end_transient_holds();
        Ok(())
    })
}

/// The names of the holds on an NPC, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_holds(
    town: *const TownclockTown,
    npc: *const c_char,
    names: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::new(names, capacity, count)?;
        let answer = town.holds(text(npc, "npc")?)?;
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| texts.lend(one)))
    })
}

/// Replans an NPC's walk from where her puppet really stands, when it has been held up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_resync(
    town: *mut TownclockTown,
    npc: *const c_char,
    at: TownclockAt,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.resync(text(npc, "npc")?, at.read("at")?)?;
        Ok(())
    })
}

/// Blocks a cell, a node or a mesh's polygon: it can be left, but not entered. Walkers who needed it
/// replan. In a network, a point stands for its nearest node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_block(
    town: *mut TownclockTown,
    at: TownclockAt,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.block(at.read("at")?)?;
        Ok(())
    })
}

/// Opens a cell or a node that `townclock_block` closed. Those who were blocked by it set off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_unblock(
    town: *mut TownclockTown,
    at: TownclockAt,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.unblock(at.read("at")?)?;
        Ok(())
    })
}

/// Builds or demolishes: adds and removes worlds, portals and places, opens and closes cells, or changes
/// anything else that a mod can. `content` is a mod's body with no files. It replaces any patch that has
/// this `id`.
///
/// A patch is part of the game, and is saved with it. Steps that have been played stay as they were, and
/// walkers replan from where they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_patch(
    town: *mut TownclockTown,
    id: *const c_char,
    content: *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.patch(text(id, "id")?, text(content, "content")?)?;
        Ok(())
    })
}

/// Takes a patch back. Whoever is in a world that goes with it is put out at its door.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_unpatch(
    town: *mut TownclockTown,
    id: *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.unpatch(text(id, "id")?)?;
        Ok(())
    })
}

/// The id of every patch, in the order in which they apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_patches(
    town: *const TownclockTown,
    patches: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::new(patches, capacity, count)?;
        let answer = town.patches();
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| texts.lend(one)))
    })
}

/// The `content` that a patch was given, as JSON text with its keys sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_patch_content(
    town: *const TownclockTown,
    id: *const c_char,
    content: *mut *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let out = Out::new(content, "content")?;
        let answer = town.patch_content(text(id, "id")?)?;
        out.put(texts.lock().lend(answer.as_ref()));
        Ok(())
    })
}

/// Creates an entity from an object as in a town file's `entities`, or an NPC if it has `schedules` or a
/// `routine`, and gives its id. An NPC with an `at` walks from there, and any other stands where her day
/// has her. One with no id gets a UUID made from the seed. `id` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_create(
    town: *mut TownclockTown,
    entity: *const c_char,
    id: *mut *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, texts| {
        let out = Out::optional(id);
        let answer = town.create_from_json(text(entity, "entity")?)?;
        out.inspect(|out| out.put(texts.lock().lend(answer.as_ref())));
        Ok(())
    })
}

/// Removes an entity or an NPC. What it held is left where it was. An NPC's block ends, and her spots go to
/// others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_remove(
    town: *mut TownclockTown,
    id: *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.remove(text(id, "id")?)?;
        Ok(())
    })
}

/// Says where an entity is: a puppet's write-back, or dropping a thing that is held. That moves a free
/// entity, to any point, or an interrupted NPC. A scheduled NPC is not moved: the position is only compared
/// with hers, to give her `drift`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_place(
    town: *mut TownclockTown,
    id: *const c_char,
    at: TownclockAt,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.place(text(id, "id")?, at.read("at")?)?;
        Ok(())
    })
}

/// Puts an entity in another's inventory, taking it from wherever it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_give(
    town: *mut TownclockTown,
    id: *const c_char,
    to: *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.give(text(id, "id")?, text(to, "to")?)?;
        Ok(())
    })
}

/// The ids of the entities that this one holds, in the order given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_inventory(
    town: *const TownclockTown,
    id: *const c_char,
    ids: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let list = List::new(ids, capacity, count)?;
        let answer = town.inventory(text(id, "id")?)?;
        let texts = &mut texts.lock();
        list.fill(answer.map(|one| texts.lend(one)))
    })
}

/// Declares an observer, or moves the one of that id. Moving one each frame is cheap.
///
/// Puppets come and go as spawn and despawn events. When a world comes under observation, catch-up follows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_observe(
    town: *mut TownclockTown,
    id: *const c_char,
    observer: *const TownclockObserver,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.observe(text(id, "id")?, TownclockObserver::read(observer)?)?;
        Ok(())
    })
}

/// Ends an observer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_unobserve(
    town: *mut TownclockTown,
    id: *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.unobserve(text(id, "id")?)?;
        Ok(())
    })
}

/// Has an NPC yield all her events even with no puppet, or stops that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_follow(
    town: *mut TownclockTown,
    npc: *const c_char,
    is_followed: bool,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.follow(text(npc, "npc")?, is_followed)?;
        Ok(())
    })
}

/// Has each puppet come with an `offset` that keeps it out of the others. `is_spaced` is true unless it is
/// given.
///
/// Offsets are zero until this is called. They change no position and no hash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_space_puppets(
    town: *mut TownclockTown,
    is_spaced: bool,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.space_puppets(is_spaced);
        Ok(())
    })
}

/// A digest of the town's state. Peers that have made the same calls at the same game times agree on it. It
/// costs only as much as has changed since the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_hash(
    town: *const TownclockTown,
    hash: *mut u64,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        let out = Out::new(hash, "hash")?;
        let answer = town.hash();
        out.put(answer);
        Ok(())
    })
}

/// Begins logging every command as a script that `townclock run` replays, in place of any log so far. The
/// script opens with a save of the present state, so it replays on its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_start_recording(
    town: *mut TownclockTown,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        town.start_recording();
        Ok(())
    })
}
