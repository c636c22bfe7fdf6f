//! The shapes of a map's objects, and the cells that they cover. Lengths are millionths of a pixel.

use std::ops::Range;

use crate::space::UNIT;

/// The scale of sines and cosines.
const ONE: i128 = 1_000_000_000_000_000;
/// Half a turn in radians, times [`ONE`].
const PI: i128 = 3_141_592_653_589_793;

/// Every length is within a thousand million pixels, so that no product overflows.
pub(super) struct Outline {
    pub origin: [i64; 2],
    /// Millionths of a degree, clockwise about the origin.
    pub rotation: i64,
    pub figure: Figure,
}

/// Relative to the origin, before rotation.
#[cfg_attr(not(feature = "tiled"), expect(dead_code, reason = "LDtk has only rectangles"))]
pub(super) enum Figure {
    Point,
    Rectangle {
        corner: [i64; 2],
        size: [i64; 2],
    },
    Ellipse {
        size: [i64; 2],
    },
    Polygon(Vec<[i64; 2]>),
    /// It has no inside, and so covers nothing.
    Line,
}

impl Outline {
    /// The columns and the rows of a grid that [`Outline::cells`] has to look at.
    pub fn reach(&self, cell_size: [i64; 2], grid_size: [u32; 2]) -> [Range<u32>; 2] {
        let turn = sine_and_cosine(self.rotation);
        let corners: Vec<[i64; 2]> =
            self.figure.corners().into_iter().map(|corner| rotate(corner, turn)).collect();
        [0, 1].map(|axis| {
            let cells =
                corners.iter().map(|corner| (self.origin[axis] + corner[axis]).div_euclid(cell_size[axis]));
            let within = |cell: Option<i64>| cell.unwrap_or(0).clamp(0, grid_size[axis].into()) as u32;
            within(cells.clone().min())..within(cells.max().map(|last| last + 1))
        })
    }

    /// The column and the row of the middle of the box around it, on the map or not.
    pub fn middle_cell(&self, cell_size: [i64; 2]) -> [i64; 2] {
        let corners = self.figure.corners();
        let middle = [0, 1].map(|axis| {
            let along = || corners.iter().map(|corner| corner[axis]);
            along().min().unwrap_or(0).midpoint(along().max().unwrap_or(0))
        });
        let middle = rotate(middle, sine_and_cosine(self.rotation));
        [0, 1].map(|axis| (self.origin[axis] + middle[axis]).div_euclid(cell_size[axis]))
    }

    /// The cells whose centres it holds, row by row. A point covers the cell that it is in.
    pub fn cells(&self, cell_size: [i64; 2], grid_size: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
        let ([columns, rows], turn_back) =
            (self.reach(cell_size, grid_size), sine_and_cosine(-self.rotation));
        rows.flat_map(move |row| columns.clone().map(move |column| [column, row])).filter(move |cell| {
            let centre = [0, 1].map(|axis| {
                i64::from(cell[axis]) * cell_size[axis] + cell_size[axis] / 2 - self.origin[axis]
            });
            self.figure.holds(rotate(centre, turn_back))
        })
    }
}

impl Figure {
    /// Points whose hull holds the figure.
    pub fn corners(&self) -> Vec<[i64; 2]> {
        let around = |[x, y]: [i64; 2], [width, height]: [i64; 2]| {
            vec![[x, y], [x + width, y], [x, y + height], [x + width, y + height]]
        };
        match self {
            Self::Point => vec![[0, 0]],
            Self::Rectangle { corner, size } => around(*corner, *size),
            Self::Ellipse { size } => around([0, 0], *size),
            Self::Polygon(points) => points.clone(),
            Self::Line => Vec::new(),
        }
    }

