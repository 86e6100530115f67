//! Where a flat thing lies: its corner and its two sides. Y is down, as in Tiled.

#[derive(Clone, Copy, Debug)]
pub struct Affine {
    pub corner: [f64; 2],
    pub x: [f64; 2],
    pub y: [f64; 2],
}

impl Affine {
    pub fn boxed(corner: [f64; 2], [width, height]: [f64; 2]) -> Affine {
        Affine { corner, x: [width, 0.0], y: [0.0, height] }
    }

    /// Clockwise about `corner`.
    pub fn turned(corner: [f64; 2], radians: f64) -> Affine {
        let (sin, cos) = radians.sin_cos();
        Affine { corner, x: [cos, sin], y: [-sin, cos] }
    }

    pub fn apply(&self, point: [f64; 2]) -> [f64; 2] {
        let [x, y] = self.stretch(point);
        [self.corner[0] + x, self.corner[1] + y]
    }

    fn stretch(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.x[0] * x + self.y[0] * y, self.x[1] * x + self.y[1] * y]
    }

    pub fn times(&self, inner: &Affine) -> Affine {
        let (x, y) = (self.stretch(inner.x), self.stretch(inner.y));
        Affine { corner: self.apply(inner.corner), x, y }
    }

    /// Not finite if it has no area.
    pub fn inverse(&self) -> Affine {
        let area = self.x[0] * self.y[1] - self.y[0] * self.x[1];
        let (x, y) = ([self.y[1] / area, -self.x[1] / area], [-self.y[0] / area, self.x[0] / area]);
        let linear = Affine { corner: [0.0; 2], x, y };
        Affine { corner: linear.stretch(self.corner.map(|part| -part)), ..linear }
    }

    /// The least and the most that its unit square reaches along an axis.
    pub fn reach(&self, axis: usize) -> [f64; 2] {
        [f64::min, f64::max]
            .map(|pick| self.corner[axis] + pick(self.x[axis], 0.0) + pick(self.y[axis], 0.0))
    }
}
