//! Geometry, portals and routing. Nothing here knows of names, NPCs or time.

mod atlas;
mod cache;
mod corridor;
mod entrances;
mod floor;
mod grid;
mod jump;
mod length_cache;
mod local;
mod mesh;
mod network;
mod overlay;
mod position;
mod regions;
mod route;

mod route_builder;
mod router;
mod routing_state;
mod slices;
mod straight_run;
mod terrain;
#[cfg(test)]
mod tests;
mod tiling;
mod units;

pub(crate) use atlas::*;
pub(crate) use floor::{Floor, OpenDisc};
pub(crate) use grid::*;
pub(crate) use mesh::{Mesh, MeshBuilder, MeshFault, OpenMesh};
pub(crate) use network::*;
pub(crate) use overlay::Link;
pub(crate) use position::*;
pub(crate) use route::{Route, RouteSegment};
pub(crate) use router::{ROUTING_VERSION, Router, TimedLinks};
pub(crate) use routing_state::*;
pub(crate) use terrain::*;
pub(crate) use tiling::{CellShape, Layout, Tiling};
pub(crate) use units::*;
