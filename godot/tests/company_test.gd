extends "support/crowd_case.gd"
## Talks, companions, meetings, and appearing unseen.


func test_a_talk_stops_her_where_her_body_is_and_turns_her_to_the_player() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(FIELD, [walker("odo", Vector2(0, 2), Vector2(15, 2))])
		put_player(Vector2(3, 2))
		# He is waiting for the player, and the town has him past her.
		await watch(1.75)
		var stopped := cell_of(body_of("odo"))
		check(Townclock.start_talk("odo"), "he talks")
		check(not Townclock.start_talk("odo"), "he is in a talk already")
		await watch(1.0)
		near(cell_of(body_of("odo")), stopped)
		equal([clip_of("odo"), yard_level.puppet("odo").facing], ["idle", "right"])
		Townclock.end_talk("odo")
		await watch(2.5)
		equal(clip_of("odo"), "walk")
		at_least(cell_of(body_of("odo")).x, 4.0, "how far he has got")


func test_she_turns_round_for_a_talk_with_a_body_or_without() -> void:
	for kind: bool in [false, true]:
		for has_body: bool in [false, true]:
			is_3d = kind
			show_yard(FIELD, [])
			yard_level.default_scene = yard_level.default_scene if has_body else null
			var odo := walker("odo", Vector2(0, 2), Vector2(15, 2))
			Townclock.create(odo.merged({at = location(Vector2(0, 2))}))
			put_player(Vector2(2, 0))
			await watch(1.0)
			Townclock.start_talk("odo")
			await watch(0.3)
			equal([yard_level.puppet("odo").state, yard_level.puppet("odo").facing], ["interrupted", "up"])


func test_a_block_that_refuses_a_talk_is_no_error() -> void:
	show_yard(FIELD, [walker("odo", Vector2(0, 2), Vector2(15, 2), {interrupt = "never"})])
	put_player(Vector2(3, 0))
	equal([Townclock.start_talk("odo"), Townclock.status("odo").state], [false, "walking"])


func test_wrong_calls_say_what_is_wrong_and_change_nothing() -> void:
	show_yard(FIELD, [walker("odo", Vector2(0, 2), Vector2(15, 2))])
	var before := Townclock.state_hash()
	equal([Townclock.start_talk("odo"), Townclock.recruit("odo")], [false, false])
	expect_error("townclock_player")
	put_player(Vector2(3, 0))
	equal([Townclock.start_talk("oda"), Townclock.recruit("oda")], [false, false])
	expect_error("oda")
	equal([Townclock.recruit("odo", -1.0), Townclock.recruit("odo", 1.0, NAN)], [false, false])
	expect_error("top speed")
	equal(Townclock.send_player("moon", Vector3.ZERO), false)
	expect_error("`moon` has no scene")
	equal(Townclock.state_hash(), before)


func test_a_companion_walks_while_the_player_does_and_never_blocks_her() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(CORRIDOR, [walker("odo", Vector2(0, 1), Vector2(0, 1))])
		put_player(Vector2(1, 1))
		check(Townclock.recruit("odo"), "he comes along")
		player.way = Vector2(4, 0)
		await watch(0.7)
		var clips := {}
		await watch(2.3, func() -> void: clips[[clip_of("odo"), yard_level.puppet("odo").facing]] = true)
		equal(clips.keys(), [["walk", "right"]])
		near(cell_of(body_of("odo")), cell_of(player), 2.1)
		player.way = Vector2.ZERO
		await watch(1.0)
		equal([clip_of("odo"), yard_level.puppet("player")], ["idle", null])
		player.way = Vector2(-4, 0)
		await watch(2.0)
		about(cell_of(player).x, 5.0, 0.1)
		check(Townclock.dismiss("odo"), "he is dismissed")
		player.way = Vector2.ZERO
		await watch(7.0)
		near(cell_of(body_of("odo")), Vector2(0, 1))


func test_a_player_who_strays_off_the_map_is_followed_to_its_edge() -> void:
	for kind: bool in [false, true]:
		is_3d = kind
		show_yard(FIELD, [walker("odo", Vector2(8, 2), Vector2(8, 2))])
		put_player(Vector2(2, 2))
		Townclock.recruit("odo")
		player.way = Vector2(-4, 0)
		await watch(2.0)
		at_most(cell_of(body_of("odo")).x, 2.0, "how far from the edge he is")


