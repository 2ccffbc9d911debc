//! Keeps what users wrote as text: in a terminal, in a CI log, in JSON and in Markdown.

use std::borrow::Cow;

/// GitHub's runner acts on `##[` anywhere in a line, and Azure's on `##vso[`.
const LOG_COMMANDS: [&str; 2] = ["##[", "##vso["];

fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}'
        )
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Spells out the characters that would move the cursor, reorder a line or command a CI runner.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) && !text.contains("##") {
        return text.into();
    }
    let spell = |c: char| match is_hidden(c) {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    let spelled: String = text.chars().map(spell).collect();
    let defuse = |text: String, command: &&str| text.replace(command, &command.replace('[', "\\["));
    LOG_COMMANDS.iter().fold(spelled, defuse).into()
}

/// GitHub's runner takes a line for a command if it starts with `::`, after any spaces.
pub(super) fn log_lines(text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let content = line.trim_start();
        if content.starts_with("::") {
            output.extend([&line[..line.len() - content.len()], "\\", content]);
        } else {
            output.push_str(line);
        }
    }
    output
}

/// The same JSON value. What is escaped here can only stand inside a string.
pub(crate) fn json(text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    for c in text.chars() {
        if (c != '\n' && is_hidden(c)) || (c == '#' && output.ends_with('#')) {
            output += &format!("\\u{:04x}", u32::from(c));
        } else {
            output.push(c);
        }
    }
    output
}

/// A code span whose fence is longer than any run of backticks in it.
pub(super) fn code(text: &str) -> String {
    let text = printable(text);
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// A table is cut at pipes before code spans are seen, and parsers differ on `\\|`.
pub(super) fn cell(text: &str) -> String {
    if text.contains(['|', '\\']) {
        prose(text)
    } else {
        code(text)
    }
}

pub(super) fn prose(text: &str) -> String {
    let text = printable(text);
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let starts_link = text[at..].starts_with("//") || (c == '.' && text[..at].ends_with("www"));
        match c {
            // Forges look for mentions, references and links after escapes are gone.
            // An empty comment cuts the text in two, and does not get copied with it.
            _ if starts_link || matches!(c, '@' | '#') => {
                escaped.extend([format!("\\{c}"), "<!---->".into()])
            }
            '|' => escaped.push_str("&#124;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '$' => {
                escaped.extend(['\\', c])
            }
            _ => escaped.push(c),
        }
    }
    escaped
}
