//! XML as a tree of elements with spans.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::author::files::File;
use crate::text::{Code, Finding, MAX_NESTING, Span};

#[derive(Default)]
pub(super) struct Element<'f> {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element<'f>>,
    /// All between its tags, as written.
    pub content: &'f str,
    /// Its opening tag.
    pub span: Span,
}

impl<'f> Element<'f> {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Element<'f>> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Element<'f>> {
        self.all(name).next()
    }

    fn open(tag: &BytesStart, span: Span) -> Result<Self, quick_xml::Error> {
        let attributes = tag.attributes().map(|attribute| {
            let attribute = attribute?;
            Ok((
                attribute.key.0.to_owned(),
                attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned(),
            ))
        });
        let attributes = attributes.collect::<Result<_, quick_xml::Error>>()?;
        Ok(Self { name: tag.name().0.into(), attributes, span, ..Self::default() })
    }
}

/// Gives a nameless element that holds the whole document.
pub(super) fn parse(file: &File) -> Result<Element<'_>, Finding> {
    let mut reader = Reader::from_str(&file.text);
    let (mut current, mut outer) = (Element::default(), Vec::new());
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let span = file.span(start..reader.buffer_position() as usize);
        let syntax = |error: quick_xml::Error| {
            Finding::new(Code::Syntax, span, format!("this is not sound XML: {error}"))
        };
        match event.map_err(syntax)? {
            Event::Start(_) if outer.len() >= MAX_NESTING => {
                return Err(Finding::new(
                    Code::Limit,
                    span,
                    format!("elements nest more than {MAX_NESTING} deep"),
                ));
            }
            Event::Start(tag) => {
                outer.push(std::mem::replace(&mut current, Element::open(&tag, span).map_err(syntax)?))
            }
            Event::Empty(tag) => current.children.push(Element::open(&tag, span).map_err(syntax)?),
            Event::End(_) => {
                current.content = file.text.get(current.span.end as usize..start).unwrap_or_default();
                let closed = std::mem::replace(&mut current, outer.pop().unwrap_or_default());
                current.children.push(closed);
            }
            Event::Eof if outer.is_empty() => return Ok(current),
            Event::Eof => {
                return Err(Finding::new(
                    Code::Syntax,
                    current.span,
                    format!("`<{}>` is never closed", current.name),
                ));
            }
            _ => {}
        }
    }
}
