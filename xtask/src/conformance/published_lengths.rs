//! Every row of every Moving AI scenario gets its published length.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, ensure};
use townclock::{Content, Town};

use super::{Tally, files, label};
use crate::moving_ai::{Cell, Problem, problems, read_text};

const TOWN: &str = r#"{"format": 1, "worlds": [{"id": "map", "grid": {"file": "the.map"}}]}"#;

pub fn check(shared: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    for scenario in files(&shared.join("data/movingai"), "scen")? {
        tally.record(&label(shared, &scenario), solve(&scenario));
    }
    Ok(())
}

fn solve(scenario: &Path) -> anyhow::Result<String> {
    let map = read_text(&scenario.with_extension(""))?;
    let town =
        Town::new(Content::read(&BTreeMap::from([("town.json", TOWN), ("the.map", &map)]), "town.json")?)?;
    let problems = problems(scenario)?;
    for &Problem { line, from, to, length } in &problems {
        let at = |cell: Cell| ("map", cell.map(f64::from));
        let route =
            town.route(at(from), at(to))?.with_context(|| format!("line {line}: no way was found"))?;
        let segments = route.legs.iter().flat_map(|leg| leg.points.windows(2));
        let drawn = segments.map(|ends| (ends[1][0] - ends[0][0]).hypot(ends[1][1] - ends[0][1])).sum();
        // The files round to six figures, and some were made with a coarser root of 2.
        let tolerance = (length * 1e-5).max(0.006);
        for (what, found) in [("cost", route.cost), ("length", route.length), ("drawn length", drawn)] {
            ensure!((found - length).abs() <= tolerance, "line {line}: the {what} is {found}, not {length}");
        }
    }
    Ok(format!("{} rows", problems.len()))
}
