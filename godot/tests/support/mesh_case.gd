extends "building_case.gd"
## Tests of levels whose ground is a navigation mesh.

const Space := preload("res://addons/townclock/nodes/space.gd")


## A scene with a level and nothing else, which is freed with the test.
func bare_scene(is_3d: bool) -> Node:
	var root := new_root(Node3D.new() if is_3d else Node2D.new() as Node)
	add(root, TownclockLevel3D.new() if is_3d else TownclockLevel2D.new() as Node, "Level", {world = "yard"})
	return root


## A level rectangle, as one would draw it by hand.
func flat_mesh(box: Rect2, height: float = 0.0) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	for corner: Vector2 in Space.corners_of(box):
		mesh.vertices += PackedVector3Array([Vector3(corner.x, height, corner.y)])
	mesh.add_polygon([0, 1, 2, 3])
	return mesh


## Baked by Godot, from rectangles in pixels.
func add_region_2d(parent: Node, box: Rect2, holes: Array[Rect2] = [], radius: float = 0.0) -> Node:
	var geometry := NavigationMeshSourceGeometryData2D.new()
	geometry.add_traversable_outline(Space.corners_of(box))
	for hole: Rect2 in holes:
		geometry.add_obstruction_outline(Space.corners_of(hole))
	var polygon := NavigationPolygon.new()
	polygon.agent_radius = radius
	NavigationServer2D.bake_from_source_geometry_data(polygon, geometry)
	var region_name := "Region%d" % parent.get_child_count()
	return add(parent, NavigationRegion2D.new(), region_name, {navigation_polygon = polygon})


func add_box(parent: Node, box_name: String, size: Vector3, at: Vector3) -> StaticBody3D:
	var body := add(parent, StaticBody3D.new(), box_name, {position = at})
	add(body, CollisionShape3D.new(), "Shape", {shape = BoxShape3D.new()}).shape.size = size
	return body


## Baked by Godot from the scene as it is, as the editor's button does.
func add_baked_region(root: Node) -> NavigationRegion3D:
	var own := root.get_node("Level")
	own.owner = null
	root.remove_child(own)
	add_child(root)
	await frames()
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var geometry := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, root)
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	remove_child(root)
	root.add_child(own)
	own.owner = root
	return add(root, NavigationRegion3D.new(), "Region", {navigation_mesh = mesh})


## A floor of 20 m by 20 with a wall in it, and the places `west` and `east` on either side.
func walled_yard() -> Node:
	var root := bare_scene(true)
	add_box(root, "Floor", Vector3(20, 1, 20), Vector3(0, -0.5, 0))
	add_box(root, "Wall", Vector3(1, 6, 15), Vector3(0, 3, -2.5))
	add(root, TownclockPlace3D.new(), "west", {position = Vector3(-5, 0, -6)})
	add(root, TownclockPlace3D.new(), "east", {position = Vector3(5, 0, -6)})
	return root


func where_is(place: String) -> Vector3:
	return Townclock.spots("yard/" + place)[0].position


## It is -1 if there is no way.
func length_of(from: String, to: String) -> float:
	return Townclock.route("yard/" + from, "yard/" + to).get("length", -1.0)


func about(found: float, wanted: float, tolerance: float = 0.01) -> void:
	check(absf(found - wanted) <= tolerance, "%f is not about %f" % [found, wanted])


## What stops a scene from baking.
func errors_of(root: Node) -> String:
	var baker := TownclockBaker.new(WORLDS)
	baker.bake_scene(root, "res://yard.tscn")
	var is_error := func(issue: Dictionary) -> bool: return issue.severity == "error"
	return " ".join(
		baker.issues.filter(is_error).map(func(issue: Dictionary) -> String: return issue.message)
	)
