#nullable enable
using System;
using System.Collections.Generic;
using Townclock.Interop;

namespace Townclock
{
    /// <summary>Why a call was refused.</summary>
    public enum ErrorKind
    {
        /// <summary>No entity, world, place, fact, field, hold or observer has that name.</summary>
        UnknownName,
        /// <summary>An argument is malformed, of the wrong type or out of range.</summary>
        BadValue,
        /// <summary>The moment lies before the town's clock, which never runs backwards.</summary>
        Past,
        /// <summary>The arguments are fine, but the town's present state does not allow the call.</summary>
        Refused,
        /// <summary>Story beats would set each other off without end.</summary>
        StoryCycle,
        /// <summary>The bytes are not a whole save that this version can read.</summary>
        BadSave,
        /// <summary>The town's files have errors, or cannot be read.</summary>
        BadContent,
        /// <summary>A fault in Townclock. A town that was being changed can then only be disposed.</summary>
        Internal,
    }

    /// <summary>A refused call, which has changed nothing. Show its message, and act on its kind.</summary>
    public sealed class TownclockException : Exception
    {
        internal TownclockException(ErrorKind kind, string message, IReadOnlyList<Issue>? issues = null) : base(message)
        {
            Kind = kind;
            Issues = issues ?? Array.Empty<Issue>();
        }

        /// <summary>Why the call was refused.</summary>
        public ErrorKind Kind { get; }

        /// <summary>For <see cref="ErrorKind.BadContent"/>, every error and warning in the town's files.</summary>
        public IReadOnlyList<Issue> Issues { get; }

        internal static ErrorKind KindOf(TownclockResult result) => result switch
        {
            TownclockResult.UnknownName => ErrorKind.UnknownName,
            TownclockResult.BadValue or TownclockResult.NullPointer or TownclockResult.BadUtf8 => ErrorKind.BadValue,
            TownclockResult.Past => ErrorKind.Past,
            TownclockResult.Refused => ErrorKind.Refused,
            TownclockResult.StoryCycle => ErrorKind.StoryCycle,
            TownclockResult.BadSave => ErrorKind.BadSave,
            TownclockResult.BadContent => ErrorKind.BadContent,
            _ => ErrorKind.Internal,
        };
    }
}
