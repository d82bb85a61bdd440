//! Joins the processes of one large search, over TCP, with a timely dataflow.
//!
//! The search (`fewest_disk`) decides what goes where. Timely carries it, and its progress tracking
//! says when a round is complete. What timely leaves to its users is here too: giving up on an
//! absent host, refusing another version, and ending calmly when a host is lost.
//!
//! Nothing is authenticated or encrypted.

mod connect;
mod dataflow;
mod hosts;
mod link;
mod status;

pub use dataflow::Cluster;
pub use hosts::Hosts;
