//! No link in the repository's Markdown leads nowhere. Links to other sites are not followed.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};

/// Folders of other people's files.
const FOREIGN: [&str; 2] = ["target", "node_modules"];

fn pages(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy();
        if path.is_dir() && !name.starts_with('.') && !FOREIGN.contains(&&*name) {
            found.extend(pages(&path));
        } else if name.ends_with(".md") {
            found.push(path);
        }
    }
    found
}

/// The anchors that GitHub gives a page's headings.
fn anchors(text: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut uses = HashMap::new();
    let mut heading = String::new();
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading += &words,
            Event::End(TagEnd::Heading(_)) => {
                let mut anchor = heading.to_lowercase().replace(' ', "-");
                anchor.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
                let earlier = uses
                    .entry(anchor.clone())
                    .and_modify(|n| *n += 1)
                    .or_insert(0);
                anchors.push(if *earlier == 0 {
                    anchor
                } else {
                    format!("{anchor}-{earlier}")
                });
            }
            _ => {}
        }
    }
    anchors
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() {
        page.to_owned()
    } else {
        page.with_file_name(file)
    };
    let has_anchor = |text: String| anchors(&text).iter().any(|known| known == anchor);
    target.exists() && (anchor.is_empty() || fs::read_to_string(target).is_ok_and(has_anchor))
}

fn broken_links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    // `[text][label]` without a definition. A bare `[word]` is ordinary text.
    let undefined = |link: BrokenLink<'_>| {
        let target = format!("[{}]", link.reference);
        (link.link_type == LinkType::Reference).then(|| (target.into(), "".into()))
    };
    let events =
        Parser::new_with_broken_link_callback(&text, Options::ENABLE_TABLES, Some(undefined));
    let links = events.filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some(dest_url.to_string())
        }
        _ => None,
    });
    links
        .filter(|link| !link.contains("://") && !leads_somewhere(page, link))
        .collect()
}

#[test]
fn every_link_leads_somewhere() {
    let pages = pages(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    assert!(
        pages
            .iter()
            .any(|page| page.ends_with("docs/guide/install.md"))
    );
    let broken = pages.iter().map(|page| (page, broken_links(page)));
    let broken: Vec<_> = broken.filter(|(_, links)| !links.is_empty()).collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_missing_file_heading_or_definition_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("a.md");
    let text = "# It's `here`\n# Twice\n# Twice\n\
        [a](#its-here) [a](a.md#twice-1) [a](https://example.com) `[a](code.md)` [rollout]\n\
        [a](b.md) ![a](b.png) [a](#twice-2) [a][nowhere]";
    fs::write(&page, text).unwrap();
    assert_eq!(
        broken_links(&page),
        ["b.md", "b.png", "#twice-2", "[nowhere]"]
    );
}
