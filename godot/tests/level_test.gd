extends "support/town_case.gd"
## Levels and their puppets.


func test_entering_25_minutes_into_a_walk_puts_the_puppet_where_the_cli_says() -> void:
	var is_walk_home := func(step: Dictionary) -> bool:
		return step.state == "walking" and step.from.world == "mine" and step.to.world != "mine"
	Townclock.advance(Townclock.day("bram").filter(is_walk_home)[0].start)
	Townclock.skip(25.0)
	var script := '{"op": "jump", "to": "%s"}\n{"op": "where", "id": "bram"}'
	write(SCRATCH + "/where.jsonl", script % Townclock.format_moment(Townclock.now()))
	var paths := [DEMO, SCRATCH + "/where.jsonl"].map(ProjectSettings.globalize_path)
	var said: Dictionary = cli(["run", paths[0], paths[1]])[1]
	equal([said.state, said.world], ["walking", "town"])
	var puppet := enter("town").puppet("bram")
	near(
		puppet.body.global_position, (Vector2(said.position[0], said.position[1]) + Vector2(0.5, 0.5)) * 16.0
	)
	equal(puppet.facing, said.facing)
	check(puppet.animator.animation.begins_with("walk_"), "he is already walking")


func test_200_scene_changes_leak_no_nodes() -> void:
	Townclock.advance("1 06:00")
	var counts: Array[Array] = []
	var spawns := 0
	for change: int in 204:
		if change in [4, 203]:
			get_tree().unload_current_scene()
			await frames(3)
			counts.append(
				[get_tree().get_node_count(), Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)]
			)
			counts[-1].append(Townclock.spawned.get_connections().size())
			equal(Townclock.puppet_ids("town"), PackedStringArray())
		get_tree().change_scene_to_file(
			"res://demo/maps/%s.tscn" % ["town", "tavern", "mine", "town"][change % 4]
		)
		await get_tree().scene_changed
		Townclock.skip(7.0)
		await frames(1)
		spawns += TownclockLevel.of_scene(get_tree().current_scene).puppets().size()
	get_tree().unload_current_scene()
	equal(counts[1], counts[0])
	check(spawns > 400, "the scenes had puppets: %d" % spawns)


func test_a_shop_loaded_at_noon_is_open_and_closes_on_time() -> void:
	Townclock.advance("1 11:55")
	Townclock.deliver_events()
	var board := enter("shop").scene_root().get_node("Sign")
	check(board.is_on, "the shop is open")
	Townclock.advance("1 12:01")
	await frames()
	check(not board.is_on, "the shop has closed for lunch")


func test_a_scene_that_replaces_its_twin_takes_over_before_that_is_freed() -> void:
	Townclock.advance("1 10:00")
	enter("shop").scene_root().queue_free()
	var level := enter("shop")
	await frames()
	check(level.scene_root().get_node("Sign").is_on, "the shop is open")
	check(level.puppet("tobias") != null, "the shopkeeper is there")


func test_puppets_come_from_their_own_scenes_and_leave_by_the_door() -> void:
	Townclock.advance("1 09:00")
	var level := enter("bakery")
	var body := level.puppet("mira").body
	equal(body.scene_file_path, "res://demo/cast/mira.tscn")
	Townclock.set_override("mira", "quest", {at = "town/ford"})
	Townclock.skip(20.0)
	await frames(3)
	check(level.puppet("mira") == null and not is_instance_valid(body), "she has gone")


func test_a_scene_named_in_meta_wins_and_a_missing_one_is_an_error_with_a_stand_in() -> void:
	var things := [
		{id = "kite", at = "lane/1,0", meta = {scene = "res://demo/cast/kite.tscn"}},
		{id = "ghost", at = "lane/2,0", meta = {scene = "res://nowhere.tscn"}},
	]
	open_lane({entities = things})
	var level := lane_scene()
	add_child(level.scene_root())
	expect_error("the scene of `ghost` does not exist")
	check(level.puppet("kite").body is RigidBody2D, "the kite has its scene")
	near(level.puppet("ghost").body.position, Vector2(80, 16))


func test_a_meta_that_names_something_other_than_a_scene_is_an_error() -> void:
	open_lane()
	var level := lane_scene()
	add_child(level.scene_root())
	for slip: Array in [["res://tests/run.gd", "is not a scene"], [3, "does not exist"]]:
		var id := Townclock.create({at = "lane/1,0", meta = {scene = slip[0]}})
		await frames()
		expect_error(slip[1])
		check(level.puppet(id) != null, "it has a stand-in")


