extends "support/town_case.gd"
## The clock, signals, saves, reloading and the overlay.

var _heard: Array = []


func test_the_clock_runs_at_its_speed_and_stops_when_paused() -> void:
	Townclock.minutes_per_second = 2.0
	Townclock.waits_for_level = false
	Townclock.paused = false
	for _each: int in 7:
		Townclock._process(1.0 / 7.0)
	check(absi(Townclock.now() - 120_000) <= 1, "a second is two minutes: %d" % Townclock.now())
	get_tree().paused = true
	var before := Townclock.now()
	await frames()
	get_tree().paused = false
	Townclock.paused = true
	await frames()
	equal(Townclock.now(), before)


func test_sleeping_wakes_at_the_next_such_time_and_signals_the_new_day() -> void:
	Townclock.skip(22 * 60)
	Townclock.day_changed.connect(_hear)
	Townclock.sleep_until("06:00")
	await frames()
	equal(Townclock.format_moment(Townclock.now()), "2 06:00")
	equal([_heard.size(), _heard[0].weekday, _heard[0].time], [1, "Tue", "06:00"])


func test_events_become_signals_in_order() -> void:
	open_lane({facts = {alarm = false}, story = [{id = "raid", when = {alarm = true}, say = "Run!"}]})
	Townclock.follow("odo")
	Townclock.deliver_events()
	Townclock.block_started.connect(_hear_two.bind("started"))
	Townclock.block_arrived.connect(_hear_two.bind("arrived"))
	Townclock.blocked.connect(_hear_two.bind("blocked"))
	Townclock.story_fired.connect(_hear_two.bind("story"))
	Townclock.advance("1 09:00")
	Townclock.set_fact("alarm", true)
	Townclock.block("lane/5,0")
	Townclock.advance("1 20:01")
	await frames()
	Townclock.follow("odo", false)
	equal(_heard.slice(0, 3), ["started odo 08:00", "arrived odo 08:00", "story raid Run!"])
	check("blocked odo 20:00" in _heard, "he is blocked: %s" % [_heard])


func test_a_load_signals_its_holds_and_the_groups_that_it_leaves_with_no_call() -> void:
	var ring := {group = "bells", method = "ring", once = false}
	open_lane({facts = {alarm = false}, story = [{id = "raid", when = {alarm = true}, call = ring}]})
	Townclock.interrupt("odo", "talk", -1, false, 30)
	var saved := Townclock.save()
	Townclock.set_fact("alarm", true)
	Townclock.deliver_events()
	Townclock.held.connect(_hear_two.bind("held"))
	Townclock.hold_expired.connect(_hear_two.bind("expired"))
	Townclock.group_reset.connect(_hear)
	Townclock.load_save(saved)
	Townclock.skip(31)
	await frames()
	equal(_heard, ["held odo talk", "bells", "expired odo talk"])


func test_a_save_in_mid_walk_loads_to_the_same_step() -> void:
	open_lane()
	var level := lane_scene()
	add_child(level.scene_root())
	Townclock.advance("1 08:12:30")
	var saved := [Townclock.save(), Townclock.state_hash(), Townclock.snapshot()]
	for back: Callable in [Townclock.load_save.bind(saved[0]), Townclock.restore.bind(saved[2])]:
		Townclock.advance("2 12:00")
		back.call()
		await frames()
		equal(Townclock.state_hash(), saved[1])
		near(level.puppet("odo").body.position, Vector2(13 * 32, 16))


func test_a_new_game_takes_a_seed_and_facts() -> void:
	var plain := Townclock.state_hash()
	Townclock.new_game({seed = 99, facts = {weather = "rain"}})
	equal(Townclock.fact("weather"), "rain")
	Townclock.new_game({})
	equal(Townclock.state_hash(), plain)


func test_a_recording_replays_on_the_command_line() -> void:
	Townclock.start_recording()
	Townclock.skip(600.0)
	Townclock.interrupt("mira")
	Townclock.skip(30.0)
	Townclock.load_save(Townclock.save())
	Townclock.interrupt("mira")
	write(SCRATCH + "/bug.jsonl", Townclock.stop_recording())
	var paths := [DEMO, SCRATCH + "/bug.jsonl"].map(ProjectSettings.globalize_path)
	equal(cli(["run", paths[0], paths[1]])[-1].hash, Townclock.state_hash())


