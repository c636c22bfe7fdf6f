extends "support/building_case.gd"
## Tiles, obstacles, places and doors that are changed in play.

const Cells := preload("res://addons/townclock/bake/cells.gd")
const Survey := preload("res://addons/townclock/bake/survey.gd")
const Steerer := preload("support/steerer.gd")


func test_cells_are_closed_and_opened_by_tiles_and_by_bodies() -> void:
	await begin()
	post(4, 0)
	walls.erase_cell(Vector2i(8, 4))
	node("Rock").queue_free()
	node("Ground").set_cell(Vector2i(9, 0), 0, Vector2i.ZERO)
	node("Ground").erase_cell(Vector2i(2, 3))
	update()
	equal(open_at(["4,0", "8,4", "0,4", "9,0", "2,3"]), [false, true, true, true, false])
	equal(Townclock.route("yard/0,0", "yard/well").length, 10.0)


func test_ten_thousand_posts_leave_the_save_as_it_was() -> void:
	var root := yard()
	for index: int in 10_000:
		root.get_node("Ground").set_cell(Vector2i(10 + index % 100, floori(index / 100.0)), 0, Vector2i.ZERO)
	await begin(root)
	var before := Townclock.save().size()
	for source: int in [0, -1]:
		for y: int in 100:
			for x: int in 100:
				walls.set_cell(Vector2i(10 + x, y), source, Vector2i.ZERO)
			if y % 20 == 19:
				update()
		equal(open_at(["10,0", "109,99"]), [source == -1, source == -1])
	for _each: int in 50:
		for source: int in [0, -1]:
			walls.set_cell(Vector2i(4, 4), source, Vector2i.ZERO)
			update()
	equal([Array(Townclock.patches()), Array(Townclock.entities())], [[], ["odo"]])
	equal(Townclock.save().size(), before)


func test_what_was_built_is_there_when_the_scene_comes_back_and_a_later_edit_keeps_it() -> void:
	await begin()
	post(4, 0)
	node("Rock").free()
	update()
	await enter_yard()
	equal([walls.get_cell_source_id(Vector2i(4, 0)), node("Rock")], [0, null])
	post(5, 1)
	update()
	equal(open_at(["4,0", "5,1", "0,4"]), [false, false, true])


func test_a_load_a_rollback_and_a_new_game_change_the_scene_in_place() -> void:
	var root := yard()
	root.get_node("Rock").renamed.connect(root.get_node("Player").hide, CONNECT_PERSIST)
	await begin(root)
	var bare := Townclock.snapshot()
	post(4, 0)
	node("Rock").free()
	node("well").position = centre(7, 1)
	update()
	var saved := Townclock.save()
	for undo: Callable in [Townclock.new_game.bind({}), Townclock.restore.bind(bare), level.reset_world]:
		undo.call()
		await frames()
		equal([walls.get_used_cells().size(), node("well").position], [1, centre(8, 0)])
		check(node("Rock").renamed.is_connected(node("Player").hide), "the rock is connected again")
		update()
		equal([open_at(["4,0", "0,4"]), Array(Townclock.patches())], [[true, false], []])
		Townclock.load_save(saved)
		# Before the signal of the load has come.
		update()
		equal([walls.get_used_cells().size(), node("Rock"), node("well").position], [2, null, centre(7, 1)])
		equal(open_at(["4,0", "0,4"]), [false, true])


func test_an_update_before_the_level_has_started_keeps_what_was_built() -> void:
	await begin()
	post(4, 0)
	update()
	var root: Node = load(YARD).instantiate()
	root.get_node("Walls").set_cell(Vector2i(5, 1), 0, Vector2i.ZERO)
	TownclockLevel.of_scene(root).update_world()
	add_child(root)
	equal(open_at(["4,0", "5,1"]), [false, false])


