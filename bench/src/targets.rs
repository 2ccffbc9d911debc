//! Prints the measurements, and notes each target that is missed.

use std::time::Duration;

use wasmtime_provider::wasmtime::{Result, ensure};

use crate::cases::{growth, lookups};
use crate::meter::{Cost, Meter};
use crate::table::{each, heading, row};
use crate::workload::{Answer, Workload};

const MODULE_BYTES: usize = 1_150_000;
/// By how much the fuel per byte may grow in a request that is ten times as large.
const GROWTH: f64 = 1.25;
const CEILING_MEMORY: usize = 32 << 20;
const CEILING_TIME: Duration = Duration::from_millis(250);
const EVERYDAY_ROUNDS: usize = 201;
const CEILING_ROUNDS: usize = 9;
const LOOKUP_ROUNDS: usize = 5;

pub struct Bench {
    policy: Meter,
    misses: Vec<String>,
}

impl Bench {
    pub fn new(policy: Meter) -> Self {
        let misses = Vec::new();
        Bench { policy, misses }
    }

    pub fn verdict(self) -> Result<()> {
        let misses = self.misses;
        ensure!(misses.is_empty(), "\nMissed:\n{}", misses.join("\n"));
        println!("\nEvery target is met.");
        Ok(())
    }

    pub fn size(&mut self) {
        let bytes = self.policy.bytes.len();
        heading(&["Module", "kB", "Target"]);
        row(&["poolwarden", &kilobytes(bytes), &kilobytes(MODULE_BYTES)]);
        if bytes > MODULE_BYTES {
            self.miss("module", format!("{bytes} bytes, over {MODULE_BYTES}"));
        }
    }

    /// Each workload has its target in fuel per byte.
    pub fn fuel(&mut self, workloads: &[(Workload, f64)]) -> Result<()> {
        heading(&["Request", "kB", "Fuel per byte", "Target"]);
        for (workload, target) in workloads {
            let fuel = per_byte(&self.checked_cost(workload)?, workload);
            row(&[
                &workload.name,
                &kilobytes(workload.payload.len()),
                &format!("{fuel:.1}"),
                &target.to_string(),
            ]);
            if fuel > *target {
                let how = format!("{fuel:.1} fuel per byte, over {target}");
                self.miss(&workload.name, how);
            }
        }
        Ok(())
    }

    /// Compares the policy with the two baselines.
    pub fn beside(&self, [usual, accept]: &[Meter; 2], workloads: &[Workload]) -> Result<()> {
        let meters = [&self.policy, usual, accept];
        println!("\nEach cell: poolwarden / usual / accept. Times are medians.");
        let sizes = each(&meters, |meter| kilobytes(meter.bytes.len()));
        println!("The modules have {sizes} kB.");
        heading(&["Request", "kB", "Fuel per byte", "Time, µs", "Memory, MiB"]);
        for workload in workloads {
            let costs = [
                self.checked_cost(workload)?,
                usual.cost(workload)?,
                accept.cost(workload)?,
            ];
            let times = interleaved(&meters.map(|meter| (meter, workload)), EVERYDAY_ROUNDS)?;
            row(&[
                &workload.name,
                &kilobytes(workload.payload.len()),
                &each(&costs, |cost| format!("{:.1}", per_byte(cost, workload))),
                &each(&times, |time| time.median.as_micros().to_string()),
                &each(&costs, mebibytes),
            ]);
        }
        Ok(())
    }

    pub fn growth(&mut self, pairs: &[(&str, [Workload; 2])]) -> Result<()> {
        let [few, many] = growth::COUNTS.map(|count| format!("Fuel per byte, {count}"));
        heading(&["Rolling update with many", &few, &many, "Growth"]);
        for (what, pair) in pairs {
            let ([few, many, growth], _) = self.grown(what, pair)?;
            row(&[what, &few, &many, &growth]);
        }
        Ok(())
    }