func test_an_edit_reloads_in_mid_walk_and_a_broken_one_keeps_the_last_good_town() -> void:
	open_lane()
	var level := lane_scene()
	add_child(level.scene_root())
	Townclock.advance("1 08:10")
	Townclock.hot_reload = true
	Townclock.reloaded.connect(_hear)
	var text := FileAccess.get_file_as_string(Townclock.town_file())
	write(Townclock.town_file(), text.replace("lane/39,0", "lane/99,0"))
	await until(func() -> bool: return _heard == [false], "the broken edit is read")
	expect_error("nobody can stand at `lane/99,0`")
	contains(Townclock.overlay.text(), "lane/99,0")
	equal(Townclock.status("odo").place, "lane/39,0")
	write(Townclock.town_file(), text.replace("lane/39,0", "lane/12,0"))
	await until(func() -> bool: return _heard == [false, true], "the mended edit is read")
	await frames()
	check("lane/99,0" not in Townclock.overlay.text(), "the error has gone")
	near(level.puppet("odo").body.position, Vector2(10.5 * 32, 16))
	Townclock.advance("1 09:00")
	await frames()
	near(level.puppet("odo").body.position, Vector2(12.5 * 32, 16))


func test_a_file_added_to_an_included_folder_counts_as_an_edit() -> void:
	open_lane({include = ["npcs/*.json"]})
	check(not Townclock.files_changed(), "nothing has changed yet")
	write(SCRATCH + "/npcs/ada.json", '{"id": "ada", "schedules": []}')
	check(Townclock.files_changed() and Townclock.reload(), "it reloads")
	equal(Townclock.npcs(), PackedStringArray(["odo", "ada"]))


func test_the_overlay_shows_the_day_beside_its_inputs() -> void:
	Townclock.advance("1 08:09")
	enter("town")
	Townclock.overlay.npc = "tobias"
	var key := InputEventKey.new()
	key.keycode = KEY_F3
	key.pressed = true
	get_viewport().push_input(key)
	await frames()
	for part: String in ["keep_shop", "shop/counter", "work / shopkeeping", "weather = sun", "hearts = 0"]:
		contains(Townclock.overlay.text(), part)
	Townclock.overlay.is_open = false


func test_the_overlay_fits_a_small_view_and_leaves_half_of_it_free_from_640_by_360() -> void:
	Townclock.advance("1 08:09")
	for size: Vector2i in [Vector2i(1280, 720), Vector2i(640, 360), Vector2i(320, 180)]:
		var view := SubViewport.new()
		view.size = size
		add_child(view)
		var overlay := TownclockOverlay.new(Townclock)
		view.add_child(overlay)
		overlay.is_open = true
		await frames(3)
		var left := size.x / 2.0 if size.x >= 640 else 0.0
		var room := Rect2(left, 0.0, size.x - left, size.y).grow(0.01)
		for control: Control in [overlay._panel] + overlay._panel.find_children("*", "Control", true, false):
			if control.is_visible_in_tree():
				check(room.encloses(control.get_global_rect()), "%s is within %s" % [control, room])
		equal([overlay._day.visible, overlay._inputs.visible], [true, size.x > 640])
		overlay._tabs.current_tab = 1
		check(overlay._inputs.visible, "the inputs can be seen")


func test_nobody_can_stand_on_a_blocked_cell() -> void:
	open_lane()
	Townclock.block("lane/5,0")
	equal(["lane/4,0", "lane/5,0", "lane/4,1"].map(Townclock.can_stand), [true, false, false])
	Townclock.unblock("lane/5,0")
	check(Townclock.can_stand("lane/5,0"), "it is open again")


func test_the_future_can_be_searched_and_explained() -> void:
	var before := Townclock.state_hash()
	var shift := Townclock.find_staffed("shop", "keep_shop")[0]
	equal([Townclock.format_moment(shift.from), shift.npcs], ["1 09:00", PackedStringArray(["tobias"])])
	equal(Townclock.why("tobias", shift.from).source, "work")
	var visit := Townclock.find_next_visit("bram", "mine")
	equal(Townclock.find_visitors("mine")[0], visit)
	equal(Townclock.find_next_visit("bram", "mine", visit.from), {})
	equal(Townclock.find_next_meeting("bram", "ines").at, "cottage/table")
	equal(Townclock.state_hash(), before)


func _hear(what: Variant) -> void:
	_heard.append(what)


func _hear_two(first: String, second: String, what: String) -> void:
	_heard.append("%s %s %s" % [what, first, second])
