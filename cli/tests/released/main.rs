//! A script written against version 0.1.0. If a change stops it from passing, it breaks users:
//! add to it, and do not adapt what is there.

mod command;
