extends "support/town_case.gd"
## The demo, played by its keys.

const Game := preload("res://demo/main.gd")
const STALE := "the demo's maps differ from examples/millbrook; make them anew with tools/make_maps.gd"

var _game: Game


func before_each() -> void:
	super()
	_game = load("res://demo/main.tscn").instantiate()
	add_child(_game)


func test_the_baked_town_lives_the_same_week_as_the_example() -> void:
	var example := TownclockTown.new()
	add_child(example)
	example.open(repository("examples/millbrook/town.json"))
	_game.free()
	equal(Townclock.check(), [])
	Townclock.new_game({})
	equal([Townclock.npcs(), Townclock.worlds()], [example.npcs(), example.worlds()])
	for day: int in range(1, 8):
		for town: TownclockTown in [example, Townclock]:
			town.jump("%d 00:00" % day)
			town.set_fact("bridge_out", day == 3)
		for npc: String in example.npcs():
			check(Townclock.day(npc) == example.day(npc), "%s on day %d: %s" % [npc, day, STALE])


func test_the_player_walks_through_a_door_and_back() -> void:
	_game.stage.show_world("town", Vector3(29, 19.5, 0))
	await _hold(KEY_W, "bakery")
	await _hold_until(KEY_W, func() -> bool: return _game.stage.player_position().y < 6.0)
	await _hold(KEY_S, "town")
	near(_game.stage.player_position(), Vector3(29, 18, 0), 1.0)


func test_the_shop_turns_the_player_away_until_it_opens() -> void:
	var notices: Array[String] = []
	_game.stage.refused.connect(notices.append)
	_game.stage.show_world("town", Vector3(12, 19.5, 0))
	await _hold_until(KEY_W, func() -> bool: return not notices.is_empty())
	equal([notices, _game.stage.level.world_id()], [["Closed until 09:00"], "town"])
	Townclock.advance("1 09:00")
	await until(func() -> bool: return _game.stage.level.world_id() == "shop", "the door opens")


func test_the_player_waits_on_the_pier_and_takes_the_ferry() -> void:
	var notices: Array[String] = []
	_game.stage.refused.connect(notices.append)
	_game.stage.show_world("town", Vector3(21.5, 42, 0))
	await _hold_until(KEY_D, func() -> bool: return not notices.is_empty())
	equal(notices, ["Next departure: 08:00"])
	Townclock.advance("1 08:00:05")
	await until(func() -> bool: return _game.stage.level.world_id() == "isle", "the ferry leaves")
	equal(Townclock.date(Townclock.now()).time, "08:20")
	near(_game.stage.player_position(), Vector3(13, 3, 0))


func test_the_player_walks_into_the_mine_and_down_it() -> void:
	_game.stage.show_world("town", Vector3(57, 7, 0))
	await _hold(KEY_W, "mine")
	await _hold_until(KEY_W, func() -> bool: return _game.stage.player_position().z < -7.9)
	await _hold_until(KEY_A, func() -> bool: return _game.stage.player_position().x < -2.8)
	await _hold_until(KEY_W, func() -> bool: return _game.stage.player_position().z < -13.0)
	near(_game.stage.player_position(), Vector3(-3, -6, -13), 0.3)


func test_following_a_villager_from_bed_to_work_crosses_three_scenes() -> void:
	Townclock.advance("1 06:00")
	_game.stage.show_world("cottage", Vector3(2, 1, 0))
	_press(KEY_F)
	equal([_game.followed, Townclock.status("bram").activity], ["bram", "sleep"])
	var worlds: Array[String] = []
	for _each: int in 80:
		Townclock.skip(3.0)
		await frames()
		if _game.stage.level.world_id() not in worlds:
			worlds.append(_game.stage.level.world_id())
	equal(worlds, ["cottage", "town", "mine"])
	near(_game.stage.level.puppet("bram").body.position, Vector3(1, -7, -25))


