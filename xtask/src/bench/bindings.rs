//! The rows for a frame through each language, beside Rust's own at its best.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::json;
use townclock::{Content, Observer, Town, Troupe};

use super::table::{self, Reach};
use super::timed;
use crate::cargo::{self, Profile};
use crate::csharp::Dotnet;
use crate::{bevy, files, js, tools};

const SIDE: usize = 100;
/// Each language's own benchmark has these two as well.
const FRAMES: u32 = 3600;
const RUNS: usize = 6;

pub fn run() -> anyhow::Result<()> {
    let dotnet = match js::programs(&[]).and_then(|_| Dotnet::find()) {
        Ok(dotnet) => dotnet,
        Err(lack) => {
            eprintln!("Leaving out the rows for other languages, since {lack:#}.");
            return Ok(());
        }
    };
    let (csharp, js) = (dotnet.install_tests(Profile::Release)?, js::install_tests(Profile::Release)?);
    for (count, size, turns) in [(1_000, "1,000", 5), (10_000, "10,000", 1)] {
        let town = cargo::target().join("bench/square.json");
        files::write(&town, square(count).to_string())?;
        let row = |language: &str, limit, measure: &dyn Fn() -> anyhow::Result<String>| {
            let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
            // They take turns, so that a slow spell of the machine does not fall on one alone.
            for _ in 0..turns {
                let printed = measure()?;
                let numbers =
                    Vec::from_iter(printed.split_whitespace().filter_map(|word| word.parse::<f64>().ok()));
                let (&[seconds, sum], (own, own_sum)) =
                    (numbers.last_chunk().context(printed.clone())?, in_rust(&town)?);
                ensure!(
                    (sum / own_sum - 1.0).abs() < 1e-4,
                    "{language} has the puppets elsewhere: {sum}, not {own_sum}"
                );
                (ours, theirs) = (ours.min(Duration::try_from_secs_f64(seconds)?), theirs.min(own));
            }
            table::row(
                &format!("A frame of {size} puppets in {language}"),
                ours,
                "in Rust",
                theirs,
                Reach::AtMost(limit),
            );
            Ok(())
        };
        row("C#", 1.5, &|| dotnet.run_tests(&csharp, &["frames".into(), town.display().to_string()]))?;
        row("Bevy", 1.5, &|| bevy::bench(&town))?;
        row("JavaScript", 3.0, &|| tools::succeed(js::node(&js).arg("tests/frames.js").arg(&town)))?;
    }
    [csharp, js].into_iter().try_for_each(|home| Ok(std::fs::remove_dir_all(home)?))
}

/// One open square, across which everyone walks all day.
fn square(count: usize) -> serde_json::Value {
    let mut rng = fastrand::Rng::with_seed(1);
    let npcs = Vec::from_iter((0..count).map(|number| {
        let minute = rng.u32(..60);
        let block = |hour| {
            json!({"from": format!("{hour:02}:{minute:02}"), "at": format!("square/{},{}", rng.usize(..SIDE), rng.usize(..SIDE))})
        };
        json!({"id": format!("npc{number}"), "schedules": [{"blocks": Vec::from_iter((6..12).map(block))}]})
    }));
    json!({"format": 1, "speed": 1, "worlds": [{"id": "square", "grid": {"rows": vec![".".repeat(SIDE); SIDE]}}], "npcs": npcs})
}

/// The best time of a frame, and the sum of the puppets' x in the last.
fn in_rust(path: &Path) -> anyhow::Result<(Duration, f64)> {
    let content = std::sync::Arc::new(Content::open(path)?);
    let (mut best, mut sum) = (Duration::MAX, 0.0);
    for _ in 0..RUNS {
        let (mut town, mut troupe) = (Town::new(content.clone())?, Troupe::default());
        town.jump(town.calendar().parse_moment("1 08:00")?)?;
        town.observe("camera", Observer::of("square"))?;
        let mut frame = || {
            town.advance(town.now().plus_millis(1000))?;
            town.take_events().for_each(drop);
            troupe.update(&town);
            sum = std::hint::black_box(troupe.puppets().map(|puppet| puppet.at.position[0]).sum());
            anyhow::Ok(())
        };
        frame()?;
        let (played, time) = timed(|| (0..FRAMES).try_for_each(|_| frame()));
        best = played.map(|()| best.min(time / FRAMES))?;
    }
    Ok((best, sum))
}