func test_random_edits_give_the_cells_that_a_whole_bake_gives() -> void:
	var root := yard()
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(32, 32)
	tiles.add_physics_layer()
	var source := TileSetAtlasSource.new()
	var image := Image.create_empty(192, 96, false, Image.FORMAT_RGBA8)
	image.fill(Color.WHITE)
	source.texture = ImageTexture.create_from_image(image)
	source.texture_region_size = tiles.tile_size
	tiles.add_source(source)
	source.create_tile(Vector2i(0, 0), Vector2i(5, 3))
	source.create_tile(Vector2i(5, 0))
	source.get_tile_data(Vector2i(5, 0), 0).add_collision_polygon(0)
	var rail: PackedVector2Array = [Vector2(14, -50), Vector2(16, -50), Vector2(16, 50), Vector2(14, 50)]
	source.get_tile_data(Vector2i(5, 0), 0).set_collision_polygon_points(0, 0, rail)
	root.get_node("Level").blocked.append(add(root, TileMapLayer.new(), "Props", {tile_set = tiles}))
	for index: int in 900:
		root.get_node("Ground").set_cell(Vector2i(index % 30, floori(index / 30.0)), 0, Vector2i.ZERO)
	await begin(root)
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	for turn: int in 40:
		var cell := Vector2i(dice.randi_range(5, 29), dice.randi_range(5, 29))
		var used: Array[Vector2i] = node("Props").get_used_cells()
		if turn % 4 == 3:
			node("Props").erase_cell(used[dice.randi() % used.size()])
		elif turn % 4 == 2:
			node("Rock").position = centre(cell.x, cell.y)
		else:
			node("Props").set_cell(cell, 0, Vector2i(5 * (turn % 4), 0))
		update()
		if turn % 10 == 9:
			await enter_yard()
		var whole := Cells.new(Survey.new(level))
		var differs := func(index: int) -> bool:
			var at := Vector2i(index % 30, floori(index / 30.0))
			return Townclock.can_stand("yard/%d,%d" % [at.x, at.y]) != (whole.cost_at(at) != null)
		equal(range(900).filter(differs), [])


func test_with_no_walkable_layer_the_ground_follows_the_walls_span() -> void:
	var root := yard()
	root.get_node("Level").walkable = null
	root.get_node("Walls").set_cell(Vector2i(-1, -1), 0, Vector2i.ZERO)
	await begin(root)
	post(30, 4)
	update()
	equal(open_at(["20,0", "30,4"]), [true, false])
	walls.erase_cell(Vector2i(30, 4))
	update()
	equal([open_at(["20,0"]), Array(Townclock.patches())], [[false], []])


func test_places_and_doors_come_go_and_come_back() -> void:
	await begin()
	var bench := TownclockPlace2D.new()
	bench.name = "bench"
	bench.position = centre(3, 3)
	bench.facing = "left"
	bench.add_child(Marker2D.new())
	walls.add_child(bench)
	var door := TownclockDoor2D.new()
	door.position = centre(2, 2)
	door.leads_to = "yard/well"
	level.scene_root().add_child(door)
	update()
	var door_name := String(door.name)
	await enter_yard()
	equal([node("Walls/bench").facing, node("Walls/bench").get_child_count()], ["left", 1])
	equal(Townclock.route("yard/2,2", "yard/well").length, 1.0)
	await walk_player([Vector2(2, 2)])
	near(node("Player").position, centre(8, 0))
	node("Walls/bench").queue_free()
	node(door_name).queue_free()
	update()
	equal([open_at(["bench"]), Townclock.portals(), Array(Townclock.patches())], [[false], [], []])


func test_a_door_that_is_freed_takes_the_way_back_with_it() -> void:
	var shop := yard()
	shop.get_node("Level").world = "shop"
	add(shop, TownclockDoor2D.new(), "door", {position = centre(5, 2), leads_to = "yard/door"})
	save_scene(shop, SCRATCH + "/shop.tscn")
	var root := yard()
	add(root, TownclockDoor2D.new(), "door", {position = centre(5, 2), leads_to = "shop/door"})
	await begin(root)
	node("door").hours = "09:00-17:00"
	update()
	equal(node("door").notice(), "Closed until 09:00")
	node("door").free()
	update()
	node("well").position = centre(7, 0)
	update()
	equal([Townclock.portals(), open_at(["door"])], [[], [false]])
	level.reset_world()
	equal([Townclock.portals().size(), node("door").notice()], [2, ""])


