//! A game for the viewer's tests and benchmark. It serves a town, and plays the script on its standard input.
//!
//! `scripted_game TOWN PORT [MOD]...` prints its port, and then each line's answer. The line `new` starts a new game from the files.

use std::error::Error;
use std::io::{BufRead, Write};

use townclock::{Content, Town, script};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [path, port, mods @ ..] = &arguments[..] else { return Err("give a TOWN and a PORT".into()) };
    let start = |port| -> Result<(Town, u16), Box<dyn Error>> {
        let mut town = Town::new(Content::open_with_mods(path, mods)?)?;
        let port = town.serve_viewer(Some(port))?;
        println!("{port}");
        Ok((town, port))
    };
    let (mut town, port) = start(port.parse()?)?;
    for line in std::io::stdin().lock().lines() {
        match &*line? {
            "new" => town = start(port)?.0,
            line => script::run_line(&mut town, line)
                .map_or(Ok(()), |reply| writeln!(std::io::stdout(), "{}", reply.json))?,
        }
    }
    Ok(())
}
