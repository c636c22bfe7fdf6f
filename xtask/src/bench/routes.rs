//! The rows for one-off routes.

use std::path::Path;

use super::grids::{Ground, Rules};
use super::network::Roads;
use super::race::{Course, race};
use super::table::{self, Reach};

const PUBLISHED: [&str; 4] = ["arena2", "brc202d", "Berlin_0_256", "32room_000"];

pub fn run(shared: Option<&Path>) -> anyhow::Result<()> {
    let grounds = match shared {
        Some(shared) => {
            let read = |name| Ground::read(&shared.join("data/movingai"), name);
            PUBLISHED.into_iter().map(read).collect::<Result<_, _>>()?
        }
        None => vec![Ground::rooms(), Ground::city()],
    };
    for rules in [Rules::EightMoves, Rules::FourMoves, Rules::TerrainCosts, Rules::Blocking] {
        for ground in &grounds {
            report(&mut ground.course(rules), Reach::Listed)?;
        }
    }
    report(&mut Roads::new(), Reach::Faster(5.0))
}

fn report(course: &mut impl Course, reach: Reach) -> anyhow::Result<()> {
    let (result, name) = (race(course)?, course.name());
    let each = |total: std::time::Duration| total / result.routes as u32;
    table::row(&format!("Route: {name}"), each(result.ours), "`pathfinding`", each(result.theirs), reach);
    table::lone("First route", result.first, None);
    table::lone("Longest route", result.longest, None);
    table::lone("Memory", table::Amount::Bytes(result.bytes as f64), None);
    Ok(())
}
