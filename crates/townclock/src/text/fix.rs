//! A change to a town's files that mends an issue.

/// A change that mends an [`Issue`](super::Issue).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The change, in words.
    pub description: String,
}
