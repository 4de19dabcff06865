//! How a search or a proof gives up.

use crate::eval::Score;

/// The work was told to stop. Passing this up with `?` keeps half-searched results out of every table.
pub struct Interrupted;

/// A result, unless the work was interrupted.
pub type Searched<T = Score> = Result<T, Interrupted>;
