#nullable enable
using System;
using Townclock.Interop;

namespace Townclock
{
    public sealed unsafe partial class Town
    {
        /// <summary>Why an NPC is where she is, now or at a later moment, as <c>townclock why</c> tells it.</summary>
        public string Why(string npc, Moment? time = null) => Explain(npc, time, TownclockFormat.Text);

        /// <summary>The same, as <c>townclock why --json</c> tells it.</summary>
        public string WhyAsJson(string npc, Moment? time = null) => Explain(npc, time, TownclockFormat.Json);

        /// <summary>
        /// Searches a time to come, as it will be if you do nothing until then. By default that is from now, to a year on for
        /// the next of something, and else to the rollover.
        /// </summary>
        public Spell[] Find(Search search, Moment? from = null, Moment? to = null)
        {
            using var call = handle.Begin();
            var given = call.Keep((search ?? throw new ArgumentNullException(nameof(search))).ToNative(call, from, to));
            var size = sizeof(TownclockSpell);
            // A search that does not fit is made twice.
            call.Reserve(256 * size);
            while (call.IsShort(size, Native.townclock_find(
                Pointer, given, (TownclockSpell*)call.Items, (nuint)size, call.Capacity(size), call.Count, call.Error)))
            { }
            return call.Read<TownclockSpell, Spell>((spell, texts) => new Spell(spell, texts));
        }

        private string Explain(string npc, Moment? time, TownclockFormat format)
        {
            using var call = handle.Begin();
            var moment = (time ?? Now).Millis;
            while (call.IsShort(1, Native.townclock_why_at(
                Pointer, call.Text(npc, nameof(npc)), moment, format, (byte*)call.Items, call.Capacity(1), call.Count, call.Error)))
            { }
            return call.ReadText();
        }
    }
}
