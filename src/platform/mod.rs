//! What differs between machines: instruction sets, large allocations and code pages.

mod code_page;
mod cpu;
mod dot;
mod memory;

pub(crate) use code_page::legacy_encoding;
pub use cpu::{CpuLevel, CpuLevelError};
pub(crate) use dot::ShortSums;
#[cfg(not(feature = "lab"))]
pub(crate) use memory::{LargeSlice, prefetch};
#[cfg(feature = "lab")]
pub use {dot::add_byte_products, memory::LargeSlice, memory::prefetch};
