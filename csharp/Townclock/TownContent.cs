#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Townclock.Interop;

namespace Townclock
{
    /// <summary>Where a town's files come from: an engine's pack, an archive, or memory. Paths have <c>/</c> between their parts.</summary>
    public interface ITownFiles
    {
        /// <summary>The whole of a file, or null if there is none. An exception becomes an issue about that file.</summary>
        byte[]? Read(string path);

        /// <summary>
        /// The names in a folder, or null if there is none. The names of folders end with <c>/</c>, and so does
        /// <paramref name="folder"/> unless it is empty. Only patterns need it.
        /// </summary>
        IEnumerable<string>? List(string folder);
    }

    /// <summary>
    /// A town as its designers wrote it, validated. It never changes, and many running towns can share it. Each way of
    /// reading one throws a <see cref="TownclockException"/> with all its issues if the files have errors.
    /// </summary>
    public sealed unsafe class TownContent : IDisposable
    {
        private TownContent(Reader read)
        {
            using var call = Handle.Begin();
            TownclockContent* content;
            TownclockReport* report;
            var result = read(call, &content, &report);
            Handle.Own(content);
            Warnings = report == null ? Array.Empty<Issue>() : Issue.Take(report);
            if (result == TownclockResult.BadContent)
            {
                throw new TownclockException(ErrorKind.BadContent, string.Join("\n", Warnings.Where(issue => issue.IsError)), Warnings);
            }
            call.Check(result);

            byte* name;
            call.Check(Native.townclock_content_name(content, &name, call.Error));
            Name = call.Texts.Get(name);
            var size = sizeof(byte*);
            while (call.IsShort(size, Native.townclock_content_worlds(content, (byte**)call.Items, call.Capacity(size), call.Count, call.Error))) { }
            Worlds = call.ReadTexts();
            while (call.IsShort(size, Native.townclock_content_files(content, (byte**)call.Items, call.Capacity(size), call.Count, call.Error))) { }
            Files = call.ReadTexts();
            while (call.IsShort(size, Native.townclock_content_mods(content, (byte**)call.Items, call.Capacity(size), call.Count, call.Error))) { }
            Mods = call.ReadTexts();
        }

        private delegate TownclockResult Reader(Call call, TownclockContent** content, TownclockReport** report);

        /// <summary>The town's name.</summary>
        public string Name { get; }

        /// <summary>The id of every world, in authored order.</summary>
        public IReadOnlyList<string> Worlds { get; }

        /// <summary>The ids of its mods, in the order in which they apply.</summary>
        public IReadOnlyList<string> Mods { get; }

        /// <summary>The paths of the files that it was read from, for watching them.</summary>
        public IReadOnlyList<string> Files { get; }

        /// <summary>What reading found that is no error, but is worth showing.</summary>
        public IReadOnlyList<Issue> Warnings { get; }

        internal Handle Handle { get; } =
            new Handle(nameof(TownContent), pointer => Native.townclock_content_free((TownclockContent*)pointer));

        /// <summary>Reads a town from the file system: a folder with a <c>town.json</c>, or that file. Mods are named by their folders.</summary>
        public static TownContent Open(string path, params string[] mods) => new TownContent(
            (call, content, report) => Native.townclock_content_open_with_mods(
                call.Text(path, nameof(path)), call.TextList(mods, nameof(mods)), (nuint)mods.Length, content, report, call.Error));

        /// <summary>Reads a town that is all in one text.</summary>
        public static TownContent FromJson(string json) => new TownContent(
            (call, content, report) => Native.townclock_content_from_json(call.Text(json, nameof(json)), content, report, call.Error));

        /// <summary>Reads the town file at <paramref name="path"/>, the files that it names and any mods, from your own source.</summary>
        public static TownContent Read(ITownFiles files, string path, params string[] mods)
        {
            var context = GCHandle.Alloc(files ?? throw new ArgumentNullException(nameof(files)));
            try
            {
                return new TownContent((call, content, report) => Native.townclock_content_read_with_mods(
                    call.Keep(FileCallbacks.Of(context)), call.Text(path, nameof(path)),
                    call.TextList(mods, nameof(mods)), (nuint)mods.Length, content, report, call.Error));
            }
            finally
            {
                context.Free();
            }
        }

        /// <summary>
        /// Proves that the routines work, on every day and whatever the facts are, and gives what it finds. A large town may
        /// take seconds, during which other threads can use the content.
        /// </summary>
        public IReadOnlyList<Issue> Check()
        {
            using var content = Handle.Borrow();
            using var scratch = new Handle(nameof(Check), _ => { });
            using var call = scratch.Begin();
            TownclockReport* report;
            call.Check(Native.townclock_content_check((TownclockContent*)content.Pointer, null, &report, call.Error));
            return Issue.Take(report);
        }

        /// <summary>Frees it. Towns that were made from it go on working.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
