use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

/// Calls are made from here.
pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
pub const MILLBROOK: &str = "examples/millbrook";

#[derive(Debug)]
pub struct Reply {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// All three streams are pipes.
pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_townclock"));
    command.args(args).current_dir(ROOT).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn call(args: &[&str]) -> Reply {
    feed(&mut command(args), "")
}

pub fn feed(command: &mut Command, input: impl AsRef<[u8]>) -> Reply {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // A command that fails may stop reading.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!stderr.contains("panicked"), "{stderr}");
    Reply { code: output.status.code().expect("no signal ends it"), stdout, stderr }
}

/// Plays a script in Millbrook.
pub fn play(script: impl AsRef<[u8]>) -> Reply {
    feed(&mut command(&["run", MILLBROOK]), script)
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!((self.code, &*self.stderr), (0, ""));
        self
    }

    #[track_caller]
    pub fn fails(&self, code: i32, cause: &str) {
        assert!(self.code == code && self.stderr.contains(cause), "wanted {code} and `{cause}`: {self:?}");
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    pub fn answers(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The lines that hold `text`, with single spaces between words.
    pub fn rows_with(&self, text: &str) -> Vec<String> {
        let rows = self.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        rows.filter(|row| row.contains(text)).collect()
    }
}

/// A path with no file at it. Each test must use names of its own.
pub fn scratch(name: &str) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_file(&path);
    path.to_str().unwrap().replace('\\', "/")
}

pub fn file(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let path = scratch(name);
    fs::write(&path, bytes).unwrap();
    path
}
