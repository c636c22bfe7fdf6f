//! Reading the script that a call names.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use townclock::{Content, tools};

use crate::failure::{Failure, Outcome};
use crate::spinner::Spinner;

/// The name of a script that is read from standard input.
pub const STDIN: &str = "<stdin>";

pub struct Script {
    /// How messages name it.
    pub name: String,
    reader: Box<dyn BufRead>,
}

/// A line's number, and its text or why it has none.
pub type Line = (u64, Result<String, String>);

impl Script {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Outcome<Self> {
        if path == "-" {
            return Ok(Self { name: STDIN.into(), reader: Box::new(io::stdin().lock()) });
        }
        let name = path.display().to_string();
        match File::open(path) {
            Ok(_) if path.is_dir() => Err(Failure::WrongCall(format!("{name} is a folder, not a script"))),
            Ok(file) => Ok(Self { name, reader: Box::new(BufReader::new(file)) }),
            Err(error) => Err(Failure::unreadable(path, &error)),
        }
    }

    /// The spinner is hidden while a line of standard input is awaited.
    pub fn lines(
        &mut self,
        content: &Content,
        spinner: &Spinner,
    ) -> impl Iterator<Item = Outcome<Line>> + use<'_> {
        let (name, spinner) = (Path::new(&self.name), (self.name == STDIN).then(|| spinner.clone()));
        let mut numbered = (1..).zip(tools::lines(&mut self.reader, content));
        let next = move || match &spinner {
            Some(spinner) => spinner.hidden_for(|| numbered.next()),
            None => numbered.next(),
        };
        std::iter::from_fn(next)
            .map(move |(number, line)| Ok((number, line.map_err(|error| Failure::unreadable(name, &error))?)))
    }
}
