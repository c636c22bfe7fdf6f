//! Saves as files.

use std::fs;
use std::path::{Path, PathBuf};

use townclock::ErrorKind;

use crate::kit::*;

/// A save's path in a folder of its own, and a game.
fn slot(test: &str) -> (PathBuf, Game) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    (folder.join("slot.save"), Game::with([shopkeeper("ann")]))
}

fn names_beside(path: &Path) -> Vec<String> {
    let entries = fs::read_dir(path.parent().unwrap()).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn saving_keeps_the_previous_file_and_a_damaged_one_does_not_push_it_out() {
    let (path, mut game) = slot("previous");
    let (backup, first) = (path.with_added_extension("bak"), game.town.save());
    game.town.save_to(&path).unwrap();
    game.at("1 12:00").town.save_to(&path).unwrap();
    assert_eq!((fs::read(&path).unwrap(), fs::read(&backup).unwrap()), (game.town.save(), first.clone()));

    fs::write(&path, &first[..50]).unwrap();
    assert!(game.town.load_from(&path).unwrap_err().to_string().contains("slot.save.bak"));
    game.town.save_to(&path).unwrap();
    assert_eq!(fs::read(&backup).unwrap(), first);
    assert_eq!(
        game.town.save_to(path.with_file_name("missing/slot.save")).unwrap_err().kind(),
        ErrorKind::File
    );
    assert_eq!(names_beside(&path), ["slot.save", "slot.save.bak"]);
}

#[cfg(unix)]
#[test]
fn a_private_save_stays_private_and_so_is_its_backup() {
    use std::os::unix::fs::PermissionsExt;
    let (path, game) = slot("private");
    game.town.save_to(&path).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    game.town.save_to(&path).unwrap();
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&path), mode(&path.with_added_extension("bak"))), (0o600, 0o600));
}

#[test]
fn what_killed_saves_have_left_is_cleared_away_and_nothing_else() {
    let (path, game) = slot("leftovers");
    let kept = [".slot.save.Busy42", ".slot.save.backup", "other.save.77.tmp", "slot.save.old"];
    for name in kept.iter().chain(&["slot.save.77.tmp", "slot.save.bak.77.tmp", ".slot.save.x7Kq2Z"]) {
        fs::write(path.with_file_name(name), &game.town.save()[..40]).unwrap();
    }
    fs::write(path.with_file_name("slot.save.1.tmp"), "somebody's notes").unwrap();
    let other_writer = fs::File::open(path.with_file_name(kept[0])).unwrap();
    other_writer.lock().unwrap();
    game.town.save_to(&path).unwrap();
    assert_eq!(names_beside(&path), [kept[0], kept[1], kept[2], "slot.save", "slot.save.1.tmp", kept[3]]);
}
