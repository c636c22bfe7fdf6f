#nullable enable
using Townclock.Interop;

namespace Townclock
{
    /// <summary>One thing that is wrong with a town's files, and where. As a string it is all of that, for a log.</summary>
    public sealed class Issue
    {
        private readonly string text;

        private unsafe Issue(TownclockIssue* from, Texts texts)
        {
            text = texts.Get(from->text);
            Code = texts.Get(from->code);
            IsError = from->severity == TownclockSeverity.Error;
            Message = texts.Get(from->message);
            File = texts.Get(from->file);
            Line = (int)from->line;
            Column = (int)from->column;
            Field = texts.Get(from->field);
            Npc = texts.Optional(from->npc);
            Help = texts.Optional(from->help);
            Example = texts.Optional(from->example);
            Mod = texts.Optional(from->mod_id);
            IsBroughtByMods = from->is_brought_by_mods;
        }

        /// <summary>The kind of issue, such as <c>unknown-name</c>. Codes do not change between versions.</summary>
        public string Code { get; }

        /// <summary>Whether it must be mended. Otherwise it is a warning.</summary>
        public bool IsError { get; }

        /// <summary>The cause, in a sentence.</summary>
        public string Message { get; }

        /// <summary>It is empty if the issue is about no one file.</summary>
        public string File { get; }

        /// <summary>It counts from 1, and is 0 if the file could not be read at all.</summary>
        public int Line { get; }

        /// <summary>It counts characters from 1.</summary>
        public int Column { get; }

        /// <summary>The path to the value within its file, such as <c>npcs[0].schedules[1]</c>.</summary>
        public string Field { get; }

        /// <summary>The NPC whom it concerns.</summary>
        public string? Npc { get; }

        /// <summary>How to mend it.</summary>
        public string? Help { get; }

        /// <summary>A case in which it happens, as JSON.</summary>
        public string? Example { get; }

        /// <summary>The id of the mod that it comes from.</summary>
        public string? Mod { get; }

        /// <summary>Whether the town would not have it without its mods.</summary>
        public bool IsBroughtByMods { get; }

        /// <inheritdoc/>
        public override string ToString() => text;

        /// <summary>Reads a report, and frees it.</summary>
        internal static unsafe Issue[] Take(TownclockReport* report)
        {
            using var handle = new Handle(nameof(Issue), pointer => Native.townclock_report_free((TownclockReport*)pointer));
            handle.Own(report);
            using var call = handle.Begin();
            var size = sizeof(TownclockIssue);
            while (call.IsShort(size, Native.townclock_report_issues(
                report, (TownclockIssue*)call.Items, (nuint)size, call.Capacity(size), call.Count, call.Error)))
            { }
            return call.Read<TownclockIssue, Issue>((from, texts) => new Issue(from, texts));
        }
    }
}
