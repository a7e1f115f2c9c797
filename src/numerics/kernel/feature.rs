//! One basis function φ, whose weight has a standard normal prior.

use crate::numerics::math::Jet;
use crate::numerics::param::Param;

/// ((x − origin)/unit)^power along one input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factor {
    pub input: usize,
    pub power: i32,
    pub origin: f64,
    pub unit: f64,
}

impl Factor {
    /// x − origin
    pub fn line(input: usize, origin: f64) -> Self {
        Self {
            input,
            power: 1,
            origin,
            unit: 1.0,
        }
    }

    fn at(&self, x: f64) -> f64 {
        ((x - self.origin) / self.unit).powi(self.power)
    }

    fn jet(&self, x: Jet) -> Jet {
        ((x - self.origin) * self.unit.recip()).pow(self.power.unsigned_abs())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// The product of the factors; with none, the constant 1.
    Monomial(Vec<Factor>),
    /// exp(−(x − centre)²/(2 width²))
    Bump {
        input: usize,
        centre: f64,
        width: f64,
    },
}

impl Shape {
    pub const CONSTANT: Self = Self::Monomial(Vec::new());

    fn at(&self, x: impl Fn(usize) -> f64) -> f64 {
        match self {
            Self::Monomial(factors) => {
                let values = factors.iter().map(|factor| factor.at(x(factor.input)));
                values.product()
            }
            Self::Bump { .. } => (-0.5 * self.squared_distance(x)).exp(),
        }
    }

    fn jet(&self, x: &dyn Fn(usize) -> Jet) -> Jet {
        match *self {
            Self::Monomial(ref factors) => {
                let jets = factors.iter().map(|factor| factor.jet(x(factor.input)));
                jets.product()
            }
            Self::Bump {
                input,
                centre,
                width,
            } => (((x(input) - centre) * width.recip()).pow(2) * -0.5).exp(),
        }
    }

    /// From a bump's centre, in widths.
    fn squared_distance(&self, x: impl Fn(usize) -> f64) -> f64 {
        match *self {
            Self::Monomial(_) => 0.0,
            Self::Bump {
                input,
                centre,
                width,
            } => ((x(input) - centre) / width).powi(2),
        }
    }
}

/// What a parameter is to a basis function.
#[derive(Clone, Copy, Debug)]
pub enum Effect {
    /// A factor of its scale.
    Amplitude,
    /// The origin of a line, which moves by `rate` for a unit of its unconstrained value.
    Origin { rate: f64 },
    /// The width of a bump.
    Width,
}

#[derive(Clone, Copy, Debug)]
pub struct Dependence {
    /// An index into the term's parameters.
    pub param: usize,
    pub effect: Effect,
}

/// φ = scale × shape
#[derive(Clone, Debug)]
pub struct Feature {
    pub shape: Shape,
    pub scale: f64,
    pub dependences: Vec<Dependence>,
}

impl Feature {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            scale: 1.0,
            dependences: Vec::new(),
        }
    }

    /// Multiplies it by one of its term's parameters.
    pub fn scaled_by(mut self, params: &[Param], index: usize) -> Self {
        self.scale *= params[index].value;
        self.depending_on(index, Effect::Amplitude)
    }

    pub fn depending_on(mut self, param: usize, effect: Effect) -> Self {
        self.dependences.push(Dependence { param, effect });
        self
    }

    /// Its value at the point whose coordinates `x` gives.
    pub fn at(&self, x: impl Fn(usize) -> f64) -> f64 {
        self.scale * self.shape.at(x)
    }

    /// The same, with its derivatives in the point.
    pub fn jet(&self, x: &dyn Fn(usize) -> Jet) -> Jet {
        self.shape.jet(x) * self.scale
    }

    /// ∂φ/∂θ for the unconstrained value θ of a parameter with this effect, at a point where φ = `value`.
    pub fn derivative(&self, effect: Effect, value: f64, x: impl Fn(usize) -> f64) -> f64 {
        match effect {
            Effect::Amplitude => value,
            Effect::Origin { rate } => -self.scale * rate,
            Effect::Width => self.shape.squared_distance(x) * value,
        }
    }
}
