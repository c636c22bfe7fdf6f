//! Random maps have their walls where Tiled's own `tmxrasterizer` draws their tiles, shapes and objects.
//!
//! Each tile's image is blue, and red under its collision shape. A cell is compared by the pixels around its centre.
//! Tiled says where that is too, by drawing a layer with a dot of its own colour on each cell.

use std::path::Path;

use anyhow::{Context, ensure};
use fastrand::Rng;
use serde_json::{Value, json};
use townclock::Town;

use super::tiled_pictures::{Picture, PixelTest};
use super::{Tally, editor_maps};
use crate::{cargo, files, tools};

/// One for each stagger axis and index, finite and infinite.
const MAPS: u64 = 8;
/// Each thing has a square of cells to itself, so that none hides another.
const PLOT: usize = 20;
const PLOTS_A_SIDE: usize = 3;
const SIDE: usize = PLOT * PLOTS_A_SIDE;
/// With the size of a cell.
const ORIENTATIONS: [(&str, [i32; 2]); 4] =
    [("orthogonal", [32, 16]), ("isometric", [32, 16]), ("staggered", [40, 32]), ("hexagonal", [36, 32])];
const HEXAGON_SIDE: i32 = 14;
/// It is odd, so that a row's number is odd where its index is even.
const INFINITE_ORIGIN: [i32; 2] = [-17, -23];
const ALIGNMENTS: [&str; 10] = [
    "unspecified",
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
];

