//! Writes a tree as strict JSON, through `serde_json`.

use std::{fmt, io};

use serde::ser::{Error, Serialize, Serializer};
use serde_json::ser::Formatter;
use serde_json::value::RawValue;

use super::{Json, JsonKind};

/// The widest list or object that [`Json::pretty`] keeps on one line.
const ONE_LINE: usize = 90;

/// Numbers are written as raw text so that they keep every digit, which only `serde_json` understands.
impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.kind {
            JsonKind::Null => serializer.serialize_unit(),
            JsonKind::Bool(value) => serializer.serialize_bool(*value),
            JsonKind::Number(text) => {
                serde_json::from_str::<&RawValue>(text).map_err(S::Error::custom)?.serialize(serializer)
            }
            JsonKind::Text(text) => serializer.serialize_str(text),
            JsonKind::List(items) => serializer.collect_seq(items),
            JsonKind::Object(members) => {
                serializer.collect_map(members.iter().map(|member| (&*member.key, &member.value)))
            }
            JsonKind::Unparsed { .. } => self.parsed().serialize(serializer),
        }
    }
}

/// Compact, on one line.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl Json {
    /// Indented, with short lists and objects on one line, which `serde_json`'s own layout does not allow.
    pub fn pretty(&self) -> String {
        fmt::from_fn(|f| self.write_indented(f, 0)).to_string()
    }

    /// On one line, with a space after each comma and colon.
    pub fn one_line(&self) -> String {
        let mut line = Vec::new();
        _ = self.serialize(&mut serde_json::Serializer::with_formatter(&mut line, Spaced));
        String::from_utf8_lossy(&line).into()
    }

    fn write_indented(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        let (open, close) = match &self.kind {
            JsonKind::List(_) => ('[', ']'),
            JsonKind::Object(_) => ('{', '}'),
            _ => return write!(f, "{self}"),
        };
        let mut line = io::Cursor::new([0; ONE_LINE]);
        if self.serialize(&mut serde_json::Serializer::with_formatter(&mut line, Spaced)).is_ok() {
            return f.write_str(&String::from_utf8_lossy(&line.get_ref()[..line.position() as usize]));
        }
        let items = self.as_list().unwrap_or_default().iter().map(|item| (None, item));
        let members = self.members().iter().map(|member| (Some(&member.key), &member.value));
        for (index, (key, value)) in items.chain(members).enumerate() {
            write!(f, "{}\n{:indent$}  ", if index == 0 { open } else { ',' }, "")?;
            if let Some(key) = key {
                write!(f, "{}: ", Json::from(key))?;
            }
            value.write_indented(f, indent + 2)?;
        }
        write!(f, "\n{:indent$}{close}", "")
    }
}

/// One line, with a space after each comma and colon.
struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: io::Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        out.write_all(if is_first { b"" } else { b", " })
    }

    fn begin_object_key<W: io::Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_array_value(out, is_first)
    }

    fn begin_object_value<W: io::Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

#[cfg(test)]
mod tests {
    use super::Json;

    #[test]
    fn numbers_keep_their_digits() {
        let text = "[0,-0,-7,7.50,1E+3,18446744073709551617,1e99999999999]";
        assert_eq!(serde_json::to_string(&Json::parse(text).unwrap()).unwrap(), text);
    }

    #[test]
    fn what_is_written_reads_back() {
        let long: Json = (0..40_u32).map(|x| Json::from_iter([x, 2])).collect();
        let json =
            Json::object([("say \"hi\"", "a\\b\u{1}\né".into()), ("points", long), ("none", Json::NULL)]);
        assert_eq!(Json::parse(&json.to_string()), Ok(json.clone()));
        assert_eq!(Json::parse(&json.pretty()), Ok(json.clone()));
        assert!(json.pretty().contains("  \"points\": [\n    [0, 2],\n    [1, 2],"));
    }
}
