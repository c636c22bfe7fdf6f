extends "support/crowd_case.gd"
## Bodies that walk by themselves, in 2D and in 3D, with Godot's default collision layers.

const HOUSE: Array[String] = [
	".....#..........", ".....#..........", "................", ".....#..........", ".....#.........."
]


func test_those_at_one_place_spawn_apart_and_stay_still() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(FIELD, group(8, Vector2(3, 2), Vector2(3, 2)))
		at_least(least_distance(), WIDTH, "the distance at the spawn")
		await watch(1.0)
		at_most(longest_step, 0.0, "the longest step")
		near(cell_of(body_of("npc0")), Vector2(3, 2))
		equal(clip_of("npc7"), "fish")


func test_those_who_find_no_room_in_a_nook_stand_round_the_corner_and_go_on() -> void:
	var rows: Array[String] = ["..#.....", "#.#.....", "#.......", "###....."]
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(rows, group(8, Vector2(0, 0), Vector2(6, 2)))
		at_least(least_distance(), WIDTH, "the distance at the spawn")
		await watch(9.0)
		for puppet: TownclockPuppet in yard_level.puppets():
			near(cell_of(puppet.body), Vector2(6, 2), 2.0)
		show_yard(rows, group(8, Vector2(6, 2), Vector2(0, 0)))
		await watch(15.0)
		longest_step = 0.0
		await watch(1.0)
		at_most(longest_step, 0.0, "the longest step at the end")
		at_least(least_distance(), WIDTH, "the distance at the end")


func test_two_pass_head_on_in_a_corridor_without_touching() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		var ends: Array[Vector2] = [Vector2(2, 1), Vector2(12, 1)]
		show_yard(CORRIDOR, [walker("odo", ends[0], ends[1]), walker("una", ends[1], ends[0])])
		await watch(5.5)
		at_least(closest, WIDTH, "their distance")
		at_most(longest_step, 0.07, "the longest step")
		near(cell_of(body_of("odo")), ends[1])
		near(cell_of(body_of("una")), ends[0])


func test_a_walker_gets_past_one_who_stands_in_a_corridor_and_round_one_in_the_open() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		for rows: Array[String] in [CORRIDOR, FIELD]:
			var una := walker("una", Vector2(5, 1), Vector2(5, 1))
			show_yard(rows, [walker("odo", Vector2(2, 1), Vector2(8, 1)), una])
			await watch(3.5)
			at_least(closest, WIDTH if rows == FIELD else 0.3, "their distance")
			near(cell_of(body_of("odo")), Vector2(8, 1))
			near(cell_of(body_of("una")), Vector2(5, 1))


func test_those_on_one_route_go_in_file_down_a_corridor() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(CORRIDOR, group(4, Vector2(3, 1), Vector2(13, 1)))
		await watch(2.0)
		closest = INF
		await watch(2.5)
		at_least(closest, WIDTH, "their distance")
		await watch(4.0)
		at_least(least_distance(), WIDTH, "their distance at the end")


func test_twenty_leave_by_one_door_at_any_clock_speed() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		for speed: float in [1.0, 10.0, 600.0]:
			Townclock.minutes_per_second = speed
			show_yard(HOUSE, group(20, Vector2(2, 2), Vector2(12, 2)))
			await watch(6.0 / speed + 6.0)
			if speed < 600.0:
				at_most(longest_step, speed * 0.1, "the longest step")
			at_least(least_distance(), WIDTH, "the distance at the end")
			for puppet: TownclockPuppet in yard_level.puppets():
				near(cell_of(puppet.body), Vector2(12, 2), 2.5)
				equal(puppet.state, "performing")


func test_many_who_come_in_by_one_portal_are_not_flung() -> void:
	var npcs := group(12, Vector2.ZERO, Vector2(12, 2))
	for npc: Dictionary in npcs:
		npc.schedules[0].blocks[0].at = "hut/0,0"
	var hut := {id = "hut", grid = {rows = [".."]}}
	show_yard(FIELD, npcs, {worlds = [hut], portals = [{from = "hut/1,0", to = "yard/0,2"}]})
	await watch(11.0)
	equal(yard_level.puppets().size(), 12)
	at_most(longest_step, 0.1, "the longest step")
	at_least(least_distance(), WIDTH, "the distance at the end")


func test_a_skip_a_sleep_and_a_load_put_them_in_place_and_apart() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(FIELD, group(6, Vector2(1, 2), Vector2(13, 2)))
		var saved := Townclock.save()
		var cuts := [
			[Townclock.skip.bind(3.0), 7],
			[Townclock.sleep_until.bind("12:00"), 13],
			[Townclock.load_save.bind(saved), 1],
		]
		for cut: Array in cuts:
			await frames(20)
			cut[0].call()
			await frames(2)
			at_least(least_distance(), WIDTH, "their distance")
			for puppet: TownclockPuppet in yard_level.puppets():
				near(cell_of(puppet.body), Vector2(cut[1], 2), 1.3)


func test_she_walks_just_while_she_moves() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(FIELD, [walker("odo", Vector2(5, 2), Vector2(1, 2))])
		await watch(1.0)
		equal([clip_of("odo"), yard_level.puppet("odo").facing], ["walk", "left"])
		about(body_of("odo").velocity.x, -2.0 if is_3d else -64.0, 0.1)
		if is_3d:
			near(-body_of("odo").basis.z, Vector3.LEFT)
		await frames(15)
		equal(clip_of("odo"), "idle")
		await watch(1.2)
		equal(clip_of("odo"), "fish")


