#nullable enable
using System.Collections.Generic;
using Townclock.Interop;

namespace Townclock
{
    /// <summary>An end or a corner of a route.</summary>
    public readonly struct RoutePoint
    {
        internal unsafe RoutePoint(TownclockRoutePoint* from, Texts texts) => (At, Leg) = (new Coordinates(&from->at, texts), (int)from->leg);

        /// <summary>Where it is.</summary>
        public Coordinates At { get; }

        /// <summary>It counts from 0. A portal lies between each leg and the next.</summary>
        public int Leg { get; }
    }

    /// <summary>A way between two positions.</summary>
    public sealed class Route
    {
        internal Route(TownclockRoute from, RoutePoint[] points) =>
            (Cost, Length, Minutes, Points) = (from.cost, from.length, from.minutes, points);

        /// <summary>Its length, weighted by terrain costs: what is least among all ways.</summary>
        public double Cost { get; }

        /// <summary>Its length in distance units.</summary>
        public double Length { get; }

        /// <summary>The game minutes that it takes, with any waits.</summary>
        public double Minutes { get; }

        /// <summary>Its ends and its corners.</summary>
        public IReadOnlyList<RoutePoint> Points { get; }
    }

    public sealed unsafe partial class Town
    {
        /// <summary>
        /// The way that a walker would take who leaves at <paramref name="time"/> or else now, or null if there is none.
        /// <paramref name="npc"/> gives her pace, her rights at doors and her bindings.
        /// </summary>
        public Route? Route(At from, At to, string? npc = null, Moment? time = null)
        {
            var leaves = (time ?? Now).Millis;
            using var call = handle.Begin();
            var (start, end, size) = (from.ToNative(call, nameof(from)), to.ToNative(call, nameof(to)), sizeof(TownclockRoutePoint));
            var walker = call.OptionalText(npc, nameof(npc));
            TownclockRoute route;
            call.Check(Native.townclock_route_at(Pointer, leaves, start, end, walker, &route, (nuint)sizeof(TownclockRoute), call.Error));
            while (call.IsShort(size, Native.townclock_route_points_at(
                Pointer, leaves, start, end, walker, (TownclockRoutePoint*)call.Items, (nuint)size,
                call.Capacity(size), call.Count, call.Error)))
            { }
            return route.exists ? new Route(route, ReadPoints(call)) : null;
        }

        /// <summary>The points of the whole walk that an NPC is on. There are none if she is not walking.</summary>
        public RoutePoint[] CurrentRoute(string npc)
        {
            using var call = handle.Begin();
            var size = sizeof(TownclockRoutePoint);
            while (call.IsShort(size, Native.townclock_current_route(
                Pointer, call.Text(npc, nameof(npc)), (TownclockRoutePoint*)call.Items, (nuint)size, call.Capacity(size), call.Count, call.Error)))
            { }
            return ReadPoints(call);
        }

        private static RoutePoint[] ReadPoints(Call call) => call.Read<TownclockRoutePoint, RoutePoint>((from, texts) => new RoutePoint(from, texts));
    }
}
