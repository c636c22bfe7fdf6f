#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Townclock.Interop
{
    /// <summary>Lets the C library read through an <see cref="ITownFiles"/>. No exception crosses into it.</summary>
    internal static unsafe class FileCallbacks
    {
        private static readonly Callback ReadCallback = Read;
        private static readonly Callback ListCallback = List;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte Callback(IntPtr context, byte* path, TownclockSink* sink);

        public static TownclockFiles Of(GCHandle files) => new TownclockFiles
        {
            size = (uint)sizeof(TownclockFiles),
            context = (void*)GCHandle.ToIntPtr(files),
            read = (void*)Marshal.GetFunctionPointerForDelegate(ReadCallback),
            list = (void*)Marshal.GetFunctionPointerForDelegate(ListCallback),
        };

        [MonoPInvokeCallback(typeof(Callback))]
        private static byte Read(IntPtr context, byte* path, TownclockSink* sink)
        {
            try
            {
                var bytes = FilesOf(context).Read(Texts.Decode(path));
                Write(sink, bytes);
                return (byte)(bytes == null ? 0 : 1);
            }
            catch (Exception cause)
            {
                return Fail(sink, cause);
            }
        }

        [MonoPInvokeCallback(typeof(Callback))]
        private static byte List(IntPtr context, byte* folder, TownclockSink* sink)
        {
            try
            {
                var names = FilesOf(context).List(Texts.Decode(folder));
                foreach (var name in names ?? Array.Empty<string>())
                {
                    Write(sink, Encoding.UTF8.GetBytes(name));
                }
                return (byte)(names == null ? 0 : 1);
            }
            catch (Exception cause)
            {
                return Fail(sink, cause);
            }
        }

        private static ITownFiles FilesOf(IntPtr context) => (ITownFiles)GCHandle.FromIntPtr(context).Target!;

        private static void Write(TownclockSink* sink, ReadOnlySpan<byte> piece)
        {
            fixed (byte* bytes = piece)
            {
                // A failure stays in the sink, and becomes an issue.
                _ = Native.townclock_sink_write(sink, bytes, (nuint)piece.Length);
            }
        }

        private static byte Fail(TownclockSink* sink, Exception cause)
        {
            fixed (byte* text = Encoding.UTF8.GetBytes(cause.Message + "\0"))
            {
                _ = Native.townclock_sink_fail(sink, text);
            }
            return 0;
        }

        /// <summary>Unity's IL2CPP looks for an attribute of this name on what native code calls.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => Type = type;

            public Type Type { get; }
        }
    }
}
