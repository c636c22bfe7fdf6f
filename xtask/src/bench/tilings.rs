//! Routes over hexagons, and to solid places, beside the same routes without them.

use fastrand::Rng;
use townclock::Content;
use townclock::build::World;

use super::race::Course;
use super::table::{self, Reach};

const PAIRS: usize = 600;

pub fn run() -> anyhow::Result<()> {
    for side in [128, 405] {
        let plain = course(side, |world, _| world)?.ours()?.0.each;
        let hexagons = course(side, |world, _| world.tiling("hexagon", "odd", "rows"))?.ours()?.0.each;
        table::row(
            &format!("Route over {side} by {side} hexagons with terrain costs"),
            hexagons,
            "squares",
            plain,
            Reach::Listed,
        );
        let seated = |world: World, ends: &[[u32; 2]]| {
            (0..).zip(ends).fold(world, |world, (seat, &at)| {
                world.place(format!("s{seat}"), at).solid(format!("s{seat}"))
            })
        };
        let solid = course(side, seated)?.ours()?.0.each;
        table::row(
            &format!("Route to a solid place among {side} by {side} squares"),
            solid,
            "a plain one",
            plain,
            Reach::Listed,
        );
    }
    Ok(())
}

/// A tenth of the cells are walls, and a fifth are rough. `change` is given the routes' destinations.
fn course(side: u32, change: impl Fn(World, &[[u32; 2]]) -> World) -> anyhow::Result<Course> {
    let mut rng = Rng::with_seed(1);
    // Every third row is clear, and routes end there on every third cell.
    let mut letter =
        |y: u32| if y.is_multiple_of(3) { '.' } else { char::from(b"#,,......."[rng.usize(..10)]) };
    let rows = Vec::from_iter((0..side).map(|y| String::from_iter((0..side).map(|_| letter(y)))));
    let [starts, ends] =
        [(); 2].map(|()| Vec::from_iter((0..PAIRS).map(|_| [(); 2].map(|()| 3 * rng.u32(..side / 3)))));
    let content = Content::builder().world(change(World::grid("map", rows).cost(',', 3), &ends)).build()?;
    let pairs = starts.iter().zip(&ends).map(|(from, to)| [from, to].map(|[x, y]| format!("map/{x},{y}")));
    Ok(Course {
        name: "the tiling".into(),
        content: content.into(),
        pairs: pairs.collect(),
        blocks: Vec::new(),
    })
}
