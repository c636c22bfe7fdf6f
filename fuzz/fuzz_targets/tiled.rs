//! Tiled maps, in XML and JSON.
#![no_main]

townclock_fuzz::file_target!(
    "hill.tmx",
    samples: ["crates/townclock/tests/reading/editors/hill.tmx", "crates/townclock/tests/reading/editors/hill.tmj", "crates/townclock/tests/reading/town/maps/yard.tmx"],
    beside: [
        "town.json": include_bytes!("../../crates/townclock/tests/reading/editors/tiled.json"),
        "ground.tsx": include_bytes!("../../crates/townclock/tests/reading/editors/ground.tsx"),
        "door.tx": include_bytes!("../../crates/townclock/tests/reading/editors/door.tx")
    ]
);
