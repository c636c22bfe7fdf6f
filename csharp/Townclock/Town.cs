#nullable enable
using System;
using Townclock.Interop;

namespace Townclock
{
    /// <summary>
    /// A running town: a clock, and what play has changed. Nothing ticks. Each frame, call <see cref="AdvanceMinutes"/>,
    /// <see cref="TakeEvents"/> and <see cref="Puppets"/>. A wrong call throws, and changes nothing.
    /// </summary>
    public sealed unsafe partial class Town : IDisposable
    {
        private readonly Handle handle = new Handle(nameof(Town), pointer => Native.townclock_town_free((TownclockTown*)pointer));

        /// <summary>Starts a new game at the beginning of day 1.</summary>
        public Town(TownContent content, TownOptions? options = null)
        {
            using var lease = Borrow(content);
            using var call = handle.Begin();
            TownclockTown* town;
            call.Check(Native.townclock_town_new((TownclockContent*)lease.Pointer, ToNative(options, call), &town, call.Error));
            handle.Own(town);
        }

        private Town() { }

        private TownclockTown* Pointer => (TownclockTown*)handle.Pointer;

        /// <summary>Starts a town from a save, which has its own seed and facts. The report says what did not fit.</summary>
        public static Town FromSave(TownContent content, ReadOnlySpan<byte> save, out LoadReport report, TownOptions? options = null)
        {
            var made = new Town();
            using var lease = Borrow(content);
            using var call = made.handle.Begin();
            TownclockTown* town;
            TownclockLoadReport* notes;
            fixed (byte* bytes = save)
            {
                call.Check(Native.townclock_town_from_save(
                    (TownclockContent*)lease.Pointer, bytes, (nuint)save.Length, ToNative(options, call), &town, &notes, call.Error));
            }
            made.handle.Own(town);
            report = new LoadReport(notes);
            return made;
        }

        /// <summary>An independent town in the same state. Advance it to look ahead.</summary>
        public Town Clone()
        {
            var made = new Town();
            using var call = handle.Begin();
            TownclockTown* clone;
            call.Check(Native.townclock_town_clone(Pointer, &clone, call.Error));
            made.handle.Own(clone);
            return made;
        }

        /// <summary>Frees it now, and not when the garbage collector comes to it.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Puts an override in one of an NPC's five slots, ahead of that source's own schedule.</summary>
        public void SetOverride(string npc, Source source, Override what)
        {
            if ((what.At == null) == (what.Json == null) || (what.Json != null && what.Activity != null))
            {
                throw new ArgumentException("Give an override either At, and perhaps Activity, or Json with all its fields.", nameof(what));
            }
            using var call = handle.Begin();
            call.Check(Native.townclock_set_override(
                Pointer, call.Text(npc, nameof(npc)), (TownclockSource)source, call.Keep(what.ToNative(call)), call.Error));
        }

        private static Handle.Lease Borrow(TownContent content) => (content ?? throw new ArgumentNullException(nameof(content))).Handle.Borrow();

        private static TownclockOptions* ToNative(TownOptions? options, Call call) => options == null ? null : call.Keep(options.ToNative(call));
    }
}
