//! The plugin in a real app with no window. This is one test binary, so that it links once.

mod kit;
mod levels;
mod loading;
mod scripts;
