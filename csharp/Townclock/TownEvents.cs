#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Townclock
{
    /// <summary>What <see cref="Town.TakeEvents"/> gives. A <c>foreach</c> over it makes no garbage.</summary>
    public readonly struct TownEvents : IEnumerable<TownEvent>
    {
        private readonly Town town;

        internal TownEvents(Town town) => this.town = town;

        /// <summary>Begins taking them.</summary>
        public Enumerator GetEnumerator() => new Enumerator(town);

        IEnumerator<TownEvent> IEnumerable<TownEvent>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Takes one event at each step.</summary>
        public struct Enumerator : IEnumerator<TownEvent>
        {
            private readonly Town town;
            private TownEvent current;

            internal Enumerator(Town town) => (this.town, current) = (town, default);

            /// <inheritdoc/>
            public readonly TownEvent Current => current;

            readonly object IEnumerator.Current => current;

            /// <inheritdoc/>
            public bool MoveNext() => town.TryTakeEvent(out current);

            /// <inheritdoc/>
            public readonly void Dispose() { }

            readonly void IEnumerator.Reset() => throw new NotSupportedException("An event cannot be taken twice.");
        }
    }
}
