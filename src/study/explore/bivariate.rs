//! Gaussians in one and two dimensions, small enough to work by hand.

/// N(mean, sd²)
#[derive(Clone, Copy, Debug)]
pub struct Normal {
    pub mean: f64,
    pub sd: f64,
}

impl Normal {
    /// The value that lies `z` sds from the mean.
    pub fn at(self, z: f64) -> f64 {
        self.mean + z * self.sd
    }

    /// exp(−z²/2): the density, scaled to a top of 1 so that a narrow one can share a plot with a wide one.
    pub fn relative_density(self, value: f64) -> f64 {
        let z = (value - self.mean) / self.sd;
        (-0.5 * z * z).exp()
    }
}

/// The symmetric matrix \[xx xy; xy yy\].
#[derive(Clone, Copy, Debug)]
pub(super) struct Symmetric2 {
    pub xx: f64,
    pub xy: f64,
    pub yy: f64,
}

impl Symmetric2 {
    pub fn plus(self, other: Self) -> Self {
        Self {
            xx: self.xx + other.xx,
            xy: self.xy + other.xy,
            yy: self.yy + other.yy,
        }
    }

    pub fn times(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.xx * x + self.xy * y, self.xy * x + self.yy * y]
    }

    /// None if it is singular.
    pub fn inverse(self) -> Option<Self> {
        let determinant = self.xx * self.yy - self.xy * self.xy;
        if determinant == 0.0 || determinant.is_nan() {
            return None;
        }
        Some(Self {
            xx: self.yy / determinant,
            xy: -self.xy / determinant,
            yy: self.xx / determinant,
        })
    }

    /// The precision of (a x, b y), if this is the precision of (x, y).
    pub fn rescaled(self, [a, b]: [f64; 2]) -> Self {
        Self {
            xx: self.xx / (a * a),
            xy: self.xy / (a * b),
            yy: self.yy / (b * b),
        }
    }
}

/// A Gaussian over two values, by its precision Λ, which may be zero.
#[derive(Clone, Copy, Debug)]
pub struct Gaussian2 {
    pub mode: [f64; 2],
    pub(super) precision: Symmetric2,
}

impl Gaussian2 {
    /// exp(−dᵀΛd/2), where d is the offset from the mode: the density, scaled to a top of 1.
    pub fn relative_density(&self, [x, y]: [f64; 2]) -> f64 {
        let offset = [x - self.mode[0], y - self.mode[1]];
        let pulled = self.precision.times(offset);
        (-0.5 * (offset[0] * pulled[0] + offset[1] * pulled[1])).exp()
    }
}