func test_an_entity_with_no_position_is_left_without_one() -> void:
	show_yard(FIELD, [], {entities = [{id = "player"}]})
	put_player(Vector2(3, 0))
	await watch(0.1)
	equal(Townclock.status("player").world, "")


func test_a_player_with_no_node_of_her_own_still_gets_a_puppet() -> void:
	show_yard(FIELD, [], {entities = [{id = "player", at = "yard/2,2"}]})
	await watch(0.1)
	near(cell_of(body_of("player")), Vector2(2, 2))


func test_two_who_pass_are_signalled_once() -> void:
	var ends: Array[Vector2] = [Vector2(2, 1), Vector2(12, 1)]
	var npcs := [walker("odo", ends[0], ends[1]), walker("una", ends[1], ends[0])]
	show_yard(CORRIDOR, npcs, {meet_distance = 2})
	var heard := []
	var hear := func(npc: String, other: String, what: String) -> void: heard.append([what, npc, other])
	Townclock.met.connect(hear.bind("met"))
	Townclock.parted.connect(hear.bind("parted"))
	await watch(5.0)
	equal(heard, [["met", "odo", "una"], ["parted", "odo", "una"]])


func test_one_who_would_appear_in_view_waits_until_the_camera_looks_away() -> void:
	for kind: bool in [false, true]:
		for speed: float in [1.0, 300.0]:
			is_3d = kind
			Townclock.minutes_per_second = speed
			var camera := _show_ghost()
			await frames()
			await watch(2.0)
			equal([yard_level.puppets().size(), Townclock.status("odo").world], [0, ""])
			camera.position.x += 5000.0
			await watch(0.1)
			equal([Townclock.status("odo").world, Array(Townclock.holds("odo"))], ["yard", []])


func test_she_appears_on_time_when_unseen_or_when_the_level_does_not_hide_it() -> void:
	for hides: bool in [false, true]:
		var camera := _show_ghost()
		yard_level.hides_appearances = hides
		camera.position.x += 5000.0 if hides else 0.0
		await watch(1.1)
		near(cell_of(body_of("odo")), Vector2(5, 2))


func test_she_is_not_left_held_by_a_sleep_a_load_or_a_change_of_scene() -> void:
	var load_it := func() -> void: Townclock.load_save(Townclock.save())
	var leave := func() -> void: yard_level.scene_root().free()
	for end: Callable in [Townclock.sleep_until.bind("12:00"), load_it, leave]:
		_show_ghost()
		await watch(1.5)
		equal(Townclock.holds("odo").size(), 1)
		end.call()
		await frames()
		equal([Townclock.status("odo").world, Array(Townclock.holds("odo"))], ["yard", []])


## Odo is due from nowhere at 08:01. It returns a camera that looks at the place.
func _show_ghost() -> Node:
	var odo := walker("odo", Vector2.ZERO, Vector2(5, 2), {from = "08:01"})
	odo.schedules[0].blocks[0].merge({at = "nowhere", to = "08:01"}, true)
	show_yard(FIELD, [odo])
	yard_level.hides_appearances = true
	if is_3d:
		return add(yard_level.scene_root(), Camera3D.new(), "Camera", {position = Vector3(5, 1, 9)})
	return add(yard_level.scene_root(), Camera2D.new(), "Camera", {position = centre(5, 2)})


func test_placed_puppets_are_drawn_apart_and_write_no_offset_back() -> void:
	show_yard(FIELD, [])
	yard_level.default_scene = pack(Node2D.new())
	for npc: Dictionary in group(2, Vector2(4, 2), Vector2(4, 2)):
		Townclock.create(npc.merged({at = location(Vector2(4, 2))}))
	await watch(2.0)
	at_least(cell_of(body_of("npc0")).distance_to(cell_of(body_of("npc1"))), 0.6, "the gap")
	for id: String in ["npc0", "npc1"]:
		yard_level.puppet(id).resync()
		Townclock.interrupt(id)
		await watch(0.2)
		yard_level.puppet(id).write_back()
		equal(Townclock.status(id).position, Vector3(4, 2, 0))
