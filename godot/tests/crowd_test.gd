extends "support/crowd_case.gd"
## Bodies that walk by themselves, in 2D and in 3D, with Godot's default collision layers.

## Two bodies of the usual size touch at this distance.
const WIDTH := 0.599
const HOUSE: Array[String] = [
	".....#..........", ".....#..........", "................", ".....#..........", ".....#.........."
]


func test_those_at_one_place_spawn_apart_and_stay_still() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(FIELD, _group(8, Vector2(3, 2), Vector2(3, 2)))
		at_least(least_distance(), WIDTH, "the distance at the spawn")
		await watch(1.0)
		at_most(longest_step, 0.0, "the longest step")
		near(cell_of(body_of("npc0")), Vector2(3, 2))
		equal(clip_of("npc7"), "fish")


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
		show_yard(CORRIDOR, _group(4, Vector2(3, 1), Vector2(13, 1)))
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
			show_yard(HOUSE, _group(20, Vector2(2, 2), Vector2(12, 2)))
			await watch(6.0 / speed + 6.0)
			if speed < 600.0:
				at_most(longest_step, speed * 0.1, "the longest step")
			at_least(least_distance(), WIDTH, "the distance at the end")
			for puppet: TownclockPuppet in yard_level.puppets():
				near(cell_of(puppet.body), Vector2(12, 2), 2.5)
				equal(puppet.state, "performing")


func test_many_who_come_in_by_one_portal_are_not_flung() -> void:
	var npcs := _group(12, Vector2.ZERO, Vector2(12, 2))
	for npc: Dictionary in npcs:
		npc.schedules[0].blocks[0].at = "hut/0,0"
	var hut := {id = "hut", grid = {rows = [".."]}}
	show_yard(FIELD, npcs, {worlds = [hut], portals = [{from = "hut/1,0", to = "yard/0,2"}]})
	await watch(11.0)
	equal(yard_level.puppets().size(), 12)
	at_most(longest_step, 0.1, "the longest step")
	at_least(least_distance(), WIDTH, "the distance at the end")


func test_she_waits_for_the_player_goes_round_and_rejoins_her_day() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		for rows: Array[String] in [FIELD, CORRIDOR]:
			show_yard(rows, [walker("odo", Vector2(0, 1), Vector2(15, 1))])
			var day := Townclock.day("odo")
			# A game that has no doors need not have put her in the group.
			put_player(Vector2(3, 1), rows == FIELD)
			await watch(1.7)
			at_most(cell_of(body_of("odo")).x, 2.4, "how far he has got")
			equal([clip_of("odo"), Townclock.status("odo").state], ["idle", "walking"])
			var nearest: Array[float] = [INF]
			var note := func() -> void:
				nearest[0] = minf(nearest[0], cell_of(body_of("odo")).distance_to(cell_of(player)))
			await watch(7.5, note)
			if rows == FIELD:
				at_least(nearest[0], 0.65, "his distance from the player")
			at_most(longest_step, 0.07, "the longest step")
			near(cell_of(player), Vector2(3, 1), 0.001)
			near(cell_of(body_of("odo")), Vector2(15, 1))
			equal(Townclock.day("odo"), day)


func test_the_player_is_not_pushed_at_any_clock_speed_or_by_a_skip() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		for speed: float in [0.0, 5.0, 25.0, 100.0]:
			Townclock.minutes_per_second = speed
			show_yard(CORRIDOR, _group(5, Vector2(1, 1), Vector2(13, 1)))
			put_player(Vector2(7, 1))
			await watch(0.1)
			Townclock.skip(0.0 if speed else 3.0)
			await watch(4.0)
			near(cell_of(player), Vector2(7, 1), 0.001)
			at_least(least_distance(), WIDTH, "the distance at the end")


func test_she_is_solid_until_the_player_has_pushed_for_a_second() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(CORRIDOR, [walker("odo", Vector2(5, 1), Vector2(5, 1))])
		put_player(Vector2(3, 1))
		player.way = Vector2(3, 0)
		await watch(1.0)
		about(cell_of(player).x, 4.37, 0.05)
		await watch(1.5)
		at_least(cell_of(player).x, 6.0, "how far the player has got")
		near(cell_of(body_of("odo")), Vector2(5, 1))


