//! Examples of each rule, and seeded comparisons with a flat Dijkstra.

mod busy;
mod flat;
mod generate;
mod locating;
mod meshes;
mod purity;
mod rules;
mod shortest;
mod walking;

use std::sync::Arc;

use super::*;

const AMPLE: usize = 64 << 20;
const STEP: u64 = UNIT as u64;

fn site(world: u32, node: u32) -> Site {
    Site { world: WorldId(world), node }
}

fn door(from: Site, to: Site, steps: u64) -> Portal {
    Portal { from, to, one_way: false, length: steps * STEP, is_timed: [false; 2], has_lock: true }
}

fn blocking(sites: impl IntoIterator<Item = Site>) -> RoutingState {
    RoutingState { blocked: sites.into_iter().collect(), ..RoutingState::default() }
}

fn terrain(shape: Shape) -> Terrain {
    Terrain { shape, scale: STEP }
}

/// `#` is a wall, a digit is a cost, and anything else is plain.
fn drawn(moves: Moves, rows: &[&str]) -> Grid {
    let cost = |letter: char| if letter == '#' { 0 } else { letter.to_digit(10).unwrap_or(1) * PLAIN_COST };
    Grid::new(
        [0, 0],
        rows[0].len() as u32,
        rows.len() as u32,
        moves,
        rows.concat().chars().map(cost).collect(),
    )
}

fn open_ground(moves: Moves, width: u32, height: u32) -> Terrain {
    terrain(Shape::Grid(Grid::new([0, 0], width, height, moves, vec![PLAIN_COST; (width * height) as usize])))
}

fn router(atlas: &Atlas, cache_bytes: usize) -> Router {
    Router::new(Arc::new(atlas.clone()), cache_bytes)
}
