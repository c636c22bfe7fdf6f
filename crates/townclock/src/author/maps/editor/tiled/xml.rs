//! XML as a tree of elements with spans.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::Element;
use crate::author::files::File;
use crate::text::{Code, Finding, MAX_NESTING, Span};

impl Element {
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
pub(super) fn parse(file: &File) -> Result<Element, Finding> {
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
                if current.children.is_empty() {
                    let text = file.text.get(current.span.end as usize..start).unwrap_or_default();
                    current.content = unescape(text).unwrap_or(text.into()).into();
                }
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
