//! Random maps have their walls where Tiled's own `tmxrasterizer` draws their tiles, shapes and objects.
//!
//! Each tile's image is blue, and red under its collision shape. A cell is compared by the pixels around its centre.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use fastrand::Rng;
use serde_json::{Value, json};
use townclock::Town;

use super::{Tally, editor_maps};
use crate::{cargo, files, tools};

const MAPS: u64 = 8;
/// Each thing has a square of cells to itself, so that none hides another.
const PLOT: usize = 20;
const PLOTS_A_SIDE: usize = 3;
const SIDE: usize = PLOT * PLOTS_A_SIDE;
const CELL: [usize; 2] = [32, 16];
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

type PixelTest = fn(&[u8]) -> bool;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Thing {
    PaintedTile,
    TileObject,
    Shape,
}

pub fn check(_: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    tools::require(&[("tiled", "tmxrasterizer")])?;
    let folder = files::empty_folder(cargo::target().join("tiled-drawing"))?;
    for orientation in ["orthogonal", "isometric"] {
        for thing in [Thing::PaintedTile, Thing::TileObject, Thing::Shape] {
            let walls = (0..MAPS)
                .map(|seed| compare(&folder, orientation, thing, seed).context(format!("seed {seed}")));
            let verdict = walls
                .sum::<anyhow::Result<usize>>()
                .map(|walls| format!("{walls} walls are where Tiled draws them"));
            tally.record(&format!("{orientation} maps of {thing:?}s"), verdict);
        }
    }
    Ok(())
}

/// Returns how many walls were compared.
fn compare(folder: &Path, orientation: &str, thing: Thing, seed: u64) -> anyhow::Result<usize> {
    let (map, drawn) = (folder.join("map.tmx"), folder.join("map.ppm"));
    files::write(&map, random_map(folder, orientation, thing, &mut Rng::with_seed(seed))?)?;
    let mut rasterizer = Command::new("tmxrasterizer");
    tools::succeed(
        rasterizer.env("QT_QPA_PLATFORM", "offscreen").arg("--no-smoothing").args([&map, &drawn]),
    )?;
    let picture = Picture::read(&drawn)?;
    let centre = |x: usize, y: usize| match orientation {
        "isometric" => [(SIDE + x - y) * CELL[0] / 2, (x + y + 1) * CELL[1] / 2],
        _ => [x * CELL[0] + CELL[0] / 2, y * CELL[1] + CELL[1] / 2],
    };
    let mut rules: Vec<(Value, PixelTest)> = Vec::new();
    if thing != Thing::Shape {
        rules.push((json!({"shapes": true}), |pixel| pixel[0] > 0));
    }
    // An isometric tile stands upright, so its picture is not the ground that it covers.
    if thing == Thing::Shape || orientation == "orthogonal" {
        rules.push((json!({"layers": "*"}), |pixel| pixel != [0; 3]));
    }
    let mut walls = 0;
    for (rule, is_wall) in rules {
        let town = Town::new(editor_maps::read("tiled", &[&map], json!({"blocked": rule}), json!({}))?)?;
        for (x, y) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| (x, y))) {
            let Some(wanted) = picture.agreed_around(centre(x, y), is_wall) else { continue };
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

fn random_map(folder: &Path, orientation: &str, thing: Thing, dice: &mut Rng) -> anyhow::Result<String> {
    let (mut tilesets, mut layers) = (String::new(), String::new());
    let unit = if orientation == "isometric" { [CELL[1]; 2] } else { CELL };
    for plot in 0..PLOTS_A_SIDE * PLOTS_A_SIDE {
        let cell = [plot % PLOTS_A_SIDE, plot / PLOTS_A_SIDE].map(|index| index * PLOT + PLOT / 2);
        let (gid, flips) = (plot + 1, dice.usize(0..8) << 29);
        tilesets += &random_tileset(folder, gid, dice)?;
        // Tiled's picture begins further out if an offset is negative.
        let offset = format!(r#"offsetx="{}" offsety="{}""#, dice.u8(0..12), dice.u8(0..12));
        let [x, y] = [0, 1].map(|axis| cell[axis] * unit[axis] + dice.usize(0..16));
        let (width, height, any_angle) = (dice.u8(80..100), dice.u8(80..100), dice.i16(-180..180));
        let rotation = dice.choice([0, 90, any_angle]).unwrap_or(0);
        let object =
            format!(r#"<object x="{x}" y="{y}" width="{width}" height="{height}" rotation="{rotation}""#);
        let layer = match thing {
            Thing::PaintedTile => {
                let mut tiles = vec![String::from("0"); SIDE * SIDE];
                tiles[cell[1] * SIDE + cell[0]] = (gid | flips).to_string();
                format!(
                    r#"<layer width="{SIDE}" height="{SIDE}" {offset}><data encoding="csv">{}</data></layer>"#,
                    tiles.join(",")
                )
            }
            Thing::TileObject => {
                format!(r#"<objectgroup {offset}>{object} gid="{}"/></objectgroup>"#, gid | flips)
            }
            Thing::Shape => {
                let shape = ["", "<ellipse/>", r#"<polygon points="0,0 70,-20 30,10 50,60"/>"#][plot % 3];
                format!(r##"<objectgroup color="#00ff00" {offset}>{object}>{shape}</object></objectgroup>"##)
            }
        };
        layers += &format!("<group {offset}>{layer}</group>\n");
    }
    let [width, height] = CELL;
    Ok(format!(
        r#"<map orientation="{orientation}" width="{SIDE}" height="{SIDE}" tilewidth="{width}" tileheight="{height}">
{tilesets}{layers}</map>"#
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

struct Picture {
    width: usize,
    /// Red, green and blue, row by row.
    pixels: Vec<u8>,
}

impl Picture {
    fn read(path: &Path) -> anyhow::Result<Self> {
        let bytes = std::fs::read(path)?;
        let parts: Vec<&[u8]> = bytes.splitn(5, u8::is_ascii_whitespace).collect();
        let [b"P6", width, _, b"255", pixels] = parts[..] else {
            anyhow::bail!("{} is no PPM", path.display())
        };
        Ok(Self { width: str::from_utf8(width)?.parse()?, pixels: pixels.into() })
    }

    /// `None` near an edge, where the width of the outline decides.
    fn agreed_around(&self, [x, y]: [usize; 2], test: PixelTest) -> Option<bool> {
        let mut verdicts = (y - 5..y + 5)
            .flat_map(|y| (x - 5..x + 5).map(move |x| 3 * (y * self.width + x)))
            .map(|at| test(&self.pixels[at..at + 3]));
        let first = verdicts.next()?;
        verdicts.all(|verdict| verdict == first).then_some(first)
    }
}
