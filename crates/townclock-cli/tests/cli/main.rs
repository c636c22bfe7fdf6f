//! The `townclock` binary, as its users call it. This is one test binary, so that it links once.

mod bad_input;
mod baseline;
mod completions;
mod day;
mod docs;
mod fix;
mod folder;
mod inspect;
mod left_out;
mod lsp;
mod millbrook;
mod mods;
mod pasting;
mod paths;
mod reports;
mod route;
mod run;
mod saves;
mod starter;
mod support;
mod verify;
mod watch;
mod whereabouts;
mod why;
