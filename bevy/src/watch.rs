//! Reloading a town when one of its files comes or goes. Bevy itself sees only changes to those that were read.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::Duration;

use bevy_asset::{AssetPath, AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_tasks::IoTaskPool;
use bevy_time::{Real, Time};

use crate::TownAsset;
use crate::asset::{beside, list};

const INTERVAL: Duration = Duration::from_secs(1);

/// What a load found in each folder that it looked into.
#[derive(Debug, Default)]
pub(crate) struct Folders(BTreeMap<String, Found>);

#[derive(Debug, Default)]
struct Found {
    /// Whether each file that was asked for was there.
    named: BTreeMap<String, bool>,
    /// All its names, if a pattern searched it.
    listed: Option<BTreeSet<String>>,
}

impl Folders {
    pub fn note_file(&mut self, path: &str, bytes: &io::Result<Vec<u8>>) {
        let is_missing = bytes.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        // A listing has no hidden files.
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        if (bytes.is_ok() || is_missing) && !name.starts_with('.') {
            self.0.entry(folder.into()).or_default().named.insert(name.into(), !is_missing);
        }
    }

    pub fn note_listing(&mut self, folder: &str, names: &io::Result<Vec<String>>) {
        self.0.entry(folder.into()).or_default().listed = Some(names.iter().flatten().cloned().collect());
    }

    async fn have_changed(&self, server: &AssetServer, town: &AssetPath<'_>) -> bool {
        for (folder, Found { named, listed }) in &self.0 {
            let names = match list(server, beside(town, folder)).await {
                Ok(names) => BTreeSet::from_iter(names),
                Err(error) if error.kind() == io::ErrorKind::NotFound => BTreeSet::new(),
                Err(_) => continue,
            };
            let differs = |(name, &was_there): (&String, &bool)| match was_there {
                // A disk may find a name in any letter case.
                true => {
                    !names.contains(name)
                        && !names.iter().any(|own| own.to_lowercase() == name.to_lowercase())
                }
                false => names.contains(name),
            };
            if named.iter().any(differs) || listed.as_ref().is_some_and(|listed| *listed != names) {
                return true;
            }
        }
        false
    }
}

pub(crate) fn poll(
    server: Res<AssetServer>,
    assets: Res<Assets<TownAsset>>,
    time: Res<Time<Real>>,
    mut last: Local<Duration>,
) {
    if time.elapsed() < *last + INTERVAL {
        return;
    }
    *last = time.elapsed();
    for (id, asset) in assets.iter() {
        let Some(town) = server.get_path(id).map(AssetPath::into_owned) else { continue };
        let (server, folders) = (server.clone(), asset.folders.clone());
        let look = async move {
            if folders.have_changed(&server, &town).await {
                server.reload(town);
            }
        };
        IoTaskPool::get().spawn(look).detach();
    }
}
