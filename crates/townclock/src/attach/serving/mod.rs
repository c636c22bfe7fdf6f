//! The game's side, which a release build leaves out.
//!
//! The game's thread only puts notes in a channel (`feed`). One thread of the server's turns them into text (`log`), and
//! sends that to each viewer as fast as it reads (`server`).

mod feed;
mod log;
mod server;

use crate::{Error, Town};

pub(super) fn start(town: &mut Town, port: u16) -> Result<u16, Error> {
    let server = server::Server::at(port).map_err(|error| {
        Error::refused(match error.kind() {
            std::io::ErrorKind::AddrInUse => {
                format!(
                    "cannot serve the viewer on port {port}: another program has it, perhaps another game"
                )
            }
            _ => format!("cannot serve the viewer on port {port}: {error}"),
        })
    })?;
    let port = server.port;
    town.listener.0 = Some(Box::new(feed::Feed::begin(server, town)));
    Ok(port)
}
