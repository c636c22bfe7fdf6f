//! A small editor. In the texts that it is given, `'` stands for `"`, and `|` marks the cursor.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::support::command;

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Editor {
    pub server: Child,
    messages: Receiver<Value>,
    root: PathBuf,
    pub counts_bytes: bool,
    /// Of the open files.
    pub texts: BTreeMap<String, String>,
    /// Those that have any.
    pub diagnostics: BTreeMap<String, Vec<Value>>,
}

impl Editor {
    pub fn start(folder: &Folder) -> Self {
        Self::with(folder, &[], json!({}))
    }

    /// `params` are more for `initialize`.
    pub fn with(folder: &Folder, args: &[&str], mut params: Value) -> Self {
        let mut editor = Self::uninitialized(folder, args);
        params["rootUri"] = editor.uri("").into();
        editor.counts_bytes =
            editor.ask("initialize", params).unwrap()["capabilities"]["positionEncoding"] == "utf-8";
        editor.tell("initialized", json!({}));
        editor
    }

    pub fn uninitialized(folder: &Folder, args: &[&str]) -> Self {
        let mut server = command(&[&["lsp"], args].concat());
        let mut server =
            server.current_dir(&folder.0).stderr(std::process::Stdio::inherit()).spawn().unwrap();
        let ((sender, messages), mut output) =
            (mpsc::channel(), BufReader::new(server.stdout.take().unwrap()));
        std::thread::spawn(move || -> Option<()> {
            loop {
                let mut header = String::new();
                (0..2).try_for_each(|_| output.read_line(&mut header).ok().map(drop))?;
                let mut body = vec![0; header.trim().strip_prefix("Content-Length: ")?.parse().ok()?];
                output.read_exact(&mut body).ok()?;
                sender.send(serde_json::from_slice(&body).ok()?).ok()?;
            }
        });
        let (texts, diagnostics) = Default::default();
        Self { server, messages, root: folder.0.clone(), counts_bytes: false, texts, diagnostics }
    }

    /// It leaves brackets as they are, as Helix and Zed do.
    pub fn uri(&self, path: &str) -> String {
        let path = self.root.join(path).to_str().unwrap().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/').replace(' ', "%20").replace('é', "%C3%A9"))
    }

    pub fn path(&self, uri: &str) -> String {
        let [root, path] =
            [&self.uri(""), uri].map(|uri| percent_decode_str(uri).decode_utf8().unwrap().into_owned());
        path.strip_prefix(&root).unwrap().into()
    }

    pub fn send(&mut self, text: &str) {
        let message = format!("Content-Length: {}\r\n\r\n{text}", text.len());
        self.server.stdin.as_mut().unwrap().write_all(message.as_bytes()).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.send(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string());
        self.answer()
    }

    pub fn answer(&mut self) -> Result<Value, Value> {
        let answer =
            std::iter::repeat_with(|| self.receive()).find(|message| message.get("id").is_some()).unwrap();
        answer.get("result").cloned().ok_or_else(|| answer["error"].clone())
    }

    #[track_caller]
    fn receive(&mut self) -> Value {
        let Ok(message) = self.messages.recv_timeout(PATIENCE) else {
            panic!("it went silent with {:#?}", self.shown())
        };
        if let Some(diagnostics) = message["params"]["diagnostics"].as_array() {
            self.diagnostics
                .insert(self.path(message["params"]["uri"].as_str().unwrap()), diagnostics.clone());
            self.diagnostics.retain(|_, diagnostics| !diagnostics.is_empty());
        }
        message
    }

    /// Each diagnostic's file, code and underlined text.
    pub fn shown(&self) -> Vec<String> {
        let of_file = self.diagnostics.iter().flat_map(|(path, all)| all.iter().map(move |one| (path, one)));
        of_file
            .map(|(path, one)| {
                format!("{path} {} {}", one["code"].as_str().unwrap(), self.slice(path, &one["range"]))
            })
            .collect()
    }

    /// Waits until just these are [shown](Self::shown).
    #[track_caller]
    pub fn wait_for(&mut self, wanted: &[&str]) {
        while self.shown() != wanted {
            self.receive();
        }
    }

    pub fn text(&self, path: &str) -> String {
        let saved = || {
            String::from_utf8_lossy(&std::fs::read(self.root.join(path)).unwrap_or_default())
                .replace('\u{feff}', "")
        };
        self.texts.get(path).cloned().unwrap_or_else(saved)
    }

    pub fn open(&mut self, path: &str) {
        self.open_as(path, self.text(path));
    }

