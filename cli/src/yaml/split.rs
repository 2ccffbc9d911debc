//! Text to lines and documents. Like kubectl, this cuts at `---` before any parsing.

use std::ops::Range;

pub(super) fn line_starts(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let ends_line = |&(at, &byte): &(usize, &u8)| {
        byte == b'\n' || (byte == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
    };
    let later = bytes
        .iter()
        .enumerate()
        .filter(ends_line)
        .map(|(at, _)| at + 1);
    std::iter::once(0).chain(later).collect()
}

pub(super) fn documents(text: &str, line_starts: &[usize]) -> Vec<Range<usize>> {
    let mut bounds = vec![0];
    bounds.extend(
        line_starts
            .iter()
            .skip(1)
            .filter(|&&start| is_separator(&text[start..])),
    );
    bounds.push(text.len());
    bounds
        .windows(2)
        .map(|pair| pair[0]..pair[1])
        .filter(|range| !is_version_directive(&text[range.clone()]))
        .collect()
}

pub(crate) fn is_separator(rest: &str) -> bool {
    let after = rest.trim_start_matches('\u{FEFF}').strip_prefix("---");
    after.is_some_and(|after| after.is_empty() || after.starts_with([' ', '\t', '\r', '\n', '#']))
}

/// `%YAML 1.1` stands before its document's `---`, so the cut leaves it alone.
fn is_version_directive(chunk: &str) -> bool {
    let mut lines = chunk
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.next().is_some_and(|line| line.starts_with("%YAML")) && lines.next().is_none()
}
