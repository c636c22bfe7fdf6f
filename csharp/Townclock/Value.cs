#nullable enable
using System;
using System.Globalization;
using Townclock.Interop;

namespace Townclock
{
    /// <summary>What a fact or a field holds: true or false, a number or a text. Each of those converts to it.</summary>
    public readonly struct Value : IEquatable<Value>
    {
        private Value(bool? flag, double? number, string? text) => (AsBool, AsNumber, AsText) = (flag, number, text);

        internal unsafe Value(TownclockValue* from, Texts texts)
        {
            AsBool = from->kind == TownclockValueKind.Boolean ? from->boolean : (bool?)null;
            AsNumber = from->kind == TownclockValueKind.Number ? from->number : (double?)null;
            AsText = texts.Optional(from->text);
        }

        /// <summary>It is null unless the value is true or false.</summary>
        public bool? AsBool { get; }

        /// <summary>It is null unless the value is a number. Numbers are exact to a millionth.</summary>
        public double? AsNumber { get; }

        /// <summary>It is null unless the value is a text.</summary>
        public string? AsText { get; }

        /// <summary>True or false.</summary>
        public static implicit operator Value(bool flag) => new Value(flag, null, null);

        /// <summary>A number.</summary>
        public static implicit operator Value(double number) => new Value(null, number, null);

        /// <summary>A text.</summary>
        public static implicit operator Value(string text) => new Value(null, null, text);

        /// <summary>Whether they are of one type, and the same.</summary>
        public static bool operator ==(Value left, Value right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Value left, Value right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Value other) => AsBool == other.AsBool && AsNumber == other.AsNumber && AsText == other.AsText;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Value other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(AsBool, AsNumber, AsText);

        /// <inheritdoc/>
        public override string ToString() => AsText ?? AsNumber?.ToString(CultureInfo.InvariantCulture) ?? (AsBool == true ? "true" : "false");

        internal unsafe TownclockValue ToNative(Call call) =>
            AsBool is bool flag ? new TownclockValue { kind = TownclockValueKind.Boolean, boolean = flag }
            : AsNumber is double number ? new TownclockValue { kind = TownclockValueKind.Number, number = number }
            : new TownclockValue { kind = TownclockValueKind.Text, text = call.Text(AsText!, "value") };
    }
}
