use std::fs;
use std::path::Path;

use crate::support::{MILLBROOK, ROOT, call};

/// A warning would be a line on standard error, which `ok` refuses.
#[test]
fn every_script_passes_in_every_way_with_no_warning() {
    let scripts: Vec<_> = fs::read_dir(Path::new(ROOT).join(MILLBROOK).join("scripts")).unwrap().collect();
    assert!(scripts.len() >= 4);
    for path in scripts.into_iter().map(|entry| entry.unwrap().path()) {
        for command in ["run", "verify"] {
            call(&[command, MILLBROOK, path.to_str().unwrap()]).ok();
        }
    }
}
