// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.
#nullable enable
using System.Collections.Generic;
using Townclock.Interop;

namespace Townclock
{
    /// <summary>Who decides what an NPC does. For each minute, the first source here that covers it
    /// wins.</summary>
    public enum Source
    {
        /// <summary>Story beats.</summary>
        Story = 1,
        /// <summary>The game's quests.</summary>
        Quest = 2,
        /// <summary>Festivals and market days.</summary>
        Calendar = 3,
        /// <summary>Her job.</summary>
        Work = 4,
        /// <summary>Her ordinary life.</summary>
        Routine = 5,
    }

    /// <summary>What an entity is doing.</summary>
    public enum State
    {
        /// <summary>On her way, or between two stops of a stroll or a patrol.</summary>
        Walking = 1,
        /// <summary>At her block's place.</summary>
        Performing = 2,
        /// <summary>Standing with nothing to do: in a gap, or with no spot.</summary>
        Idle = 3,
        /// <summary>Handed to the game.</summary>
        Interrupted = 4,
        /// <summary>With no way to her block's place.</summary>
        Blocked = 5,
        /// <summary>In no world.</summary>
        Absent = 6,
        /// <summary>On her way, but standing until a portal opens or departs.</summary>
        Waiting = 7,
    }

    /// <summary>Where an entity is, as far as the game should show.</summary>
    public enum Presence
    {
        /// <summary>An observer covers it.</summary>
        Puppet = 1,
        /// <summary>In an overworld with no puppet: a dot on the map.</summary>
        Distant = 2,
        /// <summary>In an interior with no puppet: a place and an activity, but no dot.</summary>
        Inside = 3,
        /// <summary>In no world: absent, or in an inventory.</summary>
        Absent = 4,
    }

    /// <summary>The way that an NPC looks, as seen from above.</summary>
    public enum Facing
    {
        /// <summary>Towards lower y, or lower z in three dimensions.</summary>
        Up = 1,
        /// <summary>Towards higher y, or higher z in three dimensions.</summary>
        Down = 2,
        /// <summary>Towards lower x.</summary>
        Left = 3,
        /// <summary>Towards higher x.</summary>
        Right = 4,
    }

    /// <summary>The three points of a block at which hooks fire.</summary>
    public enum Phase
    {
        /// <summary>She sets off.</summary>
        Start = 1,
        /// <summary>She arrives.</summary>
        Arrive = 2,
        /// <summary>The block stops being in force.</summary>
        End = 3,
    }

    /// <summary>What a load did about one thing.</summary>
    public enum LoadNoteKind
    {
        /// <summary>The content has it and the save does not. It starts as authored.</summary>
        Added = 1,
        /// <summary>The save has it and the content does not. Later saves carry it along, in case it comes
        /// back.</summary>
        Carried = 2,
        /// <summary>The saved value no longer makes sense, and was dropped or reset.</summary>
        Dropped = 3,
        /// <summary>The map has changed and moved an NPC, or the calendar has changed and moved the clock or the
        /// date.</summary>
        Moved = 4,
        /// <summary>The rest of her day no longer fitted, and was compiled anew.</summary>
        Replanned = 5,
    }