#[derive(Clone, Copy)]
struct Grid {
    orientation: &'static str,
    cell: [i32; 2],
    /// 0 for x, and 1 for y.
    stagger_axis: usize,
    stagger_index: &'static str,
    is_infinite: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Thing {
    PaintedTile,
    TileObject,
    Shape,
}

pub fn check(_: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    tools::require(&[("tiled", "tmxrasterizer")])?;
    let folder = files::empty_folder(cargo::target().join("tiled-drawing"))?;
    for (orientation, cell) in ORIENTATIONS {
        for thing in [Thing::PaintedTile, Thing::TileObject, Thing::Shape] {
            let walls = (0..MAPS).map(|seed| {
                let (stagger_axis, stagger_index) =
                    (seed as usize % 2, ["odd", "even"][seed as usize / 2 % 2]);
                // Tiled 1.8 crops its picture of an infinite isometric map.
                let is_infinite = seed >= 4 && orientation != "isometric";
                let grid = Grid { orientation, cell, stagger_axis, stagger_index, is_infinite };
                compare(&folder, grid, thing, seed).context(format!("seed {seed}"))
            });
            let verdict = walls
                .sum::<anyhow::Result<usize>>()
                .map(|walls| format!("{walls} walls are where Tiled draws them"));
            tally.record(&format!("{orientation} maps of {thing:?}s"), verdict);
        }
    }
    Ok(())
}

/// Returns how many walls were compared.
fn compare(folder: &Path, grid: Grid, thing: Thing, seed: u64) -> anyhow::Result<usize> {
    let map = folder.join("map.tmx");
    files::write(&map, random_map(folder, grid, thing, &mut Rng::with_seed(seed))?)?;
    let picture = Picture::of_layer(&map, "things")?;
    let centres = Vec::from_iter(Picture::of_layer(&map, "centres")?.drawn());
    ensure!(centres.len() == SIDE * SIDE, "Tiled draws {} centres", centres.len());
    let mut rules: Vec<(Value, PixelTest)> = Vec::new();
    if thing != Thing::Shape {
        rules.push((json!({"shapes": true}), |pixel| pixel[0] > 0));
    }
    // Any other tile stands upright, so its picture is not the ground that it covers.
    if thing == Thing::Shape || grid.orientation == "orthogonal" {
        rules.push((json!({"layers": "things"}), |pixel| pixel != [0; 3]));
    }
    let mut walls = 0;
    for (rule, is_wall) in rules {
        let town = Town::new(editor_maps::read("tiled", &[&map], json!({"blocked": rule}), json!({}))?)?;
        for &(centre, colour) in &centres {
            let Some(wanted) = picture.agreed_around(centre, is_wall) else { continue };
            let [x, y] = [0, 1].map(|axis| grid.origin()[axis] + i32::from(colour[axis]));
            let at = format!("map/{x},{y}");
            ensure!(
                town.route(&*at, &*at).is_err() == wanted,
                "by {rule}, Tiled shows that {at} is a wall: {wanted}"
            );
            walls += usize::from(wanted);
        }
    }
    ensure!(walls > 0, "nothing was drawn");
    Ok(walls)
}

fn random_map(folder: &Path, grid: Grid, thing: Thing, dice: &mut Rng) -> anyhow::Result<String> {
    let (mut tilesets, mut layers) = (String::new(), String::new());
    for plot in 0..PLOTS_A_SIDE * PLOTS_A_SIDE {
        let cell = [plot % PLOTS_A_SIDE, plot / PLOTS_A_SIDE].map(|index| index * PLOT + PLOT / 2);
        let (gid, flips) = (plot + 1, dice.usize(0..16) << 28);
        tilesets += &random_tileset(folder, gid, dice)?;
        // Tiled's picture begins further out if an offset is negative.
        let offset = format!(r#"offsetx="{}" offsety="{}""#, dice.u8(0..12), dice.u8(0..12));
        let [x, y] =
            [0, 1].map(|axis| (grid.origin()[axis] + cell[axis] as i32) * grid.pitch(axis) + dice.i32(0..16));
        let (width, height, any_angle) = (dice.u8(80..100), dice.u8(80..100), dice.i16(-180..180));
        let rotation = dice.choice([0, 90, any_angle]).unwrap_or(0);
        let object =
            format!(r#"<object x="{x}" y="{y}" width="{width}" height="{height}" rotation="{rotation}""#);
        let layer = match thing {
            Thing::PaintedTile => {
                let tile = |index| if index == cell[1] * SIDE + cell[0] { gid | flips } else { 0 };
                grid.layer(&format!(r#"name="things" {offset}"#), tile)
            }
            Thing::TileObject => {
                format!(
                    r#"<objectgroup name="things" {offset}>{object} gid="{}"/></objectgroup>"#,
                    gid | flips
                )
            }
            Thing::Shape => {
                let shape = ["", "<ellipse/>", r#"<polygon points="0,0 70,-20 30,10 50,60"/>"#][plot % 3];
                format!(
                    r##"<objectgroup name="things" color="#00ff00" {offset}>{object}>{shape}</object></objectgroup>"##
                )
            }
        };
        layers += &format!("<group {offset}>{layer}</group>\n");
    }
    let first_dot = PLOTS_A_SIDE * PLOTS_A_SIDE + 1;
    tilesets += &dots(folder, first_dot, grid)?;
    layers += &grid.layer(r#"name="centres""#, |index| first_dot + index);
    let Grid { orientation, cell: [width, height], stagger_index, .. } = grid;
    let (axis, infinite) = (["x", "y"][grid.stagger_axis], u8::from(grid.is_infinite));
    Ok(format!(
        r#"<map orientation="{orientation}" width="{SIDE}" height="{SIDE}" tilewidth="{width}" tileheight="{height}"
infinite="{infinite}" staggeraxis="{axis}" staggerindex="{stagger_index}" hexsidelength="{HEXAGON_SIDE}">
{tilesets}{layers}</map>"#
    ))
}

/// A tile of one pixel for each cell, which is drawn at its centre. Red is its column, and green its row.
fn dots(folder: &Path, gid: usize, grid: Grid) -> anyhow::Result<String> {
    let pixels = (0..SIDE * SIDE).flat_map(|index| [(index % SIDE) as u8, (index / SIDE) as u8, 255]);
    let image = Vec::from_iter(format!("P6 {SIDE} {SIDE} 255\n").bytes().chain(pixels));
    files::write(&folder.join("dots.ppm"), image)?;
    let (x, y) = (grid.cell[0] / 2, 1 - grid.cell[1] / 2);
    Ok(format!(
        r#"<tileset firstgid="{gid}" tilewidth="1" tileheight="1"><tileoffset x="{x}" y="{y}"/>
<image source="dots.ppm" width="{SIDE}" height="{SIDE}"/></tileset>"#
    ))
}

/// One tile, whose collision shape is large enough to hold a cell's centre however it lies.
fn random_tileset(folder: &Path, gid: usize, dice: &mut Rng) -> anyhow::Result<String> {
    let [width, height, shape_width, shape_height] =
        [64..90, 64..90, 48..60, 48..60].map(|range| dice.usize(range));
    let [left, top] = [width - shape_width, height - shape_height].map(|room| dice.usize(0..=room));
    let is_shape = |x, y| (left..left + shape_width).contains(&x) && (top..top + shape_height).contains(&y);
    let pixels = (0..width * height)
        .flat_map(|index| if is_shape(index % width, index / width) { [255, 0, 0] } else { [0, 0, 255] });
    let image: Vec<u8> = format!("P6 {width} {height} 255\n").bytes().chain(pixels).collect();
    files::write(&folder.join(format!("{gid}.ppm")), image)?;
    let (alignment, x, y) = (dice.choice(ALIGNMENTS).unwrap_or_default(), dice.i8(-12..12), dice.i8(-12..12));
    let image = format!(r#"<image source="{gid}.ppm" width="{width}" height="{height}"/>"#);
    // A sheet of tiles gives their size, and in a collection each has its own.
    let (size, of_sheet, of_tile) =
        if dice.bool() { ([width, height], &*image, "") } else { ([99, 99], "", &*image) };
    Ok(format!(
        r#"<tileset firstgid="{gid}" tilewidth="{}" tileheight="{}" objectalignment="{alignment}"><tileoffset x="{x}" y="{y}"/>{of_sheet}
<tile id="0">{of_tile}<objectgroup><object x="{left}" y="{top}" width="{shape_width}" height="{shape_height}"/></objectgroup></tile></tileset>
"#,
        size[0], size[1]
    ))
}

impl Grid {
    fn origin(self) -> [i32; 2] {
        if self.is_infinite { INFINITE_ORIGIN } else { [0; 2] }
    }

    /// What one cell adds to an object's coordinate.
    fn pitch(self, axis: usize) -> i32 {
        match self.orientation {
            "isometric" => self.cell[1],
            "staggered" if axis == self.stagger_axis => self.cell[axis] / 2,
            "hexagonal" if axis == self.stagger_axis => self.cell[axis].midpoint(HEXAGON_SIDE),
            _ => self.cell[axis],
        }
    }

    /// `tile` gives the tile of each cell, row by row.
    fn layer(self, attributes: &str, tile: impl Fn(usize) -> usize) -> String {
        let mut tiles = Vec::from_iter((0..SIDE * SIDE).map(|index| tile(index).to_string())).join(",");
        let ([x, y], size) = (self.origin(), format!(r#"width="{SIDE}" height="{SIDE}""#));
        if self.is_infinite {
            tiles = format!(r#"<chunk x="{x}" y="{y}" {size}>{tiles}</chunk>"#);
        }
        format!(r#"<layer {size} {attributes}><data encoding="csv">{tiles}</data></layer>"#)
    }
}
