extends "support/bake_case.gd"
## Scenes to world files.


func test_a_painted_layer_bakes_at_any_origin_offset_and_scale() -> void:
	var root := new_root(Node2D.new())
	root.position = Vector2(500, -90)
	var ground := add_layer(root, "Ground", Rect2i(-7, -3, 6, 2))
	ground.transform = Transform2D(0.3, Vector2(0.5, 2.0), 0.0, Vector2(13, 40))
	var level: TownclockLevel2D = add(
		root, TownclockLevel2D.new(), "Level", {world = "yard", walkable = ground}
	)
	var well := ground.transform * ground.map_to_local(Vector2i(-6, -2))
	var anchor := add(root, Sprite2D.new(), "well", {position = well + Vector2(2, 3)})
	anchor.add_to_group("location_anchor")
	bake_and_open(root, [idler("yard/well")])
	equal(Townclock.status("odo").position, Vector3(-6, -2, 0))
	add_child(root)
	near(level.puppet("odo").body.global_position, root.position + well)
	equal(level.location_of(level.puppet("odo").body), "yard/-6.0000,-2.0000,0.0000")


func test_blocked_layers_of_another_scale_leave_the_rest_walkable() -> void:
	var root := new_root(Node2D.new())
	var walls := add_layer(root, "Walls", Rect2i(0, 0, 1, 1))
	walls.set_cell(Vector2i(4, 3), 0, Vector2i.ZERO)
	var boulder := add_layer(root, "Boulder", Rect2i(1, 0, 1, 1))
	boulder.scale = Vector2(2, 2)
	var level: TownclockLevel2D = add(root, TownclockLevel2D.new(), "Level", {world = "yard"})
	level.blocked = [walls, boulder]
	equal(bake(root).worlds[0].grid.rows, ["#.##.", "..##.", ".....", "....#"])


func test_route_costs_equal_those_of_a_star_grid_2d() -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 5
	for diagonals: bool in [false, true]:
		for costs: Array in [[1.0], [1.0, 1.0, 2.0, 4.0]]:
			var cells := Rect2i(-9, 4, 40, 30)
			var star := AStarGrid2D.new()
			star.region = cells
			star.diagonal_mode = (
				star.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES if diagonals else star.DIAGONAL_MODE_NEVER
			)
			star.update()
			var open := _paint_at_random(star, costs, diagonals, dice)
			var routes := 0
			for _each: int in 100:
				var ends := [open[dice.randi() % open.size()], open[dice.randi() % open.size()]]
				var path := star.get_id_path(ends[0], ends[1])
				var route := Townclock.route(
					"yard/%d,%d" % [ends[0].x, ends[0].y], "yard/%d,%d" % [ends[1].x, ends[1].y]
				)
				var cost := 0.0 if path else -1.0
				for step: int in range(1, path.size()):
					cost += path[step].distance_to(path[step - 1]) * star.get_point_weight_scale(path[step])
				check(absf(route.get("cost", -1.0) - cost) < 0.001, "%s costs %f: %s" % [ends, cost, route])
				routes += int(path.size() > 1)
			check(routes > 70, "most pairs have a way")


func test_waypoints_bake_with_one_way_links_spots_and_loose_doors() -> void:
	var root := new_root(Node3D.new())
	add(root, TownclockLevel3D.new(), "Level", {world = "yard"})
	var top: TownclockWaypoint3D = add(root, TownclockWaypoint3D.new(), "top", {position = Vector3(0, 4, 0)})
	top.one_way_links = [add(root, TownclockWaypoint3D.new(), "foot", {position = Vector3(3, 0, 0)})]
	add(
		root,
		TownclockDoor3D.new(),
		"hatch",
		{position = Vector3(5, 0, 0), leads_to = "yard/top", condition = '{"lit": true}'}
	)
	add(add(root, TownclockPlace3D.new(), "bench", {position = Vector3(3, 0, 1)}), Marker3D.new(), "Seat")
	bake_and_open(root, [])
	equal(Townclock.route("yard/top", "yard/bench").length, 6.0)
	equal(Townclock.route("yard/foot", "yard/top"), {})
	Townclock.set_fact("lit", true)
	equal(Townclock.route("yard/foot", "yard/top").length, 3.0)


