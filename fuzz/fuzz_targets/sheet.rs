//! Schedules from a spreadsheet.
#![no_main]

townclock_fuzz::file_target!(
    "staff.csv",
    samples: ["conformance/sheet/staff.csv"],
    beside: ["town.json": include_bytes!("../../conformance/sheet/town.json")]
);
