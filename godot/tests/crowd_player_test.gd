extends "support/crowd_case.gd"
## Bodies that walk by themselves, and a player with Godot's default settings.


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
			show_yard(CORRIDOR, group(5, Vector2(1, 1), Vector2(13, 1)))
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


func test_nobody_bumps_into_one_who_is_hidden() -> void:
	show_yard(CORRIDOR, [walker("odo", Vector2(5, 1), Vector2(5, 1), {on_arrive = {visible = false}})])
	put_player(Vector2(3, 1))
	player.way = Vector2(4, 0)
	await watch(1.0)
	about(cell_of(player).x, 7.0, 0.1)


func test_a_body_that_waits_is_not_left_in_a_new_wall() -> void:
	var root := yard()
	root.get_node("Level").default_scene = body_scene()
	root.get_node("Player").position = centre(3, 0)
	await begin(root)
	yard_level = level
	Townclock.jump("1 08:00")
	await watch(2.9)
	about(cell_of(body_of("odo")).x, 2.1, 0.2)
	post(2, 0)
	update()
	await frames()
	await watch(8.0)
	near(cell_of(body_of("odo")), Vector2(8, 0))


func test_the_game_may_free_a_body_or_the_player_at_any_time() -> void:
	show_yard(CORRIDOR, group(3, Vector2(1, 1), Vector2(9, 1)))
	put_player(Vector2(1.2, 1))
	await watch(0.3)
	body_of("npc0").free()
	player.free()
	Townclock.remove("npc1")
	await watch(5.0)
	near(cell_of(body_of("npc2")), Vector2(9, 1))
