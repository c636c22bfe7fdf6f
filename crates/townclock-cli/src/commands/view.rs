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
use crate::viewer::{Viewer, serve};
use crate::watch;

/// The same from one run to the next, so that bookmarks keep working.
const USUAL_PORT: u16 = 7412;

#[derive(clap::Args)]
#[command(mut_arg("path", |town| town.default_value_if("attach", clap::builder::ArgPredicate::IsPresent, ".")))]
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
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    if let Some(game) = args.attach {
        return super::attach::run(game, out, |viewer, shown, out| {
            let port = serve(listen(args.port)?, viewer).map_err(Failure::Output)?;
            announce(args, shown, &format!("http://{}:{port}/", Ipv4Addr::LOCALHOST), out)
        });
    }
    let (viewer, mut listener) = (Arc::new(Viewer::default()), Some(listen(args.port)?));
    watch::forever(&args.town.files, out, |files, out| {
        let loaded = load(&args.town, &viewer, files, out);
        match &loaded {
            Err(Failure::WrongCall(_)) if listener.is_some() => return loaded,
            Err(failure) => viewer.show_failure(failure),
            Ok(()) => {}
        }
        if let Some(listener) = listener.take() {
            let port = serve(listener, viewer.clone()).map_err(Failure::Output)?;
            announce(
                args,
                &plain(&args.town.files.path.to_string_lossy()),
                &format!("http://{}:{port}/", Ipv4Addr::LOCALHOST),
                out,
            )?;
        }
        loaded
    })
}

fn load(town: &TownArgs, viewer: &Viewer, files: &mut Vec<PathBuf>, out: &Output) -> Outcome {
    let content = town.files.read_in_part()?;
    if crate::issues::errors(content.warnings()) > 0 {
        town.files.note_issues(&content, out);
    }
    *files = content.files().map(PathBuf::from).collect();
    let options = town.options(&content, &[])?;
    Ok(viewer.show(content, options)?)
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

fn announce(args: &Args, town: &str, url: &str, out: &mut Output) -> Outcome {
    if out.is_json() {
        out.json(&json!({"ok": true, "url": url}))?;
    } else {
        out.line(format_args!("Showing {town} at {STRONG}{url}{STRONG:#}"))?;
    }
    if !args.no_open && open::that_detached(url).is_err() {
        out.note("No browser would start. Open that address in one.");
    }
    Ok(())
}
