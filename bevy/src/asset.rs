//! A town's files as one asset.

use std::io;
use std::path::Path;
use std::sync::Arc;

use bevy_asset::io::{AssetReaderError, Reader};
use bevy_asset::{
    Asset, AssetLoader, AssetPath, AssetServer, AssetServerMode, LoadContext, ReadAssetBytesError,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_tasks::futures_lite::StreamExt;
use serde::{Deserialize, Serialize};
use townclock::tools::FetchedFiles;
use townclock::{Content, Issues};

use crate::watch::Folders;

/// A town file and all that it names, or their errors. It reloads when any of those files changes, comes or goes.
///
/// Errors are part of the asset because Bevy watches only the files of a load that succeeded. So mending the
/// file opens the town, with no restart.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct TownAsset {
    /// The town, or what is wrong with it.
    pub content: Result<Arc<Content>, Issues>,
    pub(crate) folders: Arc<Folders>,
}

impl From<Content> for TownAsset {
    fn from(content: Content) -> Self {
        Self { content: Ok(content.into()), folders: Arc::default() }
    }
}

/// How a town is loaded, for `AssetServer::load_builder`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TownSettings {
    /// The folders of its mods, as paths of the town's own asset source. They apply in this order, but for what their
    /// `needs` and `after` require.
    pub mods: Vec<String>,
}

#[derive(TypePath)]
pub(crate) struct TownLoader {
    /// A load's context cannot list folders, which patterns need.
    server: AssetServer,
}

impl FromWorld for TownLoader {
    fn from_world(world: &mut World) -> Self {
        Self { server: world.resource::<AssetServer>().clone() }
    }
}

impl AssetLoader for TownLoader {
    type Asset = TownAsset;
    type Settings = TownSettings;
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &TownSettings,
        context: &mut LoadContext<'_>,
    ) -> io::Result<TownAsset> {
        let own = context.path().clone();
        let beside = |path: &str| beside(&own, path);
        let (town, mut bytes) = (own.path().to_string_lossy().replace('\\', "/"), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let (mut files, mut folders) = (FetchedFiles::default(), Folders::default());
        files.add_file(town.clone(), Ok(bytes));
        loop {
            let wanted = match files.read_town(&town, &settings.mods) {
                Ok(content) => {
                    return Ok(TownAsset { content: content.map(Arc::new), folders: folders.into() });
                }
                Err(wanted) => wanted,
            };
            for path in wanted.files {
                let bytes = read(context, beside(&path)).await;
                folders.note_file(&path, &bytes);
                files.add_file(path, bytes);
            }
            for folder in wanted.folders {
                let names = list(&self.server, beside(&folder)).await;
                folders.note_listing(&folder, &names);
                files.add_folder(folder, names);
            }
        }
    }
}

async fn read(context: &mut LoadContext<'_>, path: AssetPath<'static>) -> io::Result<Vec<u8>> {
    check_inside(&path)?;
    context.read_asset_bytes(path).await.map_err(|error| match error {
        ReadAssetBytesError::AssetReaderError(error) => to_io(error),
        other => io::Error::other(other.to_string()),
    })
}

pub(crate) async fn list(server: &AssetServer, folder: AssetPath<'static>) -> io::Result<Vec<String>> {
    check_inside(&folder)?;
    let source = server.get_source(folder.source()).map_err(io::Error::other)?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other)?,
    };
    let (mut paths, mut names) = (reader.read_directory(folder.path()).await.map_err(to_io)?, Vec::new());
    while let Some(path) = paths.next().await {
        let end = if reader.is_directory(&path).await.unwrap_or(false) { "/" } else { "" };
        names.push(format!("{}{end}", path.file_name().unwrap_or_default().display()));
    }
    // There Bevy takes every folder for empty, and the town would load with people missing.
    if cfg!(target_arch = "wasm32") && names.is_empty() {
        return Err(io::Error::other("a web server lists no folders, so name each file"));
    }
    Ok(names)
}

/// Another path of the town's own asset source.
pub(crate) fn beside(town: &AssetPath, path: &str) -> AssetPath<'static> {
    AssetPath::from_path(Path::new(path.trim_end_matches('/')))
        .with_source(town.source().clone_owned())
        .into_owned()
}

/// Such a file would be there while the game is made, and missing once it has shipped.
fn check_inside(path: &AssetPath) -> io::Result<()> {
    if path.is_unapproved() { Err(io::Error::other("it is outside the game's assets")) } else { Ok(()) }
}

fn to_io(error: AssetReaderError) -> io::Error {
    match error {
        AssetReaderError::NotFound(_) => io::ErrorKind::NotFound.into(),
        other => io::Error::other(other),
    }
}
