//! Every route over a real game's navigation mesh gets its published length.

use std::path::Path;

use anyhow::{Context, ensure};
use townclock::Town;

use super::{Tally, label};
use crate::published_mesh::PublishedMesh;

pub fn check(shared: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let mesh = PublishedMesh::read(shared)?;
    tally.record(&label(shared, &mesh.path), solve(&mesh));
    Ok(())
}

fn solve(mesh: &PublishedMesh) -> anyhow::Result<String> {
    let (town, mut worst) = (Town::new(mesh.content()?)?, 0.0_f64);
    for &([from, to], length) in &mesh.problems {
        let route = town
            .route(("map", from), ("map", to))?
            .with_context(|| format!("no way from {from:?} to {to:?}"))?;
        let lines = route.legs.iter().flat_map(|leg| leg.points.windows(2));
        let drawn = lines.map(|ends| (ends[1][0] - ends[0][0]).hypot(ends[1][1] - ends[0][1])).sum();
        for found in [route.cost, route.length, drawn] {
            worst = worst.max((found / length - 1.0).abs());
            ensure!(worst <= 1e-4, "from {from:?} to {to:?} is {found}, not {length}");
        }
    }
    Ok(format!("{} rows, at worst {worst:.1e} of a length off", mesh.problems.len()))
}
