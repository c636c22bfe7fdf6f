//! `townclock view`.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::style::{STRONG, plain};
use crate::town::TownArgs;
use crate::viewer::{Editor, Viewer, serve};
use crate::{starter, watch};

/// The same from one run to the next, so that bookmarks keep working.
const USUAL_PORT: u16 = 7412;

#[derive(clap::Args)]
#[command(mut_arg("path", |town| town.required(false).default_value(".")))]
pub struct Args {
    #[command(flatten)]
    town: TownArgs,
    /// The port to listen on, or 0 for any [default: 7412, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the page's address, and start no browser
    #[arg(long)]
    no_open: bool,
    /// Show the running game that serves on this port, in place of a TOWN [default: 7413]
    #[arg(long, value_name = "PORT", conflicts_with_all = ["path", "mods", "settings", "seed"])]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    attach: Option<Option<u16>>,
    /// Write no file: the page only shows the town
    #[arg(long)]
    read_only: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    if let Some(game) = args.attach {
        return super::attach::run(game, out, |viewer, shown, out| {
            let port = serve(listen(args.port)?, viewer.clone()).map_err(Failure::Output)?;
            announce(args, &viewer, shown, port, out)
        });
    }
    let (viewer, mut listener) = (Arc::new(Viewer::default()), Some(listen(args.port)?));
    if !args.read_only {
        _ = viewer.editor.set(Editor::new(args.town.files.clone()).map_err(no_randomness)?);
    }
    watch::forever(&args.town.files, out, |files, out| {
        let loaded = load(&args.town, &viewer, files, out);
        match &loaded {
            Err(Failure::WrongCall(_)) if listener.is_some() => return loaded,
            Err(failure) => viewer.show_failure(failure),
            Ok(()) => {}
        }
        if let Some(listener) = listener.take() {
            let port = serve(listener, viewer.clone()).map_err(Failure::Output)?;
            announce(args, &viewer, &plain(&args.town.files.path.to_string_lossy()), port, out)?;
        }
        loaded
    })
}

fn load(town: &TownArgs, viewer: &Viewer, files: &mut Vec<PathBuf>, out: &Output) -> Outcome {
    let paused = viewer.editor.get().map(Editor::pause);
    if paused.is_some() && starter::is_empty(&town.files.path) && !viewer.has_town() {
        out.note("The folder is empty. The page offers a starter town.");
        return Ok(());
    }
    let content = town.files.read_in_part()?;
    if crate::issues::errors(content.warnings()) > 0 {
        town.files.note_issues(&content, out);
    }
    *files = content.files().map(PathBuf::from).collect();
    let options = town.options(&content, &[])?;
    Ok(viewer.show_if_changed(content, options)?)
}

fn listen(port: Option<u16>) -> Outcome<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let wanted = port.unwrap_or(USUAL_PORT);
    match bind(wanted) {
        Err(error) if port.is_none() && error.kind() == ErrorKind::AddrInUse => bind(0),
        bound => bound,
    }
    .map_err(|error| {
        Failure::Failed(format!("cannot listen on port {wanted}: {error}; name another with --port"))
    })
}

fn announce(args: &Args, viewer: &Viewer, town: &str, port: u16, out: &mut Output) -> Outcome {
    let (url, access) =
        (format!("http://{}:{port}/", Ipv4Addr::LOCALHOST), viewer.editor.get().map(|editor| &editor.access));
    let with_key = |key: Option<&str>| key.map_or(url.clone(), |key| format!("{url}#key={key}"));
    let edit_url = with_key(access.map(|access| &*access.token));
    if out.is_json() {
        out.json(&json!({"ok": true, "url": url, "edit_url": access.map(|_| &edit_url)}))?;
    } else {
        out.line(format_args!("Showing {town} at {STRONG}{edit_url}{STRONG:#}"))?;
    }
    if !args.no_open {
        let ticket = access.map(|access| access.new_ticket()).transpose().map_err(no_randomness)?;
        if open::that_detached(with_key(ticket.as_deref())).is_err() {
            out.note("No browser would start. Open that address in one.");
        }
    }
    Ok(())
}

fn no_randomness(error: getrandom::Error) -> Failure {
    Failure::Failed(format!("cannot make a token for editing: {error}; try --read-only"))
}
