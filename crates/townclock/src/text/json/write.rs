//! A tree as strict JSON text.

use std::fmt::{self, Write};

use super::{Json, JsonKind};

/// The widest list or object that [`Json::pretty`] keeps on one line.
const ONE_LINE: usize = 90;

/// Compact, on one line.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_line(f, "")
    }
}

impl Json {
    /// Indented, with short lists and objects on one line.
    pub fn pretty(&self) -> String {
        fmt::from_fn(|f| self.write_indented(f, 0)).to_string()
    }

    /// The brackets of a list or an object, and its items with their keys.
    fn parts(&self) -> (char, impl Iterator<Item = (Option<&str>, &Json)>, char) {
        let items = self.as_list().unwrap_or_default().iter().map(|item| (None, item));
        let members = self.members().iter().map(|member| (Some(&*member.key), &member.value));
        let (open, close) = if self.is_object() { ('{', '}') } else { ('[', ']') };
        (open, items.chain(members), close)
    }

    fn write_line(&self, out: &mut impl Write, space: &str) -> fmt::Result {
        match &self.kind {
            JsonKind::Null => out.write_str("null"),
            JsonKind::Bool(value) => write!(out, "{value}"),
            JsonKind::Number(text) => out.write_str(text),
            JsonKind::Text(text) => write_text(out, text),
            JsonKind::List(_) | JsonKind::Object(_) => {
                let (open, parts, close) = self.parts();
                out.write_char(open)?;
                for (index, (key, value)) in parts.enumerate() {
                    if index > 0 {
                        out.write_char(',')?;
                        out.write_str(space)?;
                    }
                    write_key(out, key, space)?;
                    value.write_line(out, space)?;
                }
                out.write_char(close)
            }
        }
    }

    fn write_indented(&self, out: &mut impl Write, indent: usize) -> fmt::Result {
        let (open, parts, close) = self.parts();
        let mut parts = parts.peekable();
        if parts.peek().is_none() || self.write_line(&mut Room(ONE_LINE), " ").is_ok() {
            return self.write_line(out, " ");
        }
        out.write_char(open)?;
        for (index, (key, value)) in parts.enumerate() {
            write!(out, "{}\n{:indent$}  ", if index > 0 { "," } else { "" }, "")?;
            write_key(out, key, " ")?;
            value.write_indented(out, indent + 2)?;
        }
        write!(out, "\n{:indent$}{close}", "")
    }
}

/// Fails as soon as more bytes than this are written to it.
struct Room(usize);

impl Write for Room {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.checked_sub(text.len()).ok_or(fmt::Error)?;
        Ok(())
    }
}

fn write_key(out: &mut impl Write, key: Option<&str>, space: &str) -> fmt::Result {
    let Some(key) = key else { return Ok(()) };
    write_text(out, key)?;
    out.write_char(':')?;
    out.write_str(space)
}

fn write_text(out: &mut impl Write, mut text: &str) -> fmt::Result {
    out.write_char('"')?;
    while let Some(index) = text.bytes().position(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
        out.write_str(&text[..index])?;
        match text.as_bytes()[index] {
            b'\n' => out.write_str("\\n"),
            b'\r' => out.write_str("\\r"),
            b'\t' => out.write_str("\\t"),
            byte @ (b'"' | b'\\') => write!(out, "\\{}", char::from(byte)),
            byte => write!(out, "\\u{byte:04x}"),
        }?;
        text = &text[index + 1..];
    }
    out.write_str(text)?;
    out.write_char('"')
}

#[cfg(test)]
mod tests {
    use super::Json;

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
