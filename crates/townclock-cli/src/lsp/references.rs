//! References and renaming. Both reach into the mods and the other towns that share the files at hand.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lsp_types::{
    Location, PrepareRenameResponse, ReferenceParams, RenameParams, TextDocumentPositionParams, WorkspaceEdit,
};
use townclock::tools::language::{Analysis, Mention, Symbol};

use super::fixes::workspace_edit;
use super::workspace::Workspace;
use crate::watch::resolve;

pub fn references(workspace: &mut Workspace, params: &ReferenceParams) -> Option<Vec<Location>> {
    let at = &params.text_document_position;
    let (project, Mention { symbol, .. }) = workspace.mention_at(at)?;
    let (key, naming) = (project.key.clone(), files_naming(&project.analysis, &symbol, workspace));
    let others = others_that_name(workspace, &symbol, key, naming);
    let (own, files, mut places) =
        (&workspace.mention_at(at)?.0.analysis, workspace.files(), workspace.places());
    let mentions =
        [own].into_iter().chain(&others).flat_map(|analysis| analysis.names(&files).mentions_of(&symbol));
    let wanted = mentions.filter(|one| params.context.include_declaration || !one.is_declaration);
    Some(places.distinct(wanted.map(|one| one.at)))
}

pub fn prepare_rename(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>, String> {
    let Some((project, mention)) = workspace.mention_at(at) else { return Ok(None) };
    project.analysis.renamable(&workspace.files(), &mention.symbol)?;
    let (range, placeholder) =
        (workspace.places().location(&mention.at).range, mention.symbol.name.to_string());
    Ok(Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder }))
}

pub fn rename(workspace: &mut Workspace, params: &RenameParams) -> Result<WorkspaceEdit, String> {
    let (project, Mention { symbol, .. }) =
        workspace.mention_at(&params.text_document_position).ok_or("There is no name of a town here.")?;
    // All is read anew, since the watch may not yet have seen what another program has just written.
    let (own, key) = (project.setup.read(&workspace.files()), project.key.clone());
    workspace.discovery.forget();
    let others = others_that_name(workspace, &symbol, key, files_naming(&own, &symbol, workspace));
    let (mut found, text) = own.rename(&workspace.files(), &symbol, &params.new_name)?;
    for other in others {
        found.extend(other.rename(&workspace.files(), &symbol, &params.new_name)?.0);
    }
    let locations = workspace.places().distinct(found.into_iter());
    Ok(workspace_edit(locations.into_iter().map(|location| (location, text.clone()))))
}

/// Reads every town or mod that has one of the `files` in which the symbol is named, but for the one with this key.
fn others_that_name(
    workspace: &mut Workspace,
    symbol: &Symbol,
    key: Vec<PathBuf>,
    mut files: BTreeSet<PathBuf>,
) -> Vec<Analysis> {
    let (mut keys, mut others) = (BTreeSet::from([key]), Vec::new());
    let mut setups = Vec::from_iter(workspace.projects.iter().map(|project| project.setup.clone()));
    setups.extend(workspace.discovery.all(&workspace.documents));
    setups.retain(|setup| keys.insert(setup.key()));
    while let Some(next) = setups
        .iter()
        .position(|setup| !workspace.discovery.files_of(setup, &workspace.documents).is_disjoint(&files))
    {
        let analysis = setups.remove(next).read(&workspace.files());
        files.append(&mut files_naming(&analysis, symbol, workspace));
        others.push(analysis);
    }
    others
}

fn files_naming(analysis: &Analysis, symbol: &Symbol, workspace: &Workspace) -> BTreeSet<PathBuf> {
    let mentions = analysis.names(&workspace.files()).mentions_of(symbol);
    let paths = BTreeSet::from_iter(mentions.iter().map(|one| &one.at.source.path));
    paths.into_iter().map(|path| resolve(Path::new(path))).collect()
}
