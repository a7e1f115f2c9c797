//! The curve, its two bands and its draws. Points and results are in the columns' own units.

use super::{Fit, Member, Method};
use crate::error::WarningKind;
use crate::error::{Error, Result, Warning};
use crate::numerics::data::Transform;
use crate::numerics::data::{Data, Points};
use crate::numerics::kernel::Basis;
use crate::numerics::math::distribution::{critical_value, normal_cdf};
use crate::numerics::math::stats::{self, low_discrepancy, min_max, normals, quantile};
use crate::numerics::math::{Matrix, bisect, column, linalg};
use crate::numerics::model::Model;
use crate::numerics::solver::afford;
use crate::text::{counted, printable};

/// What a fit expects at one point. An sd or a bound is infinite where the data leaves nothing to estimate it from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The curve.
    pub mean: f64,
    /// The uncertainty of the curve.
    pub sd_f: f64,
    /// The uncertainty of a new reading.
    pub sd_y: f64,
    /// The lower end of the curve's band.
    pub lower_f: f64,
    /// The upper end of the curve's band.
    pub upper_f: f64,
    /// The lower end of a new reading's band.
    pub lower_y: f64,
    /// The upper end of a new reading's band.
    pub upper_y: f64,
}

/// One member's view of one point, as the model sees y.
#[derive(Clone, Copy)]
struct Normal {
    mean: f64,
    curve: f64,
    noise: f64,
}

impl Member {
    /// The mean's derivatives with respect to its learned codes.
    pub(super) fn mean_slopes(&self, at: &Points) -> Matrix {
        let mut slopes = self
            .model
            .mean
            .as_ref()
            .map_or(Matrix::zeros(at.nrows(), 0), |mean| {
                mean.with_jacobian(at).1
            });
        slopes
            .column_iter_mut()
            .zip(self.model.learned())
            .for_each(|(mut slope, param)| slope *= param.scale);
        slopes
    }

    /// The curve's means and variances, and how it moves with each independent error of the mean's parameters.
    fn curve(&self, at: &Points) -> Result<(Vec<f64>, Vec<f64>, Matrix)> {
        let moments = self.posterior.moments(at, None)?;
        let means = self
            .model
            .mean_at(at)
            .iter()
            .zip(column(&moments.means, 0))
            .map(|(a, b)| a + b)
            .collect();
        // The kernel takes up part of any change in the mean.
        let moved = (self.mean_slopes(at) - moments.means.columns(1, self.mean_root.nrows()))
            * &self.mean_root;
        let variances = moments
            .variances
            .iter()
            .zip(linalg::row_squares(&moved))
            .map(|(own, more)| own.max(0.0) + more)
            .collect();
        Ok((means, variances, moved))
    }

    fn joint(&self, at: &Points) -> Result<(Vec<f64>, Matrix)> {
        let (means, _, moved) = self.curve(at)?;
        Ok((
            means,
            self.posterior.covariance(at)? + linalg::outer(&moved, &moved),
        ))
    }
}

impl Fit {
    /// What the curve's variance is multiplied by: 0 for a plugged-in mode.
    pub(super) fn curve_factor(&self) -> f64 {
        if self.options.method == Method::Map {
            0.0
        } else {
            self.inflation()
        }
    }

    /// `level` is the share that each band holds.
    pub(crate) fn predict_at(&self, points: &Points, level: f64) -> Result<Vec<Prediction>> {
        const BATCH: usize = 4096;
        if !(level > 0.0 && level < 1.0) {
            return Err(Error::usage(
                "the level must lie between 0 and 1, such as 0.95",
            ));
        }
        let (at, mut out) = (
            self.data.to_model(points)?,
            Vec::with_capacity(points.nrows()),
        );
        let widths = (
            critical_value(level, self.dof),
            self.student_dof()
                .map(|dof| critical_value(level, dof) * (1.0 - 2.0 / dof).sqrt()),
        );
        for first in (0..at.nrows()).step_by(BATCH) {
            let batch = at.rows(first, BATCH.min(at.nrows() - first)).into_owned();
            let views = self
                .members
                .iter()
                .map(|member| self.normals(member, &batch))
                .collect::<Result<Vec<_>>>()?;
            let mut spreads = self
                .accepted
                .as_ref()
                .map(|accepted| accepted.spreads(&batch).zip(self.model.mean_at(&batch)));
            for i in 0..batch.nrows() {
                let normals: Vec<Normal> = views.iter().map(|view| view[i]).collect();
                let mut prediction = self.moments(&normals);
                if !prediction.mean.is_finite() {
                    let place: Vec<String> = self
                        .data
                        .inputs
                        .iter()
                        .enumerate()
                        .map(|(j, input)| {
                            format!("{} = {}", input.name, input.show(points[(first + i, j)]))
                        })
                        .collect();
                    return Err(Error::failed(format!(
                        "the curve has no finite value at {}",
                        printable(&place.join(", "))
                    )));
                }
                let bounds = match (spreads.as_mut().and_then(Iterator::next), &normals[..]) {
                    (Some((values, mean)), _) => {
                        sample_bounds(values, (3.0 * normals[0].noise).sqrt(), level)
                            .map(|bound| bound + mean)
                    }
                    (None, [only]) => only.bounds(widths),
                    (None, _) => mixture_bounds(&normals, level),
                };
                [
                    prediction.lower_f,
                    prediction.upper_f,
                    prediction.lower_y,
                    prediction.upper_y,
                ] = bounds.map(|bound| self.data.output.to_natural(bound));
                out.push(prediction);
            }
        }
        Ok(out)
    }

