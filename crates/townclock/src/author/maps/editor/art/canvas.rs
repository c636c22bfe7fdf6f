//! Collects the pieces of a map's picture, within bounds that a browser can hold.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::{MapArt, OpenImage, Picture};
use crate::author::files::FileLoader;
use crate::author::maps::editor::transform::{Transform, Vector};
use crate::author::report::Report;
use crate::text::{Code, Finding, Span};

const MOST_SPRITES: usize = 1 << 22;
/// Of all pictures together.
const MOST_PIXELS: u64 = 1 << 27;

/// Red, green, blue and alpha.
pub(in crate::author::maps::editor) type Colour = [u8; 4];

pub(in crate::author::maps::editor) struct Canvas<'a, 'f, 'o> {
    pub loader: &'a mut FileLoader<'f>,
    /// Whatever it is told becomes a note.
    pub report: Report,
    pub art: MapArt,
    open: OpenImage<'o>,
    /// By path. One that could not be opened is `None`.
    images: BTreeMap<String, Option<Image>>,
    opened: usize,
    pictures: IndexSet<Picture>,
    pixels: u64,
    /// The bits of each stamp's numbers.
    stamps: IndexSet<[u32; 12]>,
}

#[derive(Clone, Copy)]
pub(in crate::author::maps::editor) struct Image {
    pub index: usize,
    pub size: Vector,
    pub transparent: Option<Colour>,
}

/// What a layer does to the colours of all that is on it.
#[derive(Clone, Copy)]
pub(in crate::author::maps::editor) struct Paint {
    pub opacity: f64,
    pub tint: Colour,
}

impl Paint {
    pub const PLAIN: Self = Self { opacity: 1.0, tint: [u8::MAX; 4] };

    pub fn faded(self, opacity: f64) -> Self {
        Self { opacity: self.opacity * opacity.clamp(0.0, 1.0), ..self }
    }

    pub fn tinted(self, tint: Colour) -> Self {
        let times = |channel: usize| (u32::from(self.tint[channel]) * u32::from(tint[channel]) / 255) as u8;
        Self { tint: [0, 1, 2, 3].map(times), ..self }
    }
}

/// Reads `RRGGBB` or `AARRGGBB`, with a `#` or without.
pub(in crate::author::maps::editor) fn colour(text: &str) -> Option<Colour> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    [6, 8].contains(&digits.len()).then_some([
        red,
        green,
        blue,
        if digits.len() == 6 { u8::MAX } else { alpha },
    ])
}

impl<'a, 'f, 'o> Canvas<'a, 'f, 'o> {
    pub fn new(loader: &'a mut FileLoader<'f>, open: OpenImage<'o>) -> Self {
        Self {
            loader,
            report: Report::default(),
            art: MapArt { unit: 1.0, ..MapArt::default() },
            open,
            images: BTreeMap::new(),
            opened: 0,
            pictures: IndexSet::new(),
            pixels: 0,
            stamps: IndexSet::new(),
        }
    }

    /// Says why something is not drawn.
    pub fn leave_out<T>(&mut self, span: Span, cause: String) -> Option<T> {
        self.report.fail(Finding::new(Code::LeftOut, span, cause))
    }

    /// The image that is named at `named_at`.
    pub fn image(&mut self, name: &str, named_at: Span) -> Option<Image> {
        let path = self.loader.resolve(name, named_at);
        if let Some(&known) = self.images.get(&path) {
            return known;
        }
        let size = self
            .loader
            .confine(&path, named_at, &mut self.report)
            .and_then(|()| (self.open)(&path).map_or_else(|cause| self.leave_out(named_at, cause), Some));
        let image =
            size.map(|size| Image { index: self.opened, size: size.map(f64::from), transparent: None });
        self.opened += usize::from(image.is_some());
        self.images.insert(path, image);
        image
    }

    /// Makes a stamp of a box of an image. `transform` leads from the pixels of that box.
    pub fn stamp(
        &mut self,
        image: Image,
        [corner, size]: [Vector; 2],
        transform: Transform,
        Paint { opacity, tint }: Paint,
    ) -> Option<usize> {
        let picture = Picture { image: image.index, transparent: image.transparent, tint };
        if !self.pictures.contains(&picture) {
            let pixels = self.pixels.saturating_add((image.size[0] * image.size[1]) as u64);
            if pixels > MOST_PIXELS {
                let cause = format!("the map's images have over {} million pixels", MOST_PIXELS / 1_000_000);
                return self.leave_out(Span::default(), cause);
            }
            self.pixels = pixels;
        }
        let picture = self.pictures.insert_full(picture).0;
        let [across, down] = [[1.0, 0.0], [0.0, 1.0]].map(|axis| transform.direction(axis));
        let pairs = [[picture as f64, opacity], corner, size, across, down, transform.point([0.0; 2])];
        let numbers: [f32; 12] = std::array::from_fn(|index| pairs.as_flattened()[index] as f32);
        let is_sound = numbers.iter().all(|number| number.is_finite());
        is_sound.then(|| self.stamps.insert_full(numbers.map(f32::to_bits)).0)
    }

    /// Returns `None` when there is no room for more.
    pub fn put(&mut self, stamp: usize, [x, y]: Vector) -> Option<()> {
        if self.art.sprites.len() >= MOST_SPRITES {
            let cause = format!("only the first {} million tiles are drawn", MOST_SPRITES / 1_000_000);
            return self.leave_out(Span::default(), cause);
        }
        self.art.sprites.push([stamp as f32, x as f32, y as f32]);
        Some(())
    }

    pub fn finish(self) -> MapArt {
        let notes = IndexSet::<String>::from_iter(self.report.finish().into_iter().map(|one| one.message));
        MapArt {
            pictures: self.pictures.into_iter().collect(),
            stamps: self.stamps.into_iter().map(|bits| bits.map(f32::from_bits)).collect(),
            notes: notes.into_iter().collect(),
            ..self.art
        }
    }
}