func test_talking_stops_a_walker_until_the_talk_ends() -> void:
	Townclock.advance(mid_commute(Townclock))
	var met := Townclock.status("bram").position
	_game.stage.show_world("town", met)
	await frames()
	_press(KEY_E)
	Townclock.skip(5.0)
	equal([Townclock.status("bram").position, Townclock.field("bram", "met_player")], [met, true])
	_press(KEY_E)
	Townclock.skip(1.0)
	check(Townclock.status("bram").position != met, "he walks on")


func test_a_companion_follows_into_the_bakery_outlives_a_load_and_goes_home() -> void:
	await _recruit_bram()
	_game.stage.show_world("town", Vector3(29, 19.5, 0))
	await run_clock(6.0)
	await _hold(KEY_W, "bakery")
	await _hold_until(KEY_W, func() -> bool: return _game.stage.player_position().y < 5.0)
	_press(KEY_F5)
	Townclock.new_game({})
	_press(KEY_F9)
	await run_clock(2.0)
	var bakery := _game.stage.level
	near(bakery.position_of(bakery.puppet("bram").body), _game.stage.player_position(), 2.0)
	_press(KEY_C)
	Townclock.skip(90.0)
	equal([Townclock.status("bram").world, Array(Townclock.companions())], ["mine", []])


func test_a_companion_takes_the_ferry_with_the_player() -> void:
	await _recruit_bram()
	_game.stage.show_world("town", Vector3(21.5, 42, 0))
	await _hold_until(KEY_D, func() -> bool: return _game.stage.player_position().x > 22.6)
	var pier: Node = _game.stage.level.scene_root().find_child("ferry_pier")
	Townclock.advance(pier.times().opens + 5000)
	await until(func() -> bool: return _game.stage.level.world_id() == "isle", "the ferry leaves")
	await frames(5)
	near(Townclock.position_in("bram", "isle"), _game.stage.player_position(), 1.5)


func test_the_dog_follows_pip_and_two_who_meet_face_each_other_and_speak() -> void:
	Townclock.advance("1 07:50")
	while Townclock.status("biscuit").world != "town":
		Townclock.skip(1.0)
	await run_clock(2.0)
	var village := _game.stage.level
	var dog := village.puppet("biscuit")
	near(village.position_of(dog.body), village.position_of(village.puppet("pip").body), 2.0)
	equal(dog.animator.sprite_frames.resource_path, "res://demo/art/dog.tres")
	contains(dog.animator.animation, "walk_")
	Townclock.advance("1 11:39")
	await run_clock(2.0)
	var facings := [village.puppet("greta").facing, village.puppet("anselm").facing]
	facings.sort()
	check(facings in [["left", "right"], ["down", "up"]], "they face each other: %s" % [facings])
	var bubbles := _game.hud.find_children("*", "Label", true, false)
	check(bubbles.any(func(label: Label) -> bool: return "my pot" in label.text), "Greta speaks")


func test_a_villager_stops_the_player_in_the_village_and_in_the_mine() -> void:
	Townclock.advance("1 10:00")
	for npc: String in ["tobias", "bram"]:
		var status := Townclock.status(npc)
		_game.stage.show_world(status.world, status.position + Vector3(0.9, 0, 0))
		await frames()
		_send(KEY_A, true)
		await frames(30)
		_send(KEY_A, false)
		var apart := _game.stage.player_position().distance_to(status.position)
		check(apart > 0.55 and apart < 0.7, "%s is %f away" % [npc, apart])


func test_a_dropped_item_is_found_again_after_a_nights_sleep_elsewhere() -> void:
	_game.stage.show_world("town", Vector3(30, 6, 0))
	_press(KEY_E)
	equal(Townclock.inventory(Game.PLAYER), PackedStringArray(["kite"]))
	_game.stage.show_world("mill", Vector3(5, 3, 0))
	_press(KEY_Q)
	await until(func() -> bool: return Townclock.status("kite").position.y > 3.3, "it slides")
	_game.stage.show_world("hut", Vector3(4, 2, 0))
	var left_at := Townclock.status("kite").position
	_press(KEY_Z)
	equal(Townclock.format_moment(Townclock.now()), "1 06:00")
	_game.stage.show_world("mill", Vector3(5, 3, 0))
	near(_game.stage.level.position_of(_game.stage.level.puppet("kite").body), left_at)


