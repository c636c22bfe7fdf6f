#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Townclock.Interop
{
    internal static class Records
    {
        /// <summary>A record for a log, without what is null. Unity's C# has no record structs, which would do this.</summary>
        public static string Show(string type, params (string Name, object? Value)[] properties)
        {
            var shown = properties.Where(property => property.Value != null).Select(property => $"{property.Name} = {Show(property.Value!)}");
            return $"{type} {{ {string.Join(", ", shown)} }}";
        }

        private static string? Show(object value) =>
            value is IEnumerable<string> list ? $"[{string.Join(", ", list)}]" : Convert.ToString(value, CultureInfo.InvariantCulture);
    }
}
