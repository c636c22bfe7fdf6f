//! A baseline's file: JSON with one entry a line.

use encoding_rs::UTF_8;

use super::{Baseline, Entry};
use crate::Error;
use crate::text::{Json, Owner, Sources, Span, parse_file};

/// The key of the format's version, by which a baseline is also told from other files.
const MARK: &str = "townclock_baseline";
const VERSION: i32 = 1;
const KEYS: [&str; 8] = ["code", "promise", "npc", "with", "path", "place", "error", "mods"];

/// Whether a file is a baseline, perhaps a damaged one.
pub fn is_baseline(bytes: &[u8]) -> bool {
    UTF_8.decode(bytes).0.contains(&format!("\"{MARK}\""))
}

impl Baseline {
    /// The text of its file.
    pub fn to_text(&self) -> String {
        let lines = Vec::from_iter(self.0.iter().map(|entry| format!("\n  {}", entry.to_json())));
        format!("{{\"{MARK}\": {VERSION}, \"accepted\": [{}\n]}}\n", lines.join(","))
    }

    /// Reads a file's bytes. Comments, other line ends and a byte-order mark make no difference.
    ///
    /// # Errors
    /// If it is not a baseline. The message begins with `path` and the line.
    pub fn read(path: &str, bytes: &[u8]) -> Result<Self, Error> {
        let (text, encoding, is_garbled) = UTF_8.decode(bytes);
        let mut sources = Sources::default();
        let file = sources.add(path, text.to_string().into(), Owner::Town);
        let entries = match text
            .find(['\0', char::REPLACEMENT_CHARACTER])
            .filter(|_| is_garbled || text.contains('\0'))
        {
            Some(at) => Err((Span::new(file, at..at), format!("this text is not {}", encoding.name()))),
            None => entries(&text, file),
        };
        entries.map(Self::sorted).map_err(|(span, message)| {
            let (_, line, column) = sources.locator().position(span);
            Error::bad_value(format!("{path}:{line}:{column}: {message}"))
        })
    }
}

type Parsed<T> = Result<T, (Span, String)>;

fn entries(text: &str, file: u32) -> Parsed<Vec<Entry>> {
    let mut findings = Vec::new();
    let json = parse_file(text, file, &mut findings).unwrap_or_default();
    if let Some(finding) = findings.first() {
        return Err((finding.span, finding.sentence()));
    }
    let Some(version) = json.get(MARK) else {
        return Err((json.span, format!("this is not a baseline, since it has no `{MARK}`")));
    };
    if version.as_integer() != Some(VERSION.into()) {
        return Err((version.span, format!("this version of Townclock reads baselines of format {VERSION}")));
    }
    let accepted = json.get("accepted").ok_or((json.span, "this baseline has no `accepted`".into()))?;
    accepted.as_list().ok_or_else(|| expected("a list", accepted))?.iter().map(Entry::read).collect()
}

fn expected(wanted: &str, json: &Json) -> (Span, String) {
    (json.span, format!("expected {wanted}, but found {}", json.describe()))
}

impl Entry {
    /// One JSON object, as a baseline's file has it.
    pub fn to_json(&self) -> String {
        let list =
            |names: &[String]| (!names.is_empty()).then(|| Json::from_iter(names.iter().cloned())).into();
        let values: [Json; _] = [
            self.code.as_str().into(),
            self.promise.as_deref().into(),
            self.npc.as_deref().into(),
            self.with.as_deref().into(),
            list(&self.path),
            self.place.as_deref().into(),
            self.is_raised.then_some(true).into(),
            list(&self.mods),
        ];
        Json::object(KEYS.into_iter().zip(values).filter(|(_, value)| !value.is_null())).one_line()
    }

    fn read(json: &Json) -> Parsed<Self> {
        if let Some(member) = json.members().iter().find(|member| !KEYS.contains(&&*member.key)) {
            return Err((member.key_span, format!("an entry has no field `{}`", member.key)));
        }
        let text = |json: &Json| json.as_str().map(String::from).ok_or_else(|| expected("a text", json));
        let texts = |json: Option<&Json>| {
            json.map_or(&[][..], Json::one_or_many).iter().map(text).collect::<Parsed<_>>()
        };
        let [code, promise, npc, with, path, place, error, mods] = KEYS.map(|key| json.given(key));
        Ok(Self {
            code: text(code.ok_or_else(|| expected("an entry with a `code`", json))?)?,
            promise: promise.map(text).transpose()?,
            npc: npc.map(text).transpose()?,
            with: with.map(text).transpose()?,
            path: texts(path)?,
            place: place.map(text).transpose()?,
            is_raised: error
                .map_or(Ok(false), |json| json.as_bool().ok_or_else(|| expected("true or false", json)))?,
            mods: texts(mods)?,
        })
    }
}