func test_the_map_has_moving_dots_from_indoors() -> void:
	Townclock.advance(mid_commute(Townclock))
	_game.stage.show_world("bakery", Vector3(3, 5, 0))
	_press(KEY_M)
	var before: Dictionary = _game.hud.map.dots()
	Townclock.skip(1.0)
	await frames()
	check(_game.hud.map.visible and "mira" not in before, "those indoors have no dot")
	check(_game.hud.map.dots().bram != before.bram, "Bram's dot moves")


func test_saving_and_loading_in_mid_walk_restores_the_scene() -> void:
	Townclock.advance(mid_commute(Townclock))
	await frames()
	var walker: Vector2 = _game.stage.level.puppet("bram").body.position
	_press(KEY_F5)
	_game.stage.show_world("tavern", Vector3(4, 6, 0))
	Townclock.advance("1 20:00")
	_press(KEY_F9)
	await frames()
	near(_game.stage.level.puppet("bram").body.position, walker)
	equal(_game.stage.level.puppet("bram").state, "walking")


func test_a_save_with_the_player_in_fields_puts_her_where_she_was() -> void:
	Townclock.new_game({})
	Townclock.create({id = "player", state = {world = "tavern", x = 4.0, y = 6.0, z = 0.0}})
	var file := FileAccess.open(_game.SAVE, FileAccess.WRITE)
	file.store_buffer(Townclock.save())
	file.close()
	_press(KEY_F9)
	await frames()
	equal(_game.stage.level.world_id(), "tavern")
	near(_game.stage.player_position(), Vector3(4, 6, 0))


func test_a_fence_stops_the_player_and_outlives_a_load() -> void:
	_game.stage.show_world("town", Vector3(29, 5, 0))
	_press(KEY_B)
	_press(KEY_F5)
	_press(KEY_B)
	check(Townclock.can_stand("town/29,6"), "the second press takes the post down")
	_press(KEY_F9)
	await frames()
	equal(_game.stage.level.scene_root().get_node("Fences").get_used_cells(), [Vector2i(29, 6)])
	_send(KEY_S, true)
	await frames(30)
	_send(KEY_S, false)
	check(_game.stage.player_position().y < 5.5, "the player is stopped")


func test_a_villager_works_in_a_new_barn_which_outlives_a_load_and_can_be_pulled_down() -> void:
	_game.stage.show_world("town", Vector3(24, 8, 0))
	_press(KEY_N)
	await _hold(KEY_W, "barn")
	Townclock.advance("1 10:00")
	_press(KEY_F5)
	Townclock.new_game({})
	_press(KEY_F9)
	await frames()
	equal(
		[_game.stage.level.world_id(), _game.stage.level.puppet("hester").status().activity],
		["barn", "thresh"]
	)
	await _hold_until(KEY_W, func() -> bool: return _game.stage.player_position().y < 4.0)
	await _hold(KEY_S, "town")
	check(_game.stage.level.scene_root().has_node("barn"), "the barn stands in the village")
	_press(KEY_N)
	equal([Townclock.status("hester").world, Array(Townclock.patches())], ["town", []])


func _recruit_bram() -> void:
	Townclock.advance(mid_commute(Townclock))
	_game.stage.show_world("town", Townclock.status("bram").position)
	await frames()
	_press(KEY_C)
	equal(Array(Townclock.companions()), ["bram"])


func _send(key: Key, is_pressed: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func _press(key: Key) -> void:
	_send(key, true)
	_send(key, false)


func _hold_until(key: Key, holds: Callable) -> void:
	_send(key, true)
	await until(holds, "the player gets there")
	_send(key, false)


func _hold(key: Key, world: String) -> void:
	await _hold_until(key, func() -> bool: return _game.stage.level.world_id() == world)
