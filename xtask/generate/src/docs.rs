//! One doc comment, as each language shows it.

use heck::{ToLowerCamelCase, ToUpperCamelCase};

use crate::model::{Field, Protocol, Target};

const WIDTH: usize = 108;

impl Protocol {
    /// ``[`name`]`` becomes a link to that call. What follows a heading, such as `# Errors`, is for Rust alone.
    pub fn doc(&self, doc: &str, target: Target) -> String {
        let mut doc = match target {
            Target::Rust => doc.replace("# In Rust\n", ""),
            Target::Script | Target::C | Target::Godot | Target::CSharp | Target::JavaScript => {
                doc.split("\n\n# ").next().unwrap_or(doc).into()
            }
        };
        for call in self.calls_in(target).chain(&self.calls) {
            let (item, name) = (&call.item, &call.item.name);
            let link = match target {
                _ if !item.is_in(target) => format!("`{name}`"),
                // The mark keeps a second call of this name from linking it again.
                Target::Rust => format!("[\0`{name}`](crate::Town::{name})"),
                Target::Script => format!("`{}`", call.op()),
                Target::C => format!("`townclock_{}`", item.name_by("c_name")),
                Target::Godot => format!("[method {}]", item.name_by("godot_name")),
                Target::CSharp => format!("`{}`", item.name_by("c_name").to_upper_camel_case()),
                Target::JavaScript => format!("`{}`", item.name_by("c_name").to_lower_camel_case()),
            };
            doc = doc.replace(&format!("[`{name}`]"), &link);
        }
        doc.replace('\0', "")
    }

    /// The doc as comment lines that each begin with `mark`.
    pub fn comment(&self, mark: &str, doc: &str, target: Target) -> String {
        let doc = self.doc(doc, target);
        match target {
            // Its examples must keep their lines.
            Target::Rust => {
                doc.lines().map(|line| format!("{mark} {line}").trim_end().to_owned() + "\n").collect()
            }
            Target::Script | Target::C | Target::Godot | Target::CSharp | Target::JavaScript => {
                wrapped(mark, &doc, WIDTH)
            }
        }
    }

    /// The first paragraph on one line, for a table or a short comment.
    pub fn summary(&self, doc: &str) -> String {
        self.doc(doc, Target::Script).split("\n\n").next().unwrap_or_default().replace('\n', " ")
    }
}

pub fn wrapped(mark: &str, text: &str, width: usize) -> String {
    let paragraphs = text.split("\n\n").map(|paragraph| {
        let lines = textwrap::wrap(&paragraph.replace('\n', " "), width - mark.len() - 1).join("\n");
        lines.lines().map(|line| format!("{mark} {line}\n")).collect::<String>()
    });
    paragraphs.collect::<Vec<_>>().join(&format!("{mark}\n"))
}

/// `` `a`, `b` and `c` ``.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = Vec::from_iter(names.into_iter().map(|name| format!("`{}`", name.as_ref())));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

pub fn names(fields: &[Field]) -> impl Iterator<Item = &str> {
    fields.iter().map(|field| &*field.item.name)
}
