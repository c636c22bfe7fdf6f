//! Block records and command lists.
#![no_main]

townclock_fuzz::file_target!(
    "smith.json",
    samples: ["conformance/records/smith.json", "conformance/commands/odo.json"],
    beside: ["town.json": include_bytes!("../../conformance/records/town.json")]
);
