//! Gets the charts that are not in the repository: from `--chart`, the cache or a registry.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use sha2::{Digest, Sha256};

use super::{Memo, tool};
use crate::render::job::{Chart, Doubt, Doubts, Location};

const VERSION: &str = "{version}";

pub(crate) struct Charts {
    overrides: BTreeMap<String, String>,
    is_offline: bool,
    cache: PathBuf,
    pulled: Memo<Chart, Result<PathBuf, String>>,
}

impl Charts {
    pub fn new(
        overrides: &BTreeMap<String, String>,
        is_offline: bool,
        scratch: &Path,
    ) -> Result<Self, String> {
        for (name, place) in overrides {
            if !place.contains("://") && !place.contains(VERSION) && !Path::new(place).exists() {
                return Err(format!("--chart {name}: there is no {place}"));
            }
        }
        let home = env::var_os("XDG_CACHE_HOME").filter(|home| !home.is_empty());
        let home = home
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".cache")));
        let cache = home.and_then(|home| std::path::absolute(home.join("poolwarden/charts")).ok());
        Ok(Self {
            overrides: overrides.clone(),
            is_offline,
            cache: cache.unwrap_or_else(|| scratch.join("charts")),
            pulled: Memo::default(),
        })
    }

    pub fn is_overridden(&self, name: &str) -> bool {
        self.overrides.contains_key(name)
    }

    /// The chart's directory or archive.
    pub fn get(&self, chart: &Chart, doubts: &mut Doubts) -> Result<PathBuf, String> {
        let Some(place) = self.overrides.get(&chart.name) else {
            return self.pull_once(chart);
        };
        let Chart { name, version, .. } = chart;
        if version.contains('/') {
            return Err(format!("the version of the chart {name} has a slash"));
        }
        if version.is_empty() && place.contains(VERSION) {
            return Err(format!(
                "--chart {name} has {VERSION} in it, but nothing here names a version of that chart; give one version in its place"
            ));
        }
        let filled = place.replace(VERSION, version);
        let is_url = place.contains("://");
        let last_part = filled.rsplit('/').next().unwrap_or_default();
        let is_fixed = !is_url || last_part.contains(':') || last_part.ends_with(".tgz");
        if is_fixed && !place.contains(VERSION) {
            let reason = format!(
                "the version of the chart {name} changes, but --chart gives one chart for both; put {VERSION} into its path"
            );
            doubts.insert(reason, Doubt::Pinned(version.clone()));
        }
        if !is_url {
            let path = Path::new(&filled).canonicalize();
            return path.map_err(|_| format!("--chart {name}: there is no {filled}"));
        }
        self.pull_once(&Chart {
            name: name.clone(),
            version: if is_fixed {
                String::new()
            } else {
                version.clone()
            },
            location: Location::Remote {
                url: filled,
                is_plain_http: false,
            },
        })
    }

    fn pull_once(&self, chart: &Chart) -> Result<PathBuf, String> {
        self.pulled.get(chart.clone(), || self.pull(chart))
    }

    fn pull(&self, chart: &Chart) -> Result<PathBuf, String> {
        let Chart { name, version, .. } = chart;
        let (url, is_plain_http) = match &chart.location {
            Location::Remote { url, is_plain_http } => (url, *is_plain_http),
            Location::Unknown(reason) => return Err(reason.clone()),
            Location::Local(path) => return Err(format!("{path} is no chart")),
        };
        let key = Sha256::digest(format!("{url}\n{name}\n{version}"));
        let archive = self.cache.join(format!("{key:x}.tgz"));
        // What a range means can change, so its copy serves only offline.
        if archive.is_file() && (self.is_offline || is_exact(version)) {
            return Ok(archive);
        }
        let title = format!("{name} {version}");
        let title = title.trim_end();
        if self.is_offline {
            return Err(format!(
                "the chart {title} is not in the cache, and --offline forbids pulling it"
            ));
        }
        let mut helm = Command::new("helm");
        helm.arg("pull");
        let reference = match url.split_once("://") {
            Some(("oci", address)) => {
                helm.args((is_plain_http || is_loopback(address)).then_some("--plain-http"));
                url
            }
            Some(("http" | "https", _)) if url.ends_with(".tgz") => url,
            Some(("http" | "https", _)) => {
                helm.arg(format!("--repo={url}"));
                name
            }
            // Any other scheme would start a downloader plugin.
            _ => {
                return Err(format!(
                    "the chart {title} is in neither an OCI nor an HTTP repository"
                ));
            }
        };
        helm.args((!version.is_empty()).then(|| format!("--version={version}")));
        let unwritable = |error| {
            format!(
                "cannot write to the cache {}: {error}; set XDG_CACHE_HOME",
                self.cache.display()
            )
        };
        let folder = fs::create_dir_all(&self.cache)
            .and_then(|()| tempfile::tempdir_in(&self.cache))
            .map_err(unwritable)?;
        helm.arg("--destination")
            .arg(folder.path())
            .args(["--", reference]);
        tool::helm(&mut helm, folder.path()).map_err(|error| {
            format!(
                "the chart {title} cannot be pulled: {}",
                without_login(&error, url)
            )
        })?;
        // Renaming is atomic, so another run never sees half an archive.
        for entry in fs::read_dir(folder.path()).map_err(unwritable)?.flatten() {
            fs::rename(entry.path(), &archive).map_err(unwritable)?;
        }
        Ok(archive)
    }
}

fn is_exact(version: &str) -> bool {
    semver::Version::parse(version.trim_start_matches('v')).is_ok()
}

/// Like Docker, this takes a registry on the same machine to have no certificate.
fn is_loopback(address: &str) -> bool {
    let authority = address.split('/').next().unwrap_or_default();
    let host = authority
        .rsplit_once(':')
        .map_or(authority, |(host, _)| host);
    let ip = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || ip.is_ok_and(|ip| ip.is_loopback())
}

fn without_login(message: &str, url: &str) -> String {
    let authority = url.split('/').nth(2).unwrap_or_default();
    match authority.rsplit_once('@') {
        Some((login, _)) => message.replace(&format!("{login}@"), ""),
        None => message.into(),
    }
}
