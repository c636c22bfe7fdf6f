#nullable enable
using System;
using System.Collections.Generic;
using Townclock.Interop;

namespace Townclock
{
    /// <summary>How a town is started.</summary>
    public sealed class TownOptions
    {
        /// <summary>Replaces the content's seed.</summary>
        public ulong? Seed { get; set; }

        /// <summary>Facts that have other values from the very start.</summary>
        public Dictionary<string, Value> Facts { get; } = new Dictionary<string, Value>();

        /// <summary>The most memory that route caches may take; by default 64 MiB. It changes speed, never an answer.</summary>
        public ulong? CacheBytes { get; set; }

        /// <summary>How many threads, yours included, may share the compile of a large town's day.</summary>
        public int Threads { get; set; } = 1;

        internal unsafe TownclockOptions ToNative(Call call) => new TownclockOptions
        {
            size = (uint)sizeof(TownclockOptions),
            has_seed = Seed != null,
            seed = Seed ?? 0,
            // In C, zero asks for the default.
            cache_bytes = CacheBytes is ulong bytes ? Math.Max(bytes, 1) : 0,
            facts = call.Values(Facts, out var count),
            fact_count = (uint)count,
            threads = Call.Unsigned(Threads, nameof(Threads)),
        };
    }

    /// <summary>A request to interrupt an NPC. A string converts to a hold of that name.</summary>
    public struct Hold
    {
        /// <summary>What <see cref="Town.Release"/> takes to end it; by default <c>"default"</c>.</summary>
        public string? Name { get; set; }

        /// <summary>A block of a higher priority than this may refuse.</summary>
        public int? Priority { get; set; }

        /// <summary>Interrupts her whatever her block says.</summary>
        public bool Force { get; set; }

        /// <summary>The game minutes after which it ends by itself.</summary>
        public int? Minutes { get; set; }

        /// <summary>Marks it as one that <see cref="Town.EndTransientHolds"/> ends, such as a talk.</summary>
        public bool Transient { get; set; }

        /// <summary>A hold of that name.</summary>
        public static implicit operator Hold(string name) => new Hold { Name = name };

        internal readonly unsafe TownclockHold ToNative(Call call) => new TownclockHold
        {
            size = (uint)sizeof(TownclockHold),
            name = call.OptionalText(Name, nameof(Name)),
            has_priority = Priority != null,
            priority = Call.Unsigned(Priority ?? 0, nameof(Priority)),
            force = Force,
            transient = Transient,
            minutes = Minutes <= 0 ? throw new TownclockException(ErrorKind.BadValue, "a hold's `Minutes` are 1 or more") : (uint)(Minutes ?? 0),
        };
    }

    /// <summary>A world that you draw, or a part of one. A string converts to the whole of that world.</summary>
    public readonly struct Observer
    {
        private readonly string world;
        private readonly Vector3d position;
        private readonly double? radius;

        /// <summary>What is within <paramref name="radius"/> of a position.</summary>
        public Observer(string world, Vector3d position, double radius) => (this.world, this.position, this.radius) = (world, position, radius);

        /// <summary>The whole of a world.</summary>
        public Observer(string world) => (this.world, position, radius) = (world, default, null);

        /// <summary>The whole of that world.</summary>
        public static implicit operator Observer(string world) => new Observer(world);

        internal unsafe TownclockObserver ToNative(Call call)
        {
            var observer = new TownclockObserver
            {
                size = (uint)sizeof(TownclockObserver),
                world = call.Text(world, nameof(world)),
                has_radius = radius != null,
                radius = radius ?? 0,
            };
            position.CopyTo(observer.position);
            return observer;
        }
    }

    /// <summary>What an NPC does in place of her schedule, and when. It has either <see cref="At"/> or <see cref="Json"/>.</summary>
    public struct Override
    {
        /// <summary>The location where she goes and stays.</summary>
        public string? At { get; set; }

        /// <summary>What she does there.</summary>
        public string? Activity { get; set; }

        /// <summary>An object with any of a block's fields, or with <c>blocks</c> that repeat each day.</summary>
        public string? Json { get; set; }

        /// <summary>By default, now.</summary>
        public Moment? From { get; set; }

        /// <summary>By default, until it is cleared.</summary>
        public Moment? Until { get; set; }

        /// <summary>She goes to that location, from now until it is cleared.</summary>
        public static implicit operator Override(string at) => new Override { At = at };

        /// <summary>In C, zero means that there is no end. The instant before it is refused just as it would be.</summary>
        internal static long EndToNative(Moment? end) => end?.Millis == 0 ? -1 : end?.Millis ?? 0;

        internal readonly unsafe TownclockOverride ToNative(Call call) => new TownclockOverride
        {
            size = (uint)sizeof(TownclockOverride),
            from = From?.Millis ?? 0,
            until = EndToNative(Until),
            at = call.OptionalText(At, nameof(At)),
            activity = call.OptionalText(Activity, nameof(Activity)),
            json = call.OptionalText(Json, nameof(Json)),
        };
    }

    /// <summary>What <see cref="Town.Find"/> looks for. Each <c>at</c> is a world's id or a location.</summary>
    public sealed class Search
    {
        private readonly TownclockSearchKind kind;
        private readonly string? at, npc, meets, activity;
        private readonly double distance;

        private Search(
            TownclockSearchKind kind, string? at = null, string? npc = null, string? meets = null, string? activity = null, double distance = 0) =>
            (this.kind, this.at, this.npc, this.meets, this.activity, this.distance) = (kind, at, npc, meets, activity, distance);

        /// <summary>Every spell that any NPC spends there.</summary>
        public static Search Visitors(string at) => new Search(TownclockSearchKind.Visitors, at);

        /// <summary>The first spell that one NPC spends there.</summary>
        public static Search NextVisit(string npc, string at) => new Search(TownclockSearchKind.NextVisit, at, npc);

        /// <summary>The first spell that two NPCs spend at one place.</summary>
        public static Search NextMeeting(string npc, string other) => new Search(TownclockSearchKind.NextMeeting, npc: npc, meets: other);

        /// <summary>The first spell in which two NPCs are within a distance of each other, walking or standing.</summary>
        public static Search NextMeeting(string npc, string other, double distance) => distance > 0
            ? new Search(TownclockSearchKind.NextMeeting, npc: npc, meets: other, distance: distance)
            : throw new ArgumentOutOfRangeException(nameof(distance), distance, "It must be above 0.");

        /// <summary>The spells in which anybody is there for a block with this activity, or with none, for work.</summary>
        public static Search Staffed(string at, string? activity = null) => new Search(TownclockSearchKind.Staffed, at, activity: activity);

        internal unsafe TownclockSearch ToNative(Call call, Moment? from, Moment? to) => new TownclockSearch
        {
            size = (uint)sizeof(TownclockSearch),
            kind = kind,
            from = from?.Millis ?? 0,
            to = Override.EndToNative(to),
            at = call.OptionalText(at, nameof(at)),
            npc = call.OptionalText(npc, nameof(npc)),
            meets = call.OptionalText(meets, nameof(meets)),
            activity = call.OptionalText(activity, nameof(activity)),
            distance = distance,
        };
    }
}
