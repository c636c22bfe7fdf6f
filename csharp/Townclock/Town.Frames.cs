#nullable enable
using System;
using Townclock.Interop;

namespace Townclock
{
    // What a game calls each frame. None of it makes garbage, once its arrays have grown.
    public sealed unsafe partial class Town
    {
        // Of a millisecond, left over from the last frame.
        private double fraction;
        private Dot[] dots = Array.Empty<Dot>();
        private Puppet[] puppets = Array.Empty<Puppet>();

        /// <summary>
        /// Moves the clock on by a frame's game minutes, as <see cref="Advance"/> does. What is less than a millisecond is
        /// kept for the next frame, so the clock keeps its pace at any frame rate.
        /// </summary>
        public void AdvanceMinutes(double minutes)
        {
            using var call = handle.Begin();
            var millis = fraction + (minutes * 60_000);
            if (!(minutes >= 0 && millis < 1e18))
            {
                throw new ArgumentOutOfRangeException(nameof(minutes), minutes, "It must be a finite number, 0 or more.");
            }
            Advance(Now.PlusMillis((long)millis));
            fraction = millis % 1;
        }

        /// <summary>
        /// The events that have happened, oldest first. Each is taken as a loop comes to it, and they pile up until taken.
        /// So the loop's body may make any call, and the loop goes on to the events of that call too.
        /// </summary>
        public TownEvents TakeEvents() => new TownEvents(this);

        internal bool TryTakeEvent(out TownEvent taken)
        {
            using var call = handle.Begin();
            TownclockEvent given;
            call.Check(Native.townclock_take_events(Pointer, &given, (nuint)sizeof(TownclockEvent), 1, call.Count, call.Error));
            taken = call.Length == 1 ? new TownEvent(&given, call.Texts) : default;
            return call.Length == 1;
        }

        /// <summary>Every puppet as it is now: the one question that a frame needs. The next call writes over the span.</summary>
        public ReadOnlySpan<Puppet> Puppets()
        {
            using var call = handle.Begin();
            // The buffer has room for each puppet's update, and then for each one's position and offset.
            var size = sizeof(TownclockPuppetUpdate) + (6 * sizeof(double));
            TownclockPuppetUpdate* updates;
            double* positions;
            nuint updateCount;
            do
            {
                updates = (TownclockPuppetUpdate*)call.Items;
                positions = (double*)(updates + call.Capacity(size));
            }
            while (call.IsShort(size, Native.townclock_private_update_puppets(
                Pointer, positions, updates, call.Capacity(size), call.Count, &updateCount, call.Error)));

            Grow(ref puppets, call.Length);
            var all = puppets.AsSpan(0, call.Length);
            for (var update = updates; update < updates + updateCount; update++)
            {
                all[(int)update->index] = new Puppet(&update->puppet, call.Texts);
            }
            for (var index = 0; index < all.Length; index++)
            {
                all[index].Position = ((Vector3d*)positions)[2 * index];
                all[index].Offset = ((Vector3d*)positions)[(2 * index) + 1];
            }
            return all;
        }

        /// <summary>The dots for a map. The next call writes over the span.</summary>
        public ReadOnlySpan<Dot> Dots()
        {
            using var call = handle.Begin();
            var size = sizeof(TownclockDot);
            while (call.IsShort(size, Native.townclock_dots(
                Pointer, (TownclockDot*)call.Items, (nuint)size, call.Capacity(size), call.Count, call.Error)))
            { }
            Grow(ref dots, call.Length);
            for (var index = 0; index < call.Length; index++)
            {
                dots[index] = new Dot((TownclockDot*)call.Items + index, call.Texts);
            }
            return dots.AsSpan(0, call.Length);
        }

        /// <summary>A scheduled NPC's puppet, as last given to <see cref="Place"/>, less her true position.</summary>
        public Vector3d? Drift(string npc)
        {
            using var call = handle.Begin();
            TownclockDrift drift;
            call.Check(Native.townclock_drift(Pointer, call.Text(npc, nameof(npc)), &drift, (nuint)sizeof(TownclockDrift), call.Error));
            return drift.is_known ? new Vector3d(drift.offset) : (Vector3d?)null;
        }

        /// <summary>
        /// Spends about so much real time on work that would otherwise fall in one later frame, such as tomorrow's days. It
        /// changes no position and no hash. Returns whether work is left.
        /// </summary>
        public bool Prepare(TimeSpan budget)
        {
            using var call = handle.Begin();
            bool isWorkLeft;
            call.Check(Native.townclock_prepare(Pointer, (uint)Math.Clamp(budget.Ticks / 10, 0, uint.MaxValue), &isWorkLeft, call.Error));
            return isWorkLeft;
        }

        private static void Grow<T>(ref T[] array, int length)
        {
            if (length > array.Length)
            {
                Array.Resize(ref array, length * 2);
            }
        }
    }
}
