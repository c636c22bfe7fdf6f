//! `townclock completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use crate::Call;
use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    // Not straight to the output, because `generate` panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Call::command(), "townclock", &mut script);
    let script = String::from_utf8_lossy(&script);
    if out.is_json() { out.json(&json!({"ok": true, "script": script})) } else { out.line(script.trim_end()) }
}
