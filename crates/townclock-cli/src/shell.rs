//! Commands for users to paste, in sh, cmd or PowerShell.
//!
//! Double quotes mean nearly the same in all three, so most commands need be printed only once.

use std::fmt::Write;
use std::path::Path;

use townclock::{Error, Example};

use crate::style::plain;

/// Between double quotes, one shell or another still reads these. PowerShell takes curly quotes for straight ones.
const SPECIAL: [char; 8] = ['"', '$', '`', '!', '%', '“', '”', '„'];

#[derive(Clone, Copy)]
enum Syntax {
    Posix,
    Cmd,
    PowerShell,
}

/// `townclock COMMAND TOWN REST`. On Windows, a second line follows if PowerShell needs other quotes than cmd.
pub fn call(command: &str, town: &Path, rest: &[&str]) -> String {
    // A backslash at the end would escape the closing quote.
    let town = town.components().as_path().to_string_lossy();
    let line = |shell| {
        let words = [&*town].into_iter().chain(rest.iter().copied()).map(|word| quoted(word, shell));
        plain(&format!("townclock {command} {}", Vec::from_iter(words).join(" ")))
    };
    if !cfg!(windows) {
        return line(Syntax::Posix);
    }
    let (cmd, powershell) = (line(Syntax::Cmd), line(Syntax::PowerShell));
    if cmd == powershell { cmd } else { format!("{cmd}\n  or in PowerShell: {powershell}") }
}

fn quoted(word: &str, shell: Syntax) -> String {
    if !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || "_-./:".contains(letter)) {
        return word.into();
    }
    if !(word.contains(SPECIAL) || word.contains(r"\\") || word.ends_with('\\')) {
        return format!("\"{word}\"");
    }
    match shell {
        Syntax::Posix => format!("'{}'", word.replace('\'', r"'\''")),
        Syntax::PowerShell => {
            let doubled = ['\'', '‘', '’']
                .iter()
                .fold(word.to_owned(), |word, &quote| word.replace(quote, &String::from_iter([quote; 2])));
            format!("'{doubled}'")
        }
        Syntax::Cmd => {
            // Backslashes are doubled only in front of a quote. Quotes beside each `%` keep it from naming a variable.
            let closed = |part: &str| format!("\"{part}{}\"", &part[part.trim_end_matches('\\').len()..]);
            let parts = word.split('%').map(|part| String::from_iter(part.split('"').map(closed)));
            Vec::from_iter(parts).join("%")
        }
    }
}

/// An example's JSON with single quotes, since Windows PowerShell cannot pass a double quote on.
pub fn write_example(example: &Example) -> String {
    let json = example.to_json().replace(r"\\", r"\u005c").replace("\\\"", r"\u0022");
    json.chars().fold(String::new(), |mut word, letter| {
        match letter {
            '"' => word.push('\''),
            _ if letter == '\'' || SPECIAL.contains(&letter) => {
                _ = write!(word, "\\u{:04x}", u32::from(letter))
            }
            _ => word.push(letter),
        }
        word
    })
}

/// Reads that, or JSON itself.
pub fn read_example(word: &str) -> Result<Example, Error> {
    Example::from_json(&if word.contains('"') { word.into() } else { word.replace('\'', "\"") })
}