    fn normals(&self, member: &Member, at: &Points) -> Result<Vec<Normal>> {
        let (means, variances, _) = member.curve(at)?;
        let scaled = |variance: f64, factor: f64| {
            if factor.is_finite() {
                variance * factor
            } else {
                f64::INFINITY
            }
        };
        let normal = |((mean, curve), noise)| Normal {
            mean,
            curve: scaled(curve, self.curve_factor()),
            noise: scaled(noise, self.inflation()),
        };
        Ok(means
            .into_iter()
            .zip(variances)
            .zip(member.model.likelihood.variances(at))
            .map(normal)
            .collect())
    }

    /// The mean and sds of the members together; of the log-normal, where the model sees log y.
    fn moments(&self, normals: &[Normal]) -> Prediction {
        let pooled = |variance: fn(&Normal) -> f64| {
            let natural = |normal: &Normal| match (
                (self.data.output.transform == Transform::Log),
                variance(normal),
            ) {
                (true, v) if v.is_finite() => (
                    (normal.mean + 0.5 * v).exp(),
                    v.exp_m1() * (2.0 * normal.mean + v).exp(),
                ),
                (_, v) => (self.data.output.to_natural(normal.mean), v),
            };
            let (means, variances): (Vec<f64>, Vec<f64>) = normals.iter().map(natural).unzip();
            (
                stats::mean(&means),
                (variances.iter().sum::<f64>() / means.len() as f64 + stats::sd(&means).powi(2))
                    .sqrt(),
            )
        };
        let ((mean, sd_f), (_, sd_y)) = (
            pooled(|normal| normal.curve),
            pooled(|normal| normal.curve + normal.noise),
        );
        Prediction {
            mean,
            sd_f,
            sd_y,
            lower_f: mean,
            upper_f: mean,
            lower_y: mean,
            upper_y: mean,
        }
    }

    fn afford_joint(&self, points: usize, draws: usize) -> Result<()> {
        let numbers = points as f64
            * (4.0 * points as f64 + 3.0 * draws as f64 + 2.0 * self.data.len().min(20_000) as f64);
        afford(
            &format!(
                "drawing {} at {}",
                counted(draws, "curve"),
                counted(points, "point")
            ),
            numbers,
            self.options.max_memory,
        )
    }

    /// The mean and covariance of the curve's values at these points.
    pub(crate) fn joint(&self, points: &Points) -> Result<(Vec<f64>, Matrix)> {
        self.afford_joint(points.nrows(), 0)?;
        let (at, q, count) = (
            self.data.to_model(points)?,
            points.nrows(),
            self.members.len() as f64,
        );
        let (mut all_means, mut covariance) = (Vec::new(), Matrix::zeros(q, q));
        for member in &self.members {
            let (mut means, mut own) = member.joint(&at)?;
            own *= self.curve_factor();
            if (self.data.output.transform == Transform::Log) {
                means
                    .iter_mut()
                    .enumerate()
                    .for_each(|(i, mean)| *mean = (*mean + 0.5 * own[(i, i)]).exp());
                own = own.map_with_location(|i, j, value| means[i] * means[j] * value.exp_m1());
            }
            covariance += own / count;
            all_means.extend(means);
        }
        let mut spread = Matrix::from_vec(q, self.members.len(), all_means);
        let mean = spread.column_mean();
        spread
            .column_iter_mut()
            .for_each(|mut column| column -= &mean);
        Ok((
            mean.data.into(),
            covariance + linalg::outer(&spread, &spread) / count,
        ))
    }

    /// Draws of the curve, one in each column. The same seed gives the same random numbers under any values.
    pub(crate) fn draws_at(&self, points: &Points, count: usize, seed: u64) -> Result<Matrix> {
        self.afford_joint(points.nrows(), count)?;
        if self.dof == 0.0 {
            return Err(Error::failed(
                "no rows are left over to measure the noise, so there is nothing to draw from; use --method bayes",
            ));
        }
        let at = self.data.to_model(points)?;
        let mut draws = normals(at.nrows(), count, seed);
        if let Some(accepted) = &self.accepted {
            return natural(
                &self.data,
                shifted(accepted.draws(&at, count, seed)?, &self.model.mean_at(&at)),
            );
        }
        let used = self.members.len().min(count);
        for turn in 0..used {
            let (means, covariance) = self.members[turn * self.members.len() / used].joint(&at)?;
            let columns: Vec<usize> = (turn..count).step_by(used).collect();
            let root = linalg::covariance_root(&(covariance * self.curve_factor()))?;
            let own = shifted(
                linalg::product(&root, &draws.select_columns(&columns)),
                &means,
            );
            columns
                .iter()
                .zip(own.column_iter())
                .for_each(|(&j, draw)| draws.set_column(j, &draw));
        }
        natural(&self.data, draws)
    }

