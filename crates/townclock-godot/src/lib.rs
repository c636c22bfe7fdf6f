//! Townclock's Godot 4 extension. It holds no rules: it converts values, passes inputs in and carries
//! events out. The nodes, the clock and the editor's tools are GDScript, in `godot/addons/townclock`.
//!
//! Doc comments on the classes become the editor's built-in help.

mod convert;
mod files;
mod mods;
mod mover;
mod records;
mod surface;
mod tiles;

mod town;

mod entry {
    #![expect(unsafe_code, reason = "the engine enters an extension through an unsafe trait")]

    use godot::prelude::{ExtensionLibrary, gdextension};

    struct Townclock;

    #[gdextension]
    unsafe impl ExtensionLibrary for Townclock {}
}
