// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.
#nullable enable
using System.Collections.Generic;
using Townclock.Interop;

namespace Townclock
{
    public sealed unsafe partial class Town
    {
        /// <summary>What the clock says.</summary>
        public Moment Now
        {
            get
            {
                using var call = handle.Begin();
                long answer;
                call.Check(Native.townclock_now(Pointer, &answer, call.Error));
                return new Moment(answer);
            }
        }

        /// <summary>Moves the clock, and reports every event up to and including that instant, once and in order.
        /// The result does not depend on how the time is cut into frames.</summary>
        public void Advance(Moment to)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_advance(Pointer, to.Millis, call.Error));
        }

        /// <summary>Reaches the same state as <c>Advance</c>, but reports only story beats, effects, holds that run
        /// out, the puppets that come and go, and catch-up. Use it for sleep and fast travel.</summary>
        public void Jump(Moment to)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_jump(Pointer, to.Millis, call.Error));
        }

        /// <summary>Has each rollover from now on reported as an event, or stops that. It is off at first.
        ///
        /// The event comes once for each day that passes, in a jump too, and never for a new game or a load. One
        /// that has not been taken is kept in a save, as an effect is, so crops that grow by it miss no
        /// day.</summary>
        public void ReportDays(bool isReported)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_report_days(Pointer, isReported, call.Error));
        }

        /// <summary>Where an NPC or another entity is now, and doing what.</summary>
        public Status Status(string id)
        {
            using var call = handle.Begin();
            TownclockStatus answer;
            call.Check(Native.townclock_status(Pointer, call.Text(id, nameof(id)), &answer, (nuint)sizeof(TownclockStatus), call.Error));
            return new Status(&answer, call.Texts);
        }

        /// <summary>An NPC's steps from the start of today to the rollover, each beginning where the last ends.
        /// After more than 50 changes of plan in one day, they begin with the fiftieth last.
        ///
        /// Those before now have been played and never change. The rest are what will happen if nothing else does.
        /// A step lasts no time if she arrives, or is blocked, and leaves for her next block at once.</summary>
        public Step[] Day(string npc)
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(TownclockStep), Native.townclock_day(Pointer, call.Text(npc, nameof(npc)), (TownclockStep*)call.Items, (nuint)sizeof(TownclockStep), call.Capacity(sizeof(TownclockStep)), call.Count, call.Error))) { }
            return call.Read<TownclockStep, Step>((from, texts) => new Step(from, texts));
        }

        /// <summary>An NPC's pace, or with none the town's, in distance a game minute. A block may set
        /// another.</summary>
        public double Speed(string? npc = null)
        {
            using var call = handle.Begin();
            double answer;
            call.Check(Native.townclock_speed(Pointer, call.OptionalText(npc, nameof(npc)), &answer, call.Error));
            return answer;
        }

        /// <summary>The id of every entity, NPCs included: the authored ones, then those created since.</summary>
        public string[] Entities()
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(byte*), Native.townclock_entities(Pointer, (byte**)call.Items, call.Capacity(sizeof(byte*)), call.Count, call.Error))) { }
            return call.ReadTexts();
        }

        /// <summary>The id of every NPC: the authored ones, then those created since.</summary>
        public string[] Npcs()
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(byte*), Native.townclock_npcs(Pointer, (byte**)call.Items, call.Capacity(sizeof(byte*)), call.Count, call.Error))) { }
            return call.ReadTexts();
        }

        /// <summary>An entity's tags, or with no <c>id</c> every tag that anyone has. They are sorted, and each
        /// comes once.</summary>
        public string[] Tags(string? id = null)
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(byte*), Native.townclock_tags(Pointer, call.OptionalText(id, nameof(id)), (byte**)call.Items, call.Capacity(sizeof(byte*)), call.Count, call.Error))) { }
            return call.ReadTexts();
        }

        /// <summary>The ids of the entities that have a tag: the authored ones, then those created since.</summary>
        public string[] Tagged(string tag)
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(byte*), Native.townclock_tagged(Pointer, call.Text(tag, nameof(tag)), (byte**)call.Items, call.Capacity(sizeof(byte*)), call.Count, call.Error))) { }
            return call.ReadTexts();
        }

        /// <summary>The id of every world, in authored order.</summary>
        public string[] Worlds()
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(byte*), Native.townclock_worlds(Pointer, (byte**)call.Items, call.Capacity(sizeof(byte*)), call.Count, call.Error))) { }
            return call.ReadTexts();
        }

        /// <summary>The named places of one world, or of all, by world and then by name. A network's nodes are
        /// places too.</summary>
        public PlaceInfo[] Places(string? world = null)
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(TownclockPlaceInfo), Native.townclock_places(Pointer, call.OptionalText(world, nameof(world)), (TownclockPlaceInfo*)call.Items, (nuint)sizeof(TownclockPlaceInfo), call.Capacity(sizeof(TownclockPlaceInfo)), call.Count, call.Error))) { }
            return call.Read<TownclockPlaceInfo, PlaceInfo>((from, texts) => new PlaceInfo(from, texts));
        }

        /// <summary>The spots that blocks can reserve at a place. The <c>spot</c> of a status is an index into
        /// these.</summary>
        public LocationInfo[] Spots(At at)
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(TownclockLocationInfo), Native.townclock_spots(Pointer, at.ToNative(call, nameof(at)), (TownclockLocationInfo*)call.Items, (nuint)sizeof(TownclockLocationInfo), call.Capacity(sizeof(TownclockLocationInfo)), call.Count, call.Error))) { }
            return call.Read<TownclockLocationInfo, LocationInfo>((from, texts) => new LocationInfo(from, texts));
        }

        /// <summary>The portals that have an end in one world, or all of them. Each is <c>open</c> or not for
        /// <c>npc</c>, or else for a walker with no tags.</summary>
        public PortalInfo[] Portals(string? world = null, string? npc = null)
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(TownclockPortalInfo), Native.townclock_portals(Pointer, call.OptionalText(world, nameof(world)), call.OptionalText(npc, nameof(npc)), (TownclockPortalInfo*)call.Items, (nuint)sizeof(TownclockPortalInfo), call.Capacity(sizeof(TownclockPortalInfo)), call.Count, call.Error))) { }
            return call.Read<TownclockPortalInfo, PortalInfo>((from, texts) => new PortalInfo(from, texts));
        }

        /// <summary>Whether one portal is <c>open</c> for <c>npc</c>, or else for a walker with no tags, and when
        /// it next <c>opens</c> and <c>shuts</c>. <c>id</c> may be the location of its <c>from</c> instead.
        /// <c>npc</c> may be any entity, so the player's doors can obey the same hours.</summary>
        public PortalTimes Portal(string id, string? npc = null)
        {
            using var call = handle.Begin();
            TownclockPortalTimes answer;
            call.Check(Native.townclock_portal(Pointer, call.Text(id, nameof(id)), call.OptionalText(npc, nameof(npc)), &answer, (nuint)sizeof(TownclockPortalTimes), call.Error));
            return new PortalTimes(&answer, call.Texts);
        }

        /// <summary>The cells and nodes that <c>Block</c> has closed, in one world or in all.</summary>
        public LocationInfo[] BlockedCells(string? world = null)
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(TownclockLocationInfo), Native.townclock_blocked_cells(Pointer, call.OptionalText(world, nameof(world)), (TownclockLocationInfo*)call.Items, (nuint)sizeof(TownclockLocationInfo), call.Capacity(sizeof(TownclockLocationInfo)), call.Count, call.Error))) { }
            return call.Read<TownclockLocationInfo, LocationInfo>((from, texts) => new LocationInfo(from, texts));
        }

        /// <summary>Whether a location exists, is walkable, and is not closed by <c>Block</c> or by a wall. It is
        /// false, and no error, for one that is misspelt. In a network any point can be stood on, and counts as its
        /// nearest node.</summary>
        public bool CanStand(At at)
        {
            using var call = handle.Begin();
            bool answer;
            call.Check(Native.townclock_can_stand(Pointer, at.ToNative(call, nameof(at)), &answer, call.Error));
            return answer;
        }

        /// <summary>A fact's value: true or false, a number or a text.</summary>
        public Value Fact(string name)
        {
            using var call = handle.Begin();
            TownclockValue answer;
            call.Check(Native.townclock_fact(Pointer, call.Text(name, nameof(name)), &answer, call.Error));
            return new Value(&answer, call.Texts);
        }

        /// <summary>Every fact and its value, by name.</summary>
        public Dictionary<string, Value> Facts()
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(TownclockNamedValue), Native.townclock_facts(Pointer, (TownclockNamedValue*)call.Items, call.Capacity(sizeof(TownclockNamedValue)), call.Count, call.Error))) { }
            return call.ReadValues();
        }

        /// <summary>Sets a fact. Story beats may fire, and the NPCs whom it affects replan from now.</summary>
        public void SetFact(string name, Value value)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_set_fact(Pointer, call.Text(name, nameof(name)), value.ToNative(call), call.Error));
        }

        /// <summary>Sets several facts at once, so that nothing sees some set and others not.</summary>
        public void SetFacts(IEnumerable<KeyValuePair<string, Value>> values)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_set_facts(Pointer, call.Values(values, out var count), count, call.Error));
        }

        /// <summary>The value of one of the fields in an entity's <c>state</c>.</summary>
        public Value Field(string id, string name)
        {
            using var call = handle.Begin();
            TownclockValue answer;
            call.Check(Native.townclock_field(Pointer, call.Text(id, nameof(id)), call.Text(name, nameof(name)), &answer, call.Error));
            return new Value(&answer, call.Texts);
        }

        /// <summary>Every field of an entity and its value, by name.</summary>
        public Dictionary<string, Value> Fields(string id)
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(TownclockNamedValue), Native.townclock_fields(Pointer, call.Text(id, nameof(id)), (TownclockNamedValue*)call.Items, call.Capacity(sizeof(TownclockNamedValue)), call.Count, call.Error))) { }
            return call.ReadValues();
        }

        /// <summary>Sets an entity's field. Story beats may fire, and the NPCs whom it affects replan from
        /// now.</summary>
        public void SetField(string id, string name, Value value)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_set_field(Pointer, call.Text(id, nameof(id)), call.Text(name, nameof(name)), value.ToNative(call), call.Error));
        }

        /// <summary>Sets several of an entity's fields at once.</summary>
        public void SetFields(string id, IEnumerable<KeyValuePair<string, Value>> values)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_set_fields(Pointer, call.Text(id, nameof(id)), call.Values(values, out var count), count, call.Error));
        }

        /// <summary>The ids of the story beats that are active, in authored order.</summary>
        public string[] ActiveBeats()
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(byte*), Native.townclock_active_beats(Pointer, (byte**)call.Items, call.Capacity(sizeof(byte*)), call.Count, call.Error))) { }
            return call.ReadTexts();
        }

        /// <summary>Ends the overrides that the game has put in one of an NPC's slots, in force or booked, so that
        /// a beat which had given way fills it again. If there are none, it ends the beat's that is in force. The
        /// answer says whether it ended any.</summary>
        public bool ClearOverride(string npc, Source source)
        {
            using var call = handle.Begin();
            bool answer;
            call.Check(Native.townclock_clear_override(Pointer, call.Text(npc, nameof(npc)), (TownclockSource)source, &answer, call.Error));
            return answer;
        }

        /// <summary>Points one of an NPC's bindings, such as <c>home</c>, at a place. A new name makes a new
        /// binding.</summary>
        public void Bind(string npc, string name, At at)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_bind(Pointer, call.Text(npc, nameof(npc)), call.Text(name, nameof(name)), at.ToNative(call, nameof(at)), call.Error));
        }

        /// <summary>Hands an NPC to the game, for a talk or a fight. She stays where she is, whatever her schedule
        /// says, until every hold on her is released.</summary>
        public void Interrupt(string npc, Hold hold = default)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_interrupt(Pointer, call.Text(npc, nameof(npc)), call.Keep(hold.ToNative(call)), call.Error));
        }

        /// <summary>Ends a hold. When it was the last, the NPC walks on from where she is.</summary>
        public void Release(string npc, string hold = "default")
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_release(Pointer, call.Text(npc, nameof(npc)), call.Text(hold, nameof(hold)), call.Error));
        }

        /// <summary>Ends a hold, and says where the game has left the NPC.</summary>
        public void ReleaseAt(string npc, string hold, At at)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_release_at(Pointer, call.Text(npc, nameof(npc)), call.Text(hold, nameof(hold)), at.ToNative(call, nameof(at)), call.Error));
        }

        /// <summary>Turns a held NPC until her last hold ends. <c>toward</c> is a location, one of <c>up</c>,
        /// <c>down</c>, <c>left</c> and <c>right</c>, or the id of an entity, which she goes on facing as it
        /// moves.</summary>
        public void Face(string npc, string toward)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_face(Pointer, call.Text(npc, nameof(npc)), call.Text(toward, nameof(toward)), call.Error));
        }

        /// <summary>The NPCs who will turn up with no walk in the next so many minutes of today, the soonest first.
        /// To keep one from [appearing in plain view](together.md#appearing-unseen), hold her until nobody
        /// looks.</summary>
        public Appearance[] Appearances(int minutes)
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(TownclockAppearance), Native.townclock_appearances(Pointer, Call.Unsigned(minutes, nameof(minutes)), (TownclockAppearance*)call.Items, (nuint)sizeof(TownclockAppearance), call.Capacity(sizeof(TownclockAppearance)), call.Count, call.Error))) { }
            return call.Read<TownclockAppearance, Appearance>((from, texts) => new Appearance(from, texts));
        }

        /// <summary>Releases every hold that is marked <c>transient</c>, and reports each as expired.
        ///
        /// Call it when the player loads a game. A load does not do it, since a hot reload and a replay are loads
        /// too, and there the release is still to come.</summary>
        public void EndTransientHolds()
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_end_transient_holds(Pointer, call.Error));
        }

        /// <summary>The names of the holds on an NPC, oldest first.</summary>
        public string[] Holds(string npc)
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(byte*), Native.townclock_holds(Pointer, call.Text(npc, nameof(npc)), (byte**)call.Items, call.Capacity(sizeof(byte*)), call.Count, call.Error))) { }
            return call.ReadTexts();
        }

        /// <summary>Replans an NPC's walk from where her puppet really stands, when it has been held up.</summary>
        public void Resync(string npc, At at)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_resync(Pointer, call.Text(npc, nameof(npc)), at.ToNative(call, nameof(at)), call.Error));
        }

        /// <summary>Blocks a cell, a node or a mesh's polygon: it can be left, but not entered. Walkers who needed
        /// it replan. In a network, a point stands for its nearest node.</summary>
        public void Block(At at)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_block(Pointer, at.ToNative(call, nameof(at)), call.Error));
        }

        /// <summary>Opens a cell or a node that <c>Block</c> closed. Those who were blocked by it set
        /// off.</summary>
        public void Unblock(At at)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_unblock(Pointer, at.ToNative(call, nameof(at)), call.Error));
        }

        /// <summary>Builds or demolishes: adds and removes worlds, portals and places, opens and closes cells, or
        /// changes anything else that a mod can. <c>content</c> is a mod's body with no files. It replaces any
        /// patch that has this <c>id</c>.
        ///
        /// A patch is part of the game, and is saved with it. Steps that have been played stay as they were, and
        /// walkers replan from where they are.</summary>
        public void Patch(string id, string content)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_patch(Pointer, call.Text(id, nameof(id)), call.Text(content, nameof(content)), call.Error));
        }

        /// <summary>Takes a patch back. Whoever is in a world that goes with it is put out at its door.</summary>
        public void Unpatch(string id)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_unpatch(Pointer, call.Text(id, nameof(id)), call.Error));
        }

        /// <summary>The id of every patch, in the order in which they apply.</summary>
        public string[] Patches()
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(byte*), Native.townclock_patches(Pointer, (byte**)call.Items, call.Capacity(sizeof(byte*)), call.Count, call.Error))) { }
            return call.ReadTexts();
        }

        /// <summary>The <c>content</c> that a patch was given, as JSON text with its keys sorted.</summary>
        public string PatchContent(string id)
        {
            using var call = handle.Begin();
            byte* answer;
            call.Check(Native.townclock_patch_content(Pointer, call.Text(id, nameof(id)), &answer, call.Error));
            return call.Texts.Get(answer);
        }

        /// <summary>Creates an entity from an object as in a town file's <c>entities</c>, or an NPC if it has
        /// <c>schedules</c> or a <c>routine</c>, and gives its id. An NPC with an <c>at</c> walks from there, and
        /// any other stands where her day has her. One with no id gets a UUID made from the seed.</summary>
        public string Create(string entity)
        {
            using var call = handle.Begin();
            byte* answer;
            call.Check(Native.townclock_create(Pointer, call.Text(entity, nameof(entity)), &answer, call.Error));
            return call.Texts.Get(answer);
        }

        /// <summary>Removes an entity or an NPC. What it held is left where it was. An NPC's block ends, and her
        /// spots go to others.</summary>
        public void Remove(string id)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_remove(Pointer, call.Text(id, nameof(id)), call.Error));
        }

        /// <summary>Says where an entity is: a puppet's write-back, or dropping a thing that is held. That moves a
        /// free entity, to any point, or an interrupted NPC. A scheduled NPC is not moved: the position is only
        /// compared with hers, to give her <c>drift</c>.</summary>
        public void Place(string id, At at)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_place(Pointer, call.Text(id, nameof(id)), at.ToNative(call, nameof(at)), call.Error));
        }

        /// <summary>Puts an entity in another's inventory, taking it from wherever it was.</summary>
        public void Give(string id, string to)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_give(Pointer, call.Text(id, nameof(id)), call.Text(to, nameof(to)), call.Error));
        }

        /// <summary>The ids of the entities that this one holds, in the order given.</summary>
        public string[] Inventory(string id)
        {
            using var call = handle.Begin();
            while (call.IsShort(sizeof(byte*), Native.townclock_inventory(Pointer, call.Text(id, nameof(id)), (byte**)call.Items, call.Capacity(sizeof(byte*)), call.Count, call.Error))) { }
            return call.ReadTexts();
        }

        /// <summary>Declares an observer, or moves the one of that id. Moving one each frame is cheap.
        ///
        /// Puppets come and go as spawn and despawn events. When a world comes under observation, catch-up
        /// follows.</summary>
        public void Observe(string id, Observer observer)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_observe(Pointer, call.Text(id, nameof(id)), call.Keep(observer.ToNative(call)), call.Error));
        }

        /// <summary>Ends an observer.</summary>
        public void Unobserve(string id)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_unobserve(Pointer, call.Text(id, nameof(id)), call.Error));
        }

        /// <summary>Has an NPC yield all her events even with no puppet, or stops that.</summary>
        public void Follow(string npc, bool isFollowed = true)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_follow(Pointer, call.Text(npc, nameof(npc)), isFollowed, call.Error));
        }

        /// <summary>Has each puppet come with an <c>offset</c> that keeps it out of the others. <c>is_spaced</c> is
        /// true unless it is given.
        ///
        /// Offsets are zero until this is called. They change no position and no hash.</summary>
        public void SpacePuppets(bool isSpaced = true)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_space_puppets(Pointer, isSpaced, call.Error));
        }

        /// <summary>A digest of the town's state. Peers that have made the same calls at the same game times agree
        /// on it. It costs only as much as has changed since the last.</summary>
        public ulong Hash()
        {
            using var call = handle.Begin();
            ulong answer;
            call.Check(Native.townclock_hash(Pointer, &answer, call.Error));
            return answer;
        }

        /// <summary>Begins logging every command as a script that <c>townclock run</c> replays, in place of any log
        /// so far. The script opens with a save of the present state, so it replays on its own.</summary>
        public void StartRecording()
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_start_recording(Pointer, call.Error));
        }
    }
}
