//! How a running town behaves, through the public API alone.

mod changed_content;
mod conformance;
mod days;
mod doors;
mod entities;
mod generate;
mod hooks;
mod interruptions;
mod kit;
mod laws;
mod model;
mod overrides;
mod presence;
mod saves;
mod seat_model;
mod seats;
mod shortcuts;
mod story;
mod variety;