    /// <summary>The kinds of event.</summary>
    public enum EventKind
    {
        /// <summary>An observer now covers the entity: give it a puppet. It sets <c>Name</c>, <c>World</c>,
        /// <c>Position</c>, <c>Dimensions</c>, <c>State</c>, <c>Activity</c>, <c>Facing</c>, <c>Animation</c>,
        /// <c>Visible</c> and <c>Meta</c>.</summary>
        Spawn = 1,
        /// <summary>The entity's puppet is no longer needed.</summary>
        Despawn = 2,
        /// <summary>A block's or a beat's hook fired. It sets <c>On</c>, <c>Block</c>, <c>Animation</c>,
        /// <c>Visible</c>, <c>Say</c>, <c>Group</c>, <c>Method</c>, <c>CatchUp</c> and <c>Once</c>.</summary>
        Hook = 3,
        /// <summary>The NPC set off for a block, arrived at it, or it ended. It sets <c>On</c>, <c>Block</c> and
        /// <c>Source</c>.</summary>
        Block = 4,
        /// <summary>The NPC has no way to her block's place, and stays put until one opens. It sets
        /// <c>Block</c>.</summary>
        Blocked = 5,
        /// <summary>The NPC got no spot, and goes to the block's <c>else</c> or idles where she is. It sets
        /// <c>Block</c>.</summary>
        LostSeat = 6,
        /// <summary>A story beat fired. It sets <c>Say</c>.</summary>
        Story = 7,
        /// <summary>A story beat stopped being active.</summary>
        StoryEnded = 8,
        /// <summary>The clock brought story beats into a cycle, which is a fault in the content. Each of them fired
        /// once, and the town went on. It sets <c>Message</c>.</summary>
        StoryCycle = 9,
        /// <summary>An override that had time left was pushed out of its slot by another. It sets <c>Source</c> and
        /// <c>Until</c>.</summary>
        OverrideReplaced = 10,
        /// <summary>An override's time ran out, or the NPC gave it up after an interruption. It sets
        /// <c>Source</c>.</summary>
        OverrideExpired = 11,
        /// <summary>A load or a restore has brought back a hold on the NPC. Whatever was to release it may be gone.
        /// It sets <c>Hold</c>.</summary>
        Held = 12,
        /// <summary>A hold's minutes have run out, or <c>EndTransientHolds</c> has ended it. It sets
        /// <c>Hold</c>.</summary>
        HoldExpired = 13,
        /// <summary>After a load or a restore, no state call stands for a group that had one: put its nodes back as
        /// their scene has them. The event's id is that of whoever had made the call. It sets
        /// <c>Group</c>.</summary>
        GroupReset = 14,
        /// <summary>A game day has begun, in a town whose game has called <c>ReportDays</c>, which a script cannot.
        /// It comes before the other events of its instant, and its id is the town's name.</summary>
        DayChanged = 15,
        /// <summary>A patch has taken away the entity's world, and it is now outside that world's door. An NPC who
        /// has a puppet or is followed has it too when her own cell is built on, and she is put beside it. It sets
        /// <c>World</c>.</summary>
        Displaced = 16,
        /// <summary>An escort who was beside her leader is now far from her: she is too slow, or has had to take
        /// another way. It sets <c>Other</c>.</summary>
        FellBehind = 17,
        /// <summary>Two puppets have come within the town's <c>meet_distance</c> of each other. A pair has one
        /// event, whose id is the NPC's if only one is an NPC, and otherwise the id that sorts first. It sets
        /// <c>Other</c>.</summary>
        Met = 18,
        /// <summary>Two puppets that had met are now a quarter farther apart than <c>meet_distance</c>, or one is
        /// about to be despawned. It sets <c>Other</c>.</summary>
        Parted = 19,
    }

    /// <summary>An entity at the present instant. While an NPC walks, the block is the one that she is going
    /// to.</summary>
    public struct Status
    {
        internal unsafe Status(TownclockStatus* from, Texts texts)
        {
            Id = texts.Get(from->@id);
            Name = texts.Get(from->@name);
            World = texts.Optional(from->@exact.world);
            Position = new Vector3d(from->@exact.position);
            Dimensions = (int)from->@exact.dimensions;
            State = (State)from->@state;
            Presence = (Presence)from->@presence;
            Source = from->@source != 0 ? (Source)from->@source : (Source?)null;
            Schedule = texts.Optional(from->@schedule);
            Block = texts.Optional(from->@block);
            Place = texts.Optional(from->@place);
            Spot = from->@spot >= 0 ? (int)from->@spot : (int?)null;
            Activity = texts.Optional(from->@activity);
            Tag = texts.Optional(from->@tag);
            Tags = texts.List(from->@tags, from->tag_count);
            Behavior = texts.Optional(from->@behavior);
            Interaction = texts.Optional(from->@interaction);
            Dialogue = texts.Optional(from->@dialogue);
            Visible = from->@visible;
            Animation = texts.Optional(from->@animation);
            Facing = from->@facing != 0 ? (Facing)from->@facing : (Facing?)null;
            InInventoryOf = texts.Optional(from->@in_inventory_of);
            Meta = texts.Optional(from->@meta);
            Portal = texts.Optional(from->@portal);
            Leader = texts.Optional(from->@leader);
        }