    /// A warning if any point lies outside the data's range.
    pub(crate) fn extrapolation(&self, points: &Points) -> Option<Warning> {
        let outside = |i: usize, j: usize| {
            let (extent, value) = (
                self.data.extents[j],
                self.data.inputs[j].to_model(points[(i, j)]),
            );
            (value - extent.middle()).abs()
                > 0.5 * (extent.max - extent.min) + 1e-9 * extent.range()
        };
        let strays: Vec<usize> = (0..points.nrows())
            .filter_map(|i| (0..points.ncols()).find(|&j| outside(i, j)))
            .collect();
        let (input, (min, max)) = (
            &self.data.inputs[*strays.first()?],
            self.data.span(strays[0]),
        );
        let message = format!(
            "{} outside the data ({} runs from {} to {}), where the model's assumptions decide the answer; test them with --holdout",
            if strays.len() == 1 {
                "1 point lies".into()
            } else {
                counted(strays.len(), "point") + " lie"
            },
            printable(&input.name),
            input.show(min),
            input.show(max),
        );
        Some(Warning::new(WarningKind::Extrapolation, message))
    }
}

impl Normal {
    /// `widths` are in sds: for a Gaussian or least-squares error, and for heavy-tailed noise if there is any.
    fn bounds(&self, (width, heavy): (f64, Option<f64>)) -> [f64; 4] {
        let curve = if self.curve > 0.0 {
            width * self.curve.sqrt()
        } else {
            0.0
        };
        let reading = curve.hypot(heavy.unwrap_or(width) * self.noise.sqrt());
        [-curve, curve, -reading, reading].map(|offset| self.mean + offset)
    }
}

fn mixture_bounds(normals: &[Normal], level: f64) -> [f64; 4] {
    let bound = |with_noise: f64, share: f64| {
        let sds: Vec<f64> = normals
            .iter()
            .map(|normal| {
                (normal.curve + with_noise * normal.noise)
                    .sqrt()
                    .max(1e-300)
            })
            .collect();
        let (low, high) = min_max(
            &normals
                .iter()
                .zip(&sds)
                .flat_map(|(normal, sd)| [normal.mean - 9.0 * sd, normal.mean + 9.0 * sd])
                .collect::<Vec<_>>(),
        );
        bisect(low, high, |y| {
            normals
                .iter()
                .zip(&sds)
                .map(|(normal, sd)| normal_cdf((y - normal.mean) / sd))
                .sum::<f64>()
                < share * sds.len() as f64
        })
    };
    [
        bound(0.0, 0.5 - 0.5 * level),
        bound(0.0, 0.5 + 0.5 * level),
        bound(1.0, 0.5 - 0.5 * level),
        bound(1.0, 0.5 + 0.5 * level),
    ]
}

/// Quantiles of accepted curves, without and with noise that is even on ±limit.
fn sample_bounds(mut values: Vec<f64>, limit: f64, level: f64) -> [f64; 4] {
    let (count, offset) = (values.len(), low_discrepancy(1, 0));
    let mut readings: Vec<f64> = (0..count.max(2000))
        .map(|k| values[k % count] + limit * (2.0 * (k as f64 * offset).fract() - 1.0))
        .collect();
    let (low, high) = (0.5 - 0.5 * level, 0.5 + 0.5 * level);
    [
        quantile(&mut values, low),
        quantile(&mut values, high),
        quantile(&mut readings, low),
        quantile(&mut readings, high),
    ]
}

fn shifted(mut draws: Matrix, means: &[f64]) -> Matrix {
    draws.column_iter_mut().for_each(|mut draw| {
        draw.iter_mut()
            .zip(means)
            .for_each(|(value, mean)| *value += mean)
    });
    draws
}

fn natural(data: &Data, draws: Matrix) -> Result<Matrix> {
    Some(draws.map(|value| data.output.to_natural(value)))
        .filter(|draws| draws.iter().all(|value| value.is_finite()))
        .ok_or_else(|| Error::failed("the curve has no finite value at some of these points"))
}

/// Curves that a [`super::prepared`] model expects before it sees the data, one in each column.
pub fn prior_draws(
    model: &Model,
    data: &Data,
    points: &Points,
    count: usize,
    seed: u64,
    max_memory: u64,
) -> Result<Matrix> {
    let (at, basis) = (data.to_model(points)?, Basis::of(&model.kernel));
    let by_weights = Basis::covers_all(&model.kernel);
    let (q, width) = (
        at.nrows() as f64,
        if by_weights { basis.len() } else { at.nrows() } as f64,
    );
    afford(
        "drawing from the prior",
        2.0 * q * width + (2.0 * q + width) * count as f64,
        max_memory,
    )?;
    let root = if by_weights {
        basis.design(&at, None)
    } else {
        linalg::covariance_root(&model.kernel.cross(&at, &at))?
    };
    natural(
        data,
        shifted(
            linalg::product(&root, &normals(root.ncols(), count, seed)),
            &model.mean_at(&at),
        ),
    )
}
