//! The Mana World's maps as one flat graph, read and searched without the library's help.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use roxmltree::{Document, Node};

use crate::moving_ai::read_text;

/// Costs are in millionths. A warp costs as much as a straight step.
pub const STRAIGHT: u64 = 1_000_000;
const DIAGONAL: u64 = 1_414_214;
const CELL_PIXELS: f64 = 32.0;

/// A cell, numbered across all maps.
pub type Cell = usize;

struct Map {
    name: String,
    first: Cell,
    width: i64,
    height: i64,
}

struct Warp {
    map: usize,
    /// Left, top, right and bottom, in pixels.
    bounds: [f64; 4],
    to: (String, i64, i64),
}

#[derive(Default)]
pub struct FlatWorld {
    maps: Vec<Map>,
    walkable: Vec<bool>,
    pub warps: Vec<(Cell, Cell)>,
    /// For each cell, the cells from which one move leads to it, and what that costs.
    entries: Vec<Vec<(Cell, u64)>>,
}

impl FlatWorld {
    pub fn read(paths: &[PathBuf]) -> anyhow::Result<FlatWorld> {
        let (mut world, mut warps) = (FlatWorld::default(), Vec::new());
        for path in paths {
            warps.extend(world.add_map(path).with_context(|| path.display().to_string())?);
        }
        world.entries = (0..world.walkable.len()).map(|cell| world.neighbours(cell)).collect();
        for Warp { map, bounds: [left, top, right, bottom], to } in warps {
            let Some(to) = world.cell(&to.0, to.1, to.2) else { continue };
            let map = &world.maps[map];
            let centre = |cell: i64| (cell as f64 + 0.5) * CELL_PIXELS;
            for y in (0..map.height).filter(|&y| (top..bottom).contains(&centre(y))) {
                for x in (0..map.width).filter(|&x| (left..right).contains(&centre(x))) {
                    if let Some(from) = world.cell(&map.name, x, y) {
                        world.warps.push((from, to));
                        world.entries[to].push((from, STRAIGHT));
                    }
                }
            }
        }
        Ok(world)
    }

    fn add_map(&mut self, path: &Path) -> anyhow::Result<Vec<Warp>> {
        let text = read_text(path)?;
        let document = Document::parse(&text)?;
        let root = document.root_element();
        let name = path.file_stem().context("no file name")?.to_string_lossy().into();
        let map = Map {
            name,
            first: self.walkable.len(),
            width: number(root, "width")?,
            height: number(root, "height")?,
        };
        let is_collision =
            |node: &Node| node.has_tag_name("layer") && node.attribute("name") == Some("Collision");
        let layer = root.descendants().find(is_collision).context("no Collision layer")?;
        let tiles = layer.children().find(|node| node.has_tag_name("data")).and_then(|data| data.text());
        self.walkable.extend(tiles.context("no tiles")?.split(',').map(|tile| tile.trim() == "0"));
        ensure!(
            self.walkable.len() - map.first == (map.width * map.height) as usize,
            "wrong number of tiles"
        );
        let index = self.maps.len();
        self.maps.push(map);
        let warp = |object: Node| {
            let property = |name| {
                let found = object.descendants().skip(1).find(|node| node.attribute("name") == Some(name));
                found.with_context(|| format!("a warp has no {name}"))
            };
            let (left, top): (f64, f64) = (number(object, "x")?, number(object, "y")?);
            let (width, height): (f64, f64) = (number(object, "width")?, number(object, "height")?);
            let to_map = property("dest_map")?.attribute("value").unwrap_or_default().into();
            let to = (to_map, number(property("dest_x")?, "value")?, number(property("dest_y")?, "value")?);
            Ok(Warp { map: index, bounds: [left, top, left + width, top + height], to })
        };
        root.descendants().filter(|node| node.attribute("type") == Some("warp")).map(warp).collect()
    }

    fn neighbours(&self, cell: Cell) -> Vec<(Cell, u64)> {
        let (map, x, y) = self.place(cell);
        let moves = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
        let step = |(dx, dy): (i64, i64)| {
            self.cell(map, x + dx, y).and(self.cell(map, x, y + dy))?;
            Some((self.cell(map, x + dx, y + dy)?, if dx * dy == 0 { STRAIGHT } else { DIAGONAL }))
        };
        moves.into_iter().filter(|_| self.walkable[cell]).filter_map(step).collect()
    }

    /// None unless one can stand there.
    pub fn cell(&self, map: &str, x: i64, y: i64) -> Option<Cell> {
        let map = self.maps.iter().find(|other| other.name == map)?;
        let inside = (0..map.width).contains(&x) && (0..map.height).contains(&y);
        inside.then(|| map.first + (y * map.width + x) as usize).filter(|&cell| self.walkable[cell])
    }

    pub fn place(&self, cell: Cell) -> (&str, i64, i64) {
        let map = &self.maps[self.maps.partition_point(|map| map.first <= cell) - 1];
        let index = (cell - map.first) as i64;
        (&map.name, index % map.width, index / map.width)
    }

    /// Dijkstra: the least cost from every cell to `goal`.
    pub fn costs_to(&self, goal: Cell) -> Vec<Option<u64>> {
        let mut costs = vec![None; self.walkable.len()];
        costs[goal] = Some(0);
        let mut open = BinaryHeap::from([Reverse((0, goal))]);
        while let Some(Reverse((cost, cell))) = open.pop() {
            for &(before, step) in &self.entries[cell] {
                if costs[before].is_none_or(|known| cost + step < known) {
                    costs[before] = Some(cost + step);
                    open.push(Reverse((cost + step, before)));
                }
            }
        }
        costs
    }

    /// The largest set of cells that all reach each other.
    pub fn mainland(&self) -> Vec<Cell> {
        let cells = (0..self.walkable.len()).filter(|&cell| self.walkable[cell]);
        let mut exits = vec![Vec::new(); self.walkable.len()];
        for cell in cells {
            self.entries[cell].iter().for_each(|&(before, _)| exits[before].push(cell));
        }
        let mut largest = Vec::new();
        for &(_, arrival) in &self.warps {
            if largest.binary_search(&arrival).is_err() {
                let back = self.costs_to(arrival);
                let out = pathfinding::prelude::bfs_reach(arrival, |&cell| exits[cell].iter().copied());
                let mut both: Vec<Cell> = out.filter(|&cell| back[cell].is_some()).collect();
                both.sort_unstable();
                largest = std::cmp::max_by_key(largest, both, Vec::len);
            }
        }
        largest
    }
}

fn number<T: std::str::FromStr>(node: Node, attribute: &str) -> anyhow::Result<T> {
    let parsed = node.attribute(attribute).and_then(|text| text.parse().ok());
    parsed.with_context(|| format!("<{}> has no number `{attribute}`", node.tag_name().name()))
}
