//! The library and the command, on input as people have it.

mod command;
mod fix;
mod pairing;
mod reader;
mod server;
mod support;
mod upstream;
mod variations;
