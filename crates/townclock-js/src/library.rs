//! All that the wasm holds for JavaScript, by handle: towns that are being read, their content, towns and snapshots.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;
use townclock::tools::FetchedFiles;
use townclock::{Calendar, Content, Snapshot, Town};

use crate::answers::{ToJs, object};
use crate::arguments::Arguments;
use crate::failure::{Failure, Outcome};
use crate::frame::Frame;
use crate::reading;

#[derive(Default)]
pub struct Library {
    objects: BTreeMap<u32, Object>,
    /// No handle is used twice, so a stale one finds nothing.
    last_handle: u32,
}

enum Object {
    Reader(FetchedFiles),
    Content(Arc<Content>),
    Town(Box<(Town, Frame)>),
    Snapshot(Box<Snapshot>),
}

impl Library {
    /// A request is a call's name, the handle of what it is made on, and its arguments.
    pub fn answer(&mut self, request: &[u8], bytes: &[u8]) -> Outcome<Vec<u8>> {
        let (name, handle, values): (&str, u32, Vec<Json>) = serde_json::from_slice(request)
            .map_err(|cause| Failure::bad_value(format!("the arguments cannot be read: {cause}")))?;
        let answer = match (name, self.objects.get_mut(&handle)) {
            ("newReader", _) => self.keep(Object::Reader(FetchedFiles::default())),
            ("free", _) => self.objects.remove(&handle).is_some().into(),
            (_, Some(Object::Reader(files))) => {
                let arguments = Arguments { values: &values, calendar: &Calendar::default() };
                let (answer, content) = reading::call(files, name, &arguments, bytes)?;
                self.objects.extend(content.map(|content| (handle, Object::Content(content.into()))));
                answer
            }
            (_, Some(Object::Content(content))) => {
                let content = content.clone();
                self.on_content(
                    &content,
                    name,
                    &Arguments { values: &values, calendar: content.calendar() },
                    bytes,
                )?
            }
            ("save", Some(Object::Town(town))) => return Ok(town.0.save()),
            (_, Some(Object::Town(town))) => {
                let content = town.0.content().clone();
                self.on_town(
                    handle,
                    name,
                    &Arguments { values: &values, calendar: content.calendar() },
                    bytes,
                )?
            }
            (_, Some(Object::Snapshot(_)) | None) => return Err(freed("town")),
        };
        Ok(answer.to_string().into_bytes())
    }

    pub fn frame(&mut self, handle: u32) -> Option<&[f64]> {
        self.town(handle).ok().map(|(town, frame)| frame.update(town))
    }

    fn on_content(
        &mut self,
        content: &Arc<Content>,
        name: &str,
        arguments: &Arguments,
        bytes: &[u8],
    ) -> Outcome<Json> {
        Ok(match name {
            #[cfg(feature = "full")]
            "check" => {
                let report = content.check();
                let mut json = crate::answers::embedded(Some(&report.to_json()));
                json["issues"] = crate::failure::issues(&report.issues);
                json
            }
            "new" => self.keep_town(Town::with_options(content.clone(), &arguments.get(0, "options")?)?),
            "fromSave" => {
                let (town, report) = Town::from_save(content.clone(), bytes, &arguments.get(0, "options")?)?;
                object([("handle", self.keep_town(town)), ("report", report.to_js())])
            }
            _ => return Err(Failure::no_call(name)),
        })
    }

    fn on_town(&mut self, handle: u32, name: &str, arguments: &Arguments, bytes: &[u8]) -> Outcome<Json> {
        let other = || arguments.get::<u32>(0, "handle").map(|other| self.objects.get(&other));
        Ok(match name {
            "restore" => {
                let Some(Object::Snapshot(snapshot)) = other()? else { return Err(freed("snapshot")) };
                let snapshot = snapshot.clone();
                self.town(handle)?.0.restore(&snapshot).map(|()| Json::Null)?
            }
            "reload" => {
                let Some(Object::Content(content)) = other()? else { return Err(freed("content")) };
                let content = content.clone();
                self.town(handle)?.0.reload(content)?.to_js()
            }
            "clone" => self.town(handle).map(|(town, _)| town.clone()).map(|clone| self.keep_town(clone))?,
            "snapshot" => {
                let snapshot = self.town(handle)?.0.snapshot();
                self.keep(Object::Snapshot(snapshot.into()))
            }
            "frameNews" => self.town(handle)?.1.take_news(),
            _ => crate::town::call(&mut self.town(handle)?.0, name, arguments, bytes)?,
        })
    }

    fn town(&mut self, handle: u32) -> Outcome<&mut (Town, Frame)> {
        if let Some(Object::Town(town)) = self.objects.get_mut(&handle) {
            Ok(town)
        } else {
            Err(freed("town"))
        }
    }

    fn keep_town(&mut self, town: Town) -> Json {
        self.keep(Object::Town((town, Frame::default()).into()))
    }

    fn keep(&mut self, object: Object) -> Json {
        self.last_handle += 1;
        self.objects.insert(self.last_handle, object);
        self.last_handle.into()
    }
}

fn freed(what: &str) -> Failure {
    Failure::refused(format!("the {what} has been freed"))
}
