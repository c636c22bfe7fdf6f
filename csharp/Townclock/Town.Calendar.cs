#nullable enable
using System;
using Townclock.Interop;

namespace Townclock
{
    /// <summary>A moment as the calendar and a clock show it. Days and years count from 1.</summary>
    public readonly struct GameDate
    {
        internal unsafe GameDate(TownclockDate* from, Texts texts)
        {
            (GameDay, Year, Day) = ((int)from->game_day, (int)from->year, (int)from->day);
            (Season, Weekday) = (texts.Get(from->season), texts.Get(from->weekday));
            TimeOfDay = TimeSpan.FromTicks(from->millis_since_midnight * TimeSpan.TicksPerMillisecond);
        }

        /// <summary>The day of the game.</summary>
        public int GameDay { get; }

        /// <summary>The year.</summary>
        public int Year { get; }

        /// <summary>The season's name.</summary>
        public string Season { get; }

        /// <summary>The day of the season.</summary>
        public int Day { get; }

        /// <summary>The weekday's name.</summary>
        public string Weekday { get; }

        /// <summary>The time since midnight, for the sun and the clock face.</summary>
        public TimeSpan TimeOfDay { get; }

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"{Weekday}, {Season} {Day}, year {Year}, {TimeOfDay:hh\\:mm}");
    }

    public sealed unsafe partial class Town
    {
        /// <summary>Reads <c>"3 09:40"</c>, <c>"3 09:40:30.5"</c> or <c>"winter 12 09:40"</c>.</summary>
        public Moment ParseMoment(string text)
        {
            using var call = handle.Begin();
            long millis;
            call.Check(Native.townclock_parse_moment(Pointer, call.Text(text, nameof(text)), &millis, call.Error));
            return new Moment(millis);
        }

        /// <summary>Writes a moment as <c>"3 09:40"</c>.</summary>
        public string FormatMoment(Moment moment)
        {
            using var call = handle.Begin();
            while (call.IsShort(1, Native.townclock_format_moment(Pointer, moment.Millis, (byte*)call.Items, call.Capacity(1), call.Count, call.Error))) { }
            return call.ReadText();
        }

        /// <summary>The date and the time of day of a moment.</summary>
        public GameDate Date(Moment moment)
        {
            using var call = handle.Begin();
            TownclockDate date;
            call.Check(Native.townclock_date(Pointer, moment.Millis, &date, (nuint)sizeof(TownclockDate), call.Error));
            return new GameDate(&date, call.Texts);
        }
    }
}
