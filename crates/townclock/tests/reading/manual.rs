//! The manual's examples are towns that read without a warning.

use std::path::Path;

use townclock::Content;

fn examples(page: &str, language: &str) -> Vec<String> {
    let page =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(page)).unwrap();
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.filter(|(label, _)| label.trim() == language).map(|(_, text)| text.into()).collect()
}

#[test]
fn the_examples_of_town_files_make_one_town() {
    let texts = [examples("format.md", "jsonc"), examples("schedule-formats.md", "jsonc")].concat();
    let paths = ["town.json".into()].into_iter().chain((1..).map(|part| format!("parts/{part}.json")));
    let mut files: std::collections::BTreeMap<String, String> = paths.zip(texts).collect();
    if cfg!(feature = "csv") {
        files.insert("parts/sheet.json".into(), r#"{"include": "staff.csv"}"#.into());
        files.insert("parts/staff.csv".into(), examples("schedule-formats.md", "csv").remove(0));
    }
    assert_eq!(Content::read(&files, "town.json").unwrap().warnings(), []);
}

#[test]
#[cfg(feature = "tiled")]
fn the_example_of_maps_reads_a_tiled_map() {
    let mut files = crate::sample::files();
    files.insert("town.json", examples("maps.md", "json").remove(0));
    assert_eq!(Content::read(&files, "town.json").unwrap().warnings(), []);
}
