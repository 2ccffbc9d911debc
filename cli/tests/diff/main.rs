//! `poolwarden diff` and `approve` on small repositories, with the real git, helm and kustomize.

#![cfg(unix)]

mod approve;
mod argo;
mod chart_values;
mod charts;
mod confinement;
mod flux;
mod manifests;
mod registry;
mod support;
mod tools;
mod verdicts;
mod workflows;
