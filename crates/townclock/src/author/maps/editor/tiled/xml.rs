//! Tiled's XML, parsed by `roxmltree`, as elements with spans.

use roxmltree::{Document, Error, Node, ParsingOptions};

use super::element::Element;
use crate::author::files::File;
use crate::text::{Code, Finding, MAX_NESTING, Span};

/// The root element, or `None` if the file has none.
pub(super) fn root(file: &File) -> Result<Option<Element>, Box<Finding>> {
    // XML forbids blank lines before its declaration, but files that were edited by hand have them.
    let text = file.text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    if !text.starts_with('<') {
        return Ok(None);
    }
    let source = XmlSource { file, text };
    // Early versions of Tiled wrote a DOCTYPE, but none declares entities, which can expand enormously.
    let entity = text.find("<!ENTITY");
    let options = ParsingOptions { allow_dtd: entity.is_none(), ..ParsingOptions::default() };
    let (offset, cause) = match Document::parse_with_options(text, options) {
        Ok(document) => return source.element(document.root_element(), 0).map(Some),
        Err(Error::NoRootNode) => return Ok(None),
        Err(Error::DtdDetected) => {
            let span = source.rest_of_tag(entity.unwrap_or(0), entity.unwrap_or(0));
            return Err(Finding::new(
                Code::Syntax,
                span,
                "Townclock does not read XML that declares entities",
            )
            .into());
        }
        Err(Error::UnclosedRootNode | Error::UnexpectedEndOfStream) => {
            (text.trim_end().len(), "the file ends before its elements are closed".into())
        }
        Err(error) => {
            (source.offset_of(&error), error.to_string().replace(&format!(" at {}", error.pos()), ""))
        }
    };
    Err(Finding::new(
        Code::Syntax,
        source.rest_of_tag(offset, offset),
        format!("this is not sound XML: {cause}"),
    )
    .into())
}

struct XmlSource<'a> {
    file: &'a File,
    /// The part of the file that is parsed, which runs to its end. Offsets count from its start.
    text: &'a str,
}

impl XmlSource<'_> {
    /// The element's span is that of its opening tag.
    fn element(&self, node: Node, depth: usize) -> Result<Element, Box<Finding>> {
        let start = node.range().start;
        let span =
            self.rest_of_tag(start, node.attributes().next_back().map_or(start, |last| last.range().end));
        if depth >= MAX_NESTING && node.has_children() {
            return Err(Finding::new(
                Code::Limit,
                span,
                format!("elements nest more than {MAX_NESTING} deep"),
            )
            .into());
        }
        let children = node.children().filter(Node::is_element).map(|child| self.element(child, depth + 1));
        let children: Vec<Element> = children.collect::<Result<_, _>>()?;
        let texts = node.children().filter(Node::is_text).filter_map(|child| child.text());
        Ok(Element {
            name: node.tag_name().name().into(),
            attributes: node.attributes().map(|one| (one.name().into(), one.value().into())).collect(),
            content: if children.is_empty() { texts.collect() } else { String::new() },
            children,
            span,
        })
    }

    /// From `start` through the first `>` at or after `from`.
    fn rest_of_tag(&self, start: usize, from: usize) -> Span {
        let end = self.text[from..].find('>').map_or(from, |bracket| from + bracket + 1);
        let skipped = self.file.text.len() - self.text.len();
        self.file.span(skipped + start..skipped + end)
    }

    /// `roxmltree` gives an error's place as a row and a column of letters.
    fn offset_of(&self, error: &Error) -> usize {
        let (rows, columns) = (error.pos().row as usize - 1, error.pos().col as usize - 1);
        let row: usize = self.text.split_inclusive('\n').take(rows).map(str::len).sum();
        row + self.text[row..].chars().take(columns).map(char::len_utf8).sum::<usize>()
    }
}
