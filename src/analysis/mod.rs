//! Analysis without a GUI: many positions at once, the threat in a position, and reviews of whole games.
//!
//! ```
//! use ferz::analysis::{self, Mark};
//! use ferz::{Engine, Limits, notation::pgn};
//!
//! let record = pgn::Reader::new(&b"1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0"[..]).next().unwrap()?;
//! let annotated = analysis::annotate(&mut Engine::new()?, &record, &Limits::nodes(20_000))?;
//! assert_eq!(annotated.review.moves[5].mark, Some(Mark::Blunder));
//! assert!(String::from_utf8(annotated.pgn)?.contains("Allows mate in 1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod annotate;
mod batch;
mod notes;
pub mod page;
mod reason;
mod review;
mod sentences;
mod stamp;
mod threat;

pub use annotate::{Annotated, annotate, annotate_until, is_annotated, is_same_game};
pub use batch::{in_order, in_order_until};
pub use reason::Reason;
pub use review::{Mark, MoveReview, Review, Summary};
pub use threat::threat;
