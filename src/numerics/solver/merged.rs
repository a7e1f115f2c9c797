//! Rows at one location, merged exactly into one row: their precision-weighted mean (Binois, Gramacy and Ludkovski, 2018).
//!
//! With row i's noise σᵢ², a location's noise is τ = 1/Σ σᵢ⁻², and the row's share in it is pᵢ = τ/σᵢ². A column u has the
//! mean ū = Σ pᵢuᵢ there, and the deviations dᵢ = uᵢ − ū, of which the curve explains nothing. With a prime for the
//! problem on the locations:
//!
//! ```text
//! log |C| = log |C′| + Σ log σᵢ² − Σ log τ            αᵢ      = dᵢ/σᵢ² + pᵢ α′
//! uᵀC⁻¹u  = ūᵀC′⁻¹ū + Σ dᵢ²/σᵢ²                       [C⁻¹]ᵢᵢ = (1 − pᵢ)/σᵢ² + pᵢ² [C′⁻¹]
//! ```
//!
//! A parameter of the noise with the rates ρᵢ = ∂ log σᵢ² moves τ by τ Σ pᵢρᵢ, which the solver is told. It also moves
//! r̄ by −m, where m = Σ pᵢρᵢdᵢ, so the solver takes m as one more target. That adds to the gradient
//!
//! ```text
//! r̄ᵀC′⁻¹m + ½ Σ ρᵢ (dᵢ²/σᵢ² − 1 + pᵢ)
//! ```
//!
//! and to the information half of the Gram matrix of the columns ρᵢdᵢ under C⁻¹.

use super::memo::{Kept, Memo};
use super::problem::{Problem, Want};
use super::solution::{Derivatives, LeftOut, Solution};
use crate::error::Result;
use crate::numerics::data::{Points, Ties};
use crate::numerics::kernel::Kernel;
use crate::numerics::math::stats::argmax;
use crate::numerics::math::vector::sum_of_logs;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::thresholds::MOST_ROWS_TO_MERGE_ANY_TIES;

/// The ties among a problem's rows in the inputs that its kernel reads, which are found once.
pub struct FoundTies {
    inputs: Vec<usize>,
    pub locations: Option<Locations>,
}

pub struct Locations {
    pub ties: Ties,
    pub x: Points,
    /// For the solver of the merged problem.
    memo: Memo,
}

impl Kept for FoundTies {
    fn forget(&mut self) -> bool {
        if let Some(locations) = &mut self.locations {
            locations.memo.forget();
        }
        true
    }

    fn refresh(&mut self, kernel: &Kernel, _: &Points) -> bool {
        let locations = self.locations.as_mut();
        locations.is_some_and(|locations| locations.memo.refresh(kernel, &locations.x))
    }
}

impl FoundTies {
    pub fn new(kernel: &Kernel, x: &Points) -> Self {
        let inputs = kernel.inputs();
        let ties = if inputs == [0] && has_only_chance_ties(column(x, 0)) {
            None
        } else {
            Ties::among(x, &inputs)
        };
        let locations = ties.map(|ties| Locations {
            x: ties.points(x),
            ties,
            memo: Memo::default(),
        });
        Self { inputs, locations }
    }

    pub fn suits(&self, kernel: &Kernel) -> bool {
        self.inputs == kernel.inputs()
    }
}

/// Whether a long series would keep nine tenths of its rows.
fn has_only_chance_ties(x: &[f64]) -> bool {
    let ties = x.windows(2).filter(|pair| pair[0] == pair[1]).count();
    x.len() > MOST_ROWS_TO_MERGE_ANY_TIES && ties < x.len() / 10
}

