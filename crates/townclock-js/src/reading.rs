//! Reading a town from the files that JavaScript hands over, a round at a time.

use std::io;

use serde_json::Value as Json;
use townclock::Content;
use townclock::tools::FetchedFiles;

use crate::answers::{list, object};
use crate::arguments::Arguments;
use crate::failure::{Failure, Outcome, issues};

/// Gives a call's answer, and the content once it has been read.
pub fn call(
    files: &mut FetchedFiles,
    name: &str,
    arguments: &Arguments,
    bytes: &[u8],
) -> Outcome<(Json, Option<Content>)> {
    let text = arguments.get::<&str>(0, if name == "fromJson" { "json" } else { "path" })?;
    let fault = || -> Outcome<io::Error> {
        let cause = arguments.get::<Option<&str>>(1, "cause")?;
        Ok(cause.map_or(io::ErrorKind::NotFound.into(), io::Error::other))
    };
    let rest = |what| -> Outcome<Vec<String>> {
        (1..arguments.values.len())
            .map(|index| arguments.get::<&str>(index, what).map(String::from))
            .collect()
    };
    match name {
        "fromJson" => return Ok(described(Content::from_json(text)?)),
        "read" => {
            return Ok(match files.read_town(text, &rest("mods")?) {
                Ok(content) => described(content?),
                Err(wanted) => (
                    object([("wantedFiles", list(wanted.files)), ("wantedFolders", list(wanted.folders))]),
                    None,
                ),
            });
        }
        "addFile" => files.add_file(text.into(), Ok(bytes.into())),
        "lackFile" => files.add_file(text.into(), Err(fault()?)),
        "addFolder" => files.add_folder(text.into(), Ok(rest("name")?)),
        "lackFolder" => files.add_folder(text.into(), Err(fault()?)),
        _ => return Err(Failure::no_call(name)),
    }
    Ok((Json::Null, None))
}

fn described(content: Content) -> (Json, Option<Content>) {
    let description = object([
        ("name", content.name().into()),
        ("worlds", list(content.worlds())),
        ("mods", list(content.mods())),
        ("files", list(content.files())),
        ("warnings", issues(content.warnings())),
    ]);
    (description, Some(content))
}
