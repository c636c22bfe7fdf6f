extends "support/mesh_case.gd"
## Navigation regions, links and grid maps to meshes.


func test_a_2d_region_alone_is_a_world_in_units_of_a_tile() -> void:
	var root := bare_scene(false)
	root.position = Vector2(-70, 900)
	var region := add_region_2d(root, Rect2(0, 0, 160, 96), [Rect2(64, 0, 32, 64)])
	region.transform = Transform2D(PI / 2.0, Vector2(2, 2), 0.0, Vector2(320, 0))
	add(root, TownclockPlace2D.new(), "home", {position = region.transform * Vector2(16, 0)})
	add(root, TownclockPlace2D.new(), "well", {position = region.transform * Vector2(144, 0)})
	var blocks := [{from = "08:00", at = "yard/well"}, {from = "20:00", at = "yard/home"}]
	bake_and_open(root, [{id = "odo", speed = 1, schedules = [{id = "usual", blocks = blocks}]}])
	about(length_of("home", "well"), 12.0)
	Townclock.jump("1 08:06")
	add_child(root)
	near(root.get_node("Level").puppet("odo").body.global_position, region.to_global(Vector2(80, 64)))


func test_what_lies_in_the_agents_radius_is_put_on_the_ground_and_the_rest_is_an_error() -> void:
	var root := bare_scene(false)
	add_region_2d(root, Rect2(0, 0, 320, 320), [], 16.0)
	var door := add(root, TownclockDoor2D.new(), "door", {position = Vector2(0, 160), leads_to = "yard/far"})
	add(root, TownclockPlace2D.new(), "far", {position = Vector2(160, 340)})
	bake_and_open(root, [])
	equal([where_is("door"), where_is("far")], [Vector3(0.5, 5, 0), Vector3(5, 9.5, 0)])
	door.position.x = -60.0
	contains(errors_of(root), "`door` is more than 64 pixels from the navigation mesh")


func test_regions_are_joined_just_where_godot_joins_them() -> void:
	var outcomes := []
	for case: Array in [[0.0, true], [0.2, true], [0.3, true], [0.2, false], [-1.0, true]]:
		var root := bare_scene(true)
		add(root, NavigationRegion3D.new(), "One", {navigation_mesh = flat_mesh(Rect2(0, 0, 4, 4))})
		var other := {navigation_mesh = flat_mesh(Rect2(0, 1, 4, 6)), use_edge_connections = case[1]}
		add(root, NavigationRegion3D.new(), "Other", other).position = Vector3(4.0 + case[0], 0.1, 0.0)
		root.rotation.y = 0.4
		bake_and_open(root, [])
		var length := length_of("1,0,1.5", "6,0.1,3.5")
		outcomes.append(length > 0.0)
		if length > 0.0:
			about(length, Vector2(5, 2).length(), 0.03)
		# Godot does not join regions that overlap, and the town does.
		if case[0] >= 0.0:
			add_child(root)
			equal(await _godot_reaches(root, Vector3(1, 0, 1.5), Vector3(6, 0.1, 3.5)), length > 0.0)
			remove_child(root)
	equal(outcomes, [true, true, false, false, true])


func test_2d_regions_join_within_a_pixel_and_a_link_leads_one_way_at_its_cost() -> void:
	var root := bare_scene(false)
	for x: float in [0.0, 64.8, 192.0]:
		add_region_2d(root, Rect2(0, 0, 64, 64)).position.x = x
	var leap := {position = Vector2(128, 32), end_position = Vector2(58, 0), bidirectional = false}
	var link := add(root, NavigationLink2D.new(), "Leap", leap.merged({travel_cost = 3, enter_cost = 64}))
	bake_and_open(root, [])
	var route := Townclock.route("yard/1,1", "yard/7,1")
	near(Vector2(route.length, route.cost), Vector2(6, 4 + 2 * 3 + 2))
	equal(length_of("7,1", "1,1"), -1.0)
	link.end_position.y = 200.0
	root.get_node("Region1").travel_cost = 2.0
	warns_of(root, {Leap = "more than 64 pixels from", Region1 = "costs are not read"})


