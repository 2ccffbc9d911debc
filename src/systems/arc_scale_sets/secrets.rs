//! The Secrets that a runner set names.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::checks::credentials;
use crate::kube::object::Object;

pub const GITHUB_SECRET: &str = "spec.githubConfigSecret";
const INSTALLATION: &str = "github_app_installation_id";
const PROXY_SECRETS: [&str; 2] = [
    "spec.proxy.http.credentialSecretRef",
    "spec.proxy.https.credentialSecretRef",
];

/// The fields that can name a Secret. With a vault, the GitHub one names a vault key instead.
pub fn paths(set: &Object<'_>) -> impl Iterator<Item = &'static str> + use<> {
    let has_vault = !set.at("spec.vaultConfig.type").text().is_empty();
    (!has_vault)
        .then_some(GITHUB_SECRET)
        .into_iter()
        .chain(PROXY_SECRETS)
}

/// The name of the Secret with the GitHub credentials, unless a vault holds those.
pub fn github_secret<'o>(set: &'o Object<'_>) -> Option<&'o str> {
    let path = paths(set).find(|path| *path == GITHUB_SECRET)?;
    Some(set.at(path).text())
}

pub fn is_for_proxy(set: &Object<'_>, secret: &str) -> bool {
    PROXY_SECRETS
        .iter()
        .any(|path| set.at(path).text() == secret)
}

/// What ARC would refuse in the Secret that holds its GitHub credentials.
pub fn github_secret_flaw(secret: &Object<'_>) -> Option<&'static str> {
    let data = credentials::data(secret);
    let has = |key| !data.get(key).text().is_empty();
    let installation = number_in(data.get(INSTALLATION).text());
    if has(INSTALLATION) && installation.is_none() {
        return Some(
            "has a github_app_installation_id that is no number, so ARC refuses it; look for a line break or quotes",
        );
    }
    let app_keys = [
        has("github_app_id"),
        installation > Some(0),
        has("github_app_private_key"),
    ];
    Some(match (has("github_token"), app_keys) {
        (true, [true, true, true]) => {
            "holds both a token and App keys, so ARC refuses it; keep one"
        }
        (true, _) | (_, [true, true, true]) => return None,
        (_, [false, true, true]) => "lacks github_app_id, so ARC refuses it; add that key",
        (_, [true, false, true]) => {
            "lacks github_app_installation_id, so ARC refuses it; add that key"
        }
        (_, [true, true, false]) => "lacks github_app_private_key, so ARC refuses it; add that key",
        _ => {
            "holds neither github_token nor all of github_app_id, github_app_installation_id and github_app_private_key, so ARC refuses it"
        }
    })
}

fn number_in(encoded: &str) -> Option<i64> {
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    str::from_utf8(&bytes).ok()?.parse().ok()
}