func test_a_call_that_no_node_of_its_group_answers_is_warned_of_once() -> void:
	open_lane()
	add_to_group("stall")
	var calls := [{group = "stall", method = "opne"}, {group = "elsewhere", method = "open"}]
	for at: String in ["lane/1,0", "lane/2,0"]:
		Townclock.set_override("odo", "quest", {at = at, on_arrive = {call = calls}})
		Townclock.skip(5.0)
		Townclock.clear_override("odo", "quest")
	await frames()
	var found := errors.take()
	equal(found.size(), 1)
	contains(found[0], "no node in the group `stall` has a method `opne`")


func test_animations_follow_facing_and_the_schedule_on_sprites_and_players() -> void:
	Townclock.advance("1 02:00")
	equal(enter("cottage").puppet("ines").animator.animation, &"sleep")
	Townclock.advance("1 11:00")
	var miner := enter("mine").puppet("bram")
	equal(miner.animator.current_animation, &"dig")
	near(miner.body.global_position, Vector3(1, -7, -25))
	near(-miner.body.basis.z, Vector3.FORWARD)


func test_a_sprite_is_mirrored_to_walk_left_and_plays_its_activity() -> void:
	open_lane()
	Townclock.advance("1 08:10")
	var level := lane_scene({default_scene = load("res://demo/cast/figure.tscn")})
	add_child(level.scene_root())
	var sprite: AnimatedSprite2D = level.puppet("odo").body
	for moment: Array in [
		["1 08:11", &"walk_side", false], ["1 09:00", &"fish", false], ["1 20:10", &"walk_side", true]
	]:
		Townclock.advance(moment[0])
		await frames()
		equal([sprite.animation, sprite.flip_h], moment.slice(1))


func test_nobody_walks_on_the_spot_with_the_clock_stopped_or_with_no_idle_animation() -> void:
	open_lane()
	var figure := AnimatedSprite2D.new()
	figure.speed_scale = 2.0
	figure.sprite_frames = SpriteFrames.new()
	figure.sprite_frames.add_animation("walk")
	for _each: int in 2:
		figure.sprite_frames.add_frame("walk", PlaceholderTexture2D.new())
	Townclock.advance("1 08:10")
	var level := lane_scene({default_scene = pack(figure)})
	add_child(level.scene_root())
	var sprite: AnimatedSprite2D = level.puppet("odo").body
	await until(func() -> bool: return sprite.get_playing_speed() == 0.0, "he stops in mid-stride")
	Townclock.paused = false
	await frames(3)
	equal(sprite.get_playing_speed(), 2.0)
	for moment: Array in [["1 09:00", 0.0], ["1 20:10", 2.0]]:
		Townclock.advance(moment[0])
		await frames()
		equal(sprite.get_playing_speed(), moment[1])


func test_hooks_hide_a_puppet_and_give_it_lines() -> void:
	open_lane()
	var level := lane_scene()
	add_child(level.scene_root())
	var lines: Array[String] = []
	level.puppet("odo").said.connect(lines.append)
	Townclock.set_override("odo", "quest", {at = "lane/2,0", on_arrive = {visible = false, say = "Boo"}})
	Townclock.skip(3.0)
	await frames()
	equal([level.puppet("odo").body.visible, lines], [false, ["Boo"]])


func test_with_a_focus_only_those_near_it_have_puppets() -> void:
	open_lane()
	var level := lane_scene({radius = 5.0})
	level.focus = add(level.scene_root(), Node2D.new(), "Player", {position = Vector2(20 * 32, 16)})
	add_child(level.scene_root())
	equal([level.puppet("odo"), Townclock.dots("lane").ids], [null, PackedStringArray(["odo"])])
	level.focus.position.x = 3 * 32
	await frames(3)
	check(level.puppet("odo") != null, "he is near now")


func test_a_body_that_the_game_frees_is_forgotten() -> void:
	var level := enter("cottage")
	level.puppet("ines").body.free()
	Townclock.advance("1 10:00")
	await frames()
	equal(level.puppet("ines"), null)


func test_a_scene_that_is_kept_out_of_the_tree_comes_back_with_one_body_each() -> void:
	open_lane()
	var level := lane_scene()
	var root := level.scene_root()
	var gone: Array[String] = []
	level.puppet_despawned.connect(func(puppet: TownclockPuppet) -> void: gone.append(puppet.id))
	add_child(root)
	var children := root.get_child_count()
	for wait: int in [0, 2]:
		remove_child(root)
		await frames(wait)
		add_child(root)
		await frames(3)
		equal([root.get_child_count(), level.puppets().size()], [children, 1])
	equal(gone, ["odo", "odo"])


func test_a_node_with_no_position_has_no_location() -> void:
	var level := enter("town")
	for node: Node in [null, level]:
		equal(level.location_of(node), "")
		expect_error("has no position")


func test_a_level_of_an_unknown_world_says_so_once() -> void:
	add_child(lane_scene().scene_root())
	await frames(4)
	var found := errors.take()
	equal(found.size(), 1)
	contains(found[0], "unknown world `lane`")
