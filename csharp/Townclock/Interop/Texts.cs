#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Townclock.Interop
{
    /// <summary>
    /// The C library keeps each text that it lends at one address, so each becomes a string only once, and a frame makes
    /// no garbage.
    /// </summary>
    internal sealed unsafe class Texts
    {
        private readonly Dictionary<long, string> texts = new Dictionary<long, string>();
        private readonly Dictionary<long, IReadOnlyList<string>> lists = new Dictionary<long, IReadOnlyList<string>>();

        public static string Decode(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        public string Get(byte* text)
        {
            if (!texts.TryGetValue((long)text, out var known))
            {
                texts.Add((long)text, known = Decode(text));
            }
            return known;
        }

        public string? Optional(byte* text) => text == null ? null : Get(text);

        public T Word<T>(byte* word) where T : struct => Enum.Parse<T>(Get(word).Replace("-", ""), ignoreCase: true);

        public IReadOnlyList<string> List(byte** first, uint count)
        {
            if (!lists.TryGetValue((long)first, out var known))
            {
                var all = new string[count];
                for (var index = 0; index < count; index++)
                {
                    all[index] = Get(first[index]);
                }
                lists.Add((long)first, known = Array.AsReadOnly(all));
            }
            return known;
        }
    }
}
