//! The files that maps share, each read once: projects, tilesets and templates.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::classes::Classes;
use super::document;
use super::element::Element;
use crate::author::maps::editor::context::ImportContext;
use crate::author::maps::editor::level::{TILE_BITS, Tileset, Tilesets};
use crate::author::report::either;
use crate::author::values::all;
use crate::text::{Code, Finding, Span};

/// By the path of the project file, if there is one. What could not be read is `None`.
#[derive(Default)]
pub(in crate::author::maps::editor) struct TiledProjects(BTreeMap<Option<String>, Option<TiledProject>>);

#[derive(Default)]
pub(super) struct TiledProject {
    pub classes: Classes,
    /// By path, each with what reading it found.
    tilesets: BTreeMap<String, (Option<Rc<Tileset>>, Vec<Finding>)>,
    templates: BTreeMap<String, Option<Rc<Element>>>,
}

impl TiledProjects {
    /// A map does not name its project, so that is the nearest one above it, unless the town names one.
    pub(super) fn of_map(
        &mut self,
        map: Span,
        named_at: Span,
        context: &mut ImportContext,
    ) -> Option<&mut TiledProject> {
        let ImportContext { rules, loader, report, .. } = context;
        let path = match rules.project {
            Some(json) => Some(loader.resolve(&report.filled_text(json)?, json.span)),
            None if rules.wants_properties() => {
                let mut found = loader.find_above("*.tiled-project", map, named_at);
                if found.len() > 1 {
                    let message = format!(
                        "these maps could belong to {}, so no class gives them defaults",
                        either(found.iter().map(String::as_str))
                    );
                    report.add(
                        Finding::new(Code::LeftOut, named_at, message)
                            .help("name the right one as `project`".to_owned()),
                    );
                    found.clear();
                }
                found.pop()
            }
            None => None,
        };
        let named_at = rules.project.map_or(named_at, |json| json.span);
        let read = |path: &Option<String>| {
            let classes = path
                .as_ref()
                .map_or(Some(Classes::default()), |path| Classes::read(path, named_at, context))?;
            Some(TiledProject { classes, ..TiledProject::default() })
        };
        self.0.entry(path).or_insert_with_key(read).as_mut()
    }
}

impl TiledProject {
    /// Those that a map or a template lists.
    pub fn tilesets(&mut self, owner: &Element, context: &mut ImportContext) -> Option<Tilesets> {
        let mut tilesets = all(owner.all("tileset").map(|element| {
            let first = element.whole("firstgid", 1..=TILE_BITS.into(), context.report)? as u32;
            let (tileset, findings) = self.tileset(element, context);
            findings.into_iter().for_each(|finding| context.report.add(finding));
            Some((first, tileset?))
        }))?;
        tilesets.sort_by_key(|&(first, _)| first);
        Some(Tilesets(tilesets.into()))
    }

    /// The tilesets of some of a map's tiles, when only their sizes matter. A town opens without them, so
    /// one that cannot be read is a warning.
    pub fn tilesets_for_sizes(
        &mut self,
        map: &Element,
        tiles: &BTreeSet<u32>,
        context: &mut ImportContext,
    ) -> Tilesets {
        let first_of = |element: &Element| element.attribute("firstgid")?.trim().parse().ok();
        let listed: BTreeMap<u32, &Element> =
            map.all("tileset").filter_map(|element| Some((first_of(element)?, element))).collect();
        let used: BTreeMap<u32, &Element> = tiles
            .iter()
            .filter_map(|tile| listed.range(..=tile & TILE_BITS).next_back())
            .map(|(&first, &element)| (first, element))
            .collect();
        let tilesets = used.into_iter().map(|(first, element)| {
            let (tileset, findings) = self.tileset(element, context);
            if let Some(fault) = findings.into_iter().max_by_key(|finding| finding.severity) {
                let warning =
                    format!("each tile of this tileset is taken to fill one cell, since {}", fault.message);
                let finding = match fault.code {
                    _ if tileset.is_some() => fault,
                    Code::Limit => fault,
                    _ => Finding::new(Code::LeftOut, element.span, warning).help(fault.help),
                };
                context.report.add(finding);
            }
            (first, tileset.unwrap_or_default())
        });
        Tilesets(tilesets.collect())
    }

    /// Its findings are for the caller to report.
    fn tileset(
        &mut self,
        element: &Element,
        context: &mut ImportContext,
    ) -> (Option<Rc<Tileset>>, Vec<Finding>) {
        let path = element.attribute("source").map(|name| context.loader.resolve(name, element.span));
        if let Some(known) = path.as_ref().and_then(|path| self.tilesets.get(path)) {
            return known.clone();
        }
        let outer = std::mem::take(context.report);
        let tileset = match &path {
            Some(path) => {
                open(path, element, "tileset", context).and_then(|root| self.read_tileset(&root, context))
            }
            None => self.read_tileset(element, context),
        };
        let read = (tileset.map(Rc::new), std::mem::replace(context.report, outer).finish());
        self.tilesets.extend(path.map(|path| (path, read.clone())));
        read
    }

    /// The root of an object's template, or `Some(None)` if it has none.
    pub fn template(&mut self, object: &Element, context: &mut ImportContext) -> Option<Option<Rc<Element>>> {
        let Some(name) = object.attribute("template") else { return Some(None) };
        let path = context.loader.resolve(name, object.span);
        let read = |path: &String| open(path, object, "template", context).map(Rc::new);
        self.templates.entry(path).or_insert_with_key(read).clone().map(Some)
    }
}

fn open(path: &str, user: &Element, kind: &str, context: &mut ImportContext) -> Option<Element> {
    document::root(&context.loader.load_map(path, user.span, context.report)?, kind, context.report)
}
