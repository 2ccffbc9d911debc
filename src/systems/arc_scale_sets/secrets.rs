//! The Secrets that a runner set names.

use crate::checks::credentials;
use crate::kube::object::Object;

pub const GITHUB_SECRET: &str = "spec.githubConfigSecret";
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

pub fn is_for_proxy(set: &Object<'_>, secret: &str) -> bool {
    PROXY_SECRETS
        .iter()
        .any(|path| set.at(path).text() == secret)
}

/// What is wrong with the Secret that holds ARC's GitHub credentials.
pub fn github_secret_flaw(secret: &Object<'_>) -> Option<&'static str> {
    let data = credentials::data(secret);
    let has = |key| !data.get(key).text().is_empty();
    let app_keys = [
        "github_app_id",
        "github_app_installation_id",
        "github_app_private_key",
    ];
    match (has("github_token"), app_keys.into_iter().all(has)) {
        (true, true) => Some("holds both a token and App keys, so ARC refuses it; keep one"),
        (false, false) => Some("holds neither github_token nor all three github_app_* keys"),
        _ => None,
    }
}
