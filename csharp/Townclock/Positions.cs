#nullable enable
using System;
using Townclock.Interop;

namespace Townclock
{
    /// <summary>A position or a direction. On a grid, cell (3, 4) is (3, 4, 0).</summary>
    public readonly struct Vector3d
    {
        /// <summary>A grid needs no <paramref name="z"/>.</summary>
        public Vector3d(double x, double y, double z = 0) => (X, Y, Z) = (x, y, z);

        internal unsafe Vector3d(double* from) : this(from[0], from[1], from[2]) { }

        /// <summary>On a grid, the column.</summary>
        public double X { get; }

        /// <summary>On a grid, the row, counted downwards. In a network, the height.</summary>
        public double Y { get; }

        /// <summary>It is 0 on a grid.</summary>
        public double Z { get; }

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");

        internal unsafe void CopyTo(double* to) => (to[0], to[1], to[2]) = (X, Y, Z);
    }

    /// <summary>A point in a world.</summary>
    public readonly struct Coordinates
    {
        internal unsafe Coordinates(TownclockCoordinates* from, Texts texts) =>
            (World, Position, Dimensions) = (texts.Get(from->world), new Vector3d(from->position), (int)from->dimensions);

        /// <summary>The world's id.</summary>
        public string World { get; }

        /// <summary>Where it is in that world.</summary>
        public Vector3d Position { get; }

        /// <summary>How many of its numbers mean something: 2 on a grid, 3 in a network, 0 with no geometry.</summary>
        public int Dimensions { get; }

        /// <inheritdoc/>
        public override string ToString() => $"{World} {Position}";
    }

    /// <summary>A location. A string converts to one, as in town files: <c>"town/bench"</c> or <c>"town/3,4"</c>.</summary>
    public readonly struct At
    {
        private readonly string text;
        private readonly Vector3d? position;

        /// <summary>A position in a world.</summary>
        public At(string world, Vector3d position) => (text, this.position) = (world, position);

        private At(string location) => (text, position) = (location, null);

        /// <summary>A location as in town files.</summary>
        public static implicit operator At(string location) => new At(location);

        /// <summary>A point that the town has given.</summary>
        public static implicit operator At(Coordinates at) => new At(at.World, at.Position);

        internal unsafe TownclockAt ToNative(Call call, string name)
        {
            if (position == null)
            {
                return new TownclockAt { location = call.Text(text, name) };
            }
            var at = new TownclockAt { world = call.Text(text, name) };
            position.Value.CopyTo(at.position);
            return at;
        }
    }
}
