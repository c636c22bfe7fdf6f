//! `townclock view --attach`.

use std::sync::Arc;

use townclock::tools::attach::USUAL_PORT;

use crate::failure::Outcome;
use crate::output::Output;
use crate::style::plain;
use crate::viewer::{Link, Viewer, watch_game};

/// `serve` starts the page's server, and announces it as showing what it is told.
pub fn run(
    port: Option<u16>,
    out: &mut Output,
    serve: impl FnOnce(Arc<Viewer>, &str, &mut Output) -> Outcome,
) -> Outcome {
    let (viewer, port) = (Arc::new(Viewer::default()), port.unwrap_or(USUAL_PORT));
    let game = viewer.attach_to(port);
    serve(viewer.clone(), &format!("the game on port {port}"), out)?;
    watch_game(&viewer, game, |link| match link {
        Link::Waiting => out.note(format_args!("Waiting for a game that serves the viewer on port {port}.")),
        Link::Attached => out.note("Attached to the game."),
        Link::Ended => out.note("The game has ended. What it played is still shown, until another starts."),
        Link::Refused(cause) => out.note(plain(cause)),
    })
}