impl Locations {
    /// The solution for all the rows, from that which `inner` gives for the locations.
    pub fn solve(
        &mut self,
        problem: &Problem,
        want: Want,
        inner: &dyn Fn(&Problem, &mut Memo) -> Result<Solution>,
    ) -> Result<Solution> {
        let weighting = Weighting::new(&self.ties, problem.noise);
        let targets = weighting.split(problem.targets);
        let residuals = column(&targets.deviations, 0);
        let rates = (want == Want::Gradient).then(|| Rates::new(&weighting, problem, residuals));

        let shifts = rates.iter().flat_map(|rates| &rates.shifts);
        let columns = targets.means.iter().chain(shifts.flatten().flatten());
        let columns: Vec<f64> = columns.copied().collect();
        let locations = self.ties.len();
        let merged = Problem {
            x: &self.x,
            targets: &Matrix::from_vec(locations, columns.len() / locations, columns),
            noise: &weighting.location_noise,
            noise_derivatives: rates
                .as_ref()
                .map_or(&[], |rates| &rates.location_derivatives),
            ..*problem
        };
        let mut solution = inner(&merged, &mut self.memo)?;

        if let (Some(rates), Some(derivatives)) = (&rates, &mut solution.derivatives) {
            rates.add_to(derivatives, &solution.gram);
        }
        if let Some(conditioned) = &mut solution.conditioned {
            conditioned.left_out = weighting.left_out(residuals, &conditioned.left_out);
        }
        let count = problem.targets.ncols();
        solution.log_det += sum_of_logs(problem.noise) - sum_of_logs(&weighting.location_noise);
        solution.gram =
            solution.gram.view((0, 0), (count, count)) + weighting.gram_within(targets.deviations);
        Ok(solution)
    }
}

/// Each row's part in its location.
///
/// All is measured from the location's most precise row. So nothing cancels where that row outweighs the others, and a
/// common factor of the noise leaves the means as they are, which lets a solver keep what it made of them.
struct Weighting<'a> {
    ties: &'a Ties,
    /// σᵢ²
    noise: &'a [f64],
    /// The most precise row of each location.
    anchors: Vec<usize>,
    /// τ
    location_noise: Vec<f64>,
    /// pᵢ
    shares: Vec<f64>,
}

/// Columns, as their means at the locations and their deviations at the rows.
struct Split {
    means: Matrix,
    deviations: Matrix,
}

impl<'a> Weighting<'a> {
    fn new(ties: &'a Ties, noise: &'a [f64]) -> Self {
        let mut anchors = Vec::with_capacity(ties.len());
        let mut location_noise = Vec::with_capacity(ties.len());
        let mut shares = vec![0.0; noise.len()];
        for rows in ties.locations() {
            let anchor = rows[argmax(rows.iter().map(|&row| -noise[row]))];
            let mut total = 0.0;
            for &row in rows {
                shares[row] = noise[anchor] / noise[row];
                total += shares[row];
            }
            let scale = total.recip();
            for &row in rows {
                shares[row] *= scale;
            }
            anchors.push(anchor);
            location_noise.push(noise[anchor] * scale);
        }
        Self {
            ties,
            noise,
            anchors,
            location_noise,
            shares,
        }
    }

    /// Each location's rows, and its anchor.
    fn locations(&self) -> impl Iterator<Item = (&[usize], usize)> {
        self.ties.locations().zip(self.anchors.iter().copied())
    }

    /// Σ pᵢ term(i) over a location's rows.
    fn mean(&self, rows: &[usize], term: impl Fn(usize) -> f64) -> f64 {
        rows.iter().map(|&row| self.shares[row] * term(row)).sum()
    }

    fn split(&self, columns: &Matrix) -> Split {
        let mut means = Vec::with_capacity(self.ties.len() * columns.ncols());
        let mut deviations = columns.clone();
        for values in deviations.as_mut_slice().chunks_mut(columns.nrows()) {
            for (rows, anchor) in self.locations() {
                let origin = values[anchor];
                let offset = self.mean(rows, |row| values[row] - origin);
                means.push(origin + offset);
                for &row in rows {
                    values[row] = (values[row] - origin) - offset;
                }
            }
        }
        Split {
            means: Matrix::from_vec(self.ties.len(), columns.ncols(), means),
            deviations,
        }
    }

    /// Σ dᵢdᵢᵀ/σᵢ²
    fn gram_within(&self, mut deviations: Matrix) -> Matrix {
        for values in deviations.as_mut_slice().chunks_mut(self.noise.len()) {
            for (value, noise) in values.iter_mut().zip(self.noise) {
                *value /= noise.sqrt();
            }
        }
        linalg::gram(&deviations)
    }