        /// <summary>Its id.</summary>
        public string Id { get; internal set; }

        /// <summary>Its name, or else its id.</summary>
        public string Name { get; internal set; }

        /// <summary>Exactly where it is, even indoors and unobserved; none if it is absent or in an
        /// inventory.</summary>
        public string? World { get; internal set; }

        /// <summary>Exactly where it is, even indoors and unobserved; none if it is absent or in an
        /// inventory.</summary>
        public Vector3d Position { get; internal set; }

        /// <summary>How many numbers of <c>Position</c> mean something.</summary>
        public int Dimensions { get; internal set; }

        /// <summary>What it is doing. An entity that no schedule moves is idle, or absent if it has no
        /// position.</summary>
        public State State { get; internal set; }

        /// <summary>As much of where it is as a player could know.</summary>
        public Presence Presence { get; internal set; }

        /// <summary>The source of the block in force; none in a gap.</summary>
        public Source? Source { get; internal set; }

        /// <summary>The id of the schedule or event that the block is from; none for an override's.</summary>
        public string? Schedule { get; internal set; }

        /// <summary>The block's id.</summary>
        public string? Block { get; internal set; }

        /// <summary>Where the block sends her, as a location: <c>bakery/oven</c>.</summary>
        public string? Place { get; internal set; }

        /// <summary>The index of the spot that she has at that place, if the block reserves one.</summary>
        public int? Spot { get; internal set; }

        /// <summary>The block's <c>activity</c>.</summary>
        public string? Activity { get; internal set; }

        /// <summary>The block's <c>tag</c>.</summary>
        public string? Tag { get; internal set; }

        /// <summary>The block's <c>tags</c>.</summary>
        public IReadOnlyList<string> Tags { get; internal set; }

        /// <summary>The block's <c>behavior</c>.</summary>
        public string? Behavior { get; internal set; }

        /// <summary>The block's <c>interaction</c>.</summary>
        public string? Interaction { get; internal set; }

        /// <summary>The block's pool of dialogue.</summary>
        public string? Dialogue { get; internal set; }

        /// <summary>Whether she is seen. Hooks may hide her, and so does a ride.</summary>
        public bool Visible { get; internal set; }

        /// <summary>The animation that hooks have set.</summary>
        public string? Animation { get; internal set; }

        /// <summary>The way she walks; at her place the block's or the place's facing; else the way she last
        /// walked.</summary>
        public Facing? Facing { get; internal set; }

        /// <summary>The entity whose inventory holds it.</summary>
        public string? InInventoryOf { get; internal set; }

        /// <summary>The game's own data about it. It is JSON.</summary>
        public string? Meta { get; internal set; }

        /// <summary>The id of the portal that she waits for, or rides for its <c>minutes</c>.</summary>
        public string? Portal { get; internal set; }

        /// <summary>The id of the NPC or the entity that her block has her follow.</summary>
        public string? Leader { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "Status",
            (nameof(Id), Id),
            (nameof(Name), Name),
            (nameof(World), World),
            (nameof(Position), Position),
            (nameof(Dimensions), Dimensions),
            (nameof(State), State),
            (nameof(Presence), Presence),
            (nameof(Source), Source),
            (nameof(Schedule), Schedule),
            (nameof(Block), Block),
            (nameof(Place), Place),
            (nameof(Spot), Spot),
            (nameof(Activity), Activity),
            (nameof(Tag), Tag),
            (nameof(Tags), Tags),
            (nameof(Behavior), Behavior),
            (nameof(Interaction), Interaction),
            (nameof(Dialogue), Dialogue),
            (nameof(Visible), Visible),
            (nameof(Animation), Animation),
            (nameof(Facing), Facing),
            (nameof(InInventoryOf), InInventoryOf),
            (nameof(Meta), Meta),
            (nameof(Portal), Portal),
            (nameof(Leader), Leader));
    }

