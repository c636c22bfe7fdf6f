//! The API as text to review: each type with its traits and its members, and paths cut short.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use public_api::tokens::Token;
use public_api::{PublicApi, PublicItem};

const PREFACE: &str = "\
// The public API of the townclock crate, as `cargo xtask api --write` lists it.
// A type is Send, Sync, Unpin, UnwindSafe and RefUnwindSafe unless its `impl` lines say otherwise.
";
/// Listed only where a type lacks one, or has it on a condition.
const AUTOMATIC: [&str; 5] = ["Send", "Sync", "Unpin", "UnwindSafe", "RefUnwindSafe"];
/// Stable Rust cannot name these.
const UNSTABLE: [&str; 3] = ["Freeze", "UnsafeUnpin", "StructuralPartialEq"];

/// A type, a trait, or a function of a module. Sets keep the order from depending on the source's.
#[derive(Default)]
struct Entry {
    heading: String,
    traits: BTreeSet<String>,
    /// By name, and then by text.
    members: BTreeSet<(String, String)>,
    other_impls: BTreeSet<String>,
}

pub fn write(api: &PublicApi) -> String {
    let items: Vec<_> = api.items().map(|item| (item, text(item))).collect();
    let is_trait_impl = |line: &str| line.starts_with("impl") && line.contains(" for ");
    let trait_impls: HashSet<_> =
        items.iter().filter(|(_, line)| is_trait_impl(line)).map(|(item, _)| item.id()).collect();
    let mut entries = BTreeMap::<String, Entry>::new();
    for (item, line) in &items {
        let of_trait_impl = item.parent_id().is_some_and(|parent| trait_impls.contains(&parent));
        // The trait fixes its methods. An inherent `impl` says nothing unless it has bounds.
        if of_trait_impl && line.starts_with("pub fn")
            || line.starts_with("impl") && !is_trait_impl(line) && !line.contains(": ")
        {
            continue;
        }
        let subject = line
            .split_once(" for ")
            .map(|(_, subject)| subject)
            .filter(|subject| subject.contains("townclock::"));
        let (owner, member) = split_path(subject.unwrap_or(line));
        let entry = entries.entry(owner.into()).or_default();
        if line.starts_with("impl") {
            entry.add_impl(&short(line));
        } else if member.is_empty() {
            entry.heading = short(line);
        } else if of_trait_impl {
            entry.other_impls.insert(short(line));
        } else {
            let line = short(&without_owner(line, owner));
            let is_called = line.starts_with("fn ") || line.starts_with("const ");
            entry.members.insert((format!("{}{member}", u8::from(is_called)), line));
        }
    }
    let mut entries = Vec::from_iter(entries);
    // The root's items come before the modules'.
    entries.sort_by_key(|(path, _)| path.rsplit("::").nth(1).is_some_and(|module| module != "townclock"));
    entries.iter().fold(PREFACE.into(), |listing, (_, entry)| listing + &entry.text())
}

impl Entry {
    fn add_impl(&mut self, line: &str) {
        let plain = line.split_once(" for ").and_then(|(head, subject)| {
            let (generics, name) = head.split_once(' ')?;
            let has_no_bounds = !line.contains(": ") && !subject.starts_with('&');
            (has_no_bounds && (generics == "impl" || generics.starts_with("impl<'"))).then_some(name)
        });
        match plain {
            Some(name) if AUTOMATIC.contains(&name) || UNSTABLE.contains(&name.trim_start_matches('!')) => {}
            Some(name) => _ = self.traits.insert(name.into()),
            None => _ = self.other_impls.insert(line.into()),
        }
    }

    fn text(&self) -> String {
        let traits = Vec::from_iter(self.traits.iter().map(String::as_str)).join(", ");
        let traits = (!traits.is_empty()).then(|| format!("impl {traits}"));
        let lines = traits.iter().chain(&self.other_impls).chain(self.members.iter().map(|(_, line)| line));
        lines.fold(format!("\n{}\n", self.heading), |text, line| text + "    " + line + "\n")
    }
}

/// `public_api` leaves the colon out of a bound such as `Item: AsRef<str>`, so that two words touch.
fn text(item: &PublicItem) -> String {
    let is_word = |token: &Token| matches!(token, Token::Identifier(_) | Token::Type(_));
    let (mut text, mut follows_word) = (String::new(), false);
    for token in item.tokens() {
        text += if follows_word && is_word(token) { ": " } else { "" };
        text += token.text();
        follows_word = is_word(token);
    }
    text
}

fn is_in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "_:".contains(letter)
}

/// The first of the crate's paths in a line, as its type's path and the member's name. A module or a
/// function of one has no member.
fn split_path(line: &str) -> (&str, &str) {
    let path = &line[line.find("townclock").unwrap_or_default()..];
    let path = path[..path.find(|letter| !is_in_path(letter)).unwrap_or(path.len())].trim_end_matches(':');
    let name = path.find(char::is_uppercase).unwrap_or(path.len());
    let owner = &path[..path[name..].find("::").map_or(path.len(), |end| name + end)];
    let rest = line.split_once(owner).map_or("", |(_, rest)| rest);
    let member = without_lifetimes(rest).strip_prefix("::").unwrap_or_default();
    (owner, member[..member.find(|letter| !is_in_path(letter)).unwrap_or(member.len())].trim_end_matches(':'))
}

fn without_lifetimes(text: &str) -> &str {
    text.strip_prefix("<'").and_then(|rest| rest.split_once('>')).map_or(text, |(_, rest)| rest)
}

fn without_owner(line: &str, owner: &str) -> String {
    let (before, after) = line.split_once(owner).unwrap_or(("", line));
    format!("{before}{}", without_lifetimes(after).trim_start_matches("::"))
}

/// The crate's paths lose its name. The standard library's keep only what tells them from others.
fn short(line: &str) -> String {
    let words = line.split_inclusive(|letter| !is_in_path(letter)).filter(|word| *word != "pub ");
    let cut = |word: &str| match word.split("::").collect::<Vec<_>>()[..] {
        ["townclock", ref rest @ ..] if !rest.is_empty() => rest.join("::"),
        ["core" | "std", module @ ("io" | "error"), .., name] => format!("{module}::{name}"),
        ["core" | "alloc" | "std", .., name] => name.into(),
        _ => word.into(),
    };
    words.map(cut).collect()
}
