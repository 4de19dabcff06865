//! What differs between machines: instruction sets and large allocations.

mod cpu;

pub use cpu::{CpuLevel, CpuLevelError};
