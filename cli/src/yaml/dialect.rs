//! Three spellings that kubectl takes and YAML 1.2 does not: `[cat, -]`, `"it\'s"` and `"a"#note`.
//! Where the parser stops at one, it gets a copy of the text with that place respelled.

use std::borrow::Cow;

use granit_parser::ErrorKind;

/// A document's text as the parser gets it.
pub(super) struct Respelled<'a> {
    pub text: Cow<'a, str>,
    /// Each edit's place at the time, and by how many bytes it moved what follows.
    shifts: Vec<(usize, isize)>,
}

impl<'a> Respelled<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text: text.into(),
            shifts: Vec::new(),
        }
    }

    /// Respells what caused the error at `offset`, if it is one of the three.
    pub fn mend(&mut self, error: &ErrorKind, offset: usize) -> Option<()> {
        let rest = self.text.get(offset..)?;
        let (at, written, standard) = match error {
            ErrorKind::PlainScalarStartsWithDashFlowIndicator if rest.starts_with('-') => {
                (offset, "-", "'-'")
            }
            ErrorKind::CommentNotSeparated if rest.starts_with('#') => (offset, "#", " #"),
            ErrorKind::UnknownQuotedScalarEscape => {
                (offset + escaped_apostrophe(rest)?, r"\'", "'")
            }
            _ => return None,
        };
        self.text
            .to_mut()
            .replace_range(at..at + written.len(), standard);
        self.shifts.push((
            at,
            standard.len().cast_signed() - written.len().cast_signed(),
        ));
        Some(())
    }

    /// Where an offset into the copy lies in the text as written.
    pub fn original(&self, offset: usize) -> usize {
        let undo = |offset: usize, &(at, shift): &(usize, isize)| {
            if offset > at {
                offset.saturating_add_signed(-shift)
            } else {
                offset
            }
        };
        self.shifts.iter().rev().fold(offset, undo)
    }
}

/// The first `\'` in the double-quoted string that `text` begins with.
fn escaped_apostrophe(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (_, b'"') => return None,
            (at, b'\\') if bytes.next()?.1 == b'\'' => return Some(at),
            _ => {}
        }
    }
}
