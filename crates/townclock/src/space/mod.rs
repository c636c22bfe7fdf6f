//! Geometry, portals and routing. Nothing here knows of names, NPCs or time.

mod atlas;
mod cache;
mod grid;
mod jump;
mod length_cache;
mod local;
mod network;
mod overlay;
mod position;
mod route;
mod route_builder;
mod router;
mod routing_state;
mod slices;
mod terrain;
#[cfg(test)]
mod tests;
mod units;

pub(crate) use atlas::*;
pub(crate) use grid::*;
pub(crate) use network::*;
pub(crate) use overlay::Link;
pub(crate) use position::*;
pub(crate) use route::{Route, RouteSegment};
pub(crate) use router::{ROUTING_VERSION, Router, TimedLinks};
pub(crate) use routing_state::*;
pub(crate) use terrain::*;
pub(crate) use units::*;