    pub fn open_as(&mut self, path: &str, text: String) {
        let document = json!({"uri": self.uri(path), "languageId": "json", "version": 0, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
        self.texts.insert(path.into(), text);
    }

    pub fn close(&mut self, path: &str) {
        self.tell("textDocument/didClose", json!({"textDocument": {"uri": self.uri(path)}}));
        self.texts.remove(path);
    }

    fn width(&self, letter: char) -> usize {
        if self.counts_bytes { letter.len_utf8() } else { letter.len_utf16() }
    }

    fn position(&self, text: &str, offset: usize) -> Value {
        let line = text[..offset].rsplit('\n').next().unwrap();
        json!({"line": text[..offset].matches('\n').count(), "character": line.chars().map(|letter| self.width(letter)).sum::<usize>()})
    }

    fn offset(&self, text: &str, position: &Value) -> usize {
        let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let (start, mut counted) = (text.split_inclusive('\n').take(line).map(str::len).sum::<usize>(), 0);
        let is_past = |letter| {
            counted += self.width(letter);
            counted > character
        };
        start + text[start..].find(is_past).unwrap_or(text.len() - start)
    }

    pub fn slice(&self, path: &str, range: &Value) -> String {
        let text = self.text(path);
        text[self.offset(&text, &range["start"])..self.offset(&text, &range["end"])].replace('"', "'")
    }

    /// Each location's file, line and text.
    pub fn places(&self, locations: &Value) -> Vec<String> {
        let place = |one: &Value| {
            let path = self.path(one["uri"].as_str().unwrap());
            format!(
                "{path}:{} {}",
                one["range"]["start"]["line"].as_u64().unwrap() + 1,
                self.slice(&path, &one["range"])
            )
        };
        locations.as_array().unwrap().iter().map(place).collect()
    }

    /// The parameters of a request about the first place that reads like `marked`. It opens the file.
    #[track_caller]
    pub fn at(&mut self, path: &str, marked: &str) -> Value {
        if !self.texts.contains_key(path) {
            self.open(path);
        }
        let text = self.text(path);
        let start = text
            .find(&marked.replace('|', "").replace('\'', "\""))
            .unwrap_or_else(|| panic!("no {marked} in {text}"));
        json!({"textDocument": {"uri": self.uri(path)}, "position": self.position(&text, start + marked.find('|').unwrap_or(0))})
    }

    #[track_caller]
    pub fn ask_at(&mut self, method: &str, path: &str, marked: &str, more: Value) -> Result<Value, Value> {
        let mut params = self.at(path, marked);
        params.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// Types `new` over the first `old`, and saves nothing.
    #[track_caller]
    pub fn replace(&mut self, path: &str, old: &str, new: &str) {
        let [start, end] = [old, &format!("{old}|")].map(|marked| self.at(path, marked)["position"].clone());
        self.change(path, json!({"start": start, "end": end}), &new.replace('|', "").replace('\'', "\""));
    }

    fn change(&mut self, path: &str, range: Value, new: &str) {
        self.texts.insert(path.into(), self.edited(path, &[json!({"range": range, "newText": new})]));
        let document = json!({"uri": self.uri(path), "version": 1});
        self.tell(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"range": range, "text": new}]}),
        );
    }

    pub fn edited(&self, path: &str, edits: &[Value]) -> String {
        let mut text = self.text(path);
        let bytes = |edit: &Value| ["start", "end"].map(|key| self.offset(&text, &edit["range"][key]));
        let edits =
            BTreeMap::from_iter(edits.iter().map(|edit| (bytes(edit), edit["newText"].as_str().unwrap())));
        edits.into_iter().rev().for_each(|([start, end], new)| text.replace_range(start..end, new));
        text
    }

    /// The new text of each file that a workspace edit changes.
    pub fn after(&self, edit: &Value) -> BTreeMap<String, String> {
        let files = edit["changes"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(uri, edits)| (self.path(uri), edits.as_array().unwrap()));
        files.map(|(path, edits)| (path.clone(), self.edited(&path, edits))).collect()
    }

    /// Makes a workspace edit, and saves nothing.
    pub fn apply(&mut self, edit: &Value) {
        for (path, text) in self.after(edit) {
            self.at(&path, "");
            let document = json!({"uri": self.uri(&path), "version": 1});
            self.tell(
                "textDocument/didChange",
                json!({"textDocument": document, "contentChanges": [{"text": text}]}),
            );
            self.texts.insert(path, text);
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
