#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Townclock.Interop
{
    /// <summary>
    /// One call on an object of the C library. It keeps other threads out, converts arguments in memory that the garbage
    /// collector never sees, and turns a refusal into an exception.
    /// </summary>
    internal readonly unsafe ref struct Call
    {
        private static readonly UTF8Encoding Strict = new UTF8Encoding(false, throwOnInvalidBytes: true);

        private readonly Handle handle;
        private readonly Handle.Lease lease;
        private readonly int firstArgument;

        public Call(Handle handle)
        {
            this.handle = handle;
            lease = handle.Borrow();
            Monitor.Enter(handle);
            firstArgument = handle.Arguments.Count;
        }

        public delegate TOut Converter<TIn, TOut>(TIn* from, Texts texts) where TIn : unmanaged;

        public Texts Texts => handle.Texts;

        public TownclockError* Error => &handle.Outcome->Error;

        public nuint* Count => &handle.Outcome->Count;

        public void* Items => (void*)handle.Items;

        /// <summary>How many items the latest list had.</summary>
        public int Length => (int)*Count;

        public static uint Unsigned(int number, string name) =>
            number >= 0 ? (uint)number : throw new ArgumentOutOfRangeException(name, number, "It cannot be negative.");

        public nuint Capacity(int itemSize) => (nuint)(handle.ItemBytes / itemSize);

        public void Dispose()
        {
            var arguments = handle.Arguments;
            for (var index = firstArgument; index < arguments.Count; index++)
            {
                Marshal.FreeHGlobal(arguments[index]);
            }
            arguments.RemoveRange(firstArgument, arguments.Count - firstArgument);
            Monitor.Exit(handle);
            lease.Dispose();
        }

        public void Check(TownclockResult result)
        {
            if (result != TownclockResult.Ok)
            {
                throw new TownclockException(TownclockException.KindOf(result), Texts.Decode(Error->message));
            }
        }

        /// <summary>Checks a call that gives a list. If that did not fit, it makes room and says to call again.</summary>
        public bool IsShort(int itemSize, TownclockResult result)
        {
            if (result != TownclockResult.ShortBuffer)
            {
                Check(result);
                return false;
            }
            Reserve(checked((Length + (Length / 2) + 1) * itemSize));
            return true;
        }

        public void Reserve(int bytes)
        {
            if (bytes > handle.ItemBytes)
            {
                handle.GrowItems(bytes);
            }
        }

        public byte* Text(string text, string name) => text != null ? OptionalText(text, name) : throw new ArgumentNullException(name);

        public byte* OptionalText(string? text, string name)
        {
            if (text == null)
            {
                return null;
            }
            if (text.Contains('\0'))
            {
                throw new ArgumentException("It cannot hold a NUL character.", name);
            }
            var room = Strict.GetMaxByteCount(text.Length) + 1;
            var bytes = Allocate<byte>(room);
            bytes[Strict.GetBytes(text, new Span<byte>(bytes, room))] = 0;
            return bytes;
        }

        public byte** TextList(string[] texts, string name)
        {
            var list = (byte**)Allocate<IntPtr>((texts ?? throw new ArgumentNullException(name)).Length);
            for (var index = 0; index < texts.Length; index++)
            {
                list[index] = Text(texts[index], name);
            }
            return list;
        }

        public T* Keep<T>(T value) where T : unmanaged
        {
            var kept = Allocate<T>(1);
            *kept = value;
            return kept;
        }

        public TownclockNamedValue* Values(IEnumerable<KeyValuePair<string, Value>> values, out nuint count)
        {
            var all = new List<KeyValuePair<string, Value>>(values ?? throw new ArgumentNullException(nameof(values)));
            var named = Allocate<TownclockNamedValue>(all.Count);
            for (var index = 0; index < all.Count; index++)
            {
                named[index].name = Text(all[index].Key, nameof(values));
                named[index].value = all[index].Value.ToNative(this);
            }
            count = (nuint)all.Count;
            return named;
        }

        public TOut[] Read<TIn, TOut>(Converter<TIn, TOut> convert) where TIn : unmanaged
        {
            var list = Length == 0 ? Array.Empty<TOut>() : new TOut[Length];
            for (var index = 0; index < list.Length; index++)
            {
                list[index] = convert((TIn*)Items + index, Texts);
            }
            return list;
        }

        public string[] ReadTexts() => Read<IntPtr, string>((from, texts) => texts.Get((byte*)*from));

        public Dictionary<string, Value> ReadValues()
        {
            var values = new Dictionary<string, Value>(Length);
            for (var named = (TownclockNamedValue*)Items; values.Count < Length; named++)
            {
                values.Add(Texts.Get(named->name), new Value(&named->value, Texts));
            }
            return values;
        }

        public string ReadText() => Encoding.UTF8.GetString((byte*)Items, Length);

        private T* Allocate<T>(int count) where T : unmanaged
        {
            var memory = Marshal.AllocHGlobal(Math.Max(checked(count * sizeof(T)), 1));
            handle.Arguments.Add(memory);
            return (T*)memory;
        }

        public struct Outcome
        {
            public nuint Count;
            public TownclockError Error;
        }
    }
}
