//! The committed header is the one that the source gives.

use std::path::Path;
use std::{env, fs};

/// cbindgen wraps each enum in a dozen lines of conditions, which one macro can say.
fn with_short_enums(header: &str) -> String {
    let (mut short, mut rest) = (String::new(), header);
    while let Some((before, after)) = rest.split_once("\nenum ") {
        let (name, after) = after.split_once('\n').unwrap();
        let (values, after) = after.split_once(" {\n").unwrap().1.split_once("};\n").unwrap();
        short += &format!("{before}\nTOWNCLOCK_ENUM({name}) {{\n{values}}};");
        rest = after.split_once("#endif // __cplusplus").unwrap().1;
    }
    short + rest
}

#[test]
fn the_header_is_up_to_date() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let mut bytes = Vec::new();
    builder.generate().unwrap().write(&mut bytes);
    let header = with_short_enums(&String::from_utf8(bytes).unwrap())
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("TOWNCLOCK_RESULT_", "TOWNCLOCK_");

    let path = folder.join("include/townclock.h");
    if env::var_os("TOWNCLOCK_WRITE_HEADER").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == header,
        "townclock.h is out of date; run `TOWNCLOCK_WRITE_HEADER=1 cargo test -p townclock-c`"
    );
}
