//! The library and the command, on input as people have it.

mod command;
mod comment;
mod crd_defaults;
mod deletions;
mod deploy;
mod fix;
mod guide;
mod neighbours;
mod pairing;
mod policies;
mod reader;
mod server;
mod silence;
mod status;
mod support;
mod upstream;
mod variations;
