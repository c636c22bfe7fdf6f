#nullable enable
using System;

namespace Townclock
{
    /// <summary>An instant of game time. <see cref="Town.ParseMoment"/> reads one, and <see cref="Town.Date"/> shows it.</summary>
    public readonly struct Moment : IEquatable<Moment>, IComparable<Moment>
    {
        /// <summary>So many game milliseconds since day 1 began.</summary>
        public Moment(long millis) => Millis = millis;

        /// <summary>The game milliseconds since day 1 began.</summary>
        public long Millis { get; }

        /// <summary>The game time between two moments.</summary>
        public static TimeSpan operator -(Moment later, Moment earlier) => TimeSpan.FromMilliseconds(later.Millis - earlier.Millis);

        /// <summary>Whether they are the same instant.</summary>
        public static bool operator ==(Moment left, Moment right) => left.Millis == right.Millis;

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Moment left, Moment right) => left.Millis != right.Millis;

        /// <summary>Whether the first is earlier.</summary>
        public static bool operator <(Moment left, Moment right) => left.Millis < right.Millis;

        /// <summary>Whether the first is later.</summary>
        public static bool operator >(Moment left, Moment right) => left.Millis > right.Millis;

        /// <summary>Whether the first is no later.</summary>
        public static bool operator <=(Moment left, Moment right) => left.Millis <= right.Millis;

        /// <summary>Whether the first is no earlier.</summary>
        public static bool operator >=(Moment left, Moment right) => left.Millis >= right.Millis;

        /// <summary>So many game milliseconds later.</summary>
        public Moment PlusMillis(long millis) => new Moment(checked(Millis + millis));

        /// <summary>So many game minutes later. For a frame's fraction of one, call <see cref="Town.AdvanceMinutes"/>.</summary>
        public Moment PlusMinutes(long minutes) => PlusMillis(checked(minutes * 60_000));

        /// <inheritdoc/>
        public int CompareTo(Moment other) => Millis.CompareTo(other.Millis);

        /// <inheritdoc/>
        public bool Equals(Moment other) => this == other;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Moment other && this == other;

        /// <inheritdoc/>
        public override int GetHashCode() => Millis.GetHashCode();

        /// <summary>Its milliseconds. <see cref="Town.FormatMoment"/> gives its day and time.</summary>
        public override string ToString() => FormattableString.Invariant($"{Millis} ms");
    }
}
