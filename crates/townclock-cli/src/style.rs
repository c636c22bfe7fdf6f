//! Colours, and users' text made safe for a terminal.

use anstyle::{AnsiColor, Style};

pub const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const ADDED: Style = AnsiColor::Green.on_default();
pub const REMOVED: Style = AnsiColor::Red.on_default();
pub const STRONG: Style = Style::new().bold();

/// Replaces each character that a terminal would obey with one that it shows.
pub fn plain(text: &str) -> String {
    let shown = |letter: char| match letter {
        // Unicode has a picture of each of these.
        '\0'..' ' => char::from_u32(0x2400 + u32::from(letter)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_unprintable(letter) => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(shown).collect()
}

/// Control characters, line separators, and the marks that reorder the text after them.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