func test_a_high_step_within_the_margin_is_taken() -> void:
	var margin := "navigation/3d/default_edge_connection_margin"
	var usual: float = ProjectSettings.get_setting(margin)
	tree_exiting.connect(func() -> void: ProjectSettings.set_setting(margin, usual))
	var root := bare_scene(true)
	add(root, NavigationRegion3D.new(), "Low", {navigation_mesh = flat_mesh(Rect2(0, 0, 2, 2))})
	add(root, NavigationRegion3D.new(), "High", {navigation_mesh = flat_mesh(Rect2(2, 0, 2, 2), 0.5)})
	for wanted: Array in [[0.25, -1.0], [0.6, 2.5]]:
		ProjectSettings.set_setting(margin, wanted[0])
		bake_and_open(root, [])
		about(length_of("1,0,1", "3,0.5,1"), wanted[1])


func test_only_the_regions_that_count_are_read_and_an_unbaked_one_is_named() -> void:
	var root := bare_scene(true)
	var own: TownclockLevel3D = root.get_node("Level")
	var kinds := {Land = {}, Off = {enabled = false}, Sea = {navigation_layers = 2}, Annex = {}}
	for index: int in kinds.size():
		var mesh := {navigation_mesh = flat_mesh(Rect2(index * 10, 0, 2, 2))}
		add(root, NavigationRegion3D.new(), kinds.keys()[index], mesh.merged(kinds.values()[index]))
	bake_and_open(root, [])
	equal(open_at(["1,0,1", "11,0,1", "21,0,1", "31,0,1"]), [true, false, false, true])
	own.navigation = root.get_node("Land")
	warns_of(root, {Sea = "Only the level's Navigation region", Annex = "Clear that to read them all"})
	own.navigation = null
	root.get_node("Annex").navigation_mesh = NavigationMesh.new()
	contains(errors_of(root), "`Annex` has no polygons. Select it, and press Bake NavigationMesh.")
	contains(own._get_configuration_warnings()[0], "`Annex` has no polygons")
	own.navigation_layers = 4
	contains(errors_of(root), "No navigation region is enabled and on one of")


func test_puppets_stand_on_the_floor_and_not_on_the_baked_mesh() -> void:
	var root := await _with_region(walled_yard())
	root.get_node("Floor/Shape").debug_fill = false
	check(root.get_node("Region").navigation_mesh.vertices[0].y > 0.2, "Godot's mesh is above the floor")
	bake_and_open(root, [_walker()])
	var taut := 2.0 * Vector2(4.0, 11.5).length() + 2.0
	about(length_of("west", "east"), taut, 0.6)
	add_child(root)
	for moment: String in ["1 07:00", "1 08:05", "1 08:13"]:
		Townclock.jump(moment)
		await frames()
		about(root.get_node("Level").puppet("odo").body.global_position.y, 0.0, 0.002)


func test_the_floor_may_be_a_csg_shape_or_only_drawn() -> void:
	var slab := BoxMesh.new()
	slab.size = Vector3(10, 1, 10)
	for ground: Node in [CSGBox3D.new(), MeshInstance3D.new()]:
		var root := bare_scene(true)
		add(root, ground, "Floor", {size = slab.size, mesh = slab, position = Vector3(0, 1.5, 0)})
		add(root, NavigationRegion3D.new(), "Region", {navigation_mesh = flat_mesh(Rect2(-4, -4, 8, 8), 2.4)})
		equal(bake(root).worlds[0].mesh.vertices[0], [-4.0, 2.0, -4.0])


func test_a_door_in_a_large_box_is_put_outside_it_and_not_on_the_island_within() -> void:
	var root := walled_yard()
	add_box(root, "House", Vector3(5, 4, 5), Vector3(-5, 2, 5))
	add(root, TownclockPlace3D.new(), "door", {position = Vector3(-5, 0, 2.6)})
	bake_and_open(await _with_region(root), [])
	equal([Townclock.can_stand("yard/-5,0,5"), length_of("west", "-5,0,5")], [true, -1.0])
	about(length_of("west", "door"), 8.0, 0.3)


