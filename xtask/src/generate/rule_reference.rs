//! `docs/reference/rules.md`.

use poolwarden::{ConfigCheck, Rule};

use super::files::NOTICE;

const INTRODUCTION: &str = "\
# Rules

Every message starts with its rule's id. Choose a rule's action under `rules` in the settings:

```yaml
rules:
  finalizer-removed: deny
```

`off` skips the rule, `warn` admits with a warning, `deny` refuses the request, and `fix` corrects the object.

| Rule | Default | Allowed | Summary |
|---|---|---|---|
";

pub fn page() -> String {
    let rows: String = Rule::ALL.iter().map(|&rule| row(rule)).collect();
    let sections: String = Rule::ALL.iter().map(|&rule| section(rule)).collect();
    format!("<!-- {NOTICE} -->\n\n{INTRODUCTION}{rows}{sections}")
}

fn row(rule: Rule) -> String {
    let (id, default) = (rule.id(), rule.default_action().as_str());
    let (allowed, summary) = (action_names(rule).join(", "), rule.summary());
    format!("| [`{id}`](#{id}) | {default} | {allowed} | {summary} |\n")
}

fn section(rule: Rule) -> String {
    let mut text = format!("\n## {}\n\n{}\n", rule.id(), rule.explanation().trim());
    if rule == Rule::SuspectConfig {
        text += "\n| Check | Finds |\n|---|---|\n";
        for check in ConfigCheck::ALL {
            text += &format!("| `{}` | {} |\n", check.id(), check.summary());
        }
    }
    text
}

pub fn action_names(rule: Rule) -> Vec<&'static str> {
    rule.actions().iter().map(|it| it.as_str()).collect()
}
