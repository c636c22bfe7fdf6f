//! The rows for one-off routes.

use std::path::Path;
use std::time::Duration;

use super::frames::BUDGET;
use super::grid_peers::{self, Bordered};
use super::grids::{Ground, Rules, Sample};
use super::network::Roads;
use super::race::{Course, Lap, Preparation, WarmUp, time_peer};
use super::table::{self, Amount, Reach};
use crate::godot::Bench;

const PUBLISHED: [&str; 4] = ["arena2", "brc202d", "Berlin_0_256", "32room_000"];
pub const MEAN_OF_MAPS: &str = "Route: 8 moves, mean of the maps";
/// After so many routes, each world here has all the tables that it will get.
const BUSY: usize = 6000;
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
    table::lone("Route that builds a world's tables, at worst", worst.alone.longest, None);
    table::lone("Memory for one world's routes, at worst", Amount::Bytes(worst.alone.bytes as f64), None);
    plain_grids_prepared(&samples, &mut worst)
}

/// Of all the courses so far.
#[derive(Default)]
struct Worst {
    /// With no `prepare`.
    alone: WarmUp,
    call_to_prepare: Duration,
}

impl Worst {
    fn run(&mut self, course: &Course) -> anyhow::Result<Lap> {
        let (lap, WarmUp { longest, bytes }) = course.ours()?;
        self.alone = WarmUp { longest: self.alone.longest.max(longest), bytes: self.alone.bytes.max(bytes) };
        Ok(lap)
    }

    fn run_prepared(&mut self, course: &Course, routes: usize) -> anyhow::Result<(Lap, Preparation)> {
        let (lap, preparation) = course.ours_prepared(routes)?;
        self.call_to_prepare = self.call_to_prepare.max(preparation.longest_call);
        Ok((lap, preparation))
    }
}

fn plain_grids_prepared(samples: &[Sample], worst: &mut Worst) -> anyhow::Result<()> {
    let mut longest = Duration::ZERO;
    for sample in samples {
        let course = sample.under(Rules::EightMoves).course()?;
        longest = longest.max(worst.run_prepared(&course, course.pairs.len())?.1.longest_route);
    }
    table::lone("Slowest route on a plain grid that `prepare` has readied", longest, None);
    let work = "Worst call to `prepare` while it builds tables";
    table::row(work, worst.call_to_prepare, "its budget", BUDGET, Reach::AtMost(2.0));
    Ok(())
}

fn beside_godot(godot: &Bench, samples: &[Sample], worst: &mut Worst) -> anyhow::Result<()> {
    for (rules, reach) in REACHES {
        for grid in samples.iter().map(|sample| sample.under(rules)) {
            let course = grid.course()?;
            let (ours, (theirs, jumps)) = (worst.run(&course)?, grid_peers::a_star_grid(godot, &grid)?);
            let peer = if jumps { "`AStarGrid2D`, jumping" } else { "`AStarGrid2D`" };
            if rules == Rules::TerrainCosts {
                compare(&course, &ours, peer, &theirs, Reach::Listed)?;
                compare_busy(
                    &course,
                    &worst.run_prepared(&course, BUSY)?,
                    peer,
                    &theirs,
                    Reach::Faster(reach),
                )?;
            } else {
                compare(&course, &ours, peer, &theirs, Reach::Faster(reach))?;
            }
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
    let busy = worst.run_prepared(&course, BUSY)?;
    compare_busy(&course, &busy, "`pathfinding`", &theirs, Reach::Listed)?;
    #[cfg(feature = "peers")]
    super::heavy_peers::beside_fast_paths(&roads, &pairs, &course, &busy)?;
    Ok(())
}

/// The row for a world that has answered [`BUSY`] routes, with what its tables cost.
pub fn compare_busy(
    course: &Course,
    (ours, preparation): &(Lap, Preparation),
    peer: &str,
    theirs: &Lap,
    reach: Reach,
) -> anyhow::Result<()> {
    course.check_costs(ours, peer, theirs)?;
    let (time, bytes) = (Amount::from(preparation.time), Amount::Bytes(preparation.bytes as f64));
    let work = format!("Route: {}, busy (prepared in {time}, {bytes})", course.name);
    table::row(&work, ours.each, peer, theirs.each, reach);
    Ok(())
}

fn compare(course: &Course, ours: &Lap, peer: &str, theirs: &Lap, reach: Reach) -> anyhow::Result<()> {
    course.check_costs(ours, peer, theirs)?;
    table::row(&format!("Route: {}", course.name), ours.each, peer, theirs.each, reach);
    Ok(())
}
