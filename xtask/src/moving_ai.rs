//! The Moving AI benchmark files, read without the library's help.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};

pub type Cell = [u32; 2];

/// One row of a `.scen` file.
pub struct Problem {
    pub line: usize,
    pub from: Cell,
    pub to: Cell,
    pub length: f64,
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn problems(scenario: &Path) -> anyhow::Result<Vec<Problem>> {
    let text = read_text(scenario)?;
    let rows = (1..).zip(text.lines()).skip(1).filter(|(_, row)| !row.trim().is_empty());
    let problem = |(line, row): (usize, &str)| {
        let place = || format!("{}:{line}: expected two cells and a length", scenario.display());
        let fields: Vec<&str> = row.split_whitespace().collect();
        let [x0, y0, x1, y1, length] = fields.last_chunk().with_context(place)?;
        let cell = |x: &str, y: &str| Some([x.parse().ok()?, y.parse().ok()?]);
        let parsed =
            || Some(Problem { line, from: cell(x0, y0)?, to: cell(x1, y1)?, length: length.parse().ok()? });
        parsed().with_context(place)
    };
    let problems: Vec<Problem> = rows.map(problem).collect::<Result<_, _>>()?;
    ensure!(!problems.is_empty(), "{} has no rows", scenario.display());
    Ok(problems)
}

/// Whether each cell is walkable, row by row.
pub fn walkable(map: &Path) -> anyhow::Result<Vec<Vec<bool>>> {
    let text = read_text(map)?;
    let rows = text.lines().skip_while(|line| line.trim() != "map").skip(1).filter(|row| !row.is_empty());
    let rows: Vec<Vec<bool>> =
        rows.map(|row| row.chars().map(|cell| ".GS".contains(cell)).collect()).collect();
    ensure!(!rows.is_empty(), "{} has no rows", map.display());
    Ok(rows)
}
