//! The eight-point Gauss–Legendre rule, which integrates polynomials up to degree 15 exactly.
//!
//! Abramowitz and Stegun, table 25.4.

/// The positive nodes on [−1, 1] with their weights. The others mirror them.
const HALF_RULE: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_5),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_3),
];

pub const NODES_PER_PANEL: usize = 2 * HALF_RULE.len();

/// ∫ f ≈ Σ weightᵢ f(nodeᵢ)
#[derive(Default)]
pub struct Rule {
    /// Rising.
    pub nodes: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Rule {
    /// On each panel between these rising edges.
    pub fn composite(edges: &[f64]) -> Self {
        let mirrored = HALF_RULE
            .iter()
            .rev()
            .map(|&(node, weight)| (-node, weight));
        let standard: Vec<(f64, f64)> = mirrored.chain(HALF_RULE).collect();
        let mut rule = Self::default();
        for panel in edges.windows(2) {
            let half_width = 0.5 * (panel[1] - panel[0]);
            for (node, weight) in &standard {
                rule.nodes.push(panel[0] + half_width * (1.0 + node));
                rule.weights.push(half_width * weight);
            }
        }
        rule
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_up_to_fifteen_are_exact() {
        let rule = Rule::composite(&[0.0, 0.3, 1.0]);
        assert!(rule.nodes.is_sorted());
        for power in 0..16 {
            let terms = rule.nodes.iter().zip(&rule.weights);
            let sum: f64 = terms.map(|(node, weight)| weight * node.powi(power)).sum();
            assert!((sum * f64::from(power + 1) - 1.0).abs() < 1e-14, "{power}");
        }
    }
}
