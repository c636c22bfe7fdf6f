//! Maps of the Moving AI benchmarks.
#![no_main]

townclock_fuzz::file_target!(
    "field.map",
    samples: ["crates/townclock/tests/reading/town/maps/field.map"],
    beside: ["town.json": br#"{"format": 1, "worlds": [{"id": "field", "grid": {"file": "field.map"}}]}"#]
);
