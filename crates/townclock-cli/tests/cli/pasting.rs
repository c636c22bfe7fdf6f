//! The commands that it prints work when they are pasted into the system's own shell.

use std::process::{Command, Stdio};
use std::{env, fs};

use crate::support::{Reply, call, feed, scratch};

const FOLDERS: [&str; 4] = ["plain", "My Town (é) & co", "it's, $HOME; `a`!", "100%PATH%"];

fn paste(line: &str) -> Reply {
    #[cfg(windows)]
    let mut shell = {
        let mut cmd = Command::new("cmd");
        std::os::windows::process::CommandExt::raw_arg(&mut cmd, format!("/c {line}"));
        cmd
    };
    #[cfg(unix)]
    let mut shell = {
        let mut sh = Command::new("sh");
        sh.args(["-c", line]);
        sh
    };
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_townclock")).parent().unwrap();
    shell.env(
        "PATH",
        env::join_paths([programs.into()].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())))
            .unwrap(),
    );
    feed(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), "")
}

fn after<'a>(text: &'a str, start: &str) -> &'a str {
    text.split_once(start).unwrap_or_else(|| panic!("{text}")).1.lines().next().unwrap()
}

#[test]
fn the_command_of_an_example_shows_its_day() {
    for name in FOLDERS {
        let folder = scratch(&format!("pasted {name}"));
        fs::create_dir_all(&folder).unwrap();
        fs::write(format!("{folder}/town.json"), include_str!("../awkward.json")).unwrap();
        let found = call(&["check", &format!("{folder}{}", std::path::MAIN_SEPARATOR)]).ok().stdout;
        let line = after(&found, "see it: ");
        let day = paste(line);
        assert!(day.code == 0 && day.stdout.contains("hurry"), "{line}\n{day:?}");
    }
}

#[test]
fn the_commands_that_init_suggests_work() {
    for name in FOLDERS {
        let folder = scratch(&format!("started {name}"));
        _ = fs::remove_dir_all(&folder);
        let told = call(&["init", &folder]).ok().stdout;
        let lines = Vec::from_iter(told.lines().filter(|line| line.starts_with("  townclock ")));
        assert_eq!(lines.len(), 2, "{told}");
        lines.into_iter().for_each(|line| _ = paste(line.trim()).ok());
    }
}
