use serde_json::json;

use super::client::Editor;
use super::{ANA, dale};

#[test]
fn a_malformed_message_gets_an_error_and_the_next_is_answered() {
    let mut editor = Editor::uninitialized(&dale("malformed"), &["--stdio"]);
    let code = |answer: Result<_, serde_json::Value>| answer.unwrap_err()["code"].clone();
    assert_eq!(code(editor.ask("textDocument/hover", json!({}))), -32002);
    let refusal =
        editor.ask("initialize", json!({"initializationOptions": {"mods": ["/none"]}})).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().contains("mod.json"), "{refusal}");
    editor.ask("initialize", json!({})).unwrap();

    for text in ["{\"id\": 1, ", "[]", "{\"id\": 1, \"method\": 5}"] {
        editor.send(text);
        assert_eq!(code(editor.answer()), -32700);
    }
    assert_eq!(code(editor.ask("textDocument/hover", json!({"position": "here"}))), -32602);
    assert_eq!(code(editor.ask("textDocument/nothing", json!({}))), -32601);
    editor.tell("textDocument/didChange", json!(7));
    let far = json!({"position": {"line": 4_000_000_000_u32, "character": 4_000_000_000_u32}});
    assert_eq!(editor.ask_at("hover", ANA, "", far), Ok(json!(null)));
    assert!(editor.ask_at("hover", ANA, "'fr|om'", json!({})).unwrap().is_object());

    editor.ask("shutdown", json!(null)).unwrap();
    assert_eq!(code(editor.ask("textDocument/hover", json!({}))), -32600);
    editor.tell("exit", json!(null));
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn it_ends_when_its_editor_is_gone() {
    let mut editor = Editor::start(&dale("gone"));
    editor.open(ANA);
    editor.server.stdin.take();
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn every_request_is_answered_at_every_letter_of_a_file_as_it_is_typed() {
    let mut editor = Editor::start(&dale("typed"));
    let whole = editor.text(ANA).replace('"', "'").replace("'note'", "'n\\u00e9 é😀'");
    editor.replace(ANA, &editor.text(ANA), "");
    for (end, letter) in whole.char_indices() {
        let typed = &whole[..end + letter.len_utf8()];
        editor.replace(ANA, &whole[..end], typed);
        for method in ["completion", "hover", "definition", "documentSymbol"] {
            editor.ask_at(method, ANA, &format!("{typed}|"), json!({})).unwrap();
        }
    }
    editor.wait_for(&[]);
}
