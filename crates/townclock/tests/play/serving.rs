//! What a game that serves the viewer can rely on. The viewer's own tests compare what it is sent with the town.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use serde_json::json;
use townclock::tools::RandomPlay;
use townclock::tools::attach::HELLO;
use townclock::{Moment, Town, script};

use crate::kit::{plain_town, shopkeeper, village};

fn town() -> Town {
    plain_town(&village(json!({"npcs": [shopkeeper("ana")]})))
}

fn connect(port: u16, says: &str) -> BufReader<TcpStream> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    stream.write_all(says.as_bytes()).unwrap();
    BufReader::new(stream)
}

/// Returns the lines before the first that has these words.
fn read_until(viewer: &mut BufReader<TcpStream>, words: &str) -> String {
    let mut text = String::new();
    loop {
        let before = text.len();
        assert!(viewer.read_line(&mut text).unwrap() > 0, "the game never sent `{words}`");
        if text[before..].contains(words) {
            return text[..before].into();
        }
    }
}

#[test]
fn serving_changes_no_answer_no_hash_and_no_recording() {
    let (mut served, mut plain) = (town(), town());
    let mut viewer = connect(served.serve_viewer(Some(0)).unwrap(), HELLO);
    viewer
        .get_mut()
        .write_all(b"0 call {\"op\": \"remove\", \"id\": \"ana\"}\n{\"op\": \"remove\", \"id\": \"ana\"}\n")
        .unwrap();
    read_until(&mut viewer, " clock");
    [&mut served, &mut plain].into_iter().for_each(Town::start_recording);
    for line in RandomPlay::new(&plain, 3).take(300) {
        assert_eq!(script::run_line(&mut served, &line), script::run_line(&mut plain, &line));
    }
    assert_eq!((served.hash(), served.stop_recording()), (plain.hash(), plain.stop_recording()));
}

#[test]
fn a_browsers_request_gets_not_one_byte() {
    let mut town = town();
    let port = town.serve_viewer(Some(0)).unwrap();
    for request in ["GET / HTTP/1.1\r\n\r\n".into(), format!("POST / HTTP/1.1\r\n\r\n{HELLO}")] {
        let mut answer = Vec::new();
        // The connection may be reset, since the rest of the request is left unread.
        _ = connect(port, &request).read_to_end(&mut answer);
        assert_eq!(answer, b"");
    }
}

#[test]
fn viewers_that_stall_or_leave_hold_up_neither_the_game_nor_another_viewer() {
    let mut town = town();
    let port = town.serve_viewer(Some(0)).unwrap();
    let (_stalled, _silent, mut reading) = (connect(port, HELLO), connect(port, ""), connect(port, HELLO));
    drop(connect(port, HELLO));
    // This is more than the sockets' buffers hold.
    let crate_of_books = json!({"id": "books", "meta": {"text": "x".repeat(1 << 16)}}).to_string();
    for _ in 0..250 {
        town.create_from_json(&crate_of_books).unwrap();
        town.remove("books").unwrap();
    }
    town.create_from_json(r#"{"id": "last"}"#).unwrap();
    assert_eq!(read_until(&mut reading, r#""id":"last""#).matches(r#""op":"remove""#).count(), 250);
}

#[test]
fn a_clone_is_not_served_and_a_long_jump_or_a_reload_keeps_the_town_served() {
    let mut town = town();
    let mut viewer = connect(town.serve_viewer(Some(0)).unwrap(), HELLO);
    town.clone().create_from_json(r#"{"id": "imagined"}"#).unwrap();
    town.jump(Moment::start_of_day(400)).unwrap();
    town.create_from_json(r#"{"id": "real"}"#).unwrap();
    assert!(!read_until(&mut viewer, r#""id":"real""#).contains("imagined"));
    town.reload(town.content().clone()).unwrap();
    town.remove("real").unwrap();
    assert!(read_until(&mut viewer, r#""op":"remove""#).contains(" files "));
}

#[test]
fn a_new_town_takes_the_port_over_and_the_last_to_go_frees_it() {
    let (mut old, mut new) = (town(), town());
    let port = old.serve_viewer(Some(0)).unwrap();
    assert_eq!(new.serve_viewer(Some(port)), Ok(port));
    old.create_from_json(r#"{"id": "of_old"}"#).unwrap();
    new.create_from_json(r#"{"id": "of_new"}"#).unwrap();
    assert!(!read_until(&mut connect(port, HELLO), "of_new").contains("of_old"));
    drop((old, new));
    let _other_program = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).unwrap();
    assert!(town().serve_viewer(Some(port)).unwrap_err().to_string().contains("another program has it"));
}
