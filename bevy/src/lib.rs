//! [Townclock](townclock) for Bevy. It holds no rules: it loads a town as an asset, moves its clock, keeps an entity
//! for each puppet, and writes the town's events as messages.
//!
//! ```no_run
//! use bevy_asset::AssetServer;
//! use bevy_ecs::prelude::*;
//! use bevy_townclock::{Level, OpenTown};
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.insert_resource(OpenTown::new_game(assets.load("millbrook/town.json")).start_at("1 08:00"));
//!     commands.spawn(Level::flat("town", 16.0));
//! }
//! ```

mod asset;
mod clock;
mod level;
mod puppets;
mod running;
mod watch;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::{AssetApp, AssetServer};
use bevy_ecs::prelude::*;

pub use asset::{TownAsset, TownSettings};
pub use clock::TownClock;
pub use level::{Level, Stagger};
pub use puppets::{Pose, Puppet, Puppets, TownMessage};
pub use running::{OpenTown, RunningTown, TownNotice};
pub use townclock;

/// Runs a town. Add it after `DefaultPlugins`, or after `AssetPlugin` and `TimePlugin`.
#[derive(Default)]
pub struct TownclockPlugin;

/// All the plugin's systems. They run in `PreUpdate`, so a game's systems find this frame's puppets and messages.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TownclockSystems;

impl Plugin for TownclockPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<TownAsset>()
            .init_asset_loader::<asset::TownLoader>()
            .init_resource::<TownClock>()
            .init_resource::<Puppets>()
            .add_message::<TownMessage>()
            .add_message::<TownNotice>()
            .add_systems(
                PreUpdate,
                (running::open, running::reload, level::observe, clock::advance, puppets::update)
                    .chain()
                    .in_set(TownclockSystems),
            );
        if app.world().resource::<AssetServer>().watching_for_changes() {
            app.add_systems(PreUpdate, watch::poll.in_set(TownclockSystems));
        }
    }
}
