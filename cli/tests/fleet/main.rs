//! `plan`, `status` and `wait`, on dumps and against a stand-in for an API server.

mod cluster_api;
mod connection;
mod guides;
mod inputs;
mod karpenter;
mod other_systems;
mod progress;
mod server;
mod support;
mod wait;
