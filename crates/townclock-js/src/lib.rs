//! The wasm inside the JavaScript package, whose other side is `js/src/library.ts`. It holds no rules.
//!
//! A call goes in as JSON and its answer comes out as JSON, which JavaScript parses faster than it could be built
//! field by field across the boundary. Only a frame's puppets are numbers in memory. So two buffers carry everything,
//! and wasm-bindgen would have nothing to convert.

mod answers;
mod arguments;
mod declared;
mod failure;
mod frame;
mod library;
mod reading;
mod town;

/// What JavaScript calls. A pointer lasts until its next call.
mod exports {
    #![expect(unsafe_code, reason = "only `no_mangle`")]

    use std::cell::RefCell;

    use crate::library::Library;

    thread_local! {
        static LIBRARY: RefCell<Library> = {
            std::panic::set_hook(Box::new(|panic| crate::imports::report_fault(&panic.to_string())));
            RefCell::default()
        };
        static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    }

    /// Makes room for a request, or with the length of a reply finds that.
    #[unsafe(no_mangle)]
    extern "C" fn buffer(length: usize) -> *mut u8 {
        BUFFER.with_borrow_mut(|buffer| {
            buffer.resize(length, 0);
            buffer.as_mut_ptr()
        })
    }

    /// Answers the request, which is so many bytes of JSON and then any bytes that go with it. Returns the length of
    /// the reply, negated if that is a failure.
    #[unsafe(no_mangle)]
    extern "C" fn call(json_length: usize) -> isize {
        let request = BUFFER.take();
        let (json, bytes) = request.split_at(json_length);
        let (reply, sign) = match LIBRARY.with_borrow_mut(|library| library.answer(json, bytes)) {
            Ok(reply) => (reply, 1),
            Err(failure) => (failure.to_json().into_bytes(), -1),
        };
        let length = reply.len().cast_signed();
        BUFFER.set(reply);
        sign * length
    }

    /// Updates a town's puppets, and finds their numbers. It is null for a town that has been freed.
    #[unsafe(no_mangle)]
    extern "C" fn frame(town: u32) -> *const f64 {
        LIBRARY.with_borrow_mut(|library| library.frame(town).map_or(std::ptr::null(), <[f64]>::as_ptr))
    }
}

/// What JavaScript supplies.
mod imports {
    #![expect(unsafe_code, reason = "JavaScript only reads what it is given")]

    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// `performance.now()`.
        pub safe fn now() -> f64;
        safe fn fault(text: *const u8, length: usize);
    }

    pub fn report_fault(text: &str) {
        fault(text.as_ptr(), text.len());
    }
}
