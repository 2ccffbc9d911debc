//! Time of `fix` as the one mapping that it edits grows.

use std::error::Error;
use std::time::Instant;

use poolwarden_cli::{Inputs, Source};

const SIZES: [usize; 4] = [25_000, 50_000, 100_000, 200_000];
const RUNS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    println!("   keys  seconds  µs/key  (least of {RUNS})");
    for size in SIZES {
        let text = manifest(size);
        let mut least = f64::MAX;
        for _ in 0..RUNS {
            let start = Instant::now();
            let new = vec![Source::read("new.yaml", text.as_bytes())?];
            let (_, fixed) = Inputs {
                new,
                ..Inputs::default()
            }
            .fix()?;
            least = least.min(start.elapsed().as_secs_f64());
            if !fixed.contains("rollout-hash") || !fixed.contains("# kept") {
                return Err("the manifest was not edited in place".into());
            }
        }
        println!("{size:7}  {least:7.2}  {:6.1}", least * 1e6 / size as f64);
    }
    Ok(())
}

/// The keys are at the top, since the policy does not read a `spec` of that size.
fn manifest(keys: usize) -> String {
    let object = "apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerDeployment # kept
metadata: {name: ci}
spec: {template: {spec: {repository: example/app}}}
";
    let keys = (0..keys).map(|index| format!("key{index}: value\n"));
    object.to_owned() + &String::from_iter(keys)
}
