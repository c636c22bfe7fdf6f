//! The calls that the docs show, with their output, are true, and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{ROOT, call, command, feed, file, scratch};

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(page)).unwrap().replace("\r\n", "\n")
}

fn manual() -> Vec<String> {
    let names = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| format!("docs/{}", name.display())).filter(|page| page.ends_with(".md")).collect()
}

/// What a link to each heading has after its `#`.
fn anchors(text: &str) -> Vec<String> {
    let headings =
        text.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_matches(['#', ' ']));
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !"-_".contains(letter);
    headings.map(|heading| heading.to_lowercase().replace(' ', "-").replace(is_dropped, "")).collect()
}

/// The language and the text of each fenced block, in order.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = read(page);
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.map(|(language, text)| (language.into(), text.into())).collect()
}

fn fenced(page: &str, language: &str) -> Vec<String> {
    blocks(page).into_iter().filter(|block| block.0 == language).map(|block| block.1).collect()
}

/// Splits at spaces that are not between quotes. A line uses the kind of quote that comes first in it.
fn words(line: &str) -> Vec<&str> {
    let parts = line.split(line.chars().find(|letter| "'\"".contains(*letter)).unwrap_or('"')).enumerate();
    parts
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

/// A line of `...` stands for any number of lines.
fn matches(shown: &[&str], real: &[&str]) -> bool {
    match shown {
        [] => real.is_empty(),
        ["...", rest @ ..] => (0..=real.len()).any(|skipped| matches(rest, &real[skipped..])),
        [line, rest @ ..] => real.first() == Some(line) && matches(rest, &real[1..]),
    }
}

/// Runs the command on a console block's first line in `folder`, and compares its output with the other lines.
fn assert_output(page: &str, block: &str, folder: &Path) {
    let (line, shown) = block.split_once('\n').unwrap();
    let (input, line) =
        line.strip_prefix("$ echo '").and_then(|rest| rest.split_once("' | ")).unwrap_or(("", &line[2..]));
    let args = line.strip_prefix("cargo run -- ").or(line.strip_prefix("townclock ")).unwrap();
    let reply = feed(command(&words(args)).current_dir(folder), input);
    let real = reply.stdout + &reply.stderr;
    let [shown, lines] = [shown, &real].map(|text| text.lines().collect::<Vec<_>>());
    assert!(matches(&shown, &lines), "{page}: `{line}` now prints:\n{real}");
}

/// Applies a diff of one hunk, whose old lines must occur exactly once in the file.
fn apply_diff(path: &Path, diff: &str) {
    let side = |other_mark| -> String {
        diff.split_inclusive('\n')
            .filter(|line| !line.starts_with(other_mark))
            .map(|line| &line[1..])
            .collect()
    };
    let (old, new) = (side('+'), side('-'));
    let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert_eq!(text.matches(&old).count(), 1, "{} should have these lines once:\n{old}", path.display());
    fs::write(path, text.replace(&old, &new)).unwrap();
}

/// Follows a page from top to bottom in an empty folder, as a reader would. It writes each `jsonc` block to the
/// path in its first line, applies each `diff` likewise, runs each `console` block, and plays each `jsonl` block in `town`.
fn follow(page: &str, town: &str) {
    let folder = PathBuf::from(scratch(&format!("manual-{town}")));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).unwrap();
    assert!(!fenced(page, "console").is_empty(), "{page}");
    for (language, block) in blocks(page) {
        let (first_line, rest) = block.split_once('\n').unwrap();
        let path = |mark| folder.join(first_line.strip_prefix(mark).expect("the block names its file"));
        match &*language {
            "jsonc" => {
                fs::create_dir_all(path("// ").parent().unwrap()).unwrap();
                fs::write(path("// "), &block).unwrap();
            }
            "diff" => apply_diff(&path("# "), rest),
            "console" => assert_output(page, &block, &folder),
            "jsonl" => {
                let reply = feed(command(&["run", town]).current_dir(&folder), &block);
                assert_eq!((reply.code, &*reply.stderr), (0, ""), "{page}:\n{block}");
            }
            other => assert!(["sh", "text"].contains(&other), "{page}: nothing tests a `{other}` block"),
        }
    }
}

#[test]
fn every_console_block_about_millbrook_shows_the_real_output() {
    for page in ["README.md", "docs/cli.md", "docs/scripts.md", "docs/explaining.md"] {
        let blocks = fenced(page, "console");
        assert!(!blocks.is_empty(), "{page}");
        blocks.iter().for_each(|block| assert_output(page, block, Path::new(ROOT)));
    }
}

#[test]
fn the_tutorial_works_step_by_step() {
    follow("docs/tutorial.md", "village");
}

#[test]
fn the_examples_of_concepts_are_true() {
    follow("docs/concepts.md", "hamlet");
}

#[test]
fn the_examples_of_behaviour_are_true() {
    follow("docs/behaviour.md", "lane");
}

#[test]
fn the_examples_of_timetables_are_true() {
    follow("docs/timetables.md", "harbour");
}

#[test]
fn the_examples_of_people_together_are_true() {
    follow("docs/together.md", "green");
}

#[test]
fn the_examples_of_mods_are_true() {
    follow("docs/mods.md", "dale");
}

#[test]
fn the_examples_of_building_are_true() {
    follow("docs/building.md", "farm");
}

#[test]
fn the_page_on_ground_can_be_followed() {
    follow("docs/ground.md", "park");
}

#[test]
fn the_examples_of_checking_are_true() {
    follow("docs/checking.md", "market");
}

#[test]
fn the_examples_of_promises_are_true() {
    follow("docs/promises.md", "street");
}

#[test]
fn the_page_on_ci_can_be_followed() {
    follow("docs/ci.md", "mill");
    let written =
        fs::read_to_string(Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual-mill/baseline.json"));
    assert_eq!(written.unwrap(), fenced("docs/ci.md", "text")[0]);
}

#[test]
fn the_readme_s_town_does_what_the_readme_says() {
    let town = file("readme.json", &fenced("README.md", "jsonc")[0]);
    let mira =
        |at, weather| call(&["where", &town, "mira", "--at", at, "--set", weather, "--json"]).ok().json();
    assert_eq!(mira("05:55", "raining=false")["state"], "walking");
    assert_eq!(mira("06:00", "raining=false")["position"], serde_json::json!([3, 0]));
    assert_eq!(mira("16:00", "raining=false")["place"], "town/pond");
    assert_eq!(mira("16:00", "raining=true")["place"], "town/cottage");
}

#[test]
fn the_script_that_the_docs_show_passes() {
    crate::support::play(&fenced("docs/scripts.md", "jsonl")[0]).ok();
}

#[test]
fn the_readme_s_table_has_every_page() {
    let readme = read("README.md");
    let table = readme.split_once("## Documentation").unwrap().1;
    let missing: Vec<_> =
        manual().into_iter().filter(|page| !table.contains(&format!("]({page})"))).collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let others = ["README.md", "ARCHITECTURE.md", "examples/millbrook/README.md", "examples/cpp/README.md"];
    for page in manual().into_iter().chain(others.map(String::from)) {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let here = Path::new(ROOT).join(&page);
            let target = if file.is_empty() { here } else { here.with_file_name(file) };
            assert!(target.exists(), "{page}: {link}");
            assert!(anchor.is_empty() || anchors(&read(target)).contains(&anchor.into()), "{page}: {link}");
        }
    }
}
