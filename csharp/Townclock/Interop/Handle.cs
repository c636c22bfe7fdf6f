#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Townclock.Interop
{
    /// <summary>Owns one object of the C library, and the memory that calls on it need.</summary>
    internal sealed unsafe class Handle : SafeHandle
    {
        private readonly string owner;
        private readonly Action<IntPtr> free;
        // A safe handle stays open for as long as any thread has a lease, which busy threads can keep up for ever.
        private volatile bool isDisposed;

        public Handle(string owner, Action<IntPtr> free) : base(IntPtr.Zero, ownsHandle: true)
        {
            this.owner = owner;
            this.free = free;
        }

        public override bool IsInvalid => false;

        public void* Pointer => (void*)handle;

        /// <summary>The texts that the object has lent.</summary>
        public Texts Texts { get; } = new Texts();

        /// <summary>The arguments of the calls that are under way.</summary>
        public List<IntPtr> Arguments { get; } = new List<IntPtr>();

        /// <summary>Where a call writes its error and its count.</summary>
        public Call.Outcome* Outcome { get; } = (Call.Outcome*)Marshal.AllocHGlobal(sizeof(Call.Outcome));

        /// <summary>Where a call writes a list. It only grows.</summary>
        public IntPtr Items { get; private set; }

        public int ItemBytes { get; private set; }

        public void Own(void* pointer) => SetHandle((IntPtr)pointer);

        public Call Begin() => new Call(this);

        /// <summary>Keeps the object from being freed until the lease is disposed.</summary>
        public Lease Borrow()
        {
            if (isDisposed)
            {
                throw new ObjectDisposedException(owner);
            }
            var isHeld = false;
            DangerousAddRef(ref isHeld);
            return new Lease(this);
        }

        public void GrowItems(int bytes)
        {
            var larger = Marshal.AllocHGlobal(bytes);
            Marshal.FreeHGlobal(Items);
            Items = larger;
            ItemBytes = bytes;
        }

        protected override void Dispose(bool disposing)
        {
            isDisposed = true;
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle()
        {
            if (handle != IntPtr.Zero)
            {
                free(handle);
            }
            Marshal.FreeHGlobal((IntPtr)Outcome);
            Marshal.FreeHGlobal(Items);
            return true;
        }

        public readonly ref struct Lease
        {
            private readonly Handle held;

            public Lease(Handle held) => this.held = held;

            public void* Pointer => held.Pointer;

            public void Dispose() => held.DangerousRelease();
        }
    }
}
