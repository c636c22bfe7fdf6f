//! `townclock schema`.

use townclock::Content;

use crate::failure::Outcome;
use crate::output::Output;

pub fn run(out: &mut Output) -> Outcome {
    out.line(Content::SCHEMA.trim_end())
}
