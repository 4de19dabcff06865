//! The network that corrects the material count.
//!
//! Each side sees the board as a set of [`features`]: which man stands where, given the zone of its own king. One
//! matrix sums them into an accumulator per side, which a move changes by only a few rows. Both accumulators, clamped
//! and squared, are weighed into one number by one of eight output layers, chosen by the number of men.

mod accumulators;
pub mod features;
mod kernels;
mod network;

pub(super) use accumulators::Accumulators;
pub use network::{
    ACTIVATION_ONE, LOGIT_PER_PAWN, Network, NetworkError, OUTPUT_LIMIT, OUTPUT_ONE, WIDTH_STEP, Weights,
};
