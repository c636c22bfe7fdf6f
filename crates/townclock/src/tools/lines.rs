//! Cutting a script into lines as its bytes arrive.

use std::io::{self, BufRead, Bytes};

use crate::text::decode;

/// Far above the longest real line, which holds a large town's save.
const LINE_BYTES: usize = 256 << 20;

/// The lines of a script, however an editor or a shell saved it: UTF-8, UTF-16 or Windows-1252, with or
/// without a byte-order mark, and with any line ending.
///
/// It never waits for input past the end of a line, so a script can be answered through a pipe. A line
/// of more than 256 MiB is an error of the kind [`io::ErrorKind::FileTooLarge`], and the next line follows.
pub fn lines<R: BufRead>(reader: R) -> Lines<R> {
    Lines { bytes: reader.bytes(), ahead: Vec::new(), mark: None, skip: Skip::Nothing, limit: LINE_BYTES }
}

/// The iterator that [`lines`] returns.
#[derive(Debug)]
pub struct Lines<R> {
    bytes: Bytes<R>,
    /// What was read to tell the encoding, last first.
    ahead: Vec<u8>,
    /// The byte-order mark of the encoding, once that is known.
    mark: Option<&'static [u8]>,
    skip: Skip,
    limit: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Skip {
    Nothing,
    /// The last line ended with a carriage return.
    LineFeed,
    /// The last line was too long.
    RestOfLine,
}

const UTF_8: &[u8] = &[0xef, 0xbb, 0xbf];
const UTF_16_LE: &[u8] = &[0xff, 0xfe];
const UTF_16_BE: &[u8] = &[0xfe, 0xff];

impl<R: BufRead> Lines<R> {
    fn byte(&mut self) -> io::Result<Option<u8>> {
        self.ahead.pop().map(Ok).or_else(|| self.bytes.next()).transpose()
    }

    fn encoding(&mut self) -> io::Result<&'static [u8]> {
        if let Some(mark) = self.mark {
            return Ok(mark);
        }
        let first = [self.byte()?, self.byte()?];
        self.ahead = first.into_iter().rev().flatten().collect();
        Ok(self.mark.insert(match first {
            [Some(0xff), Some(0xfe)] | [Some(1..), Some(0)] => UTF_16_LE,
            [Some(0xfe), Some(0xff)] | [Some(0), Some(1..)] => UTF_16_BE,
            _ => UTF_8,
        }))
    }

    /// Adds the bytes of one code unit to `line`, and returns the unit.
    fn unit(&mut self, mark: &[u8], line: &mut Vec<u8>) -> io::Result<Option<u16>> {
        let Some(first) = self.byte()? else { return Ok(None) };
        if mark == UTF_8 {
            line.push(first);
            return Ok(Some(first.into()));
        }
        let Some(second) = self.byte()? else { return Ok(None) };
        line.extend([first, second]);
        let read = if mark == UTF_16_LE { u16::from_le_bytes } else { u16::from_be_bytes };
        Ok(Some(read([first, second])))
    }

    fn line(&mut self) -> io::Result<Option<String>> {
        // Each line begins with the mark, which tells `decode` the encoding.
        let mark = self.encoding()?;
        let mut line = mark.to_vec();
        loop {
            let length = line.len();
            let Some(unit) = self.unit(mark, &mut line)? else {
                return Ok((length > mark.len()).then(|| text(line)));
            };
            let (is_return, is_feed) = (unit == b'\r'.into(), unit == b'\n'.into());
            let next = if is_return { Skip::LineFeed } else { Skip::Nothing };
            match std::mem::replace(&mut self.skip, next) {
                Skip::LineFeed if is_feed => line.truncate(length),
                Skip::RestOfLine => {
                    line.truncate(length);
                    if !is_return && !is_feed {
                        self.skip = Skip::RestOfLine;
                    }
                }
                _ if is_return || is_feed => {
                    line.truncate(length);
                    return Ok(Some(text(line)));
                }
                _ if line.len() - mark.len() > self.limit => {
                    self.skip = Skip::RestOfLine;
                    let message = format!("the line is longer than {} bytes", self.limit);
                    return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
                }
                _ => {}
            }
        }
    }
}

fn text(line: Vec<u8>) -> String {
    decode(line).trim_start_matches('\u{feff}').into()
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.line().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Vec<String> {
        lines(bytes).map(Result::unwrap).collect()
    }

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_lines() {
        // In UTF-16, one byte of `Ċ` is a line feed.
        let wanted = ["{\"Zoë\"}", "", "Ċ", "last"];
        for ending in ["\n", "\r\n", "\r"] {
            let text = wanted.join(ending);
            for text in [format!("\u{feff}{text}"), format!("{text}{ending}"), text] {
                assert_eq!(read(text.as_bytes()), wanted);
                assert_eq!(read(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), wanted);
                assert_eq!(read(&text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), wanted);
            }
        }
        assert_eq!(read(b"Zo\xeb\nx"), ["Zoë", "x"]);
        assert!(read(b"").is_empty());
    }

    #[test]
    fn a_line_that_is_too_long_is_one_error_and_the_next_line_follows() {
        let read = Lines { limit: 4, ..lines(&b"four\nfar too long\r\nnext"[..]) };
        let read: Vec<_> = read.map(|line| line.map_err(|error| error.kind())).collect();
        assert_eq!(read, [Ok("four".into()), Err(io::ErrorKind::FileTooLarge), Ok("next".into())]);
    }
}
