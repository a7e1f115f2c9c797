//! k = sd²

use super::feature::Feature;
use super::term::{Covariance, Family, Form, SD};
use crate::numerics::term::Signature;

pub static CONST: Family = Family {
    signature: Signature {
        names: &["const"],
        summary: "an unknown offset",
        about: "A constant offset whose size is uncertain.",
        example: "const",
        params: &[SD],
    },
    form: Form::Covariance(
        Covariance::new(
            |term, _, out, slopes| {
                out.fill(term.value("sd").powi(2));
                slopes.of_scale(&term.params[0], out);
            },
            |_| 0.0,
        )
        .with_features(|term| vec![Feature::monomial(term, vec![0], Vec::new())]),
    ),
};
