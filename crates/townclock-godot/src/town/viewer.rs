//! Serving the town to the viewer.

use godot::prelude::*;
use townclock::tools::attach::show_bodies;

use super::TownclockTown;
use crate::convert::position;

#[godot_api(secondary)]
impl TownclockTown {
    /// Lets `townclock view --attach` watch the town from now on, through new games and reloads too. It listens on
    /// 127.0.0.1, and `port` 0 takes any. It returns the port, or 0 if another program has it or this is a release
    /// export, which has no server. The dock's View Game button calls it for you.
    #[func]
    fn serve_viewer(&mut self, #[opt(default = 7413)] port: i64) -> i64 {
        let served = self.act("serve_viewer", |town| {
            let port = u16::try_from(port).map_err(|_| format!("{port} is not a port, from 0 to 65535"))?;
            Ok(Some(town.serve_viewer(Some(port))?))
        });
        self.viewer_port = served.or(self.viewer_port);
        served.unwrap_or(0).into()
    }

    /// The port on which it serves the viewer, or 0 if it does not.
    #[func]
    fn viewer_port(&self) -> i64 {
        self.viewer_port.unwrap_or(0).into()
    }

    /// This is internal to the autoload. It tells the viewer where the bodies are that the town does not move.
    #[func]
    fn _show_bodies(
        &mut self,
        ids: PackedStringArray,
        worlds: PackedStringArray,
        positions: PackedVector3Array,
    ) {
        let [ids, worlds] =
            [ids, worlds].map(|texts| Vec::from_iter(texts.as_slice().iter().map(GString::to_string)));
        let bodies = ids.iter().zip(&worlds).zip(positions.as_slice());
        if let Some(town) = &mut self.town {
            show_bodies(town, bodies.map(|((id, world), &at)| (&**id, &**world, position(at))));
        }
    }
}
