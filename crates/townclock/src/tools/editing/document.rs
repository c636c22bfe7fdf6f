//! A file as bytes and as text.
//!
//! Edits are spliced into the bytes. Encoding the whole text again could change other bytes, since a code page may have
//! two spellings of one letter.

use std::ops::Range;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::TextEdit;

#[derive(Clone)]
pub(super) struct Document {
    bytes: Arc<[u8]>,
    text: Arc<str>,
    encoding: &'static Encoding,
}

impl Document {
    /// A byte-order mark goes before `encoding`.
    pub fn new(bytes: Vec<u8>, encoding: &'static Encoding) -> Self {
        let (text, encoding, _) = encoding.decode(&bytes);
        Self { text: text.into(), bytes: bytes.into(), encoding }
    }

    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }

    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    /// An edit that is given twice is made once.
    pub fn with_edits(&self, mut edits: Vec<&TextEdit>) -> Result<Self, String> {
        edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
        edits.dedup_by_key(|edit| (&edit.bytes, &edit.new_text));
        let clash = |pair: &&[&TextEdit]| {
            pair[0].bytes.start == pair[1].bytes.start || pair[0].bytes.end > pair[1].bytes.start
        };
        if let Some(pair) = edits.windows(2).find(clash) {
            return Err(format!("two edits overlap on line {}", pair[1].line));
        }
        if let Some(edit) =
            edits.iter().find(|edit| self.text.get(edit.bytes.clone()) != Some(&edit.old_text))
        {
            return Err(format!("line {} does not have the text that an edit replaces", edit.line));
        }
        self.with_splices(&Vec::from_iter(
            edits.iter().map(|edit| (edit.bytes.clone(), edit.new_text.clone())),
        ))
    }

    /// Replaces stretches of the text, which must be in order. New lines get the file's own line ends.
    pub fn with_splices(&self, splices: &[(Range<usize>, String)]) -> Result<Self, String> {
        let offsets = self.byte_offsets(splices.iter().flat_map(|(old, _)| [old.start, old.end]));
        let (mut bytes, mut text, mut copied) = (Vec::new(), String::new(), (0, 0));
        for ((old, new_text), offsets) in splices.iter().zip(offsets.chunks(2)) {
            let new_text = new_text.replace("\r\n", "\n").replace('\n', self.line_end());
            bytes.extend(&self.bytes[copied.0..offsets[0]]);
            bytes.extend(self.encode(&new_text)?);
            text.extend([&self.text[copied.1..old.start], &new_text]);
            copied = (offsets[1], old.end);
        }
        bytes.extend(&self.bytes[copied.0..]);
        text += &self.text[copied.1..];
        // ISO-2022-JP has modes, so its bytes may mean something else in another place.
        let edited = Self::new(bytes, self.encoding);
        (*edited.text == text).then_some(edited).ok_or_else(|| self.cannot_hold("the edit"))
    }

    /// Converts offsets in the text, which must ascend, to offsets in the bytes.
    fn byte_offsets(&self, in_text: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut read = Encoding::for_bom(&self.bytes).map_or(0, |(_, length)| length);
        if self.encoding == UTF_8 {
            return in_text.map(|offset| read + offset).collect();
        }
        let (mut decoder, mut written) = (self.encoding.new_decoder_without_bom_handling(), 0);
        let advance_to = |offset| {
            while written < offset && read < self.bytes.len() {
                written += decoder.decode_to_utf8(&self.bytes[read..=read], &mut [0; 16], false).2;
                read += 1;
            }
            read
        };
        in_text.map(advance_to).collect()
    }

    fn line_end(&self) -> &'static str {
        match self.text.find(['\r', '\n']).map(|at| &self.text[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        }
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>, String> {
        // `encoding_rs` has no encoder for UTF-16.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let to_bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(to_bytes).collect());
        }
        let (bytes, _, lacks_letters) = self.encoding.encode(text);
        if lacks_letters { Err(self.cannot_hold(&format!("`{text}`"))) } else { Ok(bytes.into()) }
    }

    fn cannot_hold(&self, what: &str) -> String {
        format!("{what} cannot be written in {}; save the file as UTF-8", self.encoding.name())
    }
}
