//! The town's `encoding`, and its files as text.

use std::string::FromUtf8Error;

use encoding_rs::{Encoding, UTF_8};

use crate::author::report::Report;
use crate::text::{Code, Decoder, Finding, Json, Span, Undecodable, parse_town_file};

/// Says how a file with no byte-order mark is encoded.
#[derive(Clone, Copy)]
pub(super) enum EncodingRule {
    Town(&'static Encoding),
    /// Map editors write only UTF-8.
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    Editor,
}

/// Decodes a file. It returns the text even after an error, so that the issue can quote it. `file` is its
/// number in spans.
pub(super) fn text_of(bytes: Vec<u8>, rule: EncodingRule, file: u32) -> (String, Option<Finding>) {
    let (encoding, cures) = match rule {
        EncodingRule::Town(encoding) => (encoding, Undecodable::CURES),
        #[cfg(any(feature = "ldtk", feature = "tiled"))]
        EncodingRule::Editor => (UTF_8, "save it as UTF-8, as its editor does"),
    };
    // A decoder would ask for three times the file's size.
    let bytes = match String::from_utf8(bytes) {
        Ok(mut text) if (encoding == UTF_8 || text.starts_with('\u{feff}')) && !text.contains('\0') => {
            text.drain(..if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 });
            text.shrink_to_fit();
            return (text, None);
        }
        other => other.map_or_else(FromUtf8Error::into_bytes, String::into_bytes),
    };
    let (mut decoder, mut text) = (Decoder::new(encoding), String::new());
    decoder.append(&bytes, true, &mut text);
    text.shrink_to_fit();
    let finding = match decoder.check(&text) {
        Err(Undecodable { bytes, message }) => {
            Some(Finding::new(Code::Encoding, Span::new(file, bytes), message).help(cures.to_owned()))
        }
        Ok(()) => mixed_encodings(&bytes, &text, decoder.encoding(), file),
    };
    (text, finding)
}

/// Most code pages make some text of any bytes, so a UTF-8 file among such files would be garbled unnoticed.
fn mixed_encodings(bytes: &[u8], text: &str, used: &'static Encoding, file: u32) -> Option<Finding> {
    let is_ambiguous = used != UTF_8 && !bytes.is_ascii() && str::from_utf8(bytes).is_ok();
    let (start, letter) =
        is_ambiguous.then(|| text.char_indices().find(|(_, letter)| !letter.is_ascii()))??;
    let message = format!("this is read as {}, the town's `encoding`, but could be UTF-8", used.name());
    let help =
        "if it is UTF-8, save it with a byte-order mark; or save every file as UTF-8, and remove `encoding`";
    let span = Span::new(file, start..start + letter.len_utf8());
    Some(Finding::new(Code::MixedEncodings, span, message).help(help.to_owned()))
}

/// The encoding that a town file names for itself. It cannot be parsed before that is known, since half of
/// a Japanese or Chinese letter may be a backslash. So each name that follows `"encoding"` is tried.
pub(super) fn of_town_file(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok_and(|text| !text.contains("\"encoding\"")) {
        return UTF_8;
    }
    let (text, _) = text_of(bytes.into(), EncodingRule::Town(UTF_8), 0);
    let labels = text.split("\"encoding\"").skip(1).filter_map(|rest| rest.split('"').nth(1));
    let mut named: Vec<_> = labels.filter_map(by_label).collect();
    named.sort_by_key(|encoding| encoding.name());
    named.dedup();
    if named == [UTF_8] {
        return UTF_8;
    }
    let is_confirmed = |&encoding: &&'static Encoding| {
        let (text, _) = text_of(bytes.into(), EncodingRule::Town(encoding), 0);
        let town = parse_town_file(&text.into(), 0, |_| true, &mut Vec::new());
        town.is_none_or(|town| {
            town.get("encoding").and_then(Json::as_str).and_then(by_label) == Some(encoding)
        })
    };
    // A file in which the name could be read is not in UTF-16, whatever the others are in.
    named.into_iter().filter(|encoding| encoding.is_ascii_compatible()).find(is_confirmed).unwrap_or(UTF_8)
}

/// Reads the field `encoding`.
pub(in crate::author) fn read_encoding(
    json: Option<&Json>,
    report: &mut Report,
) -> Option<&'static Encoding> {
    let Some(json) = json else { return Some(UTF_8) };
    let wanted = "the name of an encoding, such as `utf-8`, `windows-1252` or `shift_jis`";
    json.as_str().and_then(by_label).or_else(|| report.expected(json, wanted))
}

fn by_label(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}
