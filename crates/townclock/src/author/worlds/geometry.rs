//! A world's grid or network.

use std::collections::BTreeMap;

use super::budget::CellBudget;
use super::moving_ai::moving_ai_rows;
use crate::author::files::FileLoader;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::author::values::OptionalJson;
use crate::space::{
    CellShape, Edge, Grid, Layout, MAX_COST, Moves, Network, PLAIN_COST, Point, Tiling, UNIT,
};
use crate::text::{Code, Finding, Json, Member, Name};

pub(in crate::author) fn moves<'j>(json: impl OptionalJson<'j>, report: &mut Report) -> Option<Moves> {
    let json = json.into()?;
    match json.as_integer() {
        Some(4) => Some(Moves::Four),
        Some(8) => Some(Moves::Eight),
        _ => report.expected(json, "4 or 8"),
    }
}

/// A terrain cost, in thousandths.
pub(in crate::author) fn cost<'j>(json: impl OptionalJson<'j>, report: &mut Report) -> Option<u32> {
    let millionths = report.positive(json, (MAX_COST / PLAIN_COST).into())?;
    Some(((millionths + 500) / 1_000).max(1) as u32)
}

pub(super) fn grid(
    json: &Json,
    budget: &mut CellBudget,
    loader: &mut FileLoader,
    report: &mut Report,
) -> Option<Grid> {
    report.object(json, "a grid", &[fields::GRID])?;
    report.not_both(json, "a grid", ["rows", "file"]);
    let origin = json.given("origin").map_or(Some([0, 0]), |json| origin(json, report));
    let tiling = tiling(json, report);
    let moves = moves(
        json.given("moves").filter(|_| json.given("shape").and_then(Json::as_str) != Some("hexagon")),
        report,
    );
    let costs = json.given("costs").map_or(Some(Vec::new()), |json| letter_costs(json, report));
    let (file, rows, walkable, walls, usual_moves);
    if let Some(name) = json.given("file") {
        file = loader.load_named(name, report)?;
        (rows, walkable, walls, usual_moves) = (moving_ai_rows(&file, report)?, ".GS", "@OTW", Moves::Eight);
    } else {
        let listed = report.required(json, "a grid", "rows");
        let listed = report.filled_list(listed, "rows")?;
        let row = |report: &mut Report, json| match Json::as_str(json) {
            Some(text) => Some((text, json.span)),
            None => report.expected(json, "a row, such as \"..#.\""),
        };
        (rows, walkable, walls, usual_moves) = (report.each(listed, row)?, ".", "# ", Moves::Four);
    }
    let usual =
        walkable.chars().map(|letter| (letter, PLAIN_COST)).chain(walls.chars().map(|letter| (letter, 0)));
    let (origin, mut legend): (_, BTreeMap<char, u32>) = (origin?, usual.chain(costs?).collect());
    let width = rows.iter().map(|(text, _)| text.chars().count()).max().unwrap_or(0);
    let size = [width as u32, rows.len() as u32];
    if width == 0 {
        return report.bad_value(json.span, "this grid has no cells");
    }
    let mut cells = vec![0; budget.grid(origin, size, json.span, report)?];
    for (&(text, span), cells) in rows.iter().zip(cells.chunks_mut(width)) {
        for (letter, cell) in text.chars().zip(cells) {
            *cell = *legend.entry(letter).or_insert_with(|| {
                let message = format!("the letter `{}` means nothing in this grid", letter.escape_debug());
                let help = format!("give it a cost in `costs`, or write `{}` for a wall", &walls[..1]);
                report.add(Finding::new(Code::BadValue, span, message).help(help));
                PLAIN_COST
            });
        }
    }
    Some(Grid::new(origin, size[0], size[1], moves.unwrap_or(usual_moves), cells).with_tiling(tiling))
}

