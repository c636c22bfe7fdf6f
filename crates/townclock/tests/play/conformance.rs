//! Every script under `conformance/` passes in the town beside it.

use std::fs;
use std::path::{Path, PathBuf};

use townclock::{Content, Town, script};

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

#[test]
fn every_script_passes() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance");
    let scripts = entries(&root).filter(|path| path.is_dir()).flat_map(|town| entries(&town));
    let mut count = 0;
    for path in scripts.filter(|path| path.extension().is_some_and(|extension| extension == "jsonl")) {
        let mut town = Town::new(Content::open(path.parent().unwrap()).unwrap()).unwrap();
        for (number, line) in (1..).zip(fs::read_to_string(&path).unwrap().lines()) {
            let failure = script::run_line(&mut town, line).and_then(|answer| answer.failure);
            assert_eq!(failure, None, "{}:{number}", path.display());
        }
        count += 1;
    }
    assert!(count >= 4, "only {count} scripts were found");
}
