//! Times the proof, and one-off routes beside the `pathfinding` crate's A*, in one run.

mod grids;
mod network;
mod proof;
mod race;

use std::alloc::System;
use std::path::Path;

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use self::grids::{Ground, Rules};
use self::race::{Course, race};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const PUBLISHED: [&str; 4] = ["arena2", "brc202d", "Berlin_0_256", "32room_000"];

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Table {
    Proof,
    Routes,
}

pub fn run(shared: Option<&Path>, only: Option<Table>) -> anyhow::Result<()> {
    match only {
        Some(Table::Proof) => proof::run(),
        Some(Table::Routes) => routes(shared),
        None => {
            proof::run()?;
            println!();
            routes(shared)
        }
    }
}

fn routes(shared: Option<&Path>) -> anyhow::Result<()> {
    let grounds = match shared {
        Some(shared) => {
            let read = |name| Ground::read(&shared.join("data/movingai"), name);
            PUBLISHED.into_iter().map(read).collect::<Result<_, _>>()?
        }
        None => {
            println!("No data folder was given, so the maps are generated.\n");
            vec![Ground::rooms(), Ground::city()]
        }
    };
    println!(
        "| Work | Routes | Ours, µs | A*, µs | Times faster | First route, ms | Longest route, ms | Memory, MB |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for rules in [Rules::EightMoves, Rules::FourMoves, Rules::TerrainCosts, Rules::Blocking] {
        for ground in &grounds {
            report(&mut ground.course(rules))?;
        }
    }
    report(&mut network::Roads::new())
}

fn report(course: &mut impl Course) -> anyhow::Result<()> {
    let result = race(course)?;
    let micros = |total: std::time::Duration| total.as_secs_f64() * 1e6 / result.routes as f64;
    println!(
        "| {} | {} | {:.1} | {:.0} | {:.1} | {:.1} | {:.1} | {:.1} |",
        course.name(),
        result.routes,
        micros(result.ours),
        micros(result.theirs),
        result.theirs.div_duration_f64(result.ours),
        result.first.as_secs_f64() * 1e3,
        result.longest.as_secs_f64() * 1e3,
        result.bytes as f64 / 1e6,
    );
    Ok(())
}

fn bytes_in_use() -> isize {
    let stats = HEAP.stats();
    stats.bytes_allocated as isize - stats.bytes_deallocated as isize
}