    /// <summary>What a game needs to draw one entity in one frame.</summary>
    public struct Puppet
    {
        internal unsafe Puppet(TownclockPuppet* from, Texts texts)
        {
            Id = texts.Get(from->@id);
            World = texts.Get(from->@at.world);
            Position = new Vector3d(from->@at.position);
            Dimensions = (int)from->@at.dimensions;
            State = (State)from->@state;
            Heading = new Vector3d(from->@heading);
            Facing = from->@facing != 0 ? (Facing)from->@facing : (Facing?)null;
            Animation = texts.Optional(from->@animation);
            Visible = from->@visible;
            Offset = new Vector3d(from->@offset);
        }

        /// <summary>The entity's id.</summary>
        public string Id { get; internal set; }

        /// <summary>Where it is.</summary>
        public string World { get; internal set; }

        /// <summary>Where it is.</summary>
        public Vector3d Position { get; internal set; }

        /// <summary>How many numbers of <c>Position</c> mean something.</summary>
        public int Dimensions { get; internal set; }

        /// <summary>What it is doing.</summary>
        public State State { get; internal set; }

        /// <summary>The direction in which it walks, of length 1; all zero when it stands.</summary>
        public Vector3d Heading { get; internal set; }

        /// <summary>The way that it looks.</summary>
        public Facing? Facing { get; internal set; }

        /// <summary>The animation that hooks have set.</summary>
        public string? Animation { get; internal set; }

        /// <summary>Whether it is seen. Hooks may hide it, and so does a ride.</summary>
        public bool Visible { get; internal set; }

        /// <summary>What to add to its position when drawing it, so that it is not inside another. It is zero
        /// unless the game has called <c>SpacePuppets</c>. A script leaves out one that is zero.</summary>
        public Vector3d Offset { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "Puppet",
            (nameof(Id), Id),
            (nameof(World), World),
            (nameof(Position), Position),
            (nameof(Dimensions), Dimensions),
            (nameof(State), State),
            (nameof(Heading), Heading),
            (nameof(Facing), Facing),
            (nameof(Animation), Animation),
            (nameof(Visible), Visible),
            (nameof(Offset), Offset));
    }

    /// <summary>A visible NPC who is in an overworld with no puppet.</summary>
    public struct Dot
    {
        internal unsafe Dot(TownclockDot* from, Texts texts)
        {
            Id = texts.Get(from->@id);
            World = texts.Get(from->@at.world);
            Position = new Vector3d(from->@at.position);
            Dimensions = (int)from->@at.dimensions;
        }

        /// <summary>Her id.</summary>
        public string Id { get; internal set; }

        /// <summary>Where she is.</summary>
        public string World { get; internal set; }

        /// <summary>Where she is.</summary>
        public Vector3d Position { get; internal set; }

        /// <summary>How many numbers of <c>Position</c> mean something.</summary>
        public int Dimensions { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "Dot",
            (nameof(Id), Id),
            (nameof(World), World),
            (nameof(Position), Position),
            (nameof(Dimensions), Dimensions));
    }

    /// <summary>An NPC who is about to turn up with no walk.</summary>
    public struct Appearance
    {
        internal unsafe Appearance(TownclockAppearance* from, Texts texts)
        {
            Id = texts.Get(from->@id);
            Time = new Moment(from->@time);
            World = texts.Get(from->@at.world);
            Position = new Vector3d(from->@at.position);
            Dimensions = (int)from->@at.dimensions;
        }

        /// <summary>Her id.</summary>
        public string Id { get; internal set; }

        /// <summary>When she will.</summary>
        public Moment Time { get; internal set; }

        /// <summary>Where she will.</summary>
        public string World { get; internal set; }

        /// <summary>Where she will.</summary>
        public Vector3d Position { get; internal set; }

        /// <summary>How many numbers of <c>Position</c> mean something.</summary>
        public int Dimensions { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "Appearance",
            (nameof(Id), Id),
            (nameof(Time), Time),
            (nameof(World), World),
            (nameof(Position), Position),
            (nameof(Dimensions), Dimensions));
    }

