//! Gets the charts that are not in the repository: from `--chart`, the cache or a registry.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::Memo;
use super::tool::{Limits, Tool};
use crate::render::job::{Chart, Location, Omission, Omissions};
use crate::report::secrets::Secrets;

const VERSION: &str = "{version}";

pub(crate) struct Charts {
    overrides: BTreeMap<String, String>,
    limits: Limits,
    /// The top of the working tree, in which a branch can put links.
    root: PathBuf,
    cache: PathBuf,
    pulled: Memo<Chart, Result<PathBuf, String>>,
}

impl Charts {
    pub fn new(
        overrides: &BTreeMap<String, String>,
        limits: Limits,
        root: &Path,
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
            limits,
            root: root.into(),
            cache: cache.unwrap_or_else(|| scratch.join("charts")),
            pulled: Memo::default(),
        })
    }

    pub fn is_overridden(&self, name: &str) -> bool {
        self.overrides.contains_key(name)
    }

    /// Copies a chart to `place`, which gains an extension if the chart is an archive.
    pub fn copy(
        &self,
        chart: &Chart,
        place: &Path,
        omissions: &mut Omissions,
    ) -> Result<PathBuf, String> {
        let found = self.get(chart, omissions)?;
        let place = place.with_extension(if found.is_dir() { "" } else { "tgz" });
        copy_all(&found, &place)
            .map_err(|error| format!("cannot copy the chart {}: {error}", chart.name))?;
        Ok(place)
    }

    /// The chart's directory or archive.
    fn get(&self, chart: &Chart, omissions: &mut Omissions) -> Result<PathBuf, String> {
        let Some(place) = self.overrides.get(&chart.name) else {
            return self.pull_once(chart);
        };
        let Chart { name, version, .. } = chart;
        if version.contains('/') || version.starts_with('.') {
            return Err(format!("the version of the chart {name} is a path"));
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
            omissions.insert(reason, Omission::Pinned(version.clone()));
        }
        if !is_url {
            return (self.on_disk(filled.as_ref())).map_err(|why| format!("--chart {name}: {why}"));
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

    /// The real path of a chart that the user names. A branch may have put a link in its place.
    fn on_disk(&self, path: &Path) -> Result<PathBuf, String> {
        let real = |path: &Path| path.canonicalize().unwrap_or_default();
        let absolute = std::path::absolute(path).unwrap_or_default();
        let leads_out = |link: &Path| {
            let is_in_tree = link
                .parent()
                .is_some_and(|it| real(it).starts_with(&self.root));
            is_in_tree
                && !real(link)
                    .parent()
                    .is_some_and(|it| it.starts_with(&self.root))
        };
        let path = path.display();
        if !absolute.exists() {
            Err(format!("there is no {path}"))
        } else if absolute
            .ancestors()
            .any(|it| it.is_symlink() && leads_out(it))
        {
            Err(format!(
                "a part of {path} is a link that leads out of the repository; give its target"
            ))
        } else {
            Ok(real(&absolute))
        }
    }

    fn pull_once(&self, chart: &Chart) -> Result<PathBuf, String> {
        self.pulled.get(chart.clone(), || self.pull(chart))
    }

    fn pull(&self, chart: &Chart) -> Result<PathBuf, String> {
        let Chart { name, version, .. } = chart;
        let (url, is_plain_http) = match &chart.location {
            Location::Remote { url, is_plain_http } => (url, *is_plain_http),
            Location::Unknown(reason) => return Err(reason.clone()),
            Location::Local(path) => return self.on_disk(path.as_ref()),
        };
        let key = Sha256::digest(format!("{url}\n{name}\n{version}"));
        let archive = self.cache.join(format!("{key:x}.tgz"));
        // What a range means can change, so its copy serves only offline.
        if archive.is_file() && (self.limits.is_offline || is_exact(version)) {
            return Ok(archive);
        }
        let title = format!("{name} {version}");
        let title = title.trim_end();
        if self.limits.is_offline {
            return Err(format!(
                "the chart {title} is not in the cache, and --offline forbids pulling it"
            ));
        }
        let mut arguments = vec!["pull".to_owned()];
        let reference = match url.split_once("://") {
            Some(("oci", address)) => {
                arguments
                    .extend((is_plain_http || is_loopback(address)).then(|| "--plain-http".into()));
                url
            }
            Some(("http" | "https", _)) if url.ends_with(".tgz") => url,
            Some(("http" | "https", _)) => {
                arguments.push(format!("--repo={url}"));
                name
            }
            // Any other scheme would start a downloader plugin.
            _ => {
                return Err(format!(
                    "the chart {title} is in neither an OCI nor an HTTP repository"
                ));
            }
        };
        arguments.extend((!version.is_empty()).then(|| format!("--version={version}")));
        let unwritable = |error| {
            format!(
                "cannot write to the cache {}: {error}; set XDG_CACHE_HOME",
                self.cache.display()
            )
        };
        let folder = fs::create_dir_all(&self.cache)
            .and_then(|()| tempfile::tempdir_in(&self.cache))
            .map_err(unwritable)?;
        arguments.extend(["--".into(), reference.clone()]);
        // Pulling needs the user's logins, and reads nothing of the branch.
        let limits = Limits {
            is_unconfined: true,
            ..self.limits
        };
        (Tool::find("helm", limits)?.run(&arguments, folder.path(), || login(url)))
            .map_err(|error| format!("the chart {title} cannot be pulled: {error}"))?;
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

/// The user and the password that a URL can hold.
fn login(url: &str) -> Secrets {
    let authority = url.split('/').nth(2).unwrap_or_default();
    let login = authority.rsplit_once('@').map_or("", |(login, _)| login);
    let mut secrets = Secrets::default();
    login.split(':').for_each(|part| secrets.add(part));
    secrets
}

/// Copies a file or a directory, given by its real path. A link is followed only within it.
fn copy_all(from: &Path, to: &Path) -> io::Result<()> {
    /// A checkout's configuration can hold a token.
    const GIT: &str = ".git";
    let entries = WalkDir::new(from).follow_links(true).into_iter();
    for entry in entries.filter_entry(|it| it.file_name() != GIT) {
        let entry = entry?;
        let name = entry.path().strip_prefix(from).map_err(io::Error::other)?;
        let is_inside = |real: PathBuf| {
            (real.strip_prefix(from)).is_ok_and(|name| name.iter().all(|part| part != GIT))
        };
        if entry.path_is_symlink() && !is_inside(entry.path().canonicalize()?) {
            let reason = format!("the link {} leads out of the chart", name.display());
            return Err(io::Error::other(reason));
        } else if entry.file_type().is_file() {
            let copy = PathBuf::from_iter(to.iter().chain(name));
            fs::create_dir_all(copy.parent().unwrap_or(to))?;
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
