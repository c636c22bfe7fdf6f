//! Reading towns through the public API: what is refused, where, and what just works.

mod builder;
mod faults;
mod files;
mod manual;
mod sample;
