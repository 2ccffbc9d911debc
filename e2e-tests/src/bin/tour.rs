//! `make run`: each of `examples/` through the built module.
//!
//! Arguments choose examples by name; without any, all of them run.

use anyhow::{Result, ensure};
use json_patch::PatchOperation;
use poolwarden_e2e::host::{Capabilities, Module, Objects, Outcome, built_module_path};
use poolwarden_testkit::{Case, examples};

fn main() -> Result<()> {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let mut examples = examples();
    let names = Vec::from_iter(examples.iter().map(|example| example.name.clone()));
    for name in &chosen {
        let known = names.contains(name);
        ensure!(known, "no example {name}; there are: {}", names.join(", "));
    }
    examples.retain(|example| chosen.is_empty() || chosen.contains(&example.name));
    // The simplest first.
    examples.sort_by_key(|it| {
        (
            !it.context.is_empty(),
            has_settings(it),
            it.request["oldObject"].is_object(),
        )
    });

    eprintln!("Compiling the module for this machine, as Kubewarden does at its start.\n");
    let module = Module::load(&built_module_path())?;
    for example in &examples {
        module.validate_settings(&example.settings)?;
        let cluster = Capabilities::new(Objects(example.context.clone()));
        let outcome = module.validate(&example.request, &example.settings, &cluster)?;
        ensure!(outcome.code != Some(500), "{}: {outcome:?}", example.name);
        introduce(example);
        show(&outcome);
    }
    Ok(())
}

fn has_settings(example: &Case) -> bool {
    example
        .settings
        .as_object()
        .is_some_and(|it| !it.is_empty())
}

fn introduce(example: &Case) {
    let text = |pointer| {
        let value = example.request.pointer(pointer);
        value.and_then(|value| value.as_str()).unwrap_or_default()
    };
    println!("== {}", example.title);
    println!(
        "   examples/{}: {} {} {}",
        example.name,
        text("/operation"),
        text("/kind/kind"),
        text("/name")
    );
    if has_settings(example) {
        println!("   settings: {}", example.settings);
    }
    println!();
}

fn show(outcome: &Outcome) {
    for warning in &outcome.warnings {
        println!("   Warning: {warning}");
    }
    if !outcome.allowed {
        let message = outcome.message.as_deref().unwrap_or_default();
        println!("   Denied: {}", message.replace('\n', "\n   "));
    } else if outcome.patch.is_empty() {
        println!("   Admitted unchanged");
    } else {
        println!("   Admitted with a patch:");
        for operation in outcome.patch.iter() {
            println!("     {}", describe(operation));
        }
    }
    println!();
}

fn describe(operation: &PatchOperation) -> String {
    let keys = operation
        .path()
        .tokens()
        .map(|key| key.decoded().into_owned());
    let steps = keys.map(|key| match key.contains(['.', '/']) {
        true => format!("[{key:?}]"),
        false => format!(".{key}"),
    });
    let path = String::from_iter(steps);
    let path = path.trim_start_matches('.');
    match operation {
        PatchOperation::Add(add) => format!("+ {path}: {}", add.value),
        PatchOperation::Replace(replace) => format!("~ {path}: {}", replace.value),
        _ => format!("- {path}"),
    }
}