    /// <summary>One step of an NPC's compiled day: a walk, a wait, a stay or an absence.</summary>
    public struct Step
    {
        internal unsafe Step(TownclockStep* from, Texts texts)
        {
            Start = new Moment(from->@start);
            End = new Moment(from->@end);
            Due = from->@due != 0 ? new Moment(from->@due) : (Moment?)null;
            State = (State)from->@state;
            Source = from->@source != 0 ? (Source)from->@source : (Source?)null;
            Schedule = texts.Optional(from->@schedule);
            Block = texts.Optional(from->@block);
            Activity = texts.Optional(from->@activity);
            Place = texts.Optional(from->@place);
            Spot = from->@spot >= 0 ? (int)from->@spot : (int?)null;
            LostSeat = from->@lost_seat;
            Roaming = from->@roaming;
            From = from->@from.world != null ? new Coordinates(&from->@from, texts) : (Coordinates?)null;
            To = from->@to.world != null ? new Coordinates(&from->@to, texts) : (Coordinates?)null;
            Portal = texts.Optional(from->@portal);
            Leader = texts.Optional(from->@leader);
        }

        /// <summary>When it begins, or when the day does if it began the night before.</summary>
        public Moment Start { get; internal set; }

        /// <summary>When the next step begins, or the rollover.</summary>
        public Moment End { get; internal set; }

        /// <summary>When its block is due to start, after jitter. It means nothing where there is no
        /// block.</summary>
        public Moment? Due { get; internal set; }

        /// <summary>What she is doing during it.</summary>
        public State State { get; internal set; }

        /// <summary>The source of its block; none in a gap.</summary>
        public Source? Source { get; internal set; }

        /// <summary>The id of the schedule or event that its block is from; none for an override's.</summary>
        public string? Schedule { get; internal set; }

        /// <summary>Its block's id.</summary>
        public string? Block { get; internal set; }

        /// <summary>Its block's activity.</summary>
        public string? Activity { get; internal set; }

        /// <summary>Where its block sends her, as a location.</summary>
        public string? Place { get; internal set; }

        /// <summary>The index of the spot that she has at that place, if the block reserves one.</summary>
        public int? Spot { get; internal set; }

        /// <summary>Whether she got no spot, so that the place is the block's <c>else</c>, or none.</summary>
        public bool LostSeat { get; internal set; }

        /// <summary>Whether she has already arrived, and this is part of wandering or patrolling.</summary>
        public bool Roaming { get; internal set; }

        /// <summary>Where she is as it begins; none if she is absent.</summary>
        public Coordinates? From { get; internal set; }

        /// <summary>Where she is as it ends; none if she is absent.</summary>
        public Coordinates? To { get; internal set; }

        /// <summary>The id of the portal that she waits for, or rides for its <c>minutes</c>.</summary>
        public string? Portal { get; internal set; }

        /// <summary>The id of the NPC or the entity that her block has her follow.</summary>
        public string? Leader { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "Step",
            (nameof(Start), Start),
            (nameof(End), End),
            (nameof(Due), Due),
            (nameof(State), State),
            (nameof(Source), Source),
            (nameof(Schedule), Schedule),
            (nameof(Block), Block),
            (nameof(Activity), Activity),
            (nameof(Place), Place),
            (nameof(Spot), Spot),
            (nameof(LostSeat), LostSeat),
            (nameof(Roaming), Roaming),
            (nameof(From), From),
            (nameof(To), To),
            (nameof(Portal), Portal),
            (nameof(Leader), Leader));
    }

    /// <summary>An unbroken time that a search found, cut to the time that was searched.</summary>
    public struct Spell
    {
        internal unsafe Spell(TownclockSpell* from, Texts texts)
        {
            From = new Moment(from->@from);
            To = new Moment(from->@to);
            At = texts.Get(from->@at);
            Npcs = texts.List(from->@npcs, from->npc_count);
        }

        /// <summary>Its first instant.</summary>
        public Moment From { get; internal set; }

        /// <summary>The instant after its last.</summary>
        public Moment To { get; internal set; }

        /// <summary>The world or the location.</summary>
        public string At { get; internal set; }

        /// <summary>The visitor, the two who meet, or all who take a turn as staff.</summary>
        public IReadOnlyList<string> Npcs { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "Spell",
            (nameof(From), From),
            (nameof(To), To),
            (nameof(At), At),
            (nameof(Npcs), Npcs));
    }

