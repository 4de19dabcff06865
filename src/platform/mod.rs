//! What differs between machines: instruction sets and large allocations.

mod cpu;
mod memory;

pub use cpu::{CpuLevel, CpuLevelError};
pub(crate) use memory::{LargeSlice, prefetch};
