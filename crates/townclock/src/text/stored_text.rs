//! A file's text, which content keeps in order to quote it and to read it again.

use std::sync::Arc;

/// A shorter text is not worth compressing.
const LONG: usize = 64 << 10;

#[derive(Clone)]
pub(super) enum StoredText {
    Plain(Arc<String>),
    /// An LZ4 block, and the length of its text.
    Compressed(Arc<[u8]>, usize),
}

impl StoredText {
    /// Returns `None` if it is short, or is compressed already.
    pub fn compressed(&self) -> Option<Self> {
        let Self::Plain(text) = self else { return None };
        (text.len() >= LONG)
            .then(|| Self::Compressed(lz4_flex::block::compress(text.as_bytes()).into(), text.len()))
    }

    pub fn get(&self) -> Arc<String> {
        match self {
            Self::Plain(text) => text.clone(),
            Self::Compressed(block, length) => {
                let bytes = lz4_flex::block::decompress(block, *length).ok();
                Arc::new(
                    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).expect("it was made from text"),
                )
            }
        }
    }
}
