//! `docs/reference/inputs/`: for each system, the tables of its kind files.

use poolwarden::reference::input_tables;
use poolwarden::registry::{SYSTEMS, System};

use super::files::{Files, NOTICE};

const INTRODUCTION: &str = "\
Every value that the forecast, the hash and the approval token read. Of several effects, the \
first whose condition holds counts. A path that starts with a dot is the pool's own. \
[Kinds](../kinds.md) explains the forms under \"Compared as\".
";

pub fn add_to(files: &mut Files) {
    for system in SYSTEMS {
        files.add(
            format!("docs/reference/inputs/{}.md", system.id),
            page(system),
        );
    }
}

fn page(system: &System) -> String {
    let mut page = format!(
        "<!-- {NOTICE} -->\n\n# Inputs: {}\n\n{INTRODUCTION}",
        system.title
    );
    for kind in system.kinds {
        let tables = input_tables(kind);
        if !tables.is_empty() {
            page += &format!("\n## {}\n\n{}\n", kind.kind, tables.trim_end());
        }
    }
    page
}
