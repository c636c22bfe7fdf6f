//! `townclock.h`, from the C library's source.

use std::path::Path;

use anyhow::{Context, Result, anyhow};

pub fn write(folder: &Path) -> Result<String> {
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).map_err(|cause| anyhow!(cause))?;
    let mut bytes = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()?
        .write(&mut bytes);
    let header =
        with_short_enums(&String::from_utf8(bytes)?).context("cbindgen writes enums in another way now")?;
    Ok(header.replace("@VERSION@", env!("CARGO_PKG_VERSION")).replace("TOWNCLOCK_RESULT_", "TOWNCLOCK_"))
}

/// cbindgen wraps each enum in a dozen lines of conditions, which one macro can say.
fn with_short_enums(header: &str) -> Option<String> {
    let (mut short, mut rest) = (String::new(), header);
    while let Some((before, after)) = rest.split_once("\nenum ") {
        let (name, after) = after.split_once('\n')?;
        let (values, after) = after.split_once(" {\n")?.1.split_once("};\n")?;
        short += &format!("{before}\nTOWNCLOCK_ENUM({name}) {{\n{values}}};");
        rest = after.split_once("#endif // __cplusplus")?.1;
    }
    Some(short + rest)
}
