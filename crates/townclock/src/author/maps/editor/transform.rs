//! Affine transforms of the plane, with y pointing down.
//!
//! Floats give the same cells on every CPU here, since only exactly rounded operations are used,
//! and a sine that does not come from the system.

pub(super) type Vector = [f64; 2];

#[derive(Clone, Copy)]
pub(super) struct Transform {
    /// Where the unit vectors of x and y go.
    axes: [Vector; 2],
    shift: Vector,
}

impl Transform {
    pub const IDENTITY: Self = Self::linear([1.0, 0.0], [0.0, 1.0]);

    pub const fn linear(x_axis: Vector, y_axis: Vector) -> Self {
        Self { axes: [x_axis, y_axis], shift: [0.0; 2] }
    }

    /// This transform, and `next` after it.
    pub fn then(self, next: Self) -> Self {
        Self { axes: self.axes.map(|axis| next.direction(axis)), shift: next.point(self.shift) }
    }

    pub fn shifted(self, by: Vector) -> Self {
        Self { shift: [0, 1].map(|axis| self.shift[axis] + by[axis]), ..self }
    }

    pub fn scaled(self, [x, y]: Vector) -> Self {
        self.then(Self::linear([x, 0.0], [0.0, y]))
    }

    /// Clockwise about the origin.
    #[cfg(feature = "tiled")]
    pub fn rotated(self, degrees: f64) -> Self {
        let (sine, cosine) = libm::sincos((degrees % 360.0).to_radians());
        self.then(Self::linear([cosine, sine], [-sine, cosine]))
    }

    /// The inverse of a singular transform gives no finite point.
    pub fn inverse(self) -> Self {
        let [[a, b], [c, d]] = self.axes;
        let area = a * d - b * c;
        let back = Self::linear([d / area, -b / area], [-c / area, a / area]);
        back.shifted(back.direction(self.shift.map(|axis| -axis)))
    }

    pub fn point(self, point: Vector) -> Vector {
        let turned = self.direction(point);
        [0, 1].map(|axis| turned[axis] + self.shift[axis])
    }

    pub fn direction(self, [x, y]: Vector) -> Vector {
        [0, 1].map(|axis| self.axes[0][axis] * x + self.axes[1][axis] * y)
    }
}
