//! Reads and writes the baseline's file, and says what became of it.

use std::fmt::Write;
use std::path::Path;
use std::{fs, io};

use townclock::tools::baseline::{Baseline, is_baseline};
use townclock::tools::editing::replace_file;
use townclock::{Content, Issue};

use super::findings::Findings;
use super::{Args, text};
use crate::failure::{Failure, Outcome};
use crate::style::{STRONG, plain};

pub fn read(path: &Path) -> Outcome<Baseline> {
    let bytes = bytes_of(path).map_err(|error| match Failure::unreadable(path, &error) {
        Failure::WrongCall(message) => Failure::WrongCall(format!("{message}; --write-baseline makes one")),
        other => other,
    })?;
    Baseline::read(&path.to_string_lossy(), &bytes).map_err(|error| Failure::Failed(error.to_string()))
}

/// A slip such as `--write-baseline town.json` must not cost the user that file.
pub fn check_replaceable(path: &Path) -> Outcome {
    match bytes_of(path) {
        Ok(bytes) if !bytes.trim_ascii().is_empty() && !is_baseline(&bytes) => {
            Err(Failure::WrongCall(format!("{} is not a baseline, so it is not replaced", path.display())))
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Failure::unreadable(path, &error)),
        _ => Ok(()),
    }
}

pub fn write(path: &Path, content: &Content, issues: &[Issue]) -> Outcome<Baseline> {
    let baseline = Baseline::of(content, issues)?;
    replace_file(path, baseline.to_text().as_bytes())
        .map_err(|error| Failure::Failed(format!("cannot write {}: {error}", path.display())))?;
    Ok(baseline)
}

/// A pipe or a device might never end.
fn bytes_of(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(io::Error::other("it is not a file")) }
}

/// The lines that say where it was written, or which of its entries no longer occur.
pub fn text(args: &Args, findings: &Findings) -> String {
    let mut lines = String::new();
    if let Some(path) = args.write_baseline.as_ref().filter(|_| findings.has_baseline) {
        _ = writeln!(lines, "{STRONG}wrote{STRONG:#}: {}", plain(&path.to_string_lossy()));
    }
    if !findings.gone.is_empty() {
        let gone = findings.gone.iter().map(|entry| format!("  {}: {entry}", entry.code()));
        let heading = "these entries of the baseline no longer occur, and --write-baseline drops them";
        _ = writeln!(lines, "{STRONG}gone{STRONG:#}: {heading}\n{}", text::list(args, gone));
    }
    lines
}
