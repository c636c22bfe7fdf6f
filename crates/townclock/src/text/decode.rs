//! Bytes to text, in the encodings that editors and spreadsheets save.

/// What Windows-1252 puts at 0x80 to 0x9f. Its other bytes are their own code points.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}', '\u{90}',
    '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

/// Reads UTF-8 or UTF-16, with or without a byte-order mark. Bytes that are neither are Windows-1252.
pub(crate) fn decode(bytes: Vec<u8>) -> String {
    match &bytes[..] {
        [0xff, 0xfe, rest @ ..] | rest @ [1..=255, 0, _, _, ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=255, _, _, ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => mixed(rest),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| mixed(error.as_bytes())),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| match byte {
            0x80..0xa0 => WINDOWS_1252[usize::from(byte - 0x80)],
            _ => char::from(byte),
        }));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "{\"Zoë’s\"}";
        for marked in [text.to_owned(), format!("\u{feff}{text}")] {
            assert_eq!(decode(marked.encode_utf16().flat_map(u16::to_le_bytes).collect()), text);
            assert_eq!(decode(marked.encode_utf16().flat_map(u16::to_be_bytes).collect()), text);
            assert_eq!(decode(marked.into_bytes()), text);
        }
        assert_eq!(decode(b"{\"Zo\xeb\x92s\"}".to_vec()), text);
    }
}
