//! Ferz, a chess engine.

pub mod chess;
pub mod notation;
pub mod platform;
