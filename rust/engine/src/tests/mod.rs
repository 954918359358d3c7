//! The protocol from the outside, with no socket, sleep or JVM: each test plays both the client and the host.

mod asking;
mod catalogue;
mod console;
mod layers;
mod messages;
mod own_tools;
mod replicas;
mod rig;
mod sessions;
mod simulation;
mod spelling;
mod streams;
mod tasks;