    /// <summary>One thing that is not as it was saved.</summary>
    public struct LoadNote
    {
        internal unsafe LoadNote(TownclockLoadNote* from, Texts texts)
        {
            Kind = texts.Word<LoadNoteKind>(from->@kind);
            Id = texts.Get(from->@id);
            Message = texts.Get(from->@message);
        }

        /// <summary>What was done.</summary>
        public LoadNoteKind Kind { get; internal set; }

        /// <summary>The entity, fact or beat that it is about.</summary>
        public string Id { get; internal set; }

        /// <summary>A sentence for a log.</summary>
        public string Message { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "LoadNote",
            (nameof(Kind), Kind),
            (nameof(Id), Id),
            (nameof(Message), Message));
    }

    /// <summary>A named place.</summary>
    public struct PlaceInfo
    {
        internal unsafe PlaceInfo(TownclockPlaceInfo* from, Texts texts)
        {
            Id = texts.Get(from->@id);
            At = texts.Get(from->@at);
            World = texts.Get(from->@coordinates.world);
            Position = new Vector3d(from->@coordinates.position);
            Dimensions = (int)from->@coordinates.dimensions;
            Facing = from->@facing != 0 ? (Facing)from->@facing : (Facing?)null;
            Spots = (int)from->@spots;
        }

        /// <summary>Its name within its world: <c>oven</c>.</summary>
        public string Id { get; internal set; }

        /// <summary>Its location, as calls take it: <c>bakery/oven</c>.</summary>
        public string At { get; internal set; }

        /// <summary>Where it is.</summary>
        public string World { get; internal set; }

        /// <summary>Where it is.</summary>
        public Vector3d Position { get; internal set; }

        /// <summary>How many numbers of <c>Position</c> mean something.</summary>
        public int Dimensions { get; internal set; }

        /// <summary>The way that an NPC looks there, unless her block says otherwise.</summary>
        public Facing? Facing { get; internal set; }

        /// <summary>How many spots blocks can reserve there. It is at least 1.</summary>
        public int Spots { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "PlaceInfo",
            (nameof(Id), Id),
            (nameof(At), At),
            (nameof(World), World),
            (nameof(Position), Position),
            (nameof(Dimensions), Dimensions),
            (nameof(Facing), Facing),
            (nameof(Spots), Spots));
    }

    /// <summary>A spot, a cell or a node.</summary>
    public struct LocationInfo
    {
        internal unsafe LocationInfo(TownclockLocationInfo* from, Texts texts)
        {
            At = texts.Get(from->@at);
            World = texts.Get(from->@coordinates.world);
            Position = new Vector3d(from->@coordinates.position);
            Dimensions = (int)from->@coordinates.dimensions;
        }

        /// <summary>Its location, as calls take it: <c>town/3,4</c>. In a world with no geometry, a spot has that
        /// of its place.</summary>
        public string At { get; internal set; }

        /// <summary>Where it is.</summary>
        public string World { get; internal set; }

        /// <summary>Where it is.</summary>
        public Vector3d Position { get; internal set; }

        /// <summary>How many numbers of <c>Position</c> mean something.</summary>
        public int Dimensions { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "LocationInfo",
            (nameof(At), At),
            (nameof(World), World),
            (nameof(Position), Position),
            (nameof(Dimensions), Dimensions));
    }

    /// <summary>A door or another link between two positions.</summary>
    public struct PortalInfo
    {
        internal unsafe PortalInfo(TownclockPortalInfo* from, Texts texts)
        {
            Id = texts.Get(from->@id);
            From = texts.Get(from->@from);
            To = texts.Get(from->@to);
            Entry = new Coordinates(&from->@entry, texts);
            Exit = new Coordinates(&from->@exit, texts);
            OneWay = from->@one_way;
            Open = from->@open;
        }

        /// <summary>Its id. One that was given none has an id made from its ends.</summary>
        public string Id { get; internal set; }

        /// <summary>The location of one end.</summary>
        public string From { get; internal set; }

        /// <summary>The location of the other end.</summary>
        public string To { get; internal set; }

        /// <summary>Where <c>from</c> is.</summary>
        public Coordinates Entry { get; internal set; }

