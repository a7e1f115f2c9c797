mod census;
mod oddities;
mod roles;

use crate::table::{Column, ReadOptions, Table};
use rand::{SeedableRng, rngs::SmallRng};
use rand_distr::{Distribution, StandardNormal};

fn table(columns: impl IntoIterator<Item = Column>) -> Table {
    Table::from_columns("test", columns).unwrap()
}

fn read(text: &str) -> Table {
    Table::from_bytes("test", text.as_bytes(), &ReadOptions::default()).unwrap()
}

fn draws(law: impl Distribution<f64>, count: usize, seed: u64) -> Vec<f64> {
    law.sample_iter(SmallRng::seed_from_u64(seed))
        .take(count)
        .collect()
}

fn normal(count: usize, seed: u64) -> Vec<f64> {
    draws(StandardNormal, count, seed)
}

fn counting(count: usize) -> Vec<f64> {
    (0..count).map(|row| row as f64).collect()
}

fn cycling(name: &str, labels: &[&str], count: usize) -> Column {
    Column::text(name, labels.iter().cycle().take(count))
}
