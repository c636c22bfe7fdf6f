//! The page's files, which are built into the binary.

macro_rules! embedded {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../viewer/page/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "css/game.css",
    "css/layout.css",
    "css/panel.css",
    "css/theme.css",
    "css/timeline.css",
    "icon.svg",
    "index.html",
    "js/actions.js",
    "js/calendar.js",
    "js/copies.js",
    "js/data.js",
    "js/day.js",
    "js/dom.js",
    "js/example.js",
    "js/field.js",
    "js/files.js",
    "js/floating.js",
    "js/game/clock.js",
    "js/game/controls.js",
    "js/grid.js",
    "js/header.js",
    "js/keys.js",
    "js/main.js",
    "js/map/arrange.js",
    "js/map/art.js",
    "js/map/artwork.js",
    "js/map/bar.js",
    "js/map/cells.js",
    "js/map/extras.js",
    "js/map/fixtures.js",
    "js/map/floors.js",
    "js/map/glyphs.js",
    "js/map/heat.js",
    "js/map/input.js",
    "js/map/map.js",
    "js/map/overview.js",
    "js/map/pen.js",
    "js/map/people.js",
    "js/map/terrain.js",
    "js/mesh.js",
    "js/notices.js",
    "js/occupancy.js",
    "js/panel/changes.js",
    "js/panel/common.js",
    "js/panel/compare.js",
    "js/panel/day.js",
    "js/panel/differences.js",
    "js/panel/findings.js",
    "js/panel/forms.js",
    "js/panel/game.js",
    "js/panel/panel.js",
    "js/panel/place.js",
    "js/panel/played.js",
    "js/panel/replay.js",
    "js/panel/welcome.js",
    "js/panel/whatif.js",
    "js/panel/why.js",
    "js/reel.js",
    "js/search.js",
    "js/server.js",
    "js/theme.js",
    "js/time.js",
    "js/timeline/bars.js",
    "js/timeline/lanes.js",
    "js/timeline/people.js",
    "js/timeline/places.js",
    "js/timeline/transport.js",
    "js/town.js",
    "js/view.js",
    "js/words.js",
];

/// The media type and the text of the file at a URL's path. It looks only in the list above.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}
