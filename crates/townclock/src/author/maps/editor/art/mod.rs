//! What an editor draws of a map, as a list of pieces of images. The images themselves are for the caller to open.

mod canvas;

pub(super) use canvas::{Canvas, Image, Paint, colour};

use super::{ldtk, tiled};
use crate::author::files::FileLoader;
use crate::text::Span;

/// Takes an image's path, and returns its width and height, or a sentence on why it cannot be shown.
pub type OpenImage<'a> = &'a mut dyn FnMut(&str) -> Result<[u32; 2], String>;

/// A map's picture, in its editor's pixels.
#[derive(Default)]
pub struct MapArt {
    /// The middle of cell 0,0.
    pub origin: [f64; 2],
    /// The side of a square that is as large as a cell.
    pub unit: f64,
    /// Red, green, blue and alpha.
    pub background: Option<[u8; 4]>,
    /// The images, as they are to be coloured.
    pub pictures: Vec<Picture>,
    /// Each is a picture's index, an opacity, a box of the picture as x, y, width and height, and the six numbers of the
    /// affine transform that places that box, column by column.
    pub stamps: Vec<[f32; 12]>,
    /// From the bottom up. Each is a stamp's index, and how far it is moved in x and y.
    pub sprites: Vec<[f32; 3]>,
    /// What could not be drawn, and why.
    pub notes: Vec<String>,
}

/// An image, as it is to be coloured.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Picture {
    /// Its index among the images that could be opened.
    pub image: usize,
    /// The colour that stands for none.
    pub transparent: Option<[u8; 4]>,
    /// The colour by which each pixel is multiplied.
    pub tint: [u8; 4],
}

/// The shape that an editor gives to cells, in [units](MapArt::unit).
pub struct EditorGrid {
    /// The steps along x and y. For hexagonal and staggered maps, they are those of the doubled coordinates.
    pub axes: [[f64; 2]; 2],
    /// In order, about a cell's middle.
    pub corners: Vec<[f64; 2]>,
}

/// `map` is where a world's name is written. Returns `None` for square cells.
pub(in crate::author) fn grid(map: Span, loader: &FileLoader) -> Option<EditorGrid> {
    is_whole_file(map).then(|| tiled::art::grid(&loader.file(map.file)))?
}

/// `size` is that of the world's grid.
pub(in crate::author) fn draw(map: Span, size: [u32; 2], loader: &mut FileLoader, open: OpenImage) -> MapArt {
    let file = loader.file(map.file);
    let mut canvas = Canvas::new(loader, open);
    match is_whole_file(map) {
        true => tiled::art::draw(&file, &mut canvas),
        false => ldtk::art::draw(&file, map, size, &mut canvas),
    };
    canvas.finish()
}

/// A map of Tiled is named by its file, and a level of LDtk by a text within its project.
fn is_whole_file(map: Span) -> bool {
    map.end == 0
}
