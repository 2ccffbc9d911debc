//! Shows where a request's fuel goes, by running out of it at even steps.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use wasmtime_provider::wasmtime::Result;

use crate::meter::Meter;
use crate::workload::Workload;

/// Each sample runs the request anew, so a costly one gets fewer.
const FUEL_BUDGET: u64 = 2_000_000_000;
const ROWS: usize = 50;

#[derive(Default)]
struct Samples {
    within: u64,
    own: u64,
}

pub fn print(meter: &Meter, workload: &Workload) -> Result<()> {
    let fuel = meter.cost(workload)?.fuel;
    let samples = (FUEL_BUDGET / fuel).clamp(100, 1_000);
    let mut functions = BTreeMap::<_, Samples>::new();
    for sample in 0..samples {
        let stack = meter.stack_at(workload, 1 + fuel * sample / samples)?;
        if let Some(innermost) = stack.first() {
            functions.entry(innermost.clone()).or_default().own += 1;
        }
        for function in BTreeSet::from_iter(stack) {
            functions.entry(function).or_default().within += 1;
        }
    }
    let mut functions = Vec::from_iter(functions);
    functions.sort_by_key(|(_, seen)| Reverse(seen.within));
    println!("\n{}: {fuel} fuel\nwithin    own", workload.name);
    for (symbol, Samples { within, own }) in functions.iter().take(ROWS) {
        let [within, own] = [within, own].map(|count| (count * 100) as f64 / samples as f64);
        println!(
            "{within:5.1}% {own:5.1}%  {:#}",
            rustc_demangle::demangle(symbol)
        );
    }
    Ok(())
}
