//! Maps as Tiled's own `tmxrasterizer` draws them.

use std::path::Path;
use std::process::Command;

use crate::tools;

pub type PixelTest = fn(&[u8]) -> bool;

pub struct Picture {
    width: usize,
    /// Red, green and blue, row by row. Where nothing is drawn it is black.
    pixels: Vec<u8>,
}

/// Returns a file of the format with this extension, which is left beside the map too.
pub fn rasterize(map: &Path, layer: &str, extension: &str) -> anyhow::Result<Vec<u8>> {
    let (mut rasterizer, path) =
        (Command::new("tmxrasterizer"), map.with_extension(format!("drawn.{extension}")));
    rasterizer.env("QT_QPA_PLATFORM", "offscreen");
    rasterizer.args(["--no-smoothing", "--ignore-visibility", "--show-layer", layer]);
    tools::succeed(rasterizer.args([map, &path]))?;
    Ok(std::fs::read(&path)?)
}

impl Picture {
    /// Draws the layers of one name.
    pub fn of_layer(map: &Path, layer: &str) -> anyhow::Result<Self> {
        let bytes = rasterize(map, layer, "ppm")?;
        let parts: Vec<&[u8]> = bytes.splitn(5, u8::is_ascii_whitespace).collect();
        let [b"P6", width, _, b"255", pixels] = parts[..] else {
            anyhow::bail!("the picture of {} is no PPM", map.display())
        };
        Ok(Self { width: str::from_utf8(width)?.parse()?, pixels: pixels.into() })
    }

    /// Each pixel that is not black, with its position.
    pub fn drawn(&self) -> impl Iterator<Item = ([usize; 2], [u8; 3])> {
        let drawn = self.pixels.as_chunks().0.iter().enumerate().filter(|(_, colour)| **colour != [0; 3]);
        drawn.map(|(index, &colour)| ([index % self.width, index / self.width], colour))
    }

    /// `None` near an edge, where the width of the outline decides.
    pub fn agreed_around(&self, [x, y]: [usize; 2], test: PixelTest) -> Option<bool> {
        let mut verdicts = (y - 5..y + 5)
            .flat_map(|y| (x - 5..x + 5).map(move |x| 3 * (y * self.width + x)))
            .map(|at| test(&self.pixels[at..at + 3]));
        let first = verdicts.next()?;
        verdicts.all(|verdict| verdict == first).then_some(first)
    }
}
