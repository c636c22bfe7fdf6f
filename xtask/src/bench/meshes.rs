//! Routes over a real game's navigation mesh, beside `polyanya` and Godot, and over one of ten times its size.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::json;
use townclock::{Content, Town};

use super::race::{BATCH, Course, Lap, ROUNDS, fair_pairs};
use super::table::{self, Reach};
use super::timed;
use crate::files;
use crate::godot::Bench;
use crate::published_mesh::{Point, PublishedMesh};

const COPIES: usize = 10;
/// How far apart the copies lie, in two columns.
const SPACING: f64 = 250.0;

pub fn run(shared: Option<&Path>) -> anyhow::Result<()> {
    let Some(shared) = shared else {
        eprintln!("Leaving out the rows of meshes, which need the outside data.");
        return Ok(());
    };
    let mesh = PublishedMesh::read(shared)?;
    let pairs = mesh.problems.iter().map(|(ends, _)| ends.map(|end| end.map(f64::to_bits)));
    let pairs =
        Vec::from_iter(fair_pairs(pairs, |_, _| true).map(|ends| ends.map(|end| end.map(f64::from_bits))));
    let (course, preparing) = prepared_course(&mesh.town_file(), &pairs)?;
    let (ours, work) = (course.ours()?.0, "Route over a mesh of 3,860 triangles");
    #[cfg(feature = "peers")]
    {
        let theirs = super::heavy_peers::polyanya(&mesh.path, &pairs)?;
        course.check_costs(&ours, "`polyanya`", &theirs)?;
        table::row(work, ours.each, "`polyanya`", theirs.each, Reach::Faster(2.0));
    }
    if let Some(godot) = Bench::find("the row beside `NavigationServer2D`")? {
        table::row(
            work,
            ours.each,
            "`NavigationServer2D`",
            navigation_server(&godot, &mesh, &pairs, &ours)?,
            Reach::Faster(10.0),
        );
    }
    table::lone(
        "Reading and preparing that mesh",
        preparing,
        Some(("under a second", preparing < Duration::from_secs(1))),
    );

    let middles = course.pairs.iter().rev().step_by(BATCH).map(|[from, _]| from.clone());
    let blocked = Course { blocks: middles.collect(), ..course }.ours()?.0;
    table::row(
        "Those routes, with a polygon blocked after every 100",
        blocked.each,
        "none blocked",
        ours.each,
        Reach::Listed,
    );

    let moved = |(index, [from, to]): (usize, &[Point; 2])| {
        [in_copy(*from, index % COPIES), in_copy(*to, index / COPIES % COPIES)]
    };
    let (large, preparing_large) =
        prepared_course(&copies(&mesh), &Vec::from_iter(pairs.iter().enumerate().map(moved)))?;
    table::row(
        "Route over ten copies of it, joined by links",
        large.ours()?.0.each,
        "one",
        ours.each,
        Reach::AtMost(10.0),
    );
    table::row("Reading and preparing those", preparing_large, "one", preparing, Reach::AtMost(15.0));
    Ok(())
}

/// Also returns how long it takes from the text to the first route.
fn prepared_course(town_file: &str, pairs: &[[Point; 2]]) -> anyhow::Result<(Course, Duration)> {
    let pairs = Vec::from_iter(pairs.iter().map(|ends| ends.map(|[x, y]| format!("map/{x},{y}"))));
    let (content, time) = timed(|| {
        let content = std::sync::Arc::new(Content::from_json(town_file)?);
        Town::new(content.clone())?.route(&pairs[0][0], &pairs[0][1])?;
        anyhow::Ok(content)
    });
    Ok((Course { name: "the mesh".into(), content: content?, pairs, blocks: Vec::new() }, time))
}

fn in_copy([x, y]: Point, copy: usize) -> Point {
    [x + (copy % 2) as f64 * SPACING, y + (copy / 2) as f64 * SPACING]
}

/// Each copy has a few links to the one beside it and the one above.
fn copies(mesh: &PublishedMesh) -> String {
    let vertices = Vec::from_iter(
        (0..COPIES).flat_map(|copy| mesh.vertices.iter().map(move |&vertex| in_copy(vertex, copy))),
    );
    let shifted = |first: usize| {
        mesh.polygons.iter().map(move |ring| Vec::from_iter(ring.iter().map(|corner| first + corner)))
    };
    let polygons = Vec::from_iter((0..COPIES).map(|copy| copy * mesh.vertices.len()).flat_map(shifted));
    let mut links = Vec::new();
    for axis in 0..2 {
        let mut points = Vec::from_iter(mesh.problems.iter().flat_map(|(ends, _)| *ends));
        points.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        for copy in (0..COPIES).filter(|copy| [copy % 2, copy / 2][axis] > 0) {
            let ends = points.iter().zip(points.iter().rev()).step_by(10).take(4);
            links.extend(ends.map(|(&near, &far)| [in_copy(near, copy), in_copy(far, copy - 1 - axis)]));
        }
    }
    json!({"format": 1, "worlds": [{"id": "map", "mesh": {"vertices": vertices, "polygons": polygons, "links": links}}]}).to_string()
}

/// Godot's routes are not the shortest, so they need only be no shorter than ours.
fn navigation_server(
    godot: &Bench,
    mesh: &PublishedMesh,
    pairs: &[[Point; 2]],
    ours: &Lap,
) -> anyhow::Result<Duration> {
    let input = godot.folder().join("mesh.json");
    files::write(
        &input,
        json!({"vertices": mesh.vertices, "polygons": mesh.polygons, "pairs": pairs, "rounds": ROUNDS})
            .to_string(),
    )?;
    let answer = godot.run_alone("navigation_server.gd", &input)?;
    let lengths: Vec<f64> = serde_json::from_value(answer["lengths"].clone())?;
    ensure!(lengths.len() == pairs.len(), "Godot has left out some routes");
    for ((theirs, ours), ends) in lengths.iter().zip(&ours.costs).zip(pairs) {
        ensure!(
            ours.is_some_and(|ours| *theirs >= 0.999 * ours),
            "{ends:?} costs {ours:?}, but {theirs} by Godot"
        );
    }
    Ok(Duration::from_secs_f64(answer["seconds"].as_f64().context("Godot gave no time")?))
}
