//! `poolwarden explain`.

use poolwarden::{ConfigCheck, Rule};

pub fn all() -> String {
    let width = Rule::ALL
        .iter()
        .map(|rule| rule.id().len())
        .max()
        .unwrap_or(0);
    let row = |id, action, summary| format!("{id:width$}  {action:7}  {summary}\n");
    let rules = Rule::ALL
        .iter()
        .map(|rule| row(rule.id(), rule.default_action().as_str(), rule.summary()));
    std::iter::once(row("RULE", "DEFAULT", "SUMMARY"))
        .chain(rules)
        .collect()
}

pub fn one(rule: Rule) -> String {
    let actions: Vec<&str> = rule
        .actions()
        .iter()
        .map(|action| action.as_str())
        .collect();
    let mut text = format!(
        "# {}\n\n{}\n\nDefault: {}. Actions: {}.\n\n{}\n",
        rule.id(),
        rule.summary(),
        rule.default_action().as_str(),
        actions.join(", "),
        rule.explanation().trim()
    );
    if rule == Rule::SuspectConfig {
        text.push('\n');
        for check in ConfigCheck::ALL {
            text += &format!("- `{}`: {}\n", check.id(), check.summary());
        }
    }
    text
}
