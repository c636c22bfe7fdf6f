mod changes;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::writing::Replacement;
use super::*;
use crate::text::Span;
use crate::{Content, Error, TextEdit};

/// A new folder, which goes when this is dropped.
struct Folder(PathBuf);

impl Folder {
    fn with(name: &str, files: &[(&str, &[u8])]) -> Self {
        let path = std::env::temp_dir().join(format!("townclock-editing-{}-{name}", std::process::id()));
        for (name, bytes) in files {
            fs::create_dir_all(path.join(name).parent().unwrap()).unwrap();
            fs::write(path.join(name), bytes).unwrap();
        }
        Self(path)
    }

    /// A town with the word `old` in each of three files.
    fn of_three(name: &str) -> Self {
        let town = br#"{"format": 1, "name": "old", "include": ["a.json", "b.json"]}"#;
        let [a, b] = ["a", "b"].map(|id| format!(r#"{{"id": "{id}", "places": ["old"]}}"#));
        Self::with(name, &[("town.json", town), ("a.json", a.as_bytes()), ("b.json", b.as_bytes())])
    }

    fn town(&self) -> Content {
        Content::open(&self.0).unwrap()
    }

    /// Every file's name and bytes, so that a temporary file that is left shows too.
    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut pending) = (BTreeMap::new(), vec![self.0.clone()]);
        while let Some(path) = pending.pop() {
            match fs::read_dir(&path) {
                Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => {
                    _ = files.insert(path.strip_prefix(&self.0).unwrap().into(), fs::read(&path).unwrap())
                }
            }
        }
        files
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}

/// Replaces a text wherever the town's files have it.
fn replacing(content: &Content, old: &str, new: &str) -> Vec<TextEdit> {
    let (mut locator, mut edits) = (content.sources.locator(), Vec::new());
    for file in 1..content.sources.next_number() {
        for (start, _) in content.sources.text(file).match_indices(old) {
            edits.push(locator.replace(Span::new(file, start..start + old.len()), new.into()));
        }
    }
    edits
}

fn renaming(content: &Content) -> Result<Draft, Error> {
    Draft::default().with_edits(content, &replacing(content, "old", "new"))
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, cause: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn edits_change_only_their_own_bytes_and_undo_restores_every_byte() {
    let encodings: [(&Encoding, &str, &str); _] = [
        (UTF_8, "", "aé表😀 "),
        (UTF_8, "\u{feff}", "aé表😀 "),
        (UTF_16LE, "\u{feff}", "aé表😀 "),
        (UTF_16BE, "\u{feff}", "aé表😀 "),
        (WINDOWS_1252, "", "aé€ÿ "),
        (SHIFT_JIS, "", "a表ソｱ "),
    ];
    for seed in 0..24 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (encoding, mark, letters) = encodings[seed as usize % encodings.len()];
        let (line_end, letters) =
            (rng.choice(["\n", "\r\n", "\r"]).unwrap(), Vec::from_iter(letters.chars()));
        let word = |rng: &mut fastrand::Rng| {
            String::from_iter((0..rng.usize(..6)).map(|_| rng.choice(&letters).unwrap()))
        };
        // Each file is a comment of several words, and then its JSON.
        let label = if mark.is_empty() { encoding.name() } else { "utf-8" };
        let town = format!(r#"{{"format": 1, "encoding": "{label}", "include": ["b.json"]}}"#);
        let jsons = [&*town, r#"{"id": "b", "places": ["well"]}"#];
        let mut comments = [(); 2].map(|()| Vec::from_iter((0..6).map(|_| word(&mut rng))));
        let lead = format!("{line_end}/*");
        let bytes = |comments: &[Vec<String>; 2], file: usize| {
            let text = format!("{mark}{lead}{}*/{}{line_end}", comments[file].join("|"), jsons[file]);
            match encoding.name() {
                "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                _ => encoding.encode(&text).0.into_owned(),
            }
        };
        let names = ["town.json", "b.json"];
        let folder =
            Folder::with("bytes", &[(names[0], &bytes(&comments, 0)), (names[1], &bytes(&comments, 1))]);

        let mut history = Vec::new();
        for _ in 0..2 {
            let (before, mut content, mut draft) = (folder.files(), folder.town(), Draft::default());
            for _ in 0..rng.usize(1..4) {
                let (mut locator, mut edits) = (content.sources.locator(), Vec::new());
                for (file, words) in (1..).zip(&mut comments) {
                    let mut start = lead.len();
                    for old in words {
                        let span = Span::new(file, start..start + old.len());
                        start += old.len() + 1;
                        if rng.bool() {
                            let new = word(&mut rng) + if rng.bool() { "\n" } else { "" };
                            *old = new.replace('\n', line_end);
                            edits.push(locator.replace(span, new));
                        }
                    }
                }
                rng.shuffle(&mut edits);
                draft = draft.with_edits(&content, &edits).unwrap();
                content = draft.read_again(&content).unwrap();
            }
            assert_eq!(folder.files(), before, "seed {seed}: a draft writes nothing");
            history.push((draft.write().unwrap(), before));
            let wanted = BTreeMap::from([0, 1].map(|file| (names[file].into(), bytes(&comments, file))));
            assert_eq!(folder.files(), wanted, "seed {seed}");
        }
        let (last, mut redos) = (folder.files(), Vec::new());
        for (undo, before) in history.iter().rev() {
            redos.push(undo.apply().unwrap());
            assert_eq!(&folder.files(), before, "seed {seed}");
        }
        redos.iter().rev().for_each(|redo| drop(redo.apply().unwrap()));
        assert_eq!(folder.files(), last, "seed {seed}");
    }
}

#[test]
fn a_letter_with_two_spellings_keeps_its_own() {
    // Shift JIS has ≒ at both 0x8790 and 0x81e0, and an encoder writes the second.
    let file = |name: &str| {
        [
            b"// \x87\x90\n",
            format!(r#"{{"format": 1, "encoding": "shift_jis", "name": "{name}"}}"#).as_bytes(),
        ]
        .concat()
    };
    let folder = Folder::with("spellings", &[("town.json", &file("old"))]);
    renaming(&folder.town()).unwrap().write().unwrap();
    assert_eq!(folder.files()[Path::new("town.json")], file("new"));
}

#[test]
fn a_mod_s_file_is_written_in_the_mod_s_encoding() {
    let manifest = br#"{"id": "m", "name": "old", "encoding": "windows-1252"}"#;
    let folder = Folder::with("mod", &[("town.json", br#"{"format": 1}"#), ("m/mod.json", manifest)]);
    let content = Content::open_with_mods(&folder.0, [folder.0.join("m")]).unwrap();
    let edit = |new| Draft::default().with_edits(&content, &replacing(&content, "old", new));
    assert_refused(edit("表"), "`表` cannot be written in windows-1252");
    let draft = edit("é").unwrap();
    assert!(draft.read_again(&content).unwrap().mods().eq(["m"]));
    draft.write().unwrap();
    assert!(
        fs::read(folder.0.join("m/mod.json")).unwrap().starts_with(b"{\"id\": \"m\", \"name\": \"\xe9\"")
    );
}

#[test]
fn a_file_that_has_changed_on_disk_is_never_overwritten() {
    let folder = Folder::of_three("meanwhile");
    let (content, path) = (folder.town(), folder.0.join("b.json"));
    let draft = renaming(&content).unwrap();
    let original = fs::read_to_string(&path).unwrap();
    fs::write(&path, format!("{original}\n")).unwrap();
    let saved = folder.files();
    assert_refused(renaming(&content), "b.json has changed since it was read");
    assert_refused(draft.write(), "b.json has changed since it was read");
    assert_eq!(folder.files(), saved);

    fs::write(&path, &original).unwrap();
    let undo = draft.write().unwrap();
    fs::write(&path, "{}").unwrap();
    let saved = folder.files();
    assert_refused(undo.apply(), "b.json has changed since it was read");
    assert_eq!(folder.files(), saved);
}

#[test]
fn one_read_only_file_keeps_all_from_being_written() {
    let folder = Folder::of_three("read-only");
    let (before, path) = (folder.files(), folder.0.join("town.json"));
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    assert_refused(renaming(&folder.town()).unwrap().write(), "town.json: it is read-only");
    fs::set_permissions(&path, writable).unwrap();
    assert_eq!(folder.files(), before);
}

#[test]
fn a_rename_that_fails_takes_back_those_before_it() {
    let folder = Folder::of_three("rename");
    let before = folder.files();
    for failing in 1..=3 {
        let files = before.iter().map(|(name, old)| Replacement {
            path: name.display().to_string(),
            real: folder.0.join(name),
            old: Some(old[..].into()),
            new: Some(b"new"[..].into()),
        });
        let mut count = 0;
        let result = writing::replace_all_by(files.collect(), |file| {
            count += 1;
            if count == failing { Err(io::Error::other("it is in use")) } else { file.commit() }
        });
        assert_refused(result, ".json: it is in use");
        assert_eq!(folder.files(), before);
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::of_three("link");
    let (link, target) = (folder.0.join("a.json"), folder.0.join("target.json"));
    fs::rename(&link, &target).unwrap();
    symlink(&target, &link).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    renaming(&folder.town()).unwrap().write().unwrap();
    assert!(link.is_symlink() && fs::read_to_string(&target).unwrap().contains("new"));
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn edits_that_overlap_or_miss_their_text_are_refused() {
    let folder = Folder::of_three("overlap");
    let content = folder.town();
    let apply = |edits: &[Vec<TextEdit>]| Draft::default().with_edits(&content, edits.iter().flatten());
    let edits = replacing(&content, "old", "new");
    assert_eq!(apply(&[edits.clone(), edits.clone()]).unwrap().changes().count(), 3);
    assert_refused(apply(&[edits.clone(), replacing(&content, "ld\"", "\"")]), "two edits overlap on line 1");
    for bytes in [0..3, 900..903] {
        assert_refused(apply(&[vec![TextEdit { bytes, ..edits[0].clone() }]]), "does not have the text");
    }
    fs::write(folder.0.join("other.json"), "old").unwrap();
    let file = folder.0.join("other.json").display().to_string();
    assert_refused(apply(&[vec![TextEdit { file, ..edits[0].clone() }]]), "is not a file of the town");
}

#[cfg(all(feature = "csv", feature = "tiled"))]
#[test]
fn what_another_program_wrote_is_not_rewritten() {
    let town = br#"{"format": 1, "include": ["inn.json", "cast.csv"], "maps": [{"tiled": "yard.json"}]}"#;
    let baked = b"// Baked by Townclock. Do not edit this file; edit and save res://inn.tscn\n\
        {\"id\": \"inn\", \"places\": [\"bar\", \"cellar\"]}";
    let map =
        br#"{"tiledversion": "1.10", "type": "map", "orientation": "orthogonal", "width": 1, "height": 1,
        "tilewidth": 8, "tileheight": 8, "tilesets": [], "layers": []}"#;
    let sheet = b"npc,from,at\nola,08:00,inn/bar\n";
    let files: [(_, &[u8]); _] =
        [("town.json", town), ("inn.json", baked), ("cast.csv", sheet), ("yard.json", map)];
    let folder = Folder::with("programs", &files);
    let content = folder.town();
    for (word, place) in [
        ("cellar", "inn.json is not rewritten; edit it in the Godot scene res://inn.tscn"),
        ("08:00", "cast.csv is not rewritten; edit it in your spreadsheet"),
        ("orthogonal", "yard.json is not rewritten; edit it in Tiled"),
    ] {
        assert_refused(Draft::default().with_edits(&content, &replacing(&content, word, "x")), place);
    }
}
