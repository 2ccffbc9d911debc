//! Fits the sections of a comment into a size, so that none crowds out another.

/// Room for the line that says how much was left out.
const NOTICE_BYTES: usize = 100;

/// A heading and its items, each of which is one or more whole lines.
pub(super) struct Section<'h> {
    pub heading: &'h str,
    pub items: Vec<String>,
}

impl Section<'_> {
    fn bytes(&self) -> usize {
        self.heading.len() + self.items.iter().map(String::len).sum::<usize>()
    }

    fn within(&self, room: usize) -> String {
        let mut text = self.heading.to_owned();
        if self.bytes() <= room {
            return text + &self.items.concat();
        }
        let mut left_out = 0;
        for item in &self.items {
            if text.len() + item.len() + NOTICE_BYTES <= room {
                text += item;
            } else {
                left_out += 1;
            }
        }
        text + &format!("\n{left_out} more did not fit. The text and JSON outputs have them all.\n")
    }
}

/// The sections that have items, in order. Short ones stay whole, and long ones share the rest.
pub(super) fn fit(mut sections: Vec<Section<'_>>, mut room: usize) -> String {
    sections.retain(|section| !section.items.is_empty());
    let mut shortest_first = Vec::from_iter(0..sections.len());
    shortest_first.sort_by_key(|&index| sections[index].bytes());
    let mut texts = vec![String::new(); sections.len()];
    for (done, index) in shortest_first.into_iter().enumerate() {
        texts[index] = sections[index].within(room / (sections.len() - done));
        room = room.saturating_sub(texts[index].len());
    }
    texts.concat()
}