    /// A point on a top or left edge is inside and one on a bottom or right edge is not, so that neighbours
    /// never share a cell.
    fn holds(&self, point: [i64; 2]) -> bool {
        let within = |corner: [i64; 2], size: [i64; 2]| {
            (0..2).all(|axis| (0..size[axis]).contains(&(point[axis] - corner[axis])))
        };
        match self {
            Self::Point => true,
            Self::Rectangle { corner, size } => within(*corner, *size),
            Self::Ellipse { size } => {
                let part = |axis: usize| {
                    (i128::from(2 * point[axis] - size[axis]) * ONE / i128::from(size[axis])).pow(2)
                };
                within([0, 0], *size) && part(0) + part(1) <= ONE * ONE
            }
            Self::Polygon(corners) => {
                let sides = corners.iter().zip(corners.iter().cycle().skip(1));
                sides.filter(|&(&from, &to)| passes_right_of(point, from, to)).count() % 2 == 1
            }
            Self::Line => false,
        }
    }
}

fn passes_right_of(point: [i64; 2], from: [i64; 2], to: [i64; 2]) -> bool {
    let (top, bottom) = if from[1] < to[1] { (from, to) } else { (to, from) };
    let from_top = |other: [i64; 2], axis: usize| i128::from(other[axis] - top[axis]);
    (top[1]..bottom[1]).contains(&point[1])
        && from_top(point, 0) * from_top(bottom, 1) < from_top(bottom, 0) * from_top(point, 1)
}

fn rotate(point: [i64; 2], [sine, cosine]: [i128; 2]) -> [i64; 2] {
    let [x, y] = point.map(i128::from);
    [x * cosine - y * sine, x * sine + y * cosine].map(|axis| (axis / ONE) as i64)
}

/// By series and in whole numbers, since the system's own differ from one CPU to the next. Right angles
/// are exact.
fn sine_and_cosine(degrees: i64) -> [i128; 2] {
    let (quarter, degrees) = (90 * UNIT, degrees.rem_euclid(360 * UNIT));
    let radians = i128::from(degrees % quarter) * PI / i128::from(2 * quarter);
    let (mut sums, mut term) = ([0, 0], ONE);
    for power in 0..24 {
        sums[1 - power % 2] += if power % 4 < 2 { term } else { -term };
        term = term * radians / ONE / (power as i128 + 1);
    }
    (0..degrees / quarter).fold(sums, |[sine, cosine], _| [cosine, -sine])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws an outline whose lengths are whole pixels on a grid of 4 by 3 cells of 10 pixels.
    fn drawn(origin: [i64; 2], degrees: i64, figure: Figure) -> String {
        let outline = Outline { origin: pixels(origin), rotation: degrees * UNIT, figure };
        let mut rows = [['.'; 4]; 3];
        outline.cells(pixels([10, 10]), [4, 3]).for_each(|[x, y]| rows[y as usize][x as usize] = '#');
        rows.map(String::from_iter).join(" ")
    }

    fn pixels(point: [i64; 2]) -> [i64; 2] {
        point.map(|axis| axis * UNIT)
    }

    #[test]
    fn shapes_cover_the_cells_whose_centres_they_hold() {
        let bar = |length| Figure::Rectangle { corner: [0, 0], size: pixels([length, 10]) };
        assert_eq!(drawn([12, -2], 0, bar(20)), ".##. .... ....");
        assert_eq!(drawn([5, 5], 0, bar(20)), "##.. .... ....");
        assert_eq!(drawn([20, 0], 90, bar(20)), ".#.. .#.. ....");
        assert_eq!(drawn([20, 30], -180, bar(90)), ".... .... ##..");
        assert_eq!(drawn([4, -4], 45, bar(40)), "#... .#.. ..#.");
        assert_eq!(drawn([0, 0], 0, Figure::Ellipse { size: pixels([40, 30]) }), ".##. #### .##.");
        let triangle = Figure::Polygon([[0, 0], [32, 0], [0, 32]].map(pixels).into());
        assert_eq!(drawn([0, 0], 0, triangle), "###. ##.. #...");
        assert_eq!(drawn([39, 10], 0, Figure::Point), ".... ...# ....");
        assert_eq!(drawn([-1, 10], 0, Figure::Point), ".... .... ....");
    }
}