/// Returns `None` for squares.
fn tiling(grid: &Json, report: &mut Report) -> Option<Tiling> {
    let layout = report.choice(grid.given("layout"), &fields::LAYOUTS).unwrap_or(Layout::Odd);
    let shifts_columns = report.choice(grid.given("shifted"), &fields::SHIFTED).unwrap_or(false);
    let shape = grid.given("shape").map_or(Some(None), |json| report.choice(json, &fields::CELL_SHAPES))?;
    match (shape, grid.given("layout").or(grid.given("shifted")), grid.given("moves")) {
        (None, Some(json), _) => {
            report.bad_value(json.span, "squares have just one layout; give this grid a `shape`")
        }
        (Some(CellShape::Hexagon), _, Some(json)) if json.as_integer() != Some(6) => {
            report.bad_value(json.span, "hexagons always have six moves")
        }
        _ => Some(Tiling { shape: shape?, layout, shifts_columns }),
    }
}

/// The fields of a grid that say how it is tiled.
pub(crate) fn tiling_fields(
    Tiling { shape, layout, shifts_columns }: Tiling,
) -> [(&'static str, &'static str); 3] {
    fn word<T: PartialEq>(words: &[(&'static str, T)], value: T) -> &'static str {
        words.iter().find(|(_, own)| *own == value).map_or("", |(word, _)| word)
    }
    [
        ("shape", word(&fields::CELL_SHAPES, Some(shape))),
        ("layout", word(&fields::LAYOUTS, layout)),
        ("shifted", word(&fields::SHIFTED, shifts_columns)),
    ]
}

pub(in crate::author) fn origin(json: &Json, report: &mut Report) -> Option<[i32; 2]> {
    match report.point(json)? {
        Point { x, y, z: 0 } if x % UNIT == 0 && y % UNIT == 0 => {
            Some([(x / UNIT) as i32, (y / UNIT) as i32])
        }
        _ => report.bad_value(json.span, "an origin is two whole numbers, such as [-17, 0]"),
    }
}

pub(in crate::author) fn letter_costs(json: &Json, report: &mut Report) -> Option<Vec<(char, u32)>> {
    let mut costs = Vec::new();
    for Member { key, key_span, value } in report.table(json)? {
        if key.chars().count() != 1 {
            report.add(Finding::new(Code::BadValue, *key_span, format!("`{key}` is not a single letter")));
        }
        let cost = cost(value, report).unwrap_or(PLAIN_COST);
        costs.extend(key.chars().map(|letter| (letter, cost)));
    }
    Some(costs)
}

/// Also returns the nodes' names, which are sorted.
pub(super) fn network(json: &Json, report: &mut Report) -> Option<(Network, Vec<Name>)> {
    report.object(json, "a network", &[fields::NETWORK])?;
    let listed = report.required(json, "a network", "nodes")?;
    let mut nodes = BTreeMap::new();
    for Member { key, key_span, value } in report.table(listed)? {
        report.check_id(key, *key_span);
        nodes.insert(key.clone(), report.point(value).unwrap_or_default());
    }
    if nodes.is_empty() {
        return report.bad_value(listed.span, "a network needs at least one node");
    }
    let (names, points): (Vec<Name>, Vec<Point>) = nodes.into_iter().unzip();
    let edges = report.list(json.given("edges")).unwrap_or_default();
    let edges = edges.iter().filter_map(|json| edge(json, &names, report)).collect();
    Some((Network::new(points, edges), names))
}

fn edge(json: &Json, names: &[Name], report: &mut Report) -> Option<Edge> {
    let ends = match json.as_list() {
        Some([from, to]) => [Some(from), Some(to)],
        _ if json.is_object() => {
            report.object(json, "an edge", &[fields::EDGE]);
            ["from", "to"].map(|key| report.required(json, "an edge", key))
        }
        _ => return report.expected(json, "an edge, such as [\"mouth\", \"face\"]"),
    };
    let [from, to] = ends.map(|end| node(end?, names, report));
    let one_way = report.flag(json.given("one_way")).unwrap_or(false);
    let cost = cost(json.given("cost"), report).unwrap_or(PLAIN_COST);
    let (from, to) = (from?, to?);
    if from == to {
        return report.bad_value(json.span, format!("this edge joins `{}` to itself", names[from as usize]));
    }
    Some(Edge { from, to, one_way, cost })
}

pub(super) fn node(json: &Json, names: &[Name], report: &mut Report) -> Option<u32> {
    let name = report.text(json)?;
    match names.binary_search(&name) {
        Ok(index) => Some(index as u32),
        Err(_) => report.unknown(json.span, "node", &name, names.iter().map(|name| &**name)),
    }
}