    /// From each location as the other locations predict it, and the deviations of the residual.
    fn left_out(&self, deviations: &[f64], of_locations: &LeftOut) -> LeftOut {
        let mut alpha = vec![0.0; self.noise.len()];
        let mut precision = alpha.clone();
        for (location, (rows, anchor)) in self.locations().enumerate() {
            let location_precision = of_locations.variances[location].recip();
            let location_alpha = if location_precision > 0.0 {
                of_locations.residuals[location] * location_precision
            } else {
                0.0
            };
            for &row in rows {
                let share = self.shares[row];
                let others = if row == anchor {
                    self.mean(rows, |other| f64::from(other != anchor))
                } else {
                    1.0 - share
                };
                alpha[row] = deviations[row] / self.noise[row] + share * location_alpha;
                precision[row] = others / self.noise[row] + share * share * location_precision;
            }
        }
        LeftOut::new(&alpha, &precision)
    }
}

/// What each parameter of the noise does.
struct Rates {
    /// ∂τ
    location_derivatives: Vec<Vec<f64>>,
    /// m, unless it is zero, as it is when the rows of each location have one rate.
    shifts: Vec<Option<Vec<f64>>>,
    /// The parts that come from the deviations alone.
    gradient: Vec<f64>,
    information: Matrix,
}

impl Rates {
    fn new(weighting: &Weighting, problem: &Problem, residuals: &[f64]) -> Self {
        let noise = problem.noise;
        let mut location_derivatives = Vec::new();
        let mut shifts = Vec::new();
        let mut gradient = Vec::new();
        let mut moved = Matrix::zeros(noise.len(), problem.noise_derivatives.len());
        for (param, d_noise) in problem.noise_derivatives.iter().enumerate() {
            let rates: Vec<f64> = d_noise.iter().zip(noise).map(|(d, v)| d / v).collect();
            let mut of_locations = weighting.location_noise.clone();
            let mut shift = Vec::with_capacity(of_locations.len());
            let mut sum = 0.0;
            for ((rows, anchor), of_location) in weighting.locations().zip(&mut of_locations) {
                let excess = |row: usize| rates[row] - rates[anchor];
                *of_location *= rates[anchor] + weighting.mean(rows, excess);
                let mean = weighting.mean(rows, |row| excess(row) * residuals[row]);
                shift.push(mean);
                for &row in rows {
                    let squared = residuals[row].powi(2) / noise[row];
                    sum += rates[row] * (squared - 1.0 + weighting.shares[row]);
                    moved[(row, param)] = rates[row] * residuals[row] - mean;
                }
            }
            location_derivatives.push(of_locations);
            shifts.push(shift.iter().any(|&mean| mean != 0.0).then_some(shift));
            gradient.push(0.5 * sum);
        }
        Self {
            location_derivatives,
            shifts,
            gradient,
            information: weighting.gram_within(moved) * 0.5,
        }
    }

    /// The parameters of the noise come last in `derivatives`, and the shifts do in `gram`.
    fn add_to(&self, derivatives: &mut Derivatives, gram: &Matrix) {
        let first = derivatives.gradient.len() - self.gradient.len();
        for (param, gradient) in self.gradient.iter().enumerate() {
            derivatives.gradient[first + param] += gradient;
        }
        let mut of_noise = derivatives.information.view_range_mut(first.., first..);
        of_noise += &self.information;

        let is_shifted = |&param: &usize| self.shifts[param].is_some();
        let shifted: Vec<usize> = (0..self.shifts.len()).filter(is_shifted).collect();
        let first_shift = gram.nrows() - shifted.len();
        for (i, &param) in shifted.iter().enumerate() {
            derivatives.gradient[first + param] += gram[(0, first_shift + i)];
            for (j, &other) in shifted.iter().enumerate() {
                of_noise[(param, other)] += 0.5 * gram[(first_shift + i, first_shift + j)];
            }
        }
    }
}
