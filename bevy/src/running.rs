//! Opening a town, and playing on when its files change.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy_asset::{AssetEvent, AssetServer, Assets, Handle, LoadState};
use bevy_ecs::prelude::*;
use townclock::tools::begin_at;
use townclock::{Content, LoadReport, Options, Town};

use crate::TownAsset;

/// Insert this to start a game. Once the asset has loaded, it gives way to a [`RunningTown`].
#[derive(Resource, Clone, Debug)]
#[must_use]
pub struct OpenTown {
    asset: Handle<TownAsset>,
    options: Options,
    start_at: Option<String>,
    save: Option<Vec<u8>>,
}

impl OpenTown {
    /// A new game, at the beginning of day 1.
    pub fn new_game(asset: Handle<TownAsset>) -> Self {
        Self { asset, options: Options::new(), start_at: None, save: None }
    }

    /// The game in a save, which has its own time, seed and facts.
    pub fn from_save(asset: Handle<TownAsset>, save: Vec<u8>) -> Self {
        Self { save: Some(save), ..Self::new_game(asset) }
    }

    /// Begins a new game at another moment, such as `"1 08:00"`.
    pub fn start_at(self, moment: impl Into<String>) -> Self {
        Self { start_at: Some(moment.into()), ..self }
    }

    /// Gives it a seed, facts, threads or a size of cache.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    fn start(&self, content: Arc<Content>) -> Result<(Town, LoadReport), townclock::Error> {
        if let Some(save) = &self.save {
            return Town::from_save(content, save, &self.options);
        }
        let mut town = Town::with_options(content, &self.options)?;
        if let Some(start) = &self.start_at {
            let start = town.calendar().parse_moment(start)?;
            begin_at(&mut town, start)?;
        }
        Ok((town, LoadReport::default()))
    }
}

/// The town that is being played. It dereferences to [`Town`], and so has all its calls. Remove it to end the game.
#[derive(Resource, Debug)]
pub struct RunningTown {
    town: Town,
    asset: Handle<TownAsset>,
    /// Set when the town has been opened or reloaded, until its levels and puppets have been made anew.
    pub(crate) is_new: bool,
}

impl Deref for RunningTown {
    type Target = Town;

    fn deref(&self) -> &Town {
        &self.town
    }
}

impl DerefMut for RunningTown {
    fn deref_mut(&mut self) -> &mut Town {
        &mut self.town
    }
}

/// What has become of the town as a whole.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TownNotice {
    /// An [`OpenTown`] has become the [`RunningTown`]. For a save, the report says what did not fit.
    Opened(LoadReport),
    /// The town's files have changed, and it plays on in them. The report says what did not fit.
    Reloaded(LoadReport),
    /// The files have errors, or a resource or a level asks for what cannot be. It has been logged too, and a town
    /// that was running goes on.
    Failed(String),
}

pub(crate) fn fail(notices: &mut MessageWriter<TownNotice>, cause: impl ToString) {
    let cause = cause.to_string();
    tracing::error!("{cause}");
    notices.write(TownNotice::Failed(cause));
}

fn log_warnings(content: &Content) {
    content.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
}

pub(crate) fn open(
    mut commands: Commands,
    request: Option<Res<OpenTown>>,
    assets: Res<Assets<TownAsset>>,
    server: Res<AssetServer>,
    mut notices: MessageWriter<TownNotice>,
    mut last_fault: Local<Option<String>>,
) {
    let Some(request) = request else { return };
    if request.is_changed() {
        *last_fault = None;
    }
    let fault =
        match (assets.get(&request.asset).map(|asset| &asset.content), server.load_state(&request.asset)) {
            (Some(Ok(content)), _) => {
                commands.remove_resource::<OpenTown>();
                match request.start(content.clone()) {
                    Ok((mut town, report)) => {
                        log_warnings(content);
                        town.report_days(true);
                        town.space_puppets(true);
                        commands.insert_resource(RunningTown {
                            town,
                            asset: request.asset.clone(),
                            is_new: true,
                        });
                        notices.write(TownNotice::Opened(report));
                        return;
                    }
                    Err(error) => format!("the town cannot be started: {error}"),
                }
            }
            // The request waits for the files to be mended.
            (Some(Err(issues)), _) => issues.to_string(),
            (None, LoadState::Failed(error)) => error.to_string(),
            (None, _) => return,
        };
    if last_fault.as_ref() != Some(&fault) {
        fail(&mut notices, last_fault.insert(fault));
    }
}

pub(crate) fn reload(
    running: Option<ResMut<RunningTown>>,
    assets: Res<Assets<TownAsset>>,
    mut changes: MessageReader<AssetEvent<TownAsset>>,
    mut notices: MessageWriter<TownNotice>,
) {
    let Some(mut running) = running else { return changes.clear() };
    if changes.read().filter(|change| change.is_modified(&running.asset)).count() == 0 {
        return;
    }
    match assets.get(&running.asset).map(|asset| &asset.content) {
        Some(Ok(content)) if !Arc::ptr_eq(content, running.content()) => {
            match running.reload(content.clone()) {
                Ok(report) => {
                    log_warnings(content);
                    running.is_new = true;
                    notices.write(TownNotice::Reloaded(report));
                }
                Err(error) => fail(&mut notices, error),
            }
        }
        Some(Err(issues)) => fail(&mut notices, issues),
        _ => {}
    }
}
