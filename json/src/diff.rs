//! Finds the deepest paths at which two values differ.

use std::collections::BTreeMap;

use crate::path::{item_path, member_path};
use crate::text::are_equal;
use crate::{Json, NULL, limits};

pub struct Difference<'v, 'a> {
    pub path: String,
    pub old: &'v Json<'a>,
    pub new: &'v Json<'a>,
}

/// At most [`limits::FIELDS`] differences, with paths that start at the two values.
pub fn diff<'v, 'a>(old: &'v Json<'a>, new: &'v Json<'a>) -> Vec<Difference<'v, 'a>> {
    let mut walk = Walk {
        trail: Vec::new(),
        found: Vec::new(),
    };
    walk.values(old, new);
    walk.found
}

enum Step<'v> {
    Key(&'v str),
    Name(&'v str),
    Index(usize),
}

/// Paths are spelled only for what differs, so equal parts cost no allocation.
struct Walk<'v, 'a> {
    trail: Vec<Step<'v>>,
    found: Vec<Difference<'v, 'a>>,
}

impl<'v, 'a> Walk<'v, 'a> {
    fn values(&mut self, old: &'v Json<'a>, new: &'v Json<'a>) {
        let before = self.found.len();
        if before == limits::FIELDS {
            return;
        }
        match (old, new) {
            (Json::Map(_), Json::Map(_)) => return self.maps(old, new),
            (Json::List(_), Json::List(_)) if old == new => return,
            (Json::Map(_) | Json::Null, Json::Map(_) | Json::Null) => self.maps(old, new),
            (Json::List(_) | Json::Null, Json::List(_) | Json::Null) => self.lists(old, new),
            _ => {}
        }
        if self.found.len() == before && old != new {
            self.record(old, new);
        }
    }

    fn descend(&mut self, step: Step<'v>, old: &'v Json<'a>, new: &'v Json<'a>) {
        // An item that comes or goes is one difference, not one for each of its fields.
        let is_whole_item = matches!(step, Step::Name(_)) && (old.is_null() || new.is_null());
        self.trail.push(step);
        if is_whole_item {
            self.record(old, new);
        } else {
            self.values(old, new);
        }
        self.trail.pop();
    }

    fn maps(&mut self, old: &'v Json<'a>, new: &'v Json<'a>) {
        // Mostly both have the same keys, and then none has to be looked up.
        let mut has_same_keys = old.members().len() == new.members().len();
        for (index, (key, value)) in new.members().iter().enumerate() {
            let before = match old.members().get(index) {
                Some((old_key, before)) if are_equal(old_key, key) => before,
                _ => {
                    has_same_keys = false;
                    old.get(key)
                }
            };
            self.descend(Step::Key(key), before, value);
        }
        if has_same_keys {
            return;
        }
        for (key, value) in old.members() {
            if new.get(key).is_null() {
                self.descend(Step::Key(key), value, NULL);
            }
        }
    }

    /// Finds nothing when items only moved; the caller then names the list.
    fn lists(&mut self, old: &'v Json<'a>, new: &'v Json<'a>) {
        if let (Some(old_names), Some(new_names)) = (old.by_name(), new.by_name()) {
            for item in new.items() {
                let before = old_names.get(item.name()).copied().unwrap_or(NULL);
                self.descend(Step::Name(item.name()), before, item);
            }
            for item in old.items() {
                if !new_names.contains_key(item.name()) {
                    self.descend(Step::Name(item.name()), item, NULL);
                }
            }
        } else if old.items().len() == new.items().len() {
            for (index, (old, new)) in old.items().iter().zip(new.items()).enumerate() {
                self.descend(Step::Index(index), old, new);
            }
        }
    }

    fn record(&mut self, old: &'v Json<'a>, new: &'v Json<'a>) {
        if self.found.len() == limits::FIELDS {
            return;
        }
        let steps = self.trail.iter();
        let path = steps.fold(String::new(), |path, step| match step {
            Step::Key(key) => member_path(&path, key),
            Step::Name(name) => item_path(&path, name),
            Step::Index(index) => item_path(&path, index),
        });
        self.found.push(Difference { path, old, new });
    }
}

impl<'a> Json<'a> {
    /// A list's items by name, if each has one of its own.
    pub fn by_name(&self) -> Option<BTreeMap<&str, &Json<'a>>> {
        let mut index = BTreeMap::new();
        for item in self.items() {
            if item.name().is_empty() || index.insert(item.name(), item).is_some() {
                return None;
            }
        }
        Some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path::continued_path;
    use crate::tree;

    #[track_caller]
    fn assert_paths(old: &str, new: &str, expected: &[&str]) {
        let (old, new) = (tree(old), tree(new));
        let found = diff(&old, &new);
        let paths: Vec<_> = found
            .iter()
            .map(|found| continued_path("x", &found.path))
            .collect();
        assert_eq!(paths, expected);
    }

    #[test]
    fn maps_are_followed_to_the_leaf() {
        assert_paths(
            r#"{"a":1,"b":2}"#,
            r#"{"a":1,"c":{"d.e":1}}"#,
            &[r#"x.c["d.e"]"#, "x.b"],
        );
        assert_paths("{}", r#"{"a":{}}"#, &["x.a"]);
        assert_paths(r#"{"a":null}"#, "{}", &[]);
    }

    #[test]
    fn items_go_by_name_where_they_have_one() {
        let old = r#"[{"name":"a","v":1},{"name":"b","v":1}]"#;
        assert_paths(
            old,
            r#"[{"name":"c","v":1},{"name":"a","v":2}]"#,
            &["x[c]", "x[a].v", "x[b]"],
        );
        assert_paths(old, r#"[{"name":"b","v":1},{"name":"a","v":1}]"#, &["x"]);
        assert_paths(
            old,
            r#"[{"name":"a","v":1},{"name":"a","v":1}]"#,
            &["x[1].name"],
        );
    }

    #[test]
    fn other_items_go_by_index_while_the_length_stays() {
        assert_paths("[1,2]", "[1,3]", &["x[1]"]);
        assert_paths("[1,2]", "[1]", &["x"]);
    }

    #[test]
    fn the_number_of_paths_is_limited() {
        let list = |item: &str| format!("[{}]", vec![item; 500].join(","));
        assert_eq!(
            diff(&tree(&list("1")), &tree(&list("2"))).len(),
            limits::FIELDS
        );
    }
}
