//! The rows for one-off routes.

use std::path::Path;
use std::time::Duration;

use super::grid_peers::{self, Bordered};
use super::grids::{Ground, Rules, Sample};
use super::network::Roads;
use super::race::{Course, Lap, WarmUp, time_peer};
use super::table::{self, Amount, Reach};
use crate::godot::Bench;

const PUBLISHED: [&str; 4] = ["arena2", "brc202d", "Berlin_0_256", "32room_000"];
pub const MEAN_OF_MAPS: &str = "Route: 8 moves, mean of the maps";
/// How many times faster than `AStarGrid2D` each should be.
const REACHES: [(Rules, f64); 4] = [
    (Rules::EightMoves, 70.0),
    (Rules::FourMoves, 20.0),
    (Rules::TerrainCosts, 25.0),
    (Rules::Blocking, 5.0),
];

pub fn run(shared: Option<&Path>) -> anyhow::Result<()> {
    let grounds: Vec<_> = match shared {
        Some(shared) => {
            let read = |name| Ground::read(&shared.join("data/movingai"), name);
            PUBLISHED.into_iter().map(read).collect::<Result<_, _>>()?
        }
        None => vec![Ground::rooms(), Ground::city()],
    };
    let samples = grounds.into_iter().map(Ground::sample).collect::<Result<Vec<_>, _>>()?;
    let mut worst = Worst::default();
    if let Some(godot) = Bench::find("the rows beside `AStarGrid2D`")? {
        beside_godot(&godot, &samples, &mut worst)?;
    }
    beside_crates(&samples, &mut worst)?;
    network(&mut worst)?;
    table::lone("Route that builds a world's tables, at worst", worst.0.longest, None);
    table::lone("Memory for one world's routes, at worst", Amount::Bytes(worst.0.bytes as f64), None);
    Ok(())
}

/// Of all the courses so far.
#[derive(Default)]
struct Worst(WarmUp);

impl Worst {
    fn run(&mut self, course: &Course) -> anyhow::Result<Lap> {
        let (lap, WarmUp { longest, bytes }) = course.ours()?;
        self.0 = WarmUp { longest: self.0.longest.max(longest), bytes: self.0.bytes.max(bytes) };
        Ok(lap)
    }
}

fn beside_godot(godot: &Bench, samples: &[Sample], worst: &mut Worst) -> anyhow::Result<()> {
    for (rules, reach) in REACHES {
        for grid in samples.iter().map(|sample| sample.under(rules)) {
            let course = grid.course()?;
            let (ours, (theirs, jumps)) = (worst.run(&course)?, grid_peers::a_star_grid(godot, &grid)?);
            let peer = if jumps { "`AStarGrid2D`, jumping" } else { "`AStarGrid2D`" };
            compare(&course, &ours, peer, &theirs, Reach::Faster(reach))?;
        }
    }
    Ok(())
}

fn beside_crates(samples: &[Sample], worst: &mut Worst) -> anyhow::Result<()> {
    let (mut our_mean, mut their_mean) = (Duration::ZERO, Duration::ZERO);
    for sample in samples {
        let (grid, bordered) = (sample.under(Rules::EightMoves), Bordered::new(&sample.ground.walkable));
        let course = grid.course()?;
        let (ours, theirs) =
            (worst.run(&course)?, time_peer(grid.pairs, |from, to| bordered.a_star(from, to)));
        compare(&course, &ours, "`pathfinding`", &theirs, Reach::Faster(20.0))?;
        our_mean += ours.each / samples.len() as u32;
        their_mean += theirs.each / samples.len() as u32;
    }
    table::row(MEAN_OF_MAPS, our_mean, "`pathfinding`", their_mean, Reach::Listed);
    #[cfg(feature = "peers")]
    super::heavy_peers::beside_grid_pathfinding(samples, our_mean)?;
    Ok(())
}

fn network(worst: &mut Worst) -> anyhow::Result<()> {
    let roads = Roads::new();
    let pairs = roads.pairs();
    let course = roads.course(&pairs)?;
    let (ours, theirs) = (worst.run(&course)?, time_peer(&pairs, |from, to| roads.a_star(from, to)));
    compare(&course, &ours, "`pathfinding`", &theirs, Reach::Faster(5.0))?;
    #[cfg(feature = "peers")]
    super::heavy_peers::beside_fast_paths(&roads, &pairs, &course, &ours)?;
    Ok(())
}

pub fn compare(course: &Course, ours: &Lap, peer: &str, theirs: &Lap, reach: Reach) -> anyhow::Result<()> {
    course.check_costs(ours, peer, theirs)?;
    table::row(&format!("Route: {}", course.name), ours.each, peer, theirs.each, reach);
    Ok(())
}
