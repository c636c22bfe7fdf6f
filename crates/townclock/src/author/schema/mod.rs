//! The shape of a town's files: `fields` declares it, and a test generates `schema.json` from that.

pub(super) mod fields;
#[cfg(test)]
mod generate;
#[cfg(test)]
mod types;
