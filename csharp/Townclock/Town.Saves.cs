#nullable enable
using System;
using System.Collections.Generic;
using Townclock.Interop;

namespace Townclock
{
    /// <summary>What came of loading a save.</summary>
    public sealed unsafe class LoadReport
    {
        /// <summary>Reads the report, and frees it.</summary>
        internal LoadReport(TownclockLoadReport* report)
        {
            using var handle = new Handle(nameof(LoadReport), pointer => Native.townclock_load_report_free((TownclockLoadReport*)pointer));
            handle.Own(report);
            using var call = handle.Begin();
            bool contentChanged;
            call.Check(Native.townclock_load_report_content_changed(report, &contentChanged, call.Error));
            ContentChanged = contentChanged;
            var size = sizeof(TownclockLoadNote);
            while (call.IsShort(size, Native.townclock_load_report_notes(
                report, (TownclockLoadNote*)call.Items, (nuint)size, call.Capacity(size), call.Count, call.Error)))
            { }
            Notes = call.Read<TownclockLoadNote, LoadNote>((from, texts) => new LoadNote(from, texts));
        }

        /// <summary>The save was made with other content, or in an earlier format, or under other rules.</summary>
        public bool ContentChanged { get; }

        /// <summary>Each thing that is not as it was saved.</summary>
        public IReadOnlyList<LoadNote> Notes { get; }
    }

    /// <summary>A town's state at one instant, in memory. It is cheap enough to take for each step of a rewind.</summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        internal Snapshot(TownclockSnapshot* snapshot) => Handle.Own(snapshot);

        internal Handle Handle { get; } =
            new Handle(nameof(Snapshot), pointer => Native.townclock_snapshot_free((TownclockSnapshot*)pointer));

        /// <summary>Frees it now, and not when the garbage collector comes to it.</summary>
        public void Dispose() => Handle.Dispose();
    }

    public sealed unsafe partial class Town
    {
        /// <summary>The town's state as bytes. The same state gives the same bytes in every language.</summary>
        public byte[] Save()
        {
            using var call = handle.Begin();
            while (call.IsShort(1, Native.townclock_save(Pointer, call.Items, call.Capacity(1), call.Count, call.Error))) { }
            return new ReadOnlySpan<byte>(call.Items, call.Length).ToArray();
        }

        /// <summary>Replaces the town's state with a save's. Observers stay, and puppets come and go as they must.</summary>
        public LoadReport Load(ReadOnlySpan<byte> save)
        {
            using var call = handle.Begin();
            TownclockLoadReport* report;
            fixed (byte* bytes = save)
            {
                call.Check(Native.townclock_load(Pointer, bytes, (nuint)save.Length, &report, call.Error));
            }
            return new LoadReport(report);
        }

        /// <summary>
        /// Plays on in other content, as an editor does when a file has been saved. Observers stay, and every puppet is
        /// despawned and spawned again.
        /// </summary>
        public LoadReport Reload(TownContent content)
        {
            using var lease = Borrow(content);
            using var call = handle.Begin();
            TownclockLoadReport* report;
            call.Check(Native.townclock_reload(Pointer, (TownclockContent*)lease.Pointer, &report, call.Error));
            return new LoadReport(report);
        }

        /// <summary>Takes a snapshot to go back to with <see cref="Restore"/>.</summary>
        public Snapshot Snapshot()
        {
            using var call = handle.Begin();
            TownclockSnapshot* snapshot;
            call.Check(Native.townclock_snapshot(Pointer, &snapshot, call.Error));
            return new Snapshot(snapshot);
        }

        /// <summary>Goes back, or forward, to a snapshot of a town with the same content.</summary>
        public void Restore(Snapshot snapshot)
        {
            using var lease = (snapshot ?? throw new ArgumentNullException(nameof(snapshot))).Handle.Borrow();
            using var call = handle.Begin();
            call.Check(Native.townclock_restore(Pointer, (TownclockSnapshot*)lease.Pointer, call.Error));
        }

        /// <summary>Ends the log that <see cref="StartRecording"/> began, and returns it.</summary>
        public string StopRecording()
        {
            using var call = handle.Begin();
            while (call.IsShort(1, Native.townclock_stop_recording(Pointer, (byte*)call.Items, call.Capacity(1), call.Count, call.Error))) { }
            return call.ReadText();
        }

        /// <summary>
        /// Lets <c>townclock view --attach</c> watch this town until it is disposed. It listens on 127.0.0.1, at
        /// <paramref name="port"/> or else 7413. Call it again for each new town. Only a Debug build, or Unity's editor, has the
        /// library that can serve. In any other it throws.
        /// </summary>
        public void ServeViewer(ushort port = 0)
        {
            using var call = handle.Begin();
            call.Check(Native.townclock_serve_viewer(Pointer, port, call.Error));
        }
    }
}
