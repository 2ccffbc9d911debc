//! Prints the measurements as Markdown, and notes each target that is missed.

use std::time::Duration;

use wasmtime_provider::wasmtime::{Result, ensure};

use crate::cases::growth::COUNTS;
use crate::cases::lookups;
use crate::meter::{Cost, Meter};
use crate::workload::{Answer, Workload};

const MODULE_BYTES: usize = 900_000;
const GROWTH: f64 = 1.25;
const CEILING_MEMORY: usize = 32 << 20;
const CEILING_TIME: Duration = Duration::from_millis(100);
const EVERYDAY_ROUNDS: usize = 201;
const CEILING_ROUNDS: usize = 9;
const LOOKUP_ROUNDS: usize = 5;

pub struct Bench {
    pub policy: Meter,
    pub usual: Meter,
    pub accept: Meter,
    pub misses: Vec<String>,
}

impl Bench {
    pub fn sizes(&mut self) {
        heading(&["Module", "kB"]);
        for (name, meter) in self.modules() {
            row(&[name, &format!("{:.0}", meter.bytes.len() as f64 / 1e3)]);
        }
        if self.policy.bytes.len() > MODULE_BYTES {
            self.miss("module", format!("over {MODULE_BYTES} bytes"));
        }
    }

    /// A workload may have a target in fuel per byte.
    pub fn everyday(&mut self, workloads: &[(Workload, Option<f64>)]) -> Result<()> {
        println!("\nEach cell: poolwarden / usual / accept. Times are medians.");
        heading(&["Request", "kB", "Fuel per byte", "Time, µs", "Memory, MiB"]);
        for (workload, target) in workloads {
            let payload = &workload.payload;
            let meters = self.modules().map(|(_, meter)| meter);
            let costs = [
                self.checked_cost(workload)?,
                self.usual.cost(workload)?,
                self.accept.cost(workload)?,
            ];
            let times = interleaved(&meters.map(|meter| (meter, workload)), EVERYDAY_ROUNDS)?;
            row(&[
                &workload.name,
                &format!("{:.1}", payload.len() as f64 / 1e3),
                &each(&costs, |cost| format!("{:.1}", per_byte(cost, workload))),
                &each(&times, |time| time.median.as_micros().to_string()),
                &each(&costs, mebibytes),
            ]);
            if let Some(target) = target.filter(|target| per_byte(&costs[0], workload) > *target) {
                self.miss(&workload.name, format!("over {target} fuel per byte"));
            }
        }
        Ok(())
    }

    pub fn growth(&mut self, pairs: &[(&str, [Workload; 2])]) -> Result<()> {
        let [few, many] = COUNTS.map(|count| format!("Fuel per byte, {count}"));
        heading(&["Rolling update with many", &few, &many, "Growth"]);
        for (what, [few, many]) in pairs {
            let few = per_byte(&self.checked_cost(few)?, few);
            let many = per_byte(&self.checked_cost(many)?, many);
            let growth = format!("{:+.0}%", (many / few - 1.0) * 100.0);
            row(&[what, &format!("{few:.0}"), &format!("{many:.0}"), &growth]);
            if many > few * GROWTH {
                self.miss(what, format!("fuel per byte grows by {growth}"));
            }
        }
        Ok(())
    }

    /// Fuel is per byte of the request and of what it looks up.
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
        for (what, [few, many]) in pairs {
            let per_byte = |cost: &Cost, load: &Workload| {
                cost.fuel as f64 / (load.payload.len() + load.cluster.replied_bytes()) as f64
            };
            let cost = self.checked_cost(many)?;
            let [low, high] = [
                per_byte(&self.checked_cost(few)?, few),
                per_byte(&cost, many),
            ];
            let growth = format!("{:+.0}%", (high / low - 1.0) * 100.0);
            let time = interleaved(&[(&self.policy, many)], LOOKUP_ROUNDS)?.remove(0);
            row(&[
                what,
                &format!("{low:.0}"),
                &format!("{high:.0}"),
                &growth,
                &format!("{:.1}", many.cluster.replied_bytes() as f64 / 1e6),
                &time.least.as_millis().to_string(),
                &mebibytes(&cost),
            ]);
            if high > low * GROWTH {
                self.miss(what, format!("fuel per byte grows by {growth}"));
            }
        }
        Ok(())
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
            // Time depends on the machine and its load, so it is marked and fails nothing.
            let mark = if time.least > CEILING_TIME {
                " (slow)"
            } else {
                ""
            };
            row(&[
                &workload.name,
                &format!("{:.0}", per_byte(&cost, workload)),
                &format!("{}{mark}", time.least.as_millis()),
                &time.median.as_millis().to_string(),
                &mebibytes(&cost),
            ]);
            if cost.memory_bytes > CEILING_MEMORY {
                self.miss(&workload.name, format!("takes {} MiB", mebibytes(&cost)));
            }
        }
        Ok(())
    }

    fn modules(&self) -> [(&'static str, &Meter); 3] {
        [
            ("poolwarden, annotated", &self.policy),
            ("usual", &self.usual),
            ("accept", &self.accept),
        ]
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

fn per_byte(cost: &Cost, workload: &Workload) -> f64 {
    cost.fuel as f64 / workload.payload.len() as f64
}

fn mebibytes(cost: &Cost) -> String {
    format!("{:.1}", cost.memory_bytes as f64 / f64::from(1 << 20))
}

fn each<T>(values: &[T], word: impl Fn(&T) -> String) -> String {
    values.iter().map(word).collect::<Vec<_>>().join(" / ")
}

fn heading(cells: &[&str]) {
    println!();
    row(cells);
    println!("|---|{}", "--:|".repeat(cells.len() - 1));
}

fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}