    pub fn lookups(&mut self, pairs: &[(&str, [Workload; 2])]) -> Result<()> {
        let [few, many] = lookups::COUNTS.map(|count| format!("Fuel per byte, {count}"));
        heading(&[
            "Lookups",
            &few,
            &many,
            "Growth",
            "Looked up, MB",
            "Least ms",
            "Memory, MiB",
        ]);
        for (what, pair @ [_, larger]) in pairs {
            let ([few, many, growth], cost) = self.grown(what, pair)?;
            let time = interleaved(&[(&self.policy, larger)], LOOKUP_ROUNDS)?.remove(0);
            row(&[
                what,
                &few,
                &many,
                &growth,
                &format!("{:.1}", larger.cluster.replied_bytes() as f64 / 1e6),
                &time.least.as_millis().to_string(),
                &mebibytes(&cost),
            ]);
        }
        Ok(())
    }

    /// The cells for the fuel per byte of both and for its growth, and the cost of the larger.
    fn grown(&mut self, what: &str, [few, many]: &[Workload; 2]) -> Result<([String; 3], Cost)> {
        let cost = self.checked_cost(many)?;
        let low = per_byte(&self.checked_cost(few)?, few);
        let high = per_byte(&cost, many);
        let growth = format!("{:+.0}%", (high / low - 1.0) * 100.0);
        if high > low * GROWTH {
            self.miss(what, format!("fuel per byte grows by {growth}"));
        }
        Ok(([format!("{low:.0}"), format!("{high:.0}"), growth], cost))
    }

    pub fn ceiling(&mut self, workloads: &[Workload]) -> Result<()> {
        let runs: Vec<_> = workloads.iter().map(|load| (&self.policy, load)).collect();
        let times = interleaved(&runs, CEILING_ROUNDS)?;
        heading(&[
            "2 MiB request",
            "Fuel per byte",
            "Least ms",
            "Median ms",
            "Memory, MiB",
        ]);
        for (workload, time) in workloads.iter().zip(times) {
            let cost = self.checked_cost(workload)?;
            let least = time.least.as_millis();
            row(&[
                &workload.name,
                &format!("{:.0}", per_byte(&cost, workload)),
                &least.to_string(),
                &time.median.as_millis().to_string(),
                &mebibytes(&cost),
            ]);
            // Other load can only add time, so the least is the best estimate.
            if time.least > CEILING_TIME {
                self.miss(&workload.name, format!("takes {least} ms"));
            }
            if cost.memory_bytes > CEILING_MEMORY {
                self.miss(&workload.name, format!("takes {} MiB", mebibytes(&cost)));
            }
        }
        Ok(())
    }

    /// A figure means nothing if the request took another path than it was made for.
    fn checked_cost(&self, workload: &Workload) -> Result<Cost> {
        let Workload { name, expected, .. } = workload;
        let cost = self.policy.cost(workload)?;
        let answer = Answer::of(&cost.reply)?;
        ensure!(
            answer == *expected,
            "{name}: expected {expected:?}, got {answer:?}"
        );
        Ok(cost)
    }

    fn miss(&mut self, what: &str, how: String) {
        self.misses.push(format!("{what}: {how}"));
    }
}

struct Times {
    least: Duration,
    median: Duration,
}

/// Takes turns, so that other load on the machine falls on all runs alike.
fn interleaved(runs: &[(&Meter, &Workload)], rounds: usize) -> Result<Vec<Times>> {
    let mut samples = vec![Vec::new(); runs.len()];
    for _ in 0..rounds {
        for ((meter, workload), samples) in runs.iter().zip(&mut samples) {
            samples.push(meter.time(workload)?);
        }
    }
    let summary = |mut samples: Vec<Duration>| {
        samples.sort();
        Times {
            least: samples[0],
            median: samples[rounds / 2],
        }
    };
    Ok(samples.into_iter().map(summary).collect())
}

/// Per byte of the request and of what it has looked up.
fn per_byte(cost: &Cost, workload: &Workload) -> f64 {
    cost.fuel as f64 / (workload.payload.len() + workload.cluster.replied_bytes()) as f64
}

fn kilobytes(bytes: usize) -> String {
    format!("{:.1}", bytes as f64 / 1e3)
}

fn mebibytes(cost: &Cost) -> String {
    format!("{:.1}", cost.memory_bytes as f64 / f64::from(1 << 20))
}
