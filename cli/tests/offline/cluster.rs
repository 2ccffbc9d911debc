//! `status` and `check --live` against a stand-in for an API server on loopback, for the answers
//! that a real one gives only rarely. `make e2e` has the real one.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::support::{RUNNERS, edited, value};

const GROUP: &str = "/apis/actions.summerwind.dev";
const LIST: &str = "/apis/actions.summerwind.dev/v1alpha1/runnerdeployments";
const OBJECT: &str = "/apis/actions.summerwind.dev/v1alpha1/namespaces/build/runnerdeployments/ci";

type Reply = (u16, Value);

fn failure(code: u16) -> Reply {
    (
        code,
        json!({"kind": "Status", "status": "Failure", "code": code, "message": "no"}),
    )
}

fn page(items: &[Value], next: &str) -> Reply {
    (
        200,
        json!({"kind": "List", "metadata": {"continue": next}, "items": items}),
    )
}

/// A cluster that serves RunnerDeployments, and has no object.
fn usual(path: &str) -> Reply {
    let resources = |kind, name| {
        (
            200,
            json!({"resources": [{"kind": kind, "name": name, "namespaced": true}]}),
        )
    };
    match path.split('?').next().unwrap() {
        "/api/v1" => resources("Secret", "secrets"),
        GROUP => (200, json!({"versions": [{"version": "v1alpha1"}]})),
        "/apis/actions.summerwind.dev/v1alpha1" => {
            resources("RunnerDeployment", "runnerdeployments")
        }
        "/api/v1/secrets" | LIST => page(&[], ""),
        _ => failure(404),
    }
}

/// Serves until the tests end, and gives its URL. Any request but a GET gets no answer.
fn serve(special: impl Fn(&str) -> Option<Reply> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let path = head[0]
                .strip_prefix("GET ")
                .unwrap()
                .split(' ')
                .next()
                .unwrap();
            let (code, body) = special(path).unwrap_or_else(|| usual(path));
            write!(
                stream,
                "HTTP/1.1 {code} X\r\nConnection: close\r\n\r\n{body}"
            )
            .unwrap();
        }
    });
    url
}

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

fn kubeconfig(url: &str, user: &Value) -> String {
    json!({
        "current-context": "a",
        "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        "clusters": [{"name": "a", "cluster": {"server": url}}],
        "users": [{"name": "a", "user": user}],
    })
    .to_string()
}

/// The command sees this kubeconfig and no other, and `new.yaml` with a new image.
fn run_with(kubeconfig: &str, arguments: &str, variables: &[(&str, &str)]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("config"), kubeconfig).unwrap();
    fs::write(
        folder.path().join("new.yaml"),
        edited(RUNNERS, "runner:1", "runner:2"),
    )
    .unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubectl-poolwarden"));
    command
        .env_clear()
        .env("KUBECONFIG", "config")
        .envs(variables.iter().copied());
    let output = command
        .current_dir(&folder)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run {
        code: output.status.code().unwrap(),
        stdout,
        stderr,
    }
}

fn run(url: &str, arguments: &str) -> Run {
    run_with(&kubeconfig(url, &json!({})), arguments, &[])
}

#[test]
fn status_reads_every_page_and_aims_its_commands_at_the_chosen_context() {
    let url = serve(|path| {
        let mut pool = value(RUNNERS);
        pool["status"] = json!({"replicas": 2, "updatedReplicas": 1});
        pool["metadata"]["name"] = json!(path.contains("continue=next").to_string());
        let next = if path.contains("continue=") {
            ""
        } else {
            "next"
        };
        path.starts_with(LIST).then(|| page(&[pool], next))
    });
    let Run { code, stdout, .. } = run(&url, "status -A --kube-context a");
    assert_eq!(code, 0);
    assert!(stdout.ends_with("2 pools, 2 rolling\n"), "{stdout}");
    assert!(
        stdout.contains("true -n build --watch --context a\n"),
        "{stdout}"
    );
}

#[test]
fn only_a_404_means_that_a_kind_is_not_served() {
    for (start, code, is_named) in [(GROUP, 404, false), (GROUP, 500, true), (LIST, 403, true)] {
        let url = serve(move |path| path.starts_with(start).then(|| failure(code)));
        let run = run(&url, "status -A");
        assert_eq!(run.code, 0, "{}", run.stderr);
        assert_eq!(
            run.stdout.contains("not read: runnerdeployments."),
            is_named,
            "{}",
            run.stdout
        );
    }
}

#[test]
fn live_takes_the_old_side_from_the_cluster() {
    let url = serve(|path| (path == OBJECT).then(|| (200, value(RUNNERS))));
    let stdout = run(&url, "check new.yaml --live").stdout;
    assert!(
        stdout.contains("will be replaced") && stdout.contains("has no policy"),
        "{stdout}"
    );
    let stdout = run(&serve(|_| None), "check new.yaml --live").stdout;
    assert!(
        stdout.contains("(create)") && !stdout.contains("the input is empty"),
        "{stdout}"
    );
}

#[test]
fn a_failed_read_is_never_an_empty_old_side() {
    let policies = "/apis/policies.kubewarden.io";
    for (start, code) in [
        ("/", 401),
        ("/", 404),
        (OBJECT, 401),
        (OBJECT, 403),
        (OBJECT, 500),
        (GROUP, 500),
        (policies, 403),
    ] {
        let url = serve(move |path| path.starts_with(start).then(|| failure(code)));
        let run = run(&url, "check new.yaml --live");
        assert_eq!((run.code, &*run.stdout), (2, ""), "{start} {code}");
    }
    let expired = run(&serve(|_| Some(failure(401))), "status");
    assert!(expired.code == 2 && expired.stderr.contains("log in again"));
}

#[test]
fn no_error_shows_a_credential() {
    let url = serve(|_| None);
    let exec = json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/sh", "args": ["-c", "echo canary; exit 1"]});
    let broken = "users:\n- name: a\n  user: {token: canary\n".to_owned();
    for config in [kubeconfig(&url, &json!({"exec": exec})), broken] {
        let run = run_with(&config, "status", &[]);
        assert!(
            run.code == 2 && !run.stderr.contains("canary"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn no_proxy_exempts_the_cluster() {
    let (url, proxy) = (serve(|_| None), serve(|_| Some(failure(500))));
    let variables = [("HTTPS_PROXY", &*proxy), ("NO_PROXY", "127.0.0.1")];
    assert_eq!(
        run_with(&kubeconfig(&url, &json!({})), "status -A", &variables).code,
        0
    );
}
