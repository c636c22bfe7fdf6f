//! What is mended in meshes, tilings and solid places, and what is refused.

use townclock::{Content, Town};

fn read(world: &str, rest: &str) -> Result<Content, String> {
    Content::from_json(&format!(r#"{{"format": 1, "worlds": [{{"id": "w", {world}}}]{rest}}}"#))
        .map_err(|issues| issues.to_string())
}

fn length(vertices: &str, polygons: &str, ends: [&str; 2]) -> Option<f64> {
    let content =
        read(&format!(r#""mesh": {{"vertices": {vertices}, "polygons": {polygons}}}"#), "").unwrap();
    Town::new(content).unwrap().route(ends[0], ends[1]).unwrap().map(|route| route.length)
}

#[test]
fn polygons_are_mended_where_their_meaning_is_plain() {
    let an_l = "[[0, 0], [8, 0], [8, 8], [4, 8], [4, 4], [0, 4]]";
    assert_eq!(length(an_l, "[[0, 1, 2, 3, 4, 5]]", ["w/0,1", "w/7,8"]), Some(10.0));
    assert_eq!(
        length(an_l, "[[5, 4, 4, 3, 2, 1, 0, 5], [0, 1, 1], [0, 1, 4], [0, 1, 4]]", ["w/0,1", "w/7,8"]),
        Some(10.0)
    );
    let nearly =
        |gap: &str| format!("[[0, 0], [4, 0], [4, 4], [0, 4], [{gap}, 1], [9, 1], [9, 3], [{gap}, 3]]");
    let two = "[[0, 1, 2, 3], [4, 5, 6, 7]]";
    assert_eq!(length(&nearly("4.001"), two, ["w/1,2", "w/8,2"]), Some(7.0));
    assert_eq!(length(&nearly("4.1"), two, ["w/1,2", "w/8,2"]), None);
    let at_a_corner = "[[0, 0], [4, 0], [4, 4], [0, 4], [4, 4], [8, 4], [8, 8], [4, 8]]";
    assert_eq!(length(at_a_corner, two, ["w/1,1", "w/7,7"]), None);
}

#[test]
fn a_bed_beside_a_thin_wall_is_not_entered_from_the_next_room() {
    let world = r#""mesh": {"vertices": [[0, 0], [4, 0], [4, 4], [0, 4], [4.2, 0], [9, 0], [9, 4], [4.2, 4]],
     "polygons": [[0, 1, 2, 3], [4, 5, 6, 7]]}, "places": {"bed": {"at": [3.8, 2], "solid": true}}"#;
    let town = Town::new(read(world, "").unwrap()).unwrap();
    assert_eq!(
        ["w/1,2", "w/8,2"].map(|to| town.route("w/bed", to).unwrap().map(|route| route.length)),
        [Some(2.8), None]
    );
}

#[test]
fn a_stair_that_ends_a_little_high_leaves_its_landing_level() {
    let world = r#""mesh": {"vertices": [[0, 0, 1], [4, 3.2, 1], [4, 3.2, 2], [0, 0, 2], [4, 3, 0], [8, 3, 0], [8, 3, 4], [4, 3, 4]],
     "polygons": [[0, 1, 2, 3], [4, 5, 6, 7]]}"#;
    let route =
        Town::new(read(world, "").unwrap()).unwrap().route("w/0,0,1.5", "w/5,3,1.5").unwrap().unwrap();
    assert_eq!(route.legs[0].points, [[0.0, 0.0, 1.5], [4.0, 3.0, 1.5], [5.0, 3.0, 1.5]]);
}

#[test]
fn the_proof_points_at_the_gap_that_cuts_a_mesh_in_two() {
    let world = r#""mesh": {"vertices": [[0, 0], [4, 0], [4, 4], [0, 4], [4.05, 1], [9, 1], [9, 3], [4.1, 3]], "polygons": [[0, 1, 2, 3], [4, 5, 6, 7]]}"#;
    let npc = r#", "npcs": [{"id": "a", "schedules": [{"blocks": [{"from": "08:00", "at": "w/1,1"}, {"from": "12:00", "at": "w/8,2"}]}]}]"#;
    let found = format!("{:?}", read(world, npc).unwrap().check());
    assert!(found.contains("the mesh has a gap at `w/4.05,1`"), "{found}");
}

#[test]
fn up_is_the_way_that_the_ground_faces() {
    for (vertices, to) in
        [("[[0, 0, 0], [4, 3, 0], [0, 0, 4]]", "w/4,3,0"), ("[[0, 0, 0], [4, 0, 3], [0, 4, 0]]", "w/4,0,3")]
    {
        assert_eq!(length(vertices, "[[0, 1, 2]]", ["w/0,0,0", to]), Some(5.0));
    }
}

#[test]
fn the_largest_coordinates_do_not_overflow() {
    let vertices = "[[-1e7, 0, -1e7], [1e7, 1e7, -1e7], [1e7, 1e7, 1e7], [-1e7, 0, 1e7]]";
    let found = length(vertices, "[[0, 1, 2, 3]]", ["w/0,5000000,-9000000", "w/0,5000000,9000000"]).unwrap();
    assert!((found - 18e6).abs() < 0.01, "{found}");
}

#[test]
fn each_fault_is_named() {
    let square = r#""vertices": [[0, 0], [4, 0], [4, 4], [0, 4]]"#;
    let floor = "[0, 0, 0], [9, 0, 0], [9, 0, 9], [0, 0, 9]";
    let mesh = |rest: &str| format!(r#""mesh": {{{square}, "polygons": {rest}}}"#);
    let beside_floor = |more: &str| {
        format!(r#""mesh": {{"vertices": [{floor}, {more}], "polygons": [[0, 1, 2, 3], [4, 5, 6]]}}"#)
    };
    let seat = |rows: &str| {
        format!(r#""grid": {{"rows": ["{rows}"]}}, "places": {{"seat": {{"at": [0, 0], "solid": true}}}}"#)
    };
    for (world, rest, words) in [
        (mesh("[[0, 1, 2], [0, 2, 1, 3]]"), "", "polygon 1 crosses itself"),
        (mesh("[[0, 1, 4]]"), "", "from 0 to 3"),
        (mesh("[[0, 1]]"), "", "three or more"),
        (mesh("[[0, 1, 0]]"), "", "has no ground"),
        (
            mesh(r#"[[0, 1, 2]], "links": [[0, [1, 3]]]"#),
            "",
            "cannot end at 1,3: that is off the mesh, whose nearest point is 2,2",
        ),
        (mesh("[[0, 1, 2]]") + r#", "grid": {"rows": ["."]}"#, "", "`grid` or `mesh`"),
        (beside_floor("[1, 1]"), "", "this vertex has 2 coordinates, and the first has 3"),
        (beside_floor("[1, 0, 1], [3, 0, 1], [3, 2, 1]"), "", "polygon 1 stands upright"),
        (beside_floor("[1, 0, 1], [3, 0, 1], [3, 2, 5]"), "", "polygon 1 meets polygon 0 at one height"),
        (r#""grid": {"rows": ["."], "layout": "even"}"#.into(), "", "give this grid a `shape`"),
        (r#""grid": {"rows": ["."], "shape": "hexagon", "moves": 8}"#.into(), "", "six moves"),
        (
            beside_floor("[20, 0, 0], [23, 0, 0], [23, 0, 5]") + r#", "places": {"bed": [5, 1]}"#,
            "",
            "a point has three coordinates",
        ),
        (
            beside_floor("[20, 0, 0], [23, 0, 0], [23, 0, 5]") + r#", "walls": [{"box": [1, 0, 2, 2]}]"#,
            "",
            "a point has three coordinates",
        ),
        (
            beside_floor("[20, 0, 0], [23, 0, 0], [23, 0, 5]"),
            r#", "npcs": [{"id": "a", "schedules": [{"blocks": [{"from": "08:00", "at": "w/5,1"}]}]}]"#,
            "a point has three coordinates",
        ),
        (mesh("[[0, 1, 2]]") + r#", "places": {"bed": [3, 0, 2]}"#, "", "a point has two coordinates"),
        (
            mesh("[[0, 1, 2]]") + r#", "places": {"bed": {"at": [55, 1], "solid": true}}"#,
            "",
            "55,1 is over 3 from any ground",
        ),
        (seat("##."), "", "nobody can get to the solid place `seat`"),
        (
            seat("#.."),
            r#", "portals": [{"from": "w/seat", "to": "w/2,0"}]"#,
            "cannot end on `w/seat`, which is solid",
        ),
    ] {
        let error = read(&world, rest).unwrap_err();
        assert!(error.contains(words) && error.matches("error[").count() == 1, "{words}: {error}");
    }
}

#[test]
fn any_heap_of_polygons_is_refused_or_can_be_walked() {
    let mut walked = 0;
    for seed in 0..1_500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (unit, heights) =
            (rng.choice([0.001, 1.0, 1.0, 1e6]).unwrap(), rng.choice([1, 1, 2, 9]).unwrap());
        let vertices = [(); 9]
            .map(|()| [rng.u8(..6), rng.u8(..heights), rng.u8(..6)].map(|axis| f64::from(axis) * unit));
        let polygons = Vec::from_iter(
            (0..rng.usize(1..6))
                .map(|_| Vec::from_iter((0..rng.choice([3, 3, 3, 4, 6]).unwrap()).map(|_| rng.usize(..9)))),
        );
        let corner = |polygon: usize| vertices[polygons[polygon % polygons.len()][polygon % 3]];
        let world = serde_json::json!({
            "mesh": {"vertices": vertices, "polygons": polygons, "links": &[[corner(0), corner(1)]][..rng.usize(..2)]},
            "places": {"seat": {"at": vertices[0], "solid": true}},
            "walls": &[serde_json::json!({"box": [vertices[1], vertices[2]]})][..rng.usize(..2)],
        })
        .to_string();
        let Ok(content) = read(&world[1..world.len() - 1], "") else { continue };
        let town = Town::new(content).unwrap();
        for (from, to) in vertices.iter().flat_map(|from| vertices.iter().map(move |to| (*from, *to))) {
            walked += usize::from(town.route(("w", from), ("w", to)).is_ok_and(|route| route.is_some()));
        }
    }
    assert!(walked > 5_000, "{walked}");
}
