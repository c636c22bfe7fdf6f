//! Town files: the JSON parser, and all that validates a town.
#![no_main]

townclock_fuzz::file_target!(
    "town.json",
    samples: ["conformance/baker/town.json", "conformance/shortcut/town.json", "crates/townclock/tests/reading/town/town.json"],
    beside: [
        "npcs/odo.json": include_bytes!("../../crates/townclock/tests/reading/town/npcs/odo.json"),
        "maps/field.map": include_bytes!("../../crates/townclock/tests/reading/town/maps/field.map")
    ]
);
