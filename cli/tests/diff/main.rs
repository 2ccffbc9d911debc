//! `poolwarden diff` and `approve` on small repositories, with the real git, helm and kustomize.

#![cfg(unix)]

mod application_sets;
mod approve;
mod argo;
mod argo_sources;
mod chart_values;
mod charts;
mod confinement;
mod controller;
mod flux;
mod flux_sources;
mod flux_variables;
mod full_render;
mod manifests;
mod other_tools;
mod own_charts;
mod property;
mod registry;
mod support;
mod terraform;
mod tools;
mod unreadable;
mod verdicts;
mod workflows;