func test_walks_on_rough_baked_ground_reach_what_godots_do_and_are_no_longer() -> void:
	var dice := RandomNumberGenerator.new()
	for each: int in 4:
		dice.seed = each
		var root := bare_scene(true)
		add_box(root, "Floor", Vector3(40, 1, 40), Vector3(0, -0.5, 0))
		for index: int in 25:
			var size := Vector3(dice.randf_range(1, 9), dice.randf_range(0.2, 3), dice.randf_range(1, 9))
			var at := Vector3(dice.randf_range(-18, 18), dice.randf_range(0, 2), dice.randf_range(-18, 18))
			add_box(root, "Box%d" % index, size, at).rotation = Vector3(
				dice.randf() * 0.5, dice.randf() * TAU, 0
			)
		var vertices: PackedVector3Array = (await add_baked_region(root)).navigation_mesh.vertices
		for index: int in 12:
			add(
				root,
				TownclockPlace3D.new(),
				"p%d" % index,
				{position = vertices[dice.randi() % vertices.size()]}
			)
		bake_and_open(root, [])
		add_child(root)
		for index: int in range(1, 12):
			var ends := [root.get_node("p0").position, root.get_node("p%d" % index).position]
			var length := length_of("p0", "p%d" % index)
			equal(length >= 0.0, await _godot_reaches(root, ends[0], ends[1]))
			var path := _godots_path(root, ends[0], ends[1])
			var godots := 0.0
			for step: int in range(1, path.size()):
				godots += path[step].distance_to(path[step - 1])
			check(length <= godots * 1.03 + 0.5, "%f is no longer than %f" % [length, godots])
		remove_child(root)


func test_a_grid_maps_items_bring_their_navigation_meshes() -> void:
	var root := bare_scene(true)
	var grid := _add_grid_map(root)
	grid.position = Vector3(100, 0, 0)
	# Half a tile, so that it matters which way it is turned.
	grid.mesh_library.set_item_navigation_mesh(0, flat_mesh(Rect2(-1, -0.5, 2, 1)))
	grid.mesh_library.set_item_navigation_mesh_transform(0, Transform3D(Basis.IDENTITY, Vector3.UP))
	var turned := grid.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI / 2.0))
	for x: int in 4:
		grid.set_cell_item(Vector3i(x, -1, 0), 0, turned if x == 2 else 0)
	bake_and_open(root, [])
	equal([length_of("100,0,1", "104,0,1"), length_of("100,0,1", "107,0,1")], [4.0, -1.0])
	equal(open_at(["103,0,0.1", "105,0,0.1"]), [false, true])


func test_a_grid_map_with_no_navigation_is_read_by_its_collision_shapes_or_else_its_meshes() -> void:
	var corners := BoxMesh.new()
	corners.size = Vector3(2, 2, 2)
	var box := BoxShape3D.new()
	box.size = corners.size
	for shape: Shape3D in [box, corners.create_convex_shape(), corners.create_trimesh_shape(), null]:
		var root := bare_scene(true)
		var grid := _add_grid_map(root)
		if shape:
			grid.mesh_library.set_item_shapes(0, [shape, Transform3D.IDENTITY])
		else:
			grid.mesh_library.set_item_mesh(0, corners)
		for cell: Vector2i in Space.cells_in(Rect2(0, 0, 4, 2)):
			grid.set_cell_item(Vector3i(cell.x, -1, cell.y), 0)
		for z: int in 2:
			grid.set_cell_item(Vector3i(2, 0, z), 0)
		add(root, TownclockPlace3D.new(), "west", {position = Vector3(1, 0, 1)})
		bake_and_open(root, [])
		equal(where_is("west"), Vector3(1, 0, 1))
		about(length_of("west", "9,0,1"), 2.0 * Vector2(2.75, 3.25).length() + 2.5, 0.4)
		grid.clear()
		contains(errors_of(root), "no ground")


