//! `jsonc-parser`'s scanner, adapted to the JSON of town files, with errors that say how to mend the text.
//!
//! Unlike the scanner, town files allow `07`, `\'` and stray byte-order marks, and no line break in a text.

use std::collections::HashSet;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::JsonKind;
use crate::text::{Code, Finding, Name, Span};

/// Interning starts afresh after so many texts, or a crowd's ids would push its table out of the CPU's cache.
const MOST_NAMES: usize = 3_000;

const OPTIONS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    // This is on for `\'` alone. `check_text` refuses the other escapes of JSON5.
    allow_extended_string_escapes: true,
};

/// The error is boxed, so that each step returns few bytes.
pub(super) type Parsed<T> = Result<T, Box<Finding>>;

/// A cursor that is always on the next token that is not a comment.
pub(super) struct Tokens<'a> {
    text: &'a str,
    file: u32,
    /// The scanner reads `text` from this offset on.
    scanner_offset: usize,
    scanner: Scanner<'a>,
    /// An error waits here until the parser can say what it expected.
    current: Result<Option<Token<'a>>, ParseError>,
    /// Where the token before the current one ends.
    pub previous_end: usize,
    /// A town repeats a few keys and names very many times, so a whole file's equal texts are interned.
    names: Option<HashSet<Name>>,
}

impl<'a> Tokens<'a> {
    pub fn of_file(text: &'a str, file: u32) -> Self {
        Self { names: Some(HashSet::new()), ..Self::at(text, Span::new(file, 0..0)) }
    }

    /// Begins at the start of `span`.
    pub fn at(text: &'a str, Span { file, start, .. }: Span) -> Self {
        let (scanner_offset, scanner) = (start as usize, Scanner::new(&text[start as usize..], &OPTIONS));
        let mut tokens =
            Self { text, file, scanner_offset, scanner, current: Ok(None), previous_end: 0, names: None };
        tokens.advance();
        tokens
    }

    /// Where the current token starts.
    pub fn start(&self) -> usize {
        self.scanner_offset + self.scanner.token_start()
    }

    fn end(&self) -> usize {
        self.scanner_offset + self.scanner.token_end()
    }

