//! Reads mods' manifests, and puts the mods in order.

use std::collections::BTreeMap;

use super::files::{File, FileLoader, read_encoding};
use super::ids::id_span;
use super::report::{Report, keys};
use crate::text::{Code, Finding, Json, Name};

/// A `mod.json`.
pub(super) struct Manifest {
    pub file: File,
    pub json: Json,
    id: Name,
}

impl FileLoader<'_> {
    /// Returns the mods in the order in which they apply.
    pub fn load_mods(&mut self, folders: &[String], report: &mut Report) -> Vec<Manifest> {
        let (mut manifests, mut ids) = (Vec::new(), BTreeMap::<Name, usize>::new());
        for folder in folders {
            let Some(manifest) = self.manifest(folder, report) else {
                report.mark_incomplete("mod");
                report.mark_all_incomplete();
                continue;
            };
            if let Some(&first) = ids.get(&manifest.id) {
                let Manifest { json, .. } = &manifests[first];
                let message = format!(
                    "the mod `{}` is loaded already, from {}",
                    manifest.id,
                    self.sources.path(json.span)
                );
                report.add(Finding::new(Code::DuplicateId, id_span(&manifest.json), message));
                continue;
            }
            let encoding = read_encoding(manifest.json.given("encoding"), report);
            self.add_mod(&manifest.id, manifest.json.span, encoding.unwrap_or(encoding_rs::UTF_8));
            ids.insert(manifest.id.clone(), manifests.len());
            manifests.push(manifest);
        }
        let order = order(&manifests, &ids, report);
        let mut manifests = Vec::from_iter(manifests.into_iter().map(Some));
        order.into_iter().filter_map(|index| manifests[index].take()).collect()
    }

    fn manifest(&mut self, folder: &str, report: &mut Report) -> Option<Manifest> {
        let file = self.load_manifest(folder, report)?;
        let json = self.sections(&file, |_| false, report)?;
        if !json.is_object() {
            return report.expected(&json, "a mod, as an object");
        }
        Some(Manifest { id: report.required_id(&json, "a mod")?, file, json })
    }
}

/// Each time, takes the first of the mods given that waits for no other. So a mod only ever moves later.
fn order(manifests: &[Manifest], ids: &BTreeMap<Name, usize>, report: &mut Report) -> Vec<usize> {
    let earlier = Vec::from_iter(manifests.iter().map(|manifest| must_follow(manifest, ids, report)));
    let (mut order, mut is_placed) = (Vec::new(), vec![false; manifests.len()]);
    while let Some(first) = is_placed.iter().position(|is_placed| !is_placed) {
        let waits_for = |index: usize| earlier[index].iter().find(|(other, _)| !is_placed[*other]);
        let ready = (first..manifests.len()).find(|&index| !is_placed[index] && waits_for(index).is_none());
        let next = ready.unwrap_or_else(|| {
            let (mut chain, mut last) = (Vec::new(), first);
            while !chain.contains(&last) {
                chain.push(last);
                last = waits_for(last).map_or(last, |&(other, _)| other);
            }
            let circle = chain.iter().skip_while(|&&index| index != last).chain([&last]);
            let names = Vec::from_iter(circle.map(|&index| &*manifests[index].id)).join("` must follow `");
            let named = waits_for(last).map_or(&manifests[last].json, |&(_, named)| named);
            report.bad_value::<()>(named.span, format!("mods go round in a circle: `{names}`"));
            last
        });
        is_placed[next] = true;
        order.push(next);
    }
    order
}

/// The mods that this one `needs` or comes `after`, each with where it is named. Only one that it needs must be there.
fn must_follow<'m>(
    manifest: &'m Manifest,
    ids: &BTreeMap<Name, usize>,
    report: &mut Report,
) -> Vec<(usize, &'m Json)> {
    let mut earlier = Vec::new();
    for key in ["needs", "after"] {
        for named in manifest.json.given(key).map_or(&[][..], Json::one_or_many) {
            let Some(id) = report.text(named) else { continue };
            if let Some(&index) = ids.get(&id) {
                earlier.push((index, named));
            } else if key == "needs" && !report.is_incomplete("mod") {
                let message = format!("the mod `{}` needs the mod `{id}`, which is not loaded", manifest.id);
                let near = report.near(&id, keys(ids)).map(|near| format!("did you mean `{near}`?"));
                let help = near.unwrap_or_else(|| format!("add the folder of `{id}` to the list of mods"));
                report.add(Finding::new(Code::UnknownName, named.span, message).help(help));
                report.mark_all_incomplete();
            }
        }
    }
    earlier
}