func test_waypoints_make_a_network_unless_a_region_is_named_and_then_link_its_mesh() -> void:
	var root := bare_scene(true)
	var mesh := flat_mesh(Rect2(0, 0, 4, 4))
	var region := add(root, NavigationRegion3D.new(), "Region", {navigation_mesh = mesh})
	var foot: TownclockWaypoint3D = add(
		root, TownclockWaypoint3D.new(), "foot", {position = Vector3(3, 0, 1)}
	)
	foot.links = [add(root, TownclockWaypoint3D.new(), "nest", {position = Vector3(3, 5, 1)})]
	check("network" in bake(root).worlds[0], "it is a network")
	root.get_node("Level").navigation = region
	bake_and_open(root, [])
	equal([length_of("0,0,1", "nest"), length_of("nest", "3,0,3")], [8.0, 7.0])


func test_a_save_from_when_the_mesh_was_baked_as_a_network_loads() -> void:
	write(WORLDS + "/yard.json", FileAccess.get_file_as_string("res://tests/data/yard_as_network.json"))
	var npcs := [
		_walker(),
		idler("yard/shelf").merged({id = "ida"}, true),
		idler("yard/west").merged({id = "una"}, true)
	]
	open_town({include = ["worlds/*.json"], facts = {lit = false}, npcs = npcs})
	Townclock.set_fact("lit", true)
	Townclock.set_override("una", "quest", {at = "yard/east"})
	Townclock.advance("1 08:07")
	var saved := Townclock.save()
	var root := await _with_region(walled_yard())
	root.get_node("Level").navigation = root.get_node("Region")
	add(root, TownclockPlace3D.new(), "shelf", {position = Vector3(0.6, 0, 0)})
	bake_and_open(root, npcs)
	check("mesh" in read_world("yard").worlds[0], "it is a mesh now")
	check(Townclock.load_save(saved) != null, "it loads: " + Townclock.last_error())
	equal([Townclock.fact("lit"), Townclock.status("odo").state], [true, "walking"])
	about(Townclock.status("odo").position.distance_to(where_is("west")), 7.0)
	Townclock.advance("1 09:00")
	for wanted: Array in [["odo", "east"], ["una", "east"], ["ida", "shelf"]]:
		near(Townclock.status(wanted[0]).position, where_is(wanted[1]))


func _walker() -> Dictionary:
	var blocks := [{from = "08:00", at = "yard/east"}, {from = "20:00", at = "yard/west"}]
	return {id = "odo", speed = 1, schedules = [{id = "usual", blocks = blocks}]}


func _with_region(root: Node) -> Node:
	await add_baked_region(root)
	return root


func _add_grid_map(root: Node) -> GridMap:
	var library := MeshLibrary.new()
	library.create_item(0)
	return add(root, GridMap.new(), "Grid", {mesh_library = library})


func _godots_path(root: Node3D, from: Vector3, to: Vector3) -> PackedVector3Array:
	var map := root.get_world_3d().navigation_map
	return NavigationServer3D.map_get_path(map, root.to_global(from), root.to_global(to), true)


## The scene must be in the tree. Godot builds its map on another thread.
func _godot_reaches(root: Node3D, from: Vector3, to: Vector3) -> bool:
	var map := root.get_world_3d().navigation_map
	var has := func(point: Vector3) -> bool:
		var owner_id := NavigationServer3D.map_get_closest_point_owner(map, root.to_global(point))
		var is_own := func(region: Node) -> bool: return region.get_rid() == owner_id
		var nearest := NavigationServer3D.map_get_closest_point(map, root.to_global(point))
		return (
			nearest.distance_to(root.to_global(point)) < 0.01
			and root.find_children("*", "NavigationRegion3D").any(is_own)
		)
	var is_built := func() -> bool:
		return NavigationServer3D.map_get_iteration_id(map) > 0 and [from, to].all(has)
	await until(is_built, "Godot has the regions")
	var path := _godots_path(root, from, to)
	return path.size() > 0 and path[-1].distance_to(root.to_global(to)) < 0.01