        /// <summary>Where <c>to</c> is.</summary>
        public Coordinates Exit { get; internal set; }

        /// <summary>Whether it can be crossed only from <c>from</c> to <c>to</c>.</summary>
        public bool OneWay { get; internal set; }

        /// <summary>Whether the walker may start through it now, from <c>from</c> to <c>to</c>.</summary>
        public bool Open { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "PortalInfo",
            (nameof(Id), Id),
            (nameof(From), From),
            (nameof(To), To),
            (nameof(Entry), Entry),
            (nameof(Exit), Exit),
            (nameof(OneWay), OneWay),
            (nameof(Open), Open));
    }

    /// <summary>Whether a portal lets a walker start from its <c>from</c> to its <c>to</c>, and when that next
    /// changes. The future is judged by the facts as they are now, and for a year.</summary>
    public struct PortalTimes
    {
        internal unsafe PortalTimes(TownclockPortalTimes* from, Texts texts)
        {
            Open = from->@open;
            Opens = from->@opens != 0 ? new Moment(from->@opens) : (Moment?)null;
            Shuts = from->@shuts != 0 ? new Moment(from->@shuts) : (Moment?)null;
        }

        /// <summary>Whether she may start through it now.</summary>
        public bool Open { get; internal set; }

        /// <summary>When it next opens or departs. If it is open, that is after it has shut.</summary>
        public Moment? Opens { get; internal set; }

        /// <summary>When it next shuts. If it is shut, that is after it has opened. A departure shuts in the
        /// instant that it opens.</summary>
        public Moment? Shuts { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "PortalTimes",
            (nameof(Open), Open),
            (nameof(Opens), Opens),
            (nameof(Shuts), Shuts));
    }

    /// <summary>Something that happened. The properties that its kind does not set are null, false or
    /// zero.</summary>
    public struct TownEvent
    {
        internal unsafe TownEvent(TownclockEvent* from, Texts texts)
        {
            Kind = (EventKind)from->@kind;
            Time = new Moment(from->@time);
            Id = texts.Get(from->@id);
            Name = texts.Optional(from->@name);
            World = texts.Optional(from->@world);
            Position = new Vector3d(from->@position);
            Dimensions = (int)from->@dimensions;
            State = from->@state != 0 ? (State)from->@state : (State?)null;
            Activity = texts.Optional(from->@activity);
            Facing = from->@facing != 0 ? (Facing)from->@facing : (Facing?)null;
            Animation = texts.Optional(from->@animation);
            Visible = from->has_visible ? from->@visible : (bool?)null;
            Meta = texts.Optional(from->@meta);
            On = from->@on != 0 ? (Phase)from->@on : (Phase?)null;
            Block = texts.Optional(from->@block);
            Say = texts.Optional(from->@say);
            Group = texts.Optional(from->@group);
            Method = texts.Optional(from->@method);
            CatchUp = from->@catch_up;
            Once = from->@once;
            Source = from->@source != 0 ? (Source)from->@source : (Source?)null;
            Message = texts.Optional(from->@message);
            Until = from->@until != 0 ? new Moment(from->@until) : (Moment?)null;
            Hold = texts.Optional(from->@hold);
            Other = texts.Optional(from->@other);
        }

        /// <summary>Its comment says which other properties are set.</summary>
        public EventKind Kind { get; internal set; }

        /// <summary>When it happened, which may be earlier than the clock.</summary>
        public Moment Time { get; internal set; }

        /// <summary>The entity, or the story beat, that it is about.</summary>
        public string Id { get; internal set; }

        /// <summary>In <c>Spawn</c>: The entity's name, or else its id.</summary>
        public string? Name { get; internal set; }

        /// <summary>In <c>Spawn</c>: The world that it is in. In <c>Displaced</c>: The world that it was
        /// in.</summary>
        public string? World { get; internal set; }

        /// <summary>In <c>Spawn</c>: Where it is in that world, at the event's time.</summary>
        public Vector3d Position { get; internal set; }

        /// <summary>In <c>Spawn</c>: How many numbers of <c>position</c> mean something: 2 on a grid, 3 in a
        /// network, either on a mesh, 0 with no geometry.</summary>
        public int Dimensions { get; internal set; }

