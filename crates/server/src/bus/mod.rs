//! How the parts of a node reach each other and other nodes, and how a node stays in its cluster.

pub mod mailbox;
pub mod nats;
pub mod node;
pub mod office;
