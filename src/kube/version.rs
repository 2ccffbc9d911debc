//! Version numbers, as far as rules need them.

/// Major, minor and patch. Suffixes are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u64, pub u64, pub u64);

impl Version {
    /// Reads `1.33`, `v1.33.4` or `4.20.1-multi`.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers = text.trim_start_matches('v').split(['-', '+']).next()?;
        let mut parts = numbers.split('.').map(|part| part.parse().ok());
        let (major, minor) = (parts.next()??, parts.next()??);
        let patch = parts.next().unwrap_or(Some(0))?;
        parts.next().is_none().then_some(Self(major, minor, patch))
    }
}

/// The tag of an image reference, also if a digest follows it.
pub fn image_tag(image: &str) -> Option<&str> {
    let (_, tag) = image.split('@').next()?.rsplit_once(':')?;
    Some(tag)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_usual_spellings() {
        assert_eq!(Version::parse("1.33"), Some(Version(1, 33, 0)));
        assert_eq!(
            Version::parse("v4.20.1-rc.2-multi"),
            Some(Version(4, 20, 1))
        );
        for text in ["", "latest", "1", "1.x", "1.2.x", "1.2.3.4"] {
            assert_eq!(Version::parse(text), None, "{text}");
        }
    }
}
