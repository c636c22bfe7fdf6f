//! The shapes on a map, and the cells that they cover.

use std::ops::Range;
use std::rc::Rc;

use super::transform::{Transform, Vector};

/// A cell's place on its map's lattice. Among squares that is a column and a row.
pub(super) type MapCell = [i64; 2];
/// A box of such cells.
pub(super) type Window = [Range<i64>; 2];

/// Moves a point that lies on an edge to its right or below it, whatever the rounding. So a figure's own top
/// and left edges are inside and its others are not, and neighbours never share a cell.
pub(super) const TIE_BREAK: Vector = [1e-6, 1e-8];

/// The square of the perimeter over the area. A square has 16, and a rectangle of 4 by 1 has 25.
const SLENDER: f64 = 24.0;

#[derive(Clone)]
pub(super) struct Outline {
    pub figure: Figure,
    /// From the figure's own coordinates to cells, with 0,0 at the corner of the top left cell.
    pub transform: Transform,
}

#[derive(Clone)]
#[cfg_attr(not(feature = "tiled"), expect(dead_code, reason = "LDtk has only rectangles"))]
pub(super) enum Figure {
    /// At the origin.
    Point,
    /// From the origin. Rounded corners make it an ellipse or a capsule.
    Rectangle {
        size: Vector,
        radii: Vector,
    },
    Polygon(Rc<[Vector]>),
    /// It has no inside, and so holds no centre.
    Line(Rc<[Vector]>),
}

impl Outline {
    /// The part of a window that the box around it reaches into.
    pub fn reach(&self, window: &Window) -> Window {
        let [low, high] = bounds(&self.corners()).map(cell_at);
        [0, 1]
            .map(|axis| low[axis].max(window[axis].start)..high[axis].saturating_add(1).min(window[axis].end))
    }

    /// The middle of the box around it.
    pub fn middle(&self) -> Vector {
        let [low, high] = bounds(&self.figure.corners());
        self.transform.point([0, 1].map(|axis| low[axis].midpoint(high[axis])))
    }

    /// The cells whose centres it holds, row by row. A point covers the cell that it is in.
    pub fn cells(&self, window: &Window) -> Vec<MapCell> {
        let inverse = self.transform.inverse();
        let centre = |cell: &MapCell| inverse.shifted(TIE_BREAK).point(cell.map(|axis| axis as f64 + 0.5));
        cells_of(self.reach(window)).filter(|cell| self.figure.holds(centre(cell))).collect()
    }

    /// Whether it holds a cell's centre, and not just on an edge.
    pub fn surrounds(&self, cell: MapCell) -> bool {
        [-1.0, 1.0].iter().all(|sign| {
            let nudged = [0, 1].map(|axis| cell[axis] as f64 + 0.5 + sign * TIE_BREAK[axis]);
            self.figure.holds(self.transform.inverse().point(nudged))
        })
    }

    /// Whether it is far longer than wide, as a fence is, so that it may pass between the centres of cells.
    pub fn is_slender(&self) -> bool {
        let corners = self.figure.corners();
        let length = |[from, to]: [Vector; 2]| {
            ((to[0] - from[0]) * (to[0] - from[0]) + (to[1] - from[1]) * (to[1] - from[1])).sqrt()
        };
        let perimeter: f64 = edges(&corners).map(length).sum();
        let area = edges(&corners).map(|edge| side(edge, [0.0; 2])).sum::<f64>().abs() / 2.0;
        matches!(self.figure, Figure::Line(_)) || perimeter * perimeter > SLENDER * area
    }

    /// The cells in which it crosses the line between two neighbouring centres, and holds neither.
    pub fn cells_crossed(&self, window: &Window) -> Vec<MapCell> {
        [0, 1].into_iter().flat_map(|axis| self.cells_crossed_along(axis, window)).collect()
    }

    /// As [`Self::cells_crossed`], between the neighbours along one axis.
    pub fn cells_crossed_along(&self, along: usize, window: &Window) -> Vec<MapCell> {
        let (corners, across, mut cells) = (self.corners(), 1 - along, Vec::new());
        let is_line = matches!(self.figure, Figure::Line(_));
        for index in self.reach(window)[across].clone() {
            let level = index as f64 + 0.5 + TIE_BREAK[across];
            let sides = edges(&corners).take(corners.len().saturating_sub(is_line.into()));
            let crossing = sides.filter(|[from, to]| (from[across] < level) != (to[across] < level));
            let mut cuts = Vec::from_iter(crossing.map(|[from, to]| {
                from[along] + (to[along] - from[along]) * (level - from[across]) / (to[across] - from[across])
            }));
            cuts.sort_by(f64::total_cmp);
            for inside in cuts.chunks(if is_line { 1 } else { 2 }) {
                let [start, end] = [inside[0], inside[inside.len() - 1]];
                let mut cell = [index; 2];
                cell[along] = (start.midpoint(end) + TIE_BREAK[along]).floor() as i64;
                let holds_centre =
                    (start + 0.5 + TIE_BREAK[along]).floor() < (end + 0.5 - TIE_BREAK[along]).floor();
                cells.extend(Some(cell).filter(|_| !holds_centre && window[along].contains(&cell[along])));
            }
        }
        cells
    }

    fn corners(&self) -> Vec<Vector> {
        self.figure.corners().into_iter().map(|corner| self.transform.point(corner)).collect()
    }
}

impl Figure {
    pub fn rectangle(size: Vector) -> Self {
        Self::Rectangle { size, radii: [0.0; 2] }
    }

