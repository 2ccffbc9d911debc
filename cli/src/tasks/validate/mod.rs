//! Checks settings before they reach a PolicyServer, which would not start on invalid ones.
//!
//! ```
//! use poolwarden_cli::{Source, Validation};
//!
//! let values = Source::read("values.yaml", b"settings:\n  approval: {minAfected: 3}")?;
//! let validation = Validation::of(&values)?;
//! assert_eq!(validation.problems[0].line, Some(2));
//! # Ok::<(), poolwarden_cli::InputError>(())
//! ```

mod gate;
mod policies;

use poolwarden::Settings;

use crate::deploy::check_values;
use crate::manifest::settings;
use crate::manifest::source::{InputError, Source};
use crate::yaml::Node;

/// What a file of settings, of policies or of the chart's values is found to be.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Validation {
    /// What it was taken for, such as `settings` or `2 policies`.
    pub subject: String,
    /// Everything that makes it invalid, in the order of its lines.
    pub problems: Vec<InputError>,
    /// What is valid, but hardly meant.
    pub warnings: Vec<InputError>,
}

impl Validation {
    /// # Errors
    /// It holds Kubernetes objects, and one is broken or none is a policy.
    pub fn of(source: &Source) -> Result<Self, InputError> {
        let mut found = Self::default();
        let roots = Vec::from_iter(source.stream.roots());
        let is_object =
            |root: &&Node| root.get("apiVersion").is_some() || root.get("spec").is_some();
        if roots.iter().any(is_object) {
            found.subject = policies::check(source, &mut found)?;
        } else if let Some((root, others)) = roots.split_first() {
            if check_values::are_values(root) {
                found.subject = "the chart's values".into();
                found.problems = check_values::problems(source, root);
                found.warnings = gate::of_values(source, root);
            } else {
                found.subject = "settings".into();
                found.settings(source, root);
            }
            let second = |other: &&Node| {
                source.error_at(
                    other.span.start,
                    "only one document counts, and this is another",
                )
            };
            found.problems.extend(others.first().map(second));
        } else {
            found.subject = "settings".into();
            (found.warnings).push(source.error_at(0, "the file is empty, so the defaults hold"));
        }
        found.problems.sort_by_key(|problem| problem.line);
        Ok(found)
    }

    fn settings(&mut self, source: &Source, written: &Node) -> Option<Settings> {
        let read = settings::read(source, written);
        let settings = read
            .map_err(|problems| self.problems.extend(problems))
            .ok()?;
        (self.warnings).extend(gate::of_settings(source, written, &settings));
        Some(settings)
    }
}
