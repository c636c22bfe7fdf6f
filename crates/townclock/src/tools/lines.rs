//! Cutting a script into lines as its bytes arrive.

use std::io::{self, BufRead};

use encoding_rs::UTF_8;

use crate::Content;
use crate::text::{Decoder, Undecodable};

/// Far above the longest real line, which holds a large town's save.
const LINE_BYTES: usize = 256 << 20;
/// The most that is decoded at once.
const PIECE_BYTES: usize = 4 << 10;

/// The lines of a script, with any line ending. It is decoded as the town's files are.
///
/// It never waits for input past the end of a line, so a script can be answered through a pipe. A line that
/// is too long, does not decode or could be in two encodings comes as the reason why, and the next line follows.
pub fn lines<R: BufRead>(
    reader: R,
    content: &Content,
) -> impl Iterator<Item = io::Result<Result<String, String>>> + use<R> {
    Lines::new(reader, Decoder::new(content.encoding), LINE_BYTES)
}

/// What a script that is written for this town must begin with, to be read back the same.
pub fn byte_order_mark(content: &Content) -> &'static str {
    content.byte_order_mark()
}

struct Lines<R> {
    reader: R,
    decoder: Decoder,
    limit: usize,
    /// Decoded, but not yet cut into lines.
    piece: String,
    /// A line feed that follows a carriage return ends no line.
    follows_return: bool,
    has_ended: bool,
}

impl<R: BufRead> Lines<R> {
    fn new(reader: R, decoder: Decoder, limit: usize) -> Self {
        Self { reader, decoder, limit, piece: String::new(), follows_return: false, has_ended: false }
    }

    /// Returns whether there is more text.
    fn fill(&mut self) -> io::Result<bool> {
        while self.piece.is_empty() && !self.has_ended {
            let bytes = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            let length = bytes.len().min(PIECE_BYTES);
            self.has_ended = length == 0;
            self.decoder.append(&bytes[..length], self.has_ended, &mut self.piece);
            self.reader.consume(length);
        }
        Ok(!self.piece.is_empty())
    }

    /// Of a line that is too long, only the start is kept.
    fn line(&mut self) -> io::Result<Option<String>> {
        if std::mem::take(&mut self.follows_return) && self.fill()? && self.piece.starts_with('\n') {
            self.piece.remove(0);
        }
        let mut line = String::new();
        while self.fill()? {
            let end = self.piece.find(['\r', '\n']).unwrap_or(self.piece.len());
            if line.len() <= self.limit {
                line.push_str(&self.piece[..end]);
            }
            self.piece.drain(..end);
            if !self.piece.is_empty() {
                self.follows_return = self.piece.remove(0) == '\r';
                return Ok(Some(line));
            }
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }

    fn checked(&self, line: &str) -> Result<String, String> {
        if line.len() > self.limit {
            return Err(format!("the line is longer than {} bytes", self.limit));
        }
        self.decoder.check(line).map_err(|fault| format!("{}; {}", fault.message, Undecodable::CURES))?;
        let encoding = self.decoder.encoding().output_encoding();
        if encoding != UTF_8 && !line.is_ascii() && str::from_utf8(&encoding.encode(line).0).is_ok() {
            let cure = "if it is, begin the script with a byte-order mark, and otherwise write its letters as \\u escapes";
            return Err(format!(
                "this line could be UTF-8 as well as {}, the town's `encoding`; {cure}",
                encoding.name()
            ));
        }
        // Scripts that have been joined end to end have a mark where each begins.
        Ok(line.trim_start_matches('\u{feff}').into())
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Result<String, String>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.line().transpose().map(|line| Ok(self.checked(&line?)))
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{Encoding, WINDOWS_1251};

    use super::*;

    /// Reads a byte at a time too, as a pipe may give them.
    fn read(bytes: &[u8], encoding: &'static Encoding, limit: usize) -> Vec<Result<String, String>> {
        let [whole, slowly] = [1 << 20, 1].map(|capacity| {
            let reader = io::BufReader::with_capacity(capacity, bytes);
            Lines::new(reader, Decoder::new(encoding), limit).map(Result::unwrap).collect::<Vec<_>>()
        });
        assert_eq!(whole, slowly);
        whole
    }

    #[test]
    fn every_line_ending_gives_the_same_lines_and_a_mark_decides_the_encoding() {
        // In UTF-16, one byte of `Ċ` is a line feed.
        let lines = ["{\"Zoë\"}", "", "Ċ\u{fffd}", "last"];
        let wanted = lines.map(|line| Ok(line.to_owned()));
        for ending in ["\n", "\r\n", "\r"] {
            for text in [lines.join(ending), lines.join(ending) + ending] {
                assert_eq!(read(text.as_bytes(), UTF_8, 99), wanted);
                let marked = format!("\u{feff}{text}");
                let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
                for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.clone().into_bytes()] {
                    assert_eq!(read(&bytes, WINDOWS_1251, 99), wanted);
                }
            }
        }
        assert_eq!(read(b"\xcc\xe8\xf0\xe0", WINDOWS_1251, 99), [Ok("Мира".into())]);
        assert!(
            read("Мира".as_bytes(), WINDOWS_1251, 99)[0]
                .as_ref()
                .is_err_and(|cause| cause.contains("could be UTF-8"))
        );
        assert!(read(b"", UTF_8, 99).is_empty());
    }

    #[test]
    fn a_line_that_is_too_long_or_not_text_is_one_error_and_the_next_line_follows() {
        let lines = read(b"sevenAB\nfar too long\r\nZo\xeb\nnext", UTF_8, 7);
        assert_eq!([&lines[0], &lines[3]], [&Ok("sevenAB".into()), &Ok("next".into())]);
        assert_eq!(lines[1], Err("the line is longer than 7 bytes".into()));
        assert!(lines[2].as_ref().is_err_and(|cause| cause.starts_with("this text is not UTF-8")));
    }
}
