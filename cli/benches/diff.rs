//! Time and memory of `poolwarden diff` on 3,000 releases with one edit, beside the renders that
//! the edit needs. Those are run by hand: once one after the other, and once both revisions at a
//! time. Before that, it checks that a List which is indented anew takes linear time.

mod growth;
#[path = "../tests/diff/tools.rs"]
mod tools;

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs, thread};

use nix::sys::resource::{UsageWho, getrusage};

type Fallible<T> = Result<T, Box<dyn Error>>;

const RELEASES: usize = 3_000;
const RUNS: usize = 5;

fn main() -> Fallible<()> {
    growth::check("diff, a List that is indented anew", write_list)?;
    println!(
        "\nlayout       diff s  renders s  ratio  side by side s  ratio  peak MB  (medians of {RUNS})"
    );
    for (layout, has_overlay) in [("files", false), ("one overlay", true)] {
        let folder = tempfile::tempdir()?;
        let [old, new] = ["old", "new"].map(|side| folder.path().join(side));
        write_releases(&old, has_overlay)?;
        write_releases(&new, has_overlay)?;
        commit(&new)?;
        fs::write(new.join("set-0.yaml"), release(0, "runner:2"))?;

        let mut times = [const { Vec::new() }; 3];
        for _ in 0..RUNS {
            times[0].push(timed(|| diff(&new))?);
            times[1].push(timed(|| {
                render(&old, has_overlay).and(render(&new, has_overlay))
            })?);
            times[2].push(timed(|| {
                thread::scope(|scope| {
                    let other = scope.spawn(|| render(&old, has_overlay).is_ok());
                    render(&new, has_overlay)?;
                    match other.join() {
                        Ok(true) => Ok(()),
                        _ => Err("the base could not be rendered".into()),
                    }
                })
            })?);
        }
        let [diff, serial, parallel] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[RUNS / 2]
        });
        // The largest process so far, be it poolwarden or a tool.
        let unit = if cfg!(target_os = "macos") {
            1.0
        } else {
            1024.0
        };
        let peak = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 * unit / 1e6;
        println!(
            "{layout:11}  {diff:6.3}  {serial:9.3}  {:5.2}  {parallel:14.3}  {:5.2}  {peak:7.0}",
            diff / serial,
            diff / parallel
        );
    }
    Ok(())
}

fn commit(folder: &Path) -> Fallible<()> {
    let commit = "-c user.name=a -c user.email=a@example.com commit -m a";
    for arguments in ["init", "add .", commit] {
        run(Command::new("git")
            .args(arguments.split(' '))
            .current_dir(folder))?;
    }
    Ok(())
}

/// One List of pools, in which every line is indented anew and every image is edited.
fn write_list(folder: &Path, count: usize) -> Fallible<(&'static str, String)> {
    let list = |margin: &str, image: &str| {
        let item = |index| {
            format!(
                "\
- apiVersion: actions.summerwind.dev/v1alpha1
  kind: RunnerDeployment
  metadata:
    name: pool-{index}
  spec:
    template:
      spec:
        repository: example/app
        image: {image}
"
            )
        };
        let items = String::from_iter((0..count).map(item));
        let lines = String::from_iter(items.lines().map(|line| format!("{margin}{line}\n")));
        format!("apiVersion: v1\nkind: List\nitems:\n{lines}")
    };
    fs::write(folder.join("pools.yaml"), list("", "runner:1"))?;
    commit(folder)?;
    fs::write(folder.join("pools.yaml"), list("  ", "runner:2"))?;
    Ok(("diff --base HEAD", format!("{count} objects checked")))
}

fn release(index: usize, image: &str) -> String {
    format!(
        "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{name: set-{index}, namespace: ci}}
spec:
  chart:
    spec: {{chart: gha-runner-scale-set, version: 0.1.0, sourceRef: {{kind: HelmRepository, name: arc}}}}
  values: {{maxRunners: 50, image: '{image}'}}
"
    )
}

fn write_releases(folder: &Path, has_overlay: bool) -> Fallible<()> {
    fs::create_dir(folder)?;
    let mut kustomization = String::from("resources:\n");
    for index in 0..RELEASES {
        fs::write(
            folder.join(format!("set-{index}.yaml")),
            release(index, "runner:1"),
        )?;
        kustomization += &format!("- set-{index}.yaml\n");
    }
    if has_overlay {
        fs::write(folder.join("kustomization.yaml"), kustomization)?;
    }
    Ok(())
}

fn diff(folder: &Path) -> Fallible<()> {
    let tools = ["helm", "kustomize"].map(|tool| tools::find(tool).with_file_name(""));
    let path = env::var_os("PATH").unwrap_or_default();
    let mut command = Command::new(env!("CARGO_BIN_EXE_poolwarden"));
    command.env(
        "PATH",
        env::join_paths(tools.into_iter().chain(env::split_paths(&path)))?,
    );
    command
        .args(["diff", "--base=HEAD", "--offline"])
        .current_dir(folder);
    let report = run(command.arg(format!("--chart=gha-runner-scale-set={}", tools::CHART)))?;
    match report.contains("Admitted: 1 object checked") {
        true => Ok(()),
        false => Err(report.into()),
    }
}

fn render(folder: &Path, has_overlay: bool) -> Fallible<()> {
    if has_overlay {
        run(Command::new(tools::find("kustomize"))
            .arg("build")
            .arg(folder))?;
    }
    let values = "--set=maxRunners=50,image=runner:1,controllerServiceAccount.name=arc";
    run(Command::new(tools::find("helm")).args(["template", "set-0", tools::CHART, values]))
        .map(drop)
}

fn run(command: &mut Command) -> Fallible<String> {
    let output = command.output()?;
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout)?),
        false => Err(String::from_utf8(output.stderr)?.into()),
    }
}

fn timed(work: impl FnOnce() -> Fallible<()>) -> Fallible<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}
