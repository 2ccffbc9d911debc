//! Lets the two sides of an update share their equal parts, which then compare in one step.

use super::{Json, words};

impl<'a> Json<'a> {
    /// An equal value that has `earlier`'s parts wherever they are equal and in the same place.
    pub fn sharing(&self, earlier: &Self) -> Self {
        self.unlike(earlier).unwrap_or_else(|| earlier.clone())
    }

    /// [`Json::sharing`], or None if all of it is equal. It looks at each value once.
    fn unlike(&self, earlier: &Self) -> Option<Self> {
        match (self, earlier) {
            (Json::List(new), Json::List(old)) if new.len() == old.len() => {
                let mut rest = new.iter().zip(old.iter());
                let first = rest.find_map(|(new, old)| new.unlike(old))?;
                let equal = old.iter().take(old.len() - rest.len() - 1).cloned();
                let rest = rest.map(|(new, old)| new.sharing(old));
                Some(Json::List(equal.chain([first]).chain(rest).collect()))
            }
            (Json::Map(new), Json::Map(old)) if new.len() == old.len() => {
                let mut rest = new.iter().zip(old.iter());
                let first = rest.find_map(|((key, new), (old_key, old))| {
                    let value = if words::same(key, old_key) {
                        new.unlike(old)?
                    } else {
                        new.clone()
                    };
                    Some((key.clone(), value))
                })?;
                let equal = old.iter().take(old.len() - rest.len() - 1).cloned();
                let rest = rest.map(|((key, new), (_, old))| (key.clone(), new.sharing(old)));
                Some(Json::Map(equal.chain([first]).chain(rest).collect()))
            }
            (Json::Text(new), Json::Text(old)) if words::same(new, old) => None,
            _ => (self != earlier).then(|| self.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::json::tree;

    #[test]
    fn the_value_stays_whatever_came_earlier() {
        let texts = [
            "null",
            "[]",
            "[1,[2],3]",
            "[1,[4],3]",
            "[1,[2]]",
            r#"{"a":[1],"b":"x"}"#,
            r#"{"a":[1],"b":"y"}"#,
            r#"{"a":[1],"c":"x"}"#,
            r#"{"a":[2],"c":"x"}"#,
            r#"{"a":[1]}"#,
        ];
        for new in texts {
            for old in texts {
                assert_eq!(tree(new).sharing(&tree(old)).to_json(), new, "{old}");
            }
        }
    }

    #[test]
    fn equal_parts_on_both_sides_of_a_difference_are_shared() {
        let old = tree(r#"{"a":[1],"b":1,"c":{"d":1}}"#);
        let new = tree(r#"{"a":[1],"b":2,"c":{"d":1}}"#).sharing(&old);
        for key in ["a", "c"] {
            assert!(new.get(key).is_clone_of(old.get(key)), "{key}");
        }
    }
}