    /// The first byte of the current token, or `None` at the end of the text.
    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.start()).copied()
    }

    /// Passes the current token if it is this punctuation mark.
    pub fn eat(&mut self, mark: u8) -> bool {
        let is_there = self.peek() == Some(mark);
        if is_there {
            self.advance();
        }
        is_there
    }

    fn advance(&mut self) {
        self.previous_end = self.end();
        loop {
            self.current = self.scanner.scan();
            match self.current {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Err(_) if self.rest().starts_with('\u{feff}') => {
                    self.restart_at(self.start() + '\u{feff}'.len_utf8())
                }
                _ => return,
            }
        }
    }

    /// Passes all that lies before `offset`, where a token must end.
    pub fn skip_to(&mut self, offset: usize) {
        self.restart_at(offset);
        self.advance();
    }

    fn restart_at(&mut self, offset: usize) {
        (self.scanner_offset, self.scanner) = (offset, Scanner::new(&self.text[offset..], &OPTIONS));
    }

    fn rest(&self) -> &'a str {
        &self.text[self.start()..]
    }

    /// From `start` to the end of the last token passed.
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(self.file, start..self.previous_end)
    }

    fn error_at(&self, start: usize, length: usize, message: impl Into<String>) -> Finding {
        Finding::new(Code::Syntax, Span::new(self.file, start..start + length), message)
    }

    /// Says what stands here in place of what should.
    pub fn unexpected(&self, wanted: &str) -> Finding {
        let (start, rest, word) = (self.start(), self.rest(), self.word());
        let Some(next) = rest.chars().next() else {
            return self.error_at(start, 0, format!("expected {wanted}, but the text ends here"));
        };
        if matches!(&self.current, Err(error) if matches!(error.kind(), ParseErrorKind::UnterminatedCommentBlock))
        {
            return self.error_at(start, 2, "this comment is never closed with `*/`");
        }
        let found = if word.is_empty() { &rest[..next.len_utf8()] } else { word };
        let help = match next {
            '“' | '”' | '„' | '‘' | '’' => {
                Some("write straight quotes (\") in place of curly ones".into())
            }
            '\'' => Some("write double quotes (\") in place of single ones".into()),
            '#' => Some("a comment starts with //".into()),
            '<' if rest.starts_with("<<<<<<<") => Some("finish merging this file".into()),
            _ if ["true", "false", "null"].contains(&&*word.to_lowercase()) && next.is_uppercase() => {
                Some(format!("write `{}` in lower case", word.to_lowercase()))
            }
            _ if next.is_alphabetic() => Some(format!("a text needs double quotes: \"{word}\"")),
            _ => None,
        };
        let shown: String = if next.is_control() { found.escape_debug().collect() } else { found.into() };
        self.error_at(start, found.len(), format!("expected {wanted}, but found `{shown}`")).help(help)
    }

    fn word(&self) -> &'a str {
        let is_part = |c: &char| c.is_alphanumeric() || "_-+.".contains(*c);
        let length = self.rest().chars().take(60).take_while(is_part).map(char::len_utf8).sum();
        &self.rest()[..length]
    }

    /// Reads any value but a list or an object.
    pub fn scalar(&mut self) -> Parsed<JsonKind> {
        let kind = match (self.peek(), &self.current) {
            (Some(b'"'), _) => return self.text().map(JsonKind::Text),
            (Some(b'-' | b'+' | b'.' | b'0'..=b'9'), _) => return self.number().map(JsonKind::Number),
            (_, Ok(Some(token @ Token::Boolean(value)))) if self.word() == token.as_str() => {
                JsonKind::Bool(*value)
            }
            (_, Ok(Some(Token::Null))) if self.word() == "null" => JsonKind::Null,
            _ => return Err(self.unexpected("a value").into()),
        };
        self.advance();
        Ok(kind)
    }

    /// The scanner would split `07` or `09:40` into several tokens, so this judges the whole word.
    fn number(&mut self) -> Parsed<Name> {
        let (start, rest) = (self.start(), self.rest());
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"-+.:_".contains(byte);
        let word = &rest[..rest.bytes().take_while(is_part).count()];
        let name = if matches!(self.current, Ok(Some(Token::Number(number))) if number == word) {
            intern(&mut self.names, word)
        } else {
            let trimmed = without_leading_zeros(word);
            if Scanner::new(&trimmed, &OPTIONS).scan().ok() != Some(Some(Token::Number(&trimmed))) {
                let help = if word.contains(':') {
                    format!("a time needs double quotes: \"{word}\"")
                } else {
                    "write a number as 7, -3 or 0.5, and a text in double quotes".into()
                };
                return Err(self
                    .error_at(start, word.len(), format!("`{word}` is not a number"))
                    .help(help)
                    .into());
            }
            self.restart_at(start + word.len());
            intern(&mut self.names, &trimmed)
        };
        self.advance();
        Ok(name)
    }

    /// Reads the current token, which starts with a double quote.
    pub fn text(&mut self) -> Parsed<Name> {
        let Ok(Some(Token::String(text))) = &self.current else { return Err(self.explain_text().into()) };
        self.check_text(self.end())?;
        let name = intern(&mut self.names, text);
        self.advance();
        Ok(name)
    }

    /// Says why the scanner refused a text. It stops at a bad escape, or else at the end of the file.
    fn explain_text(&self) -> Finding {
        let at = self.current.as_ref().err().map(|error| self.scanner_offset + error.range().start);
        match at.filter(|&at| at > self.start()) {
            Some(escape) => {
                self.check_text(escape).err().map_or_else(|| self.bad_escape(escape), |early| *early)
            }
            None => self
                .check_text(self.end())
                .err()
                .map_or_else(|| self.unclosed_text(self.end()), |early| *early),
        }
    }

    /// Refuses line breaks and the escapes of JSON5 in the current text, up to `end`.
    fn check_text(&self, end: usize) -> Parsed<()> {
        let mut bytes = (self.start()..).zip(&self.text.as_bytes()[self.start()..end]);
        while let Some((offset, byte)) = bytes.next() {
            match byte {
                b'\n' | b'\r' => return Err(self.unclosed_text(offset).into()),
                b'\\' if bytes.next().is_none_or(|(_, letter)| !b"\"'\\/bfnrtu".contains(letter)) => {
                    return Err(self.bad_escape(offset).into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn unclosed_text(&self, end: usize) -> Finding {
        let written = &self.text[self.start()..end];
        let help = if written.contains(['“', '”']) {
            "close it with a straight quote (\"), not a curly one"
        } else {
            "close it with \" on the same line; a line break within a text is \\n"
        };
        self.error_at(self.start(), written.len(), "this text is never closed").help(help.to_owned())
    }

    fn bad_escape(&self, backslash: usize) -> Finding {
        let rest = &self.text[backslash..];
        let is_code = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let has_code = rest.starts_with("\\u") && rest.get(2..6).is_some_and(is_code);
        let written: String = rest.chars().take(if has_code { 6 } else { 2 }).collect();
        let message = format!("`{}` is not an escape that JSON has", written.trim_end());
        self.error_at(backslash, written.len(), message)
            .help("write \\\\ for a backslash; in a path, write /".to_owned())
    }
}

fn without_leading_zeros(number: &str) -> String {
    let (sign, digits) = number.split_at(number.starts_with('-').into());
    let zeros = digits.as_bytes().windows(2).take_while(|pair| pair[0] == b'0' && pair[1].is_ascii_digit());
    [sign, &digits[zeros.count()..]].concat()
}

fn intern(names: &mut Option<HashSet<Name>>, text: &str) -> Name {
    let Some(names) = names else { return text.into() };
    if names.len() == MOST_NAMES {
        names.clear();
    }
    names.get(text).cloned().unwrap_or_else(|| {
        let name = Name::from(text);
        names.insert(name.clone());
        name
    })
}
