//! Bytes to text: by the byte-order mark if there is one, and otherwise in a given encoding.

use encoding_rs::Encoding;

/// Turns a file or a stream into text, a piece at a time.
pub(crate) struct Decoder {
    decoder: encoding_rs::Decoder,
    has_failed: bool,
}

/// The first place in a text where its bytes were not text.
pub(crate) struct Undecodable {
    pub bytes: std::ops::Range<usize>,
    pub message: String,
}

impl Decoder {
    pub fn new(encoding: &'static Encoding) -> Self {
        Self { decoder: encoding.new_decoder(), has_failed: false }
    }

    /// Bytes that do not decode become U+FFFD, which [`Decoder::check`] then finds.
    pub fn append(&mut self, bytes: &[u8], is_last: bool, text: &mut String) {
        text.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        self.has_failed |= self.decoder.decode_to_string(bytes, text, is_last).2;
    }

    /// The encoding in use, which a byte-order mark may have changed.
    pub fn encoding(&self) -> &'static Encoding {
        self.decoder.encoding()
    }

    /// Looks for an error in some of the text that this decoder has made.
    pub fn check(&self, text: &str) -> Result<(), Undecodable> {
        let replaced = self.has_failed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
        let (start, letter, message) = match (text.find('\0'), replaced) {
            (Some(start), _) => {
                (start, '\0', "this text has a zero byte, as UTF-16 with no byte-order mark does".into())
            }
            (None, Some(start)) => {
                (start, char::REPLACEMENT_CHARACTER, format!("this text is not {}", self.encoding().name()))
            }
            (None, None) => return Ok(()),
        };
        Err(Undecodable { bytes: start..start + letter.len_utf8(), message })
    }
}

impl Undecodable {
    /// The two ways to mend a file that follows its town's `encoding`.
    pub const CURES: &str = "save it as UTF-8, or name its encoding in the town file, such as \
        \"encoding\": \"windows-1252\" for Western Europe and the Americas, or `windows-1250`, \
        `windows-1251`, `shift_jis`, `gbk`, `big5`, `euc-kr` or `macintosh`. That is then the encoding of every file \
        with no byte-order mark, the town file too";
}
