//! Completion, hover, definitions and symbols.

use std::collections::BTreeSet;

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, DocumentSymbolParams, Documentation, Hover,
    HoverContents, Location, MarkupContent, MarkupKind, SymbolInformation, SymbolKind,
    TextDocumentPositionParams, TextEdit, Uri, WorkspaceSymbolParams,
};
use townclock::tools::language::{Completion, CompletionKind, Mention, NameKind};

use super::places::{Places, path_of_uri};
use super::project::Project;
use super::text::Text;
use super::workspace::Workspace;
use crate::watch::resolve;

/// The most symbols that a search of the workspace gives.
const MOST_SYMBOLS: usize = 2_000;

/// An open file of a town.
pub struct TownFile<'a> {
    pub project: &'a Project,
    /// As the town has it.
    pub path: String,
    pub text: &'a Text,
}

impl Workspace {
    pub fn town_file(&self, uri: &Uri) -> Option<TownFile<'_>> {
        let file = resolve(&path_of_uri(uri.as_str())?);
        let (project, path) = self.owner(&file)?;
        Some(TownFile { project, path, text: &self.documents.get(&file)?.text })
    }

    /// The name at a position.
    pub fn mention_at(&self, at: &TextDocumentPositionParams) -> Option<(&Project, Mention)> {
        let TownFile { project, path, text } = self.town_file(&at.text_document.uri)?;
        Some((project, project.analysis.names(&self.files()).mention_at(&path, text.offset(at.position))?))
    }
}

pub fn completion(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<CompletionList> {
    let TownFile { project, path, text } = workspace.town_file(&at.text_document.uri)?;
    let found = project.analysis.complete(&workspace.files(), &path, text.offset(at.position))?;
    let range = text.range(&found.bytes);
    let item = |(number, Completion { label, text, kind, description })| CompletionItem {
        kind: Some(match kind {
            CompletionKind::Field => CompletionItemKind::FIELD,
            CompletionKind::Word => CompletionItemKind::ENUM_MEMBER,
            CompletionKind::Name(_) => CompletionItemKind::REFERENCE,
        }),
        detail: if let CompletionKind::Name(kind) = kind { Some(kind.word()) } else { None },
        documentation: description.map(|text| Documentation::MarkupContent(markdown(text.into()))),
        sort_text: Some(format!("{number:04}")),
        filter_text: Some(label.clone()),
        text_edit: Some(TextEdit::new(range, text).into()),
        label,
        ..CompletionItem::default()
    };
    Some(CompletionList {
        is_incomplete: found.is_partial,
        items: found.items.into_iter().enumerate().map(item).collect(),
    })
}

pub fn hover(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Hover> {
    let TownFile { project, path, text } = workspace.town_file(&at.text_document.uri)?;
    let (words, bytes) = project.analysis.hover(&workspace.files(), &path, text.offset(at.position))?;
    Some(Hover {
        contents: HoverContents::Markup(markdown(words)),
        range: bytes.map(|bytes| text.range(&bytes)),
    })
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

pub fn definition(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Vec<Location>> {
    let ((project, mention), mut places) = (workspace.mention_at(at)?, workspace.places());
    let found = project.analysis.names(&workspace.files()).definitions(&mention);
    Some(found.iter().map(|one| places.location(&one.at)).collect())
}

pub fn document_symbols(
    workspace: &Workspace,
    params: &DocumentSymbolParams,
) -> Option<Vec<SymbolInformation>> {
    let (TownFile { project, path, .. }, mut places) =
        (workspace.town_file(&params.text_document.uri)?, workspace.places());
    let declared = project.analysis.names(&workspace.files()).declarations(Some(&path), |_| true);
    Some(declared.iter().map(|one| symbol(one, &mut places)).collect())
}

pub fn workspace_symbols(workspace: &Workspace, params: &WorkspaceSymbolParams) -> Vec<SymbolInformation> {
    let (wanted, mut places, mut seen) = (params.query.to_lowercase(), workspace.places(), BTreeSet::new());
    let is_wanted = |name: &str| name.to_lowercase().contains(&wanted);
    let indexes = workspace.projects.iter().map(|project| project.analysis.names(&workspace.files()));
    let declared = indexes.flat_map(|index| index.declarations(None, is_wanted));
    let distinct =
        declared.filter(|Mention { at, .. }| seen.insert((at.source.path.clone(), at.bytes.start)));
    distinct.take(MOST_SYMBOLS).map(|one| symbol(&one, &mut places)).collect()
}

#[expect(deprecated, reason = "the field `deprecated` must be given")]
fn symbol(Mention { symbol, at, .. }: &Mention, places: &mut Places) -> SymbolInformation {
    let kind = match symbol.kind {
        NameKind::World | NameKind::Mod => SymbolKind::MODULE,
        NameKind::Place | NameKind::Wall | NameKind::Portal => SymbolKind::CONSTANT,
        NameKind::Fact | NameKind::Binding => SymbolKind::VARIABLE,
        NameKind::Condition | NameKind::Promise => SymbolKind::BOOLEAN,
        NameKind::Routine | NameKind::Schedule => SymbolKind::FUNCTION,
        NameKind::Template => SymbolKind::CLASS,
        NameKind::Entity => SymbolKind::OBJECT,
        NameKind::Block => SymbolKind::STRUCT,
        NameKind::Field => SymbolKind::FIELD,
        NameKind::Tag => SymbolKind::ENUM_MEMBER,
        NameKind::Event | NameKind::Meeting | NameKind::Beat => SymbolKind::EVENT,
    };
    let container_name =
        Some(if symbol.within.is_empty() { symbol.kind.word() } else { symbol.within.to_string() });
    let (name, location) = (symbol.name.to_string(), places.location(at));
    SymbolInformation { name, kind, tags: None, deprecated: None, location, container_name }
}