        /// <summary>In <c>Spawn</c>: What it is doing.</summary>
        public State? State { get; internal set; }

        /// <summary>In <c>Spawn</c>: Its block's activity.</summary>
        public string? Activity { get; internal set; }

        /// <summary>In <c>Spawn</c>: The way that it looks.</summary>
        public Facing? Facing { get; internal set; }

        /// <summary>In <c>Spawn</c>: The animation that hooks have set. In <c>Hook</c>: The animation to play from
        /// now on. None leaves it as it is, and an empty name ends it.</summary>
        public string? Animation { get; internal set; }

        /// <summary>In <c>Spawn</c>: Whether hooks have left it visible. In <c>Hook</c>: Whether the NPC is to be
        /// visible from now on.</summary>
        public bool? Visible { get; internal set; }

        /// <summary>In <c>Spawn</c>: The game's own data about it, such as which scene to make. It is
        /// JSON.</summary>
        public string? Meta { get; internal set; }

        /// <summary>In <c>Hook</c>: Which of a block's hooks it is; none for a beat's, in catch-up, and for a look
        /// with no hook. In <c>Block</c>: Which of the three.</summary>
        public Phase? On { get; internal set; }

        /// <summary>In <c>Hook</c>: The block's id, where there is an <c>on</c>. In <c>Block</c>: The block's id.
        /// In <c>Blocked</c>: The block's id. In <c>LostSeat</c>: The block's id.</summary>
        public string? Block { get; internal set; }

        /// <summary>In <c>Hook</c>: A line for the NPC to say. In <c>Story</c>: The line of the beat's
        /// hook.</summary>
        public string? Say { get; internal set; }

        /// <summary>In <c>Hook</c>: The group to call <c>method</c> on. In <c>GroupReset</c>: The group.</summary>
        public string? Group { get; internal set; }

        /// <summary>In <c>Hook</c>: The method to call on <c>group</c>.</summary>
        public string? Method { get; internal set; }

        /// <summary>In <c>Hook</c>: The call was made earlier, and is repeated so that a fresh scene can catch
        /// up.</summary>
        public bool CatchUp { get; internal set; }

        /// <summary>In <c>Hook</c>: The call is an effect, which is delivered exactly once. Any other is state, and
        /// may be repeated.</summary>
        public bool Once { get; internal set; }

        /// <summary>In <c>Block</c>: The block's source. In <c>OverrideReplaced</c>: The slot. In
        /// <c>OverrideExpired</c>: The slot.</summary>
        public Source? Source { get; internal set; }

        /// <summary>In <c>StoryCycle</c>: Names the beats.</summary>
        public string? Message { get; internal set; }

        /// <summary>In <c>OverrideReplaced</c>: When the old one would have ended, if ever.</summary>
        public Moment? Until { get; internal set; }

        /// <summary>In <c>Held</c>: The hold's name. In <c>HoldExpired</c>: The hold's name.</summary>
        public string? Hold { get; internal set; }

        /// <summary>In <c>FellBehind</c>: The other entity. In <c>Met</c>: The other one's id. In <c>Parted</c>:
        /// The other one's id.</summary>
        public string? Other { get; internal set; }

        /// <inheritdoc/>
        public override readonly string ToString() => Records.Show(
            "TownEvent",
            (nameof(Kind), Kind),
            (nameof(Time), Time),
            (nameof(Id), Id),
            (nameof(Name), Name),
            (nameof(World), World),
            (nameof(Position), Position),
            (nameof(Dimensions), Dimensions),
            (nameof(State), State),
            (nameof(Activity), Activity),
            (nameof(Facing), Facing),
            (nameof(Animation), Animation),
            (nameof(Visible), Visible),
            (nameof(Meta), Meta),
            (nameof(On), On),
            (nameof(Block), Block),
            (nameof(Say), Say),
            (nameof(Group), Group),
            (nameof(Method), Method),
            (nameof(CatchUp), CatchUp),
            (nameof(Once), Once),
            (nameof(Source), Source),
            (nameof(Message), Message),
            (nameof(Until), Until),
            (nameof(Hold), Hold),
            (nameof(Other), Other));
    }
}