func test_the_game_leads_one_who_is_held_and_she_goes_on_from_there() -> void:
	show_yard(FIELD, [walker("odo", Vector2(0, 2), Vector2(6, 2))])
	Townclock.interrupt("odo")
	await watch(0.1)
	await watch(0.5, func() -> void: body_of("odo").position.y += 32.0 / 30.0)
	equal([clip_of("odo"), yard_level.puppet("odo").facing], ["walk", "down"])
	await watch(0.2)
	near(Townclock.status("odo").position, Vector3(0, 3, 0))
	equal(clip_of("odo"), "idle")
	Townclock.release("odo")
	await watch(4.0)
	near(cell_of(body_of("odo")), Vector2(6, 2))


func test_a_thing_in_the_street_is_not_kicked_along() -> void:
	var ball := RigidBody2D.new()
	ball.gravity_scale = 0.0
	add(ball, CollisionShape2D.new(), "Shape", {shape = CircleShape2D.new()})
	ResourceSaver.save(pack(ball), SCRATCH + "/ball.tscn")
	var thing := {id = "ball", at = "yard/4,2", meta = {scene = SCRATCH + "/ball.tscn"}}
	show_yard(FIELD, [walker("odo", Vector2(2, 2), Vector2(7, 2))], {entities = [thing]})
	await watch(3.0)
	near(Townclock.status("ball").position, Vector3(4, 2, 0))
	near(cell_of(body_of("odo")), Vector2(7, 2))


func test_bodies_with_shapes_of_their_own_stand_as_far_apart_as_those_need() -> void:
	show_yard(FIELD, [])
	var root := TownclockBody2D.new()
	add(root, CollisionShape2D.new(), "Shape", {shape = CircleShape2D.new()}).shape.radius = 20.0
	yard_level.default_scene = pack(root)
	for npc: Dictionary in group(3, Vector2(5, 2), Vector2(5, 2)):
		Townclock.create(npc)
	await watch(0.5)
	at_least(closest, 1.25, "their distance")
	equal(body_of("npc0").find_children("*", "CollisionShape2D", false, false).size(), 1)


func test_she_sits_on_a_chair_that_has_a_collision_shape() -> void:
	var root := yard()
	root.get_node("Rock").position = centre(5, 2)
	root.get_node("well").position = centre(5, 2)
	root.get_node("well").solid = true
	root.get_node("Level").default_scene = body_scene()
	await begin(root)
	Townclock.jump("1 08:00")
	await run_clock(9.0)
	near(level.puppet("odo").body.global_position, centre(5, 2))
	Townclock.advance("1 20:00")
	await run_clock(9.0)
	near(level.puppet("odo").body.global_position, centre(0, 0))


func test_on_isometric_and_hexagonal_tiles_they_pass_and_stand_apart() -> void:
	for shape: int in [TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_SHAPE_HEXAGON]:
		var root := bare_scene(false)
		yard_level = root.get_node("Level")
		yard_level.default_scene = body_scene()
		yard_level.walkable = add_layer(root, "Ground", Rect2i(0, 0, 8, 8))
		yard_level.walkable.tile_set = yard_level.walkable.tile_set.duplicate(true)
		yard_level.walkable.tile_set.tile_shape = shape
		var npcs := group(2, Vector2(1, 3), Vector2(6, 3)) + [walker("una", Vector2(6, 3), Vector2(1, 3))]
		bake_and_open(root, npcs)
		Townclock.jump("1 08:00")
		add_child(root)
		await watch(7.0)
		near(cell_of(body_of("una")), Vector2(1, 3))
		var apart: float = body_of("npc0").position.distance_to(body_of("npc1").position)
		at_least(apart, body_of("npc0").get_child(-1).shape.radius * 2.0, "their distance in pixels")


func test_in_a_network_they_step_aside_neither_into_a_wall_nor_off_the_floor() -> void:
	is_3d = true
	var root := bare_scene(true)
	yard_level = root.get_node("Level")
	yard_level.default_scene = body_scene()
	add_box(root, "Ledge", Vector3(12, 1, 1), Vector3(4, -0.5, 0))
	add_box(root, "Wall", Vector3(12, 3, 1), Vector3(4, 1, 1))
	var west := add(root, TownclockWaypoint3D.new(), "west")
	add(root, TownclockWaypoint3D.new(), "east", {position = Vector3(8, 0, 0)}).links.append(west)
	bake_and_open(root, group(5, Vector2(0, 0), Vector2(8, 0)))
	Townclock.jump("1 08:00")
	add_child(root)
	await watch(0.5)
	var widest: Array[float] = [0.0]
	var note := func() -> void:
		for puppet: TownclockPuppet in yard_level.puppets():
			widest[0] = maxf(widest[0], absf(puppet.body.position.z))
	await watch(8.0, note)
	at_most(widest[0], 0.5, "the furthest step aside")
	at_least(least_distance(), WIDTH, "their distance at the end")


func test_a_crowd_among_corners_comes_to_rest_apart() -> void:
	var rows: Array[String] = [
		"....#.......", "....#..##...", ".......##...", "....#.......", "##.####.####", "............"
	]
	var by_corners: Array[Vector2] = [Vector2(1, 3), Vector2(3, 1), Vector2(7, 4), Vector2(5, 1), Vector2(9, 3)]
	Townclock.minutes_per_second = 3.0
	for kind: bool in [false, true]:
		is_3d = kind
		var make := func(index: int) -> Dictionary:
			return walker("npc%d" % index, by_corners[index % 3], by_corners[index % 5])
		show_yard(rows, range(15).map(make))
		put_player(Vector2(5, 2))
		await watch(8.0)
		longest_step = 0.0
		await watch(1.0)
		at_most(longest_step, 0.0, "the longest step at the end")
		at_least(least_distance(), WIDTH, "the distance at the end")
		near(cell_of(player), Vector2(5, 2), 0.001)