    /// In order round it. Their hull holds the figure.
    pub fn corners(&self) -> Vec<Vector> {
        match self {
            Self::Point => vec![[0.0; 2]],
            &Self::Rectangle { size: [width, height], .. } => {
                vec![[0.0; 2], [width, 0.0], [width, height], [0.0, height]]
            }
            Self::Polygon(points) | Self::Line(points) => points.to_vec(),
        }
    }

    fn holds(&self, point: Vector) -> bool {
        match self {
            Self::Point => true,
            Self::Rectangle { size, radii } => {
                let margins =
                    [0, 1].map(|axis| (size[axis] / 2.0).abs() - (point[axis] - size[axis] / 2.0).abs());
                let is_in_corner = (0..2).all(|axis| margins[axis] < radii[axis]);
                let [x, y] = [0, 1].map(|axis| 1.0 - margins[axis] / radii[axis]);
                margins.iter().all(|&margin| margin > 0.0) && (!is_in_corner || x * x + y * y <= 1.0)
            }
            Self::Polygon(corners) => {
                edges(corners).filter(|&edge| passes_right_of(edge, point)).count() % 2 == 1
            }
            Self::Line(_) => false,
        }
    }
}

/// The least and the greatest corner of the box around some points.
pub(super) fn bounds(points: &[Vector]) -> [Vector; 2] {
    [f64::min, f64::max]
        .map(|pick| [0, 1].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0)))
}

pub(super) fn cell_at(point: Vector) -> MapCell {
    [0, 1].map(|axis| (point[axis] + TIE_BREAK[axis]).floor() as i64)
}

fn cells_of([columns, rows]: Window) -> impl Iterator<Item = MapCell> {
    let rows = if columns.is_empty() { 0..0 } else { rows };
    rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
}

fn edges(corners: &[Vector]) -> impl Iterator<Item = [Vector; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// A cross product, whose sign says which side of the edge's line the point is on.
fn side([from, to]: [Vector; 2], point: Vector) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}

fn passes_right_of([from, to]: [Vector; 2], point: Vector) -> bool {
    let [top, bottom] = if from[1] < to[1] { [from, to] } else { [to, from] };
    (top[1]..bottom[1]).contains(&point[1]) && side([top, bottom], point) > 0.0
}

#[cfg(all(test, feature = "tiled"))]
mod tests {
    use super::*;

    /// Draws a figure on a grid of 4 by 3 cells of 10 pixels.
    fn drawn(
        at: Vector,
        degrees: f64,
        figure: Figure,
        cells: fn(&Outline, &Window) -> Vec<MapCell>,
    ) -> String {
        let outline =
            Outline { figure, transform: Transform::IDENTITY.rotated(degrees).shifted(at).scaled([0.1; 2]) };
        let mut rows = [['.'; 4]; 3];
        cells(&outline, &[0..4, 0..3]).into_iter().for_each(|[x, y]| rows[y as usize][x as usize] = '#');
        rows.map(String::from_iter).join(" ")
    }

    #[test]
    fn shapes_cover_the_cells_whose_centres_they_hold() {
        let drawn = |at, degrees, figure| drawn(at, degrees, figure, Outline::cells);
        let bar = |length| Figure::rectangle([length, 10.0]);
        assert_eq!(drawn([12.0, -2.0], 0.0, bar(20.0)), ".##. .... ....");
        assert_eq!(drawn([5.0, 5.0], 0.0, bar(20.0)), "##.. .... ....");
        assert_eq!(drawn([25.0, 15.0], 180.0, bar(20.0)), ".... .##. ....");
        assert_eq!(drawn([30.0, 0.0], 0.0, bar(-20.0)), ".##. .... ....");
        assert_eq!(drawn([20.0, 0.0], 90.0, bar(20.0)), ".#.. .#.. ....");
        assert_eq!(drawn([20.0, 30.0], -180.0, bar(90.0)), ".... .... ##..");
        assert_eq!(drawn([4.0, -4.0], 45.0, bar(40.0)), "#... .#.. ..#.");
        let ellipse = Figure::Rectangle { size: [40.0, 30.0], radii: [20.0, 15.0] };
        assert_eq!(drawn([0.0, 0.0], 0.0, ellipse), ".##. #### .##.");
        let triangle = Figure::Polygon([[0.0, 0.0], [32.0, 0.0], [0.0, 32.0]].into());
        assert_eq!(drawn([0.0, 0.0], 0.0, triangle), "###. ##.. #...");
        assert_eq!(drawn([39.0, 10.0], 0.0, Figure::Point), ".... ...# ....");
        assert_eq!(drawn([-1.0, 10.0], 0.0, Figure::Point), ".... .... ....");
    }

    #[test]
    fn a_thin_shape_crosses_the_cells_that_it_runs_through_but_not_those_that_it_overhangs() {
        let drawn = |at, figure| drawn(at, 0.0, figure, Outline::cells_crossed);
        assert_eq!(drawn([9.0, 9.5], Figure::rectangle([22.0, 3.0])), ".... .##. ....");
        assert_eq!(drawn([0.0, 0.0], Figure::rectangle([20.0, 20.0])), ".... .... ....");
        assert_eq!(drawn([0.0, 1.0], Figure::Line([[0.0, 0.0], [40.0, 18.0]].into())), "##.. ..## ....");
        let corner = Figure::Line([[0.0, 0.0], [0.0, 26.0], [36.0, 26.0]].into());
        assert_eq!(drawn([2.0, 2.0], corner), "#... #... ####");
    }
}
