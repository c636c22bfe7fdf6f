//! Writes every file that follows from the declaration in `protocol/`. Run it as `cargo protocol`, or with
//! `--check` to change nothing and fail if a file is out of date.

mod c_calls;
mod c_header;
mod c_types;
mod cpp;
mod cpp_player;
mod csharp;
mod csharp_native;
mod docs;
mod godot;
mod godot_3d;
mod javascript;
mod manual;
mod model;
mod read;
mod rust_calls;
mod rust_types;
mod typescript;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use model::Protocol;

type Writer = fn(&Protocol) -> Result<String>;
type Translator = fn(&Path) -> Result<String>;

const FILES: &[(&str, Writer)] = &[
    ("crates/townclock/src/words.rs", rust_types::words),
    ("crates/townclock/src/live/records.rs", rust_types::records),
    ("crates/townclock/src/protocol/generated/json.rs", rust_types::json),
    ("crates/townclock/src/protocol/generated/lines.rs", rust_calls::lines),
    ("crates/townclock/src/protocol/generated/methods.rs", rust_calls::methods),
    ("crates/townclock/src/protocol/generated/ops.rs", rust_calls::ops),
    ("crates/townclock-c/src/calls.rs", c_calls::write),
    ("crates/townclock-c/src/types.rs", c_types::write),
    ("crates/townclock-c/include/townclock/calls.hpp", cpp::write),
    ("crates/townclock-c/tests/declared.hpp", cpp_player::write),
    ("crates/townclock-godot/src/town/calls.rs", godot::methods),
    ("crates/townclock-godot/src/records.rs", godot::records),
    ("godot/addons/townclock/signals.gd", godot::signals),
    ("crates/townclock-cli/viewer/page/js/protocol.d.ts", typescript::write),
    ("csharp/Townclock/Generated/Calls.cs", csharp::calls),
    ("csharp/Townclock/Generated/Types.cs", csharp::types),
    ("crates/townclock-js/src/declared.rs", javascript::rust),
    ("js/src/protocol.ts", javascript::typescript),
    ("docs/ops.md", manual::write),
];

/// Each is made from the C library's source, once that has been written.
const FROM_C: [(&str, Translator); 2] = [
    ("crates/townclock-c/include/townclock.h", c_header::write),
    ("csharp/Townclock/Generated/Native.cs", csharp_native::write),
];

/// Each is made from the 2D script that follows it.
const SCRIPTS_3D: [(&str, &str); 2] = [
    ("godot/addons/townclock/nodes/place_3d.gd", "place_2d.gd"),
    ("godot/addons/townclock/nodes/door_3d.gd", "door_2d.gd"),
];

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(env::args().skip(1));
    ensure!(arguments.is_empty() || arguments == ["--check"], "usage: cargo protocol [--check]");
    let protocol = read::protocol(&root().join("protocol"))?;
    // All are made before any is written, so that a fault in the declaration changes nothing.
    let declared = FILES.iter().map(|&(name, writer)| (name, "protocol/", writer(&protocol)));
    let scripts = SCRIPTS_3D.iter().map(|&(name, source)| (name, source, godot_3d::from_2d(source)));
    let made = |(name, source, text): (&'static str, &str, Result<String>)| {
        anyhow::Ok((name, text.and_then(|text| finished(name, source, &text)).context(name)?))
    };
    let files = declared.chain(scripts).map(made).collect::<Result<Vec<_>>>()?;
    files.into_iter().try_for_each(|file| update(file, arguments.is_empty()))?;
    FROM_C.iter().try_for_each(|&(name, translate)| {
        update(
            made((name, "protocol/", translate(&root().join("crates/townclock-c"))))?,
            arguments.is_empty(),
        )
    })
}

fn update((name, text): (&'static str, String), may_write: bool) -> Result<()> {
    let path = root().join(name);
    if fs::read_to_string(&path).ok().as_ref() != Some(&text) {
        ensure!(may_write, "{name} is out of date; run `cargo protocol`");
        fs::write(path, text).context(name)?;
        println!("wrote {name}");
    }
    Ok(())
}

/// With the notice in front, and formatted if it is Rust.
fn finished(name: &str, source: &str, text: &str) -> Result<String> {
    let notice = format!("Generated from {source} by `cargo protocol`. Do not edit it by hand.");
    Ok(match Path::new(name).extension().and_then(|extension| extension.to_str()) {
        Some("rs") => formatted(&format!("// {notice}\n\n{text}"))?,
        Some("gd") => format!("# {notice}\n{text}"),
        Some("md") => format!("<!-- {notice} -->\n\n{text}"),
        _ => format!("// {notice}\n{text}"),
    })
}

fn formatted(code: &str) -> Result<String> {
    let mut command = Command::new("rustfmt");
    command.args(["--edition", "2024"]).current_dir(root()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut rustfmt = command.spawn().context("rustfmt cannot be started")?;
    rustfmt.stdin.take().context("rustfmt takes no input")?.write_all(code.as_bytes())?;
    let output = rustfmt.wait_with_output()?;
    ensure!(output.status.success(), "rustfmt cannot read what was generated");
    Ok(String::from_utf8(output.stdout)?)
}

/// A Rust expression for a reference to what `place` names.
fn borrowed(place: &str) -> String {
    place.strip_prefix('*').map_or_else(|| format!("&{place}"), String::from)
}