func test_each_problem_is_a_warning_on_its_node_and_keeps_the_last_file() -> void:
	var level := lane_scene()
	var root := new_root(level.scene_root())
	var before := bake(root)
	var lost := add(root, TownclockPlace2D.new(), "lost", {position = Vector2(16, 200)})
	var door := add(root, TownclockDoor2D.new(), "door", {condition = "{oops"})
	var twin := add(add(root, Node2D.new(), "Inner"), TownclockPlace2D.new(), "door")
	contains(lost._get_configuration_warnings()[0], "cell 0,6, where nobody can stand")
	contains(door._get_configuration_warnings()[0], "other end")
	contains(door._get_configuration_warnings()[1], "not JSON")
	contains(twin._get_configuration_warnings()[0], "the same name")
	var baker := TownclockBaker.new(WORLDS)
	baker.bake_scene(root, "res://yard.tscn")
	equal(baker.issues.size(), 4)
	equal(read_world("lane"), before)
	level.walkable = null
	contains(level._get_configuration_warnings()[0], "Choose a Walkable layer")


func test_a_bake_never_replaces_a_hand_written_file_or_another_scenes() -> void:
	var root := new_root(lane_scene().scene_root())
	TownclockBaker.new(WORLDS).bake_scene(root, "res://demo/main.tscn")
	for cause: String in ["has a world of the same id", "was not written by a bake"]:
		var before := FileAccess.get_file_as_string(WORLDS + "/lane.json")
		var baker := TownclockBaker.new(WORLDS)
		baker.bake_scene(root, "res://yard.tscn")
		contains(baker.issues[0].message, cause)
		equal(FileAccess.get_file_as_string(WORLDS + "/lane.json"), before)
		write(WORLDS + "/lane.json", '{"id": "lane"}')


func test_a_baked_name_stays_itself_in_a_town_with_a_code_page() -> void:
	var level := lane_scene()
	level.world = "мост"
	bake(new_root(level.scene_root()))
	equal(TownclockBaker.scene_of(WORLDS + "/мост.json"), "res://yard.tscn")
	open_town({encoding = "windows-1251", include = ["worlds/*.json"], facts = {lit = false}})
	equal(Array(Townclock.worlds()), ["мост"])


func test_renaming_a_world_removes_its_old_file() -> void:
	var level := lane_scene()
	bake(new_root(level.scene_root()))
	level.world = "alley"
	bake(level.scene_root())
	equal(DirAccess.get_files_at(WORLDS), PackedStringArray(["alley.json"]))


func test_the_demos_world_files_are_what_its_scenes_bake_to() -> void:
	var baker := TownclockBaker.new(WORLDS)
	baker.bake_all()
	equal([baker.issues, baker.changed.size()], [[], DirAccess.get_files_at("res://demo/maps").size()])
	for file: String in baker.changed:
		var committed := "res://demo/town/worlds/" + file.get_file()
		check(FileAccess.get_md5(file) == FileAccess.get_md5(committed), committed + " is up to date")


## Paints one random map on a layer and on [param star], opens it, and returns its walkable cells.
func _paint_at_random(
	star: AStarGrid2D, costs: Array, diagonals: bool, dice: RandomNumberGenerator
) -> Array[Vector2i]:
	var root := new_root(Node2D.new())
	var ground: TileMapLayer = add(
		root, TileMapLayer.new(), "Ground", {tile_set = load("res://demo/art/tiles.tres")}
	)
	add(root, TownclockLevel2D.new(), "Level", {world = "yard", walkable = ground, diagonals = diagonals})
	var tiles := {1.0: Vector2i(0, 4), 2.0: Vector2i(0, 6), 4.0: Vector2i(0, 7)}
	var open: Array[Vector2i] = []
	for y: int in range(star.region.position.y, star.region.end.y):
		for x: int in range(star.region.position.x, star.region.end.x):
			var cost: float = costs[dice.randi() % costs.size()]
			star.set_point_weight_scale(Vector2i(x, y), cost)
			if dice.randf() < 0.27:
				star.set_point_solid(Vector2i(x, y))
			else:
				ground.set_cell(Vector2i(x, y), 0, tiles[cost])
				open.append(Vector2i(x, y))
	bake_and_open(root, [])
	return open
