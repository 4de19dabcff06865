//! What differs between machines: instruction sets and large allocations.

mod cpu;
mod dot;
mod memory;

pub use cpu::{CpuLevel, CpuLevelError};
pub use dot::add_byte_products;
pub use memory::{LargeSlice, prefetch};
