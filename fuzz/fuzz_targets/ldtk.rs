//! LDtk projects.
#![no_main]

townclock_fuzz::file_target!(
    "keep.ldtk",
    samples: ["crates/townclock/tests/reading/editors/keep.ldtk"],
    beside: [
        "town.json": include_bytes!("../../crates/townclock/tests/reading/editors/ldtk.json"),
        "keep/Cellar.ldtkl": include_bytes!("../../crates/townclock/tests/reading/editors/keep/Cellar.ldtkl")
    ]
);