func test_a_player_who_leans_on_a_walker_is_not_carried_off() -> void:
	Townclock.minutes_per_second = 0.25
	show_yard(FIELD, [walker("odo", Vector2(3, 2), Vector2(12, 2))])
	put_player(Vector2(3.1, 1))
	player.way = Vector2(0, 1)
	await watch(0.6)
	player.way = Vector2.ZERO
	var leaning := cell_of(player)
	about(leaning.y, 1.39, 0.02)
	await watch(4.0)
	near(cell_of(player), leaning, 0.001)
	at_least(cell_of(body_of("odo")).x, 5.0, "how far he has got")


func test_a_player_who_leans_on_a_body_is_not_flung_by_a_skip() -> void:
	Townclock.minutes_per_second = 0.0
	show_yard(FIELD, [walker("odo", Vector2(3, 2), Vector2(12, 2))])
	put_player(Vector2(3.1, 1))
	player.way = Vector2(0, 1)
	await watch(0.6)
	check(player.is_on_floor(), "Godot takes him for a floor")
	Townclock.skip(4.0)
	await watch(0.2)
	about(cell_of(player).x, 3.1)


func test_a_player_who_is_put_on_a_body_stays_there() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(FIELD, [walker("odo", Vector2(5, 2), Vector2(5, 2))])
		await watch(0.1)
		put_player(Vector2(5.2, 2))
		await watch(0.5)
		near(cell_of(player), Vector2(5.2, 2), 0.001)


func test_she_stands_beside_a_player_who_is_on_her_place_until_it_is_free() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(FIELD, [walker("odo", Vector2(1, 2), Vector2(5, 2))])
		put_player(Vector2(5, 2))
		await watch(5.0)
		about(cell_of(body_of("odo")).distance_to(Vector2(5, 2)), 0.9, 0.25)
		equal(clip_of("odo"), "fish")
		player.way = Vector2(3, 0)
		await watch(3.0)
		near(cell_of(body_of("odo")), Vector2(5, 2))


func test_a_skip_a_sleep_and_a_load_put_them_in_place_and_apart() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(FIELD, _group(6, Vector2(1, 2), Vector2(13, 2)))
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


func test_one_who_was_held_up_is_seen_to_reach_the_door() -> void:
	var odo := walker("odo", Vector2(0, 2), Vector2.ZERO, {at = "hut/1,0"})
	var hut := {id = "hut", grid = {rows = [".."]}}
	show_yard(FIELD, [odo], {worlds = [hut], portals = [{from = "yard/5,2", to = "hut/0,0"}]})
	put_player(Vector2(3, 2))
	var body: WeakRef = weakref(body_of("odo"))
	var last: Array[Vector2] = [Vector2.ZERO]
	var note := func() -> void: last[0] = cell_of(body.get_ref()) if body.get_ref() else last[0]
	await watch(5.0, note)
	equal([body.get_ref(), yard_level.puppet("odo")], [null, null])
	near(last[0], Vector2(5, 2), 0.4)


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


func test_nobody_bumps_into_one_who_is_hidden() -> void:
	show_yard(CORRIDOR, [walker("odo", Vector2(5, 1), Vector2(5, 1), {on_arrive = {visible = false}})])
	put_player(Vector2(3, 1))
	player.way = Vector2(4, 0)
	await watch(1.0)
	about(cell_of(player).x, 7.0, 0.1)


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
	for npc: Dictionary in _group(3, Vector2(5, 2), Vector2(5, 2)):
		Townclock.create(npc)
	await watch(0.5)
	at_least(closest, 1.25, "their distance")
	equal(body_of("npc0").find_children("*", "CollisionShape2D", false, false).size(), 1)


func _group(count: int, from: Vector2, to: Vector2) -> Array:
	return range(count).map(func(index: int) -> Dictionary: return walker("npc%d" % index, from, to))
