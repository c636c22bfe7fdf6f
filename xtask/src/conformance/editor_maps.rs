//! Reading other people's maps where they lie, with a town file that is made here.

use std::io;
use std::path::Path;

use serde_json::{Value, json};
use townclock::{Content, Files, Issues};

const TOWN_FILE: &str = "town.json";

struct Beside(String);

impl Files for Beside {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if path == TOWN_FILE { Ok(self.0.clone().into()) } else { std::fs::read(path) }
    }

    fn list(&self, _: &str) -> io::Result<Vec<String>> {
        Ok(Vec::new())
    }
}

/// A town of one item of `maps`, and any `more` sections.
pub fn read(
    editor: &str,
    paths: &[impl AsRef<Path>],
    mut conventions: Value,
    mut more: Value,
) -> Result<Content, Issues> {
    conventions[editor] = paths.iter().map(|path| path.as_ref().to_string_lossy()).collect();
    (more["format"], more["maps"]) = (json!(1), json!([conventions]));
    Content::read(&Beside(more.to_string()), TOWN_FILE)
}