func test_a_refused_edit_is_undone_in_the_scene_and_changes_nothing() -> void:
	await begin()
	post(4, 0)
	update()
	var before := Townclock.state_hash()
	post(0, 0)
	walls.erase_cell(Vector2i(4, 0))
	walls.erase_cell(Vector2i(8, 4))
	node("well").queue_free()
	check(not level.update_world(), "Odo's schedule needs the well")
	expect_error("well")
	contains(level.last_error(), "well")
	await frames()
	equal([Townclock.state_hash(), walls.get_used_cells().size()], [before, 2])
	check(node("well") != null and walls.get_cell_source_id(Vector2i(4, 0)) == 0, "the scene is as it was")
	for cell: Vector2 in [Vector2(4, 0), Vector2(8, 4), Vector2(5, 1)]:
		post(5, 1)
		add(level.scene_root(), TownclockPlace2D.new(), "seat", {position = centre(cell.x, cell.y)})
		check(not level.update_world(), "a new place needs ground, at %s" % cell)
		expect_error("stand")


func test_a_mods_cells_stay_when_the_player_builds_beside_them() -> void:
	var edit := {"target": "worlds/yard", "cells": {"origin": [7, 4], "rows": ["#."]}}
	write(SCRATCH + "/pond/mod.json", JSON.stringify({"id": "pond", "patch": [edit]}))
	Townclock.mod_folders = [SCRATCH + "/pond"]
	await begin()
	post(7, 3)
	update()
	equal(open_at(["7,3", "7,4", "8,4"]), [false, false, true])


func test_bodies_and_the_player_are_moved_off_a_new_wall() -> void:
	var root := yard()
	var body := CharacterBody2D.new()
	body.set_script(Steerer)
	add(body, TownclockPuppet.new(), "Puppet", {movement = TownclockPuppet.Movement.STEERED})
	root.get_node("Level").default_scene = pack(body)
	await begin(root)
	var displaced: Array[String] = []
	Townclock.displaced.connect(func(id: String, _world: String) -> void: displaced.append(id))
	post(0, 0)
	post(1, 2)
	update()
	await frames(3)
	var puppet := level.puppet("odo")
	equal(displaced, ["odo"])
	near(level.position_of(puppet.body), Townclock.status("odo").position)
	equal(level.position_of(node("Player")).distance_to(Vector3(1, 2, 0)), 1.0)
	# A body that lags is built over while its entity is not.
	puppet.body.position = centre(3, 3)
	post(3, 3)
	update()
	check(puppet.resync(), "it does not replan from inside the wall")
	near(level.position_of(puppet.body), Townclock.status("odo").position)
	check(Townclock.can_stand(level.location_of(puppet.body)), "he stands on open ground")


func test_waypoints_and_doors_are_added_and_freed_in_3d() -> void:
	var root := Node3D.new()
	add(root, TownclockLevel3D.new(), "Level", {world = "cave"})
	var last: Node = null
	for x: int in 3:
		var point := add(root, TownclockWaypoint3D.new(), "p%d" % x, {position = Vector3(x * 4, 0, 0)})
		point.links.assign([last] if last else [])
		last = point
	root.get_node("p0").links.append(last)
	save_scene(root, YARD)
	open_town({include = ["worlds/*.json"]})
	await enter_yard()
	var ledge := add(level.scene_root(), TownclockWaypoint3D.new(), "ledge", {position = Vector3(8, 3, 0)})
	ledge.links.append(node("p2"))
	add(
		level.scene_root(),
		TownclockDoor3D.new(),
		"hole",
		{position = Vector3(-1, 0, 0), leads_to = "cave/ledge"}
	)
	node("p1").free()
	update()
	await enter_yard()
	update()
	check(node("p1") == null and node("ledge").links[0] == node("p2"), "the scene has the edits again")
	equal(
		[Townclock.route("cave/ledge", "cave/p0").length, Townclock.route("cave/p0", "cave/ledge").length],
		[11.0, 2.0]
	)
	level.reset_world()
	check(node("p1").links[0] == node("p0") and node("p2").links[0] == node("p1"), "p1 is linked again")
	equal(Array(Townclock.patches()), [])
