//! Checks that a command's time grows no faster than its input.

use std::error::Error;
use std::path::Path;
use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

type Fallible<T> = Result<T, Box<dyn Error>>;

const SIZES: [usize; 2] = [100, 1_000];
/// Ten times the objects may take this many times as long.
const MOST: f64 = 13.0;
const RUNS: usize = 5;

/// Prints the least CPU time for each size, and fails if it grows too fast.
///
/// `prepare` fills an empty folder with so many objects. It returns the command's arguments, and
/// a text that the command prints only if it did all the work.
pub fn check(
    title: &str,
    prepare: impl Fn(&Path, usize) -> Fallible<(&'static str, String)>,
) -> Fallible<()> {
    let mut least = [f64::MAX; 2];
    for (size, least) in SIZES.into_iter().zip(&mut least) {
        for _ in 0..RUNS {
            let folder = tempfile::tempdir()?;
            let (arguments, expected) = prepare(folder.path(), size)?;
            let mut command = Command::new(env!("CARGO_BIN_EXE_poolwarden"));
            command.args(arguments.split(' ')).current_dir(&folder);
            let before = children_cpu()?;
            let output = command.output()?;
            *least = least.min(children_cpu()? - before);
            if !String::from_utf8_lossy(&output.stdout).contains(&expected) {
                let stderr = String::from_utf8_lossy(&output.stderr);
                return Err(format!("{title}: the output lacks {expected:?}. {stderr}").into());
            }
        }
    }
    let ([few, many], [short, long]) = (SIZES, least);
    let growth = long / short;
    println!("{title}: {short:.3} s for {few}, {long:.3} s for {many}, {growth:.1} times");
    if growth > MOST {
        return Err(format!("{title}: more than {MOST} times").into());
    }
    Ok(())
}

/// The seconds of all child processes that have ended.
pub fn children_cpu() -> Fallible<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
}
