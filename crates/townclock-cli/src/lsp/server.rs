//! Hands each message to its handler.

use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notes, Notification as _};
use lsp_types::request::{self as asks, Request as _};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::diagnostics::Published;
use super::discovery::{Discovery, Settings};
use super::places::{as_text, path_of_uri, uri_of_path};
use super::text::Units;
use super::workspace::Workspace;
use super::{Event, fixes, references, requests, survive};
use crate::failure::Outcome;

/// Why a request is refused.
type Refusal = (ErrorCode, String);

pub struct Server {
    workspace: Workspace,
    published: Published,
}

impl Server {
    /// `params` are those of `initialize`. Only a few are read, so that a client's other oddities do no harm.
    pub fn new(params: &Value, given: &Settings, events: Sender<Event>) -> Result<Self, String> {
        let list = |pointer| params.pointer(pointer).and_then(Value::as_array).into_iter().flatten();
        let has_utf8 = list("/capabilities/general/positionEncodings").any(|name| name == "utf-8");
        let uris = list("/workspaceFolders").map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
        let mut roots = Vec::new();
        for root in uris.filter_map(|uri| path_of_uri(uri.as_str()?)) {
            roots.extend(Some(root).filter(|root| !roots.contains(root)));
        }
        let options: Option<Settings> = serde_json::from_value(params["initializationOptions"].clone())
            .map_err(|error| format!("the options are `town` and `mods`: {error}"))?;
        let Settings { town, mods } = options.unwrap_or_default();
        // Paths on the command line are relative to its folder, and the editor's to the workspace.
        let absolute = |path: &std::path::PathBuf| std::path::absolute(path).unwrap_or(path.clone());
        let settings = Settings {
            town: town.filter(|path| !path.as_os_str().is_empty()).or(given.town.as_ref().map(absolute)),
            mods: given.mods.iter().map(absolute).chain(mods).collect(),
        };
        let workspace = Workspace {
            documents: Default::default(),
            projects: Vec::new(),
            discovery: Discovery::new(roots, settings)?,
            units: if has_utf8 { Units::Utf8 } else { Units::Utf16 },
            events,
        };
        Ok(Self { workspace, published: Published::default() })
    }

    /// The answer to `initialize`.
    pub fn capabilities(&self) -> Value {
        json!({
            "serverInfo": {"name": "townclock", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": if self.workspace.units == Units::Utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL, "save": true},
                "completionProvider": {"triggerCharacters": ["\"", "/", "@", "."]},
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "renameProvider": {"prepareProvider": true},
                "codeActionProvider": {"codeActionKinds": [lsp_types::CodeActionKind::QUICKFIX]},
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
            },
        })
    }

    /// Reads whatever has changed, and sends the diagnostics that differ.
    pub fn publish(&mut self) -> Outcome {
        let (workspace, published) = (&mut self.workspace, &mut self.published);
        // The town's own issues need not wait for those of its mods.
        for index in 0..workspace.projects.len().saturating_sub(1) {
            if survive(|| workspace.refresh_project(index)) == Some(true) {
                published.update(workspace)?;
            }
        }
        survive(|| workspace.refresh());
        published.update(workspace)
    }

    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let fault = || {
            Err((ErrorCode::InternalError, format!("`{method}` met a fault in the server; its log has more")))
        };
        match survive(|| self.dispatch(&method, params)).unwrap_or_else(fault) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn dispatch(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let workspace = &mut self.workspace;
        let failed = |reason| (ErrorCode::RequestFailed, reason);
        workspace.refresh();
        Ok(match method {
            asks::Completion::METHOD => json!(requests::completion(workspace, &parse(params)?)),
            asks::HoverRequest::METHOD => json!(requests::hover(workspace, &parse(params)?)),
            asks::GotoDefinition::METHOD => json!(requests::definition(workspace, &parse(params)?)),
            asks::DocumentSymbolRequest::METHOD => {
                json!(requests::document_symbols(workspace, &parse(params)?))
            }
            asks::WorkspaceSymbolRequest::METHOD => {
                json!(requests::workspace_symbols(workspace, &parse(params)?))
            }
            asks::CodeActionRequest::METHOD => json!(fixes::quick_fixes(workspace, &parse(params)?)),
            asks::References::METHOD => json!(references::references(workspace, &parse(params)?)),
            asks::PrepareRenameRequest::METHOD => {
                json!(references::prepare_rename(workspace, &parse(params)?).map_err(failed)?)
            }
            asks::Rename::METHOD => json!(references::rename(workspace, &parse(params)?).map_err(failed)?),
            _ => return Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        })
    }

    /// Takes in anything that has no answer.
    pub fn note(&mut self, event: Event) {
        let Workspace { projects, documents, units, .. } = &mut self.workspace;
        match event {
            // A town that was only looked into has an index that is free, or has become another's.
            Event::Disk { project, event } => {
                projects.get_mut(project).into_iter().for_each(|one| one.note_disk(&event, documents))
            }
            Event::Proved { project, version, findings } => {
                survive(|| projects[project].take_proof(version, findings, documents, *units));
            }
            Event::Message(Message::Notification(Notification { method, params })) => {
                if let Some(Err((_, reason))) = survive(|| self.notice(&method, params)) {
                    eprintln!("`{method}` is ignored: {reason}");
                }
            }
            _ => {}
        }
    }

    fn notice(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            notes::DidOpenTextDocument::METHOD => {
                let document = parse::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
                self.published.forget(&document.uri);
                self.workspace.open(document.uri, document.text);
            }
            notes::DidChangeTextDocument::METHOD => {
                let params: lsp_types::DidChangeTextDocumentParams = parse(params)?;
                self.workspace.change(&params.text_document.uri, params.content_changes);
            }
            notes::DidSaveTextDocument::METHOD => {
                self.workspace
                    .save(&parse::<lsp_types::DidSaveTextDocumentParams>(params)?.text_document.uri);
            }
            notes::DidCloseTextDocument::METHOD => {
                let uri = parse::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.published.forget(&uri);
                self.workspace.close(&uri);
            }
            _ => {}
        }
        Ok(())
    }
}

fn parse<T: DeserializeOwned>(mut params: Value) -> Result<T, Refusal> {
    // Some editors leave brackets and the like unescaped, which `Uri` refuses.
    if let Some(uri) = params.pointer_mut("/textDocument/uri")
        && let Some(path) =
            uri.as_str().filter(|text| text.parse::<lsp_types::Uri>().is_err()).and_then(path_of_uri)
    {
        *uri = json!(uri_of_path(&as_text(&path)));
    }
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}
