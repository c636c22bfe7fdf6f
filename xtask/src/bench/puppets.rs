//! The row for puppets in Godot.

use std::time::Duration;

use anyhow::Context;

use super::table::{self, Reach};
use crate::godot::Bench;

pub fn run() -> anyhow::Result<()> {
    let Some(godot) = Bench::find("the row for puppets in Godot")? else { return Ok(()) };
    let answer = godot.run_with_addon("puppets.gd")?;
    let time = |crowd: &str| {
        let time = answer[crowd].as_f64().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        time.with_context(|| format!("puppets.gd printed {answer}"))
    };
    let beside = "nodes that move themselves in GDScript";
    table::row(
        "Frame of 10,000 puppets in Godot",
        time("puppets")?,
        beside,
        time("nodes")?,
        Reach::Faster(3.0),
    );
    Ok(())
}
