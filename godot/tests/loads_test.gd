extends "support/town_case.gd"
## What a game hears and sees after a load, a new game, and the days between.

const SIGN := """
extends Label
var flag: Node
func open() -> void:
	text = "Open"
	add_theme_color_override("font_color", Color.GREEN)
	$Lamp.show()
	if flag == null:
		flag = Node2D.new()
		add_child(flag)
"""

var _heard: Array = []


func test_the_demos_shop_is_shut_again_with_no_scene_reload() -> void:
	var board := enter("shop").scene_root().get_node("Sign")
	Townclock.advance("1 07:00")
	for back: Callable in _ways_back():
		Townclock.advance("1 10:00")
		await frames()
		check(board.is_on, "the shop is open")
		back.call()
		await frames()
		check(not board.is_on, "the shop is shut after " + back.get_method())


func test_a_group_with_no_call_left_is_put_back_as_its_scene_had_it() -> void:
	_open_stall()
	var board := _add_sign(SIGN)
	Townclock.group_reset.connect(_hear)
	var ways := _ways_back()
	var twice := func() -> bool: return ways[1].call() and ways[1].call()
	for back: Callable in ways + [twice, Townclock.open.bind(Townclock.town_file())]:
		Townclock.set_fact("hired", true)
		Townclock.advance("1 10:00")
		await frames()
		equal([board.text, board.get_node("Lamp").visible, board.get_child_count()], ["Open", true, 2])
		_heard.clear()
		back.call()
		await frames()
		equal([board.text, board.get_node("Lamp").visible, board.get_child_count()], ["Shut", false, 1])
		equal([_heard, board.has_theme_color_override("font_color")], [["stall"], false])


func test_a_reset_frees_no_node_that_a_call_only_moved() -> void:
	_open_stall()
	var guest := add(self, Node.new(), "Guest")
	_add_sign('extends Label\nfunc open() -> void:\n\tget_node("../Guest").reparent(self)\n')
	Townclock.set_fact("hired", true)
	Townclock.jump("1 10:00")
	await frames()
	Townclock.new_game({})
	await frames(3)
	check(is_instance_valid(guest) and guest.get_parent() is Label, "the guest is still there")


func test_a_node_with_a_reset_method_puts_itself_back() -> void:
	_open_stall()
	var board := _add_sign(SIGN + 'func _group_reset() -> void:\n\ttext = "Gone"\n')
	Townclock.set_fact("hired", true)
	Townclock.jump("1 10:00")
	await frames()
	Townclock.new_game({})
	await frames()
	equal([board.text, board.get_node("Lamp").visible], ["Gone", true])


func test_a_load_ends_a_talk_but_no_hold_that_was_made_to_last() -> void:
	open_lane()
	Townclock.advance("1 08:10")
	Townclock.interrupt("odo", "talk")
	Townclock.interrupt("odo", "party", -1, false, 0, true)
	Townclock.interrupt("odo", "stun", -1, false, 5)
	Townclock.held.connect(func(_npc: String, hold: String) -> void: _hear("held " + hold))
	Townclock.hold_expired.connect(func(_npc: String, hold: String) -> void: _hear("ended " + hold))
	Townclock.load_save(Townclock.save())
	await frames()
	equal(_heard, ["held party", "held stun", "ended talk"])
	Townclock.release("odo", "party")
	Townclock.advance("1 08:20")
	near(Townclock.status("odo").position, Vector3(15, 0, 0))


func test_an_earlier_save_or_a_new_game_ends_a_talk_that_it_never_had() -> void:
	open_lane()
	Townclock.hold_expired.connect(func(_npc: String, hold: String) -> void: _hear(hold))
	for back: Callable in _ways_back().slice(1):
		_heard.clear()
		Townclock.interrupt("odo", "talk")
		back.call()
		await frames()
		equal(_heard, ["talk"])


func test_a_late_start_pays_no_daily_effect_from_before_it() -> void:
	add_to_group("player")
	for game: Array in [[true, []], ["ever", ["gift"]]]:
		var blocks := [{from = "06:00", at = "lane/0,0"}, {from = "08:00", at = "lane/1,0"}]
		blocks[1].on_start = {call = {group = "player", method = "_gift", once = game[0]}}
		open_lane({npcs = [{id = "odo", schedules = [{id = "usual", blocks = blocks}]}]})
		_heard.clear()
		Townclock.new_game({start_at = "5 07:00"})
		await frames()
		equal(_heard, game[1])
		Townclock.jump("5 09:00")
		await frames()
		equal(_heard, ["gift"])


func test_a_talk_outlives_a_hot_reload_and_a_restore() -> void:
	open_lane()
	Townclock.interrupt("odo", "talk")
	Townclock.reload()
	Townclock.restore(Townclock.snapshot())
	equal(Townclock.holds("odo"), PackedStringArray(["talk"]))


func test_a_script_that_outlives_a_load_may_release_its_hold_once() -> void:
	open_lane()
	for back: Callable in _ways_back():
		Townclock.interrupt("odo", "talk")
		back.call()
		check(Townclock.release("odo", "talk"), "it is no error")
		Townclock.release("odo", "talk")
		expect_error("is not interrupted")


func test_the_holds_in_a_released_save_last() -> void:
	var folder := repository("crates/townclock/tests/fixtures/format-1")
	Townclock.open(folder + "/town.json")
	Townclock.load_save(FileAccess.get_file_as_bytes(folder + "/town.save"))
	Townclock.load_save(Townclock.save())
	equal(Townclock.holds("ed"), PackedStringArray(["chat"]))


func test_a_new_game_starts_at_the_setting_or_its_own_option() -> void:
	Townclock.start_at = "2 08:00"
	for game: Array in [[{}, "2 08:00"], [{start_at = "1 05:00"}, "1 05:00"]]:
		Townclock.new_game(game[0])
		equal(Townclock.format_moment(Townclock.now()), game[1])
	check(not Townclock.new_game({start_at = "teatime"}), "a wrong option is refused")
	expect_error("teatime")
	Townclock.start_at = "teatime"
	check(Townclock.new_game({}), "a wrong setting leaves a town to play")
	expect_error("Townclock.start_at")


func test_day_changed_comes_for_each_day_that_passes_and_for_nothing_else() -> void:
	Townclock.day_changed.connect(_hear_day)
	Townclock.start_at = "3 08:00"
	var ways := _ways_back() + [Townclock.reload, Townclock.open.bind(DEMO)]
	for back: Callable in ways:
		_heard.clear()
		var day: int = Townclock.date(Townclock.now()).game_day
		Townclock.jump("%d 09:00" % (day + 2))
		Townclock.skip(24 * 60)
		await frames()
		back.call()
		await frames()
		equal(_heard, [day + 1, day + 2, day + 3])


func test_a_new_autoload_starts_at_its_setting_with_no_day_changed() -> void:
	var town := TownclockAutoload.new()
	town.day_changed.connect(_hear_day)
	add_child(town)
	await frames()
	equal([town.format_moment(town.now()), _heard], ["1 07:50", []])


func test_a_save_straight_after_a_sleep_loses_no_day_and_no_effect() -> void:
	var gift := {at = "lane/1,0", on_arrive = {call = {group = "player", method = "_gift", once = true}}}
	open_lane()
	add_to_group("player")
	Townclock.day_changed.connect(_hear_day)
	Townclock.set_override("odo", "quest", gift.merged({from = "2 03:00"}))
	Townclock.jump("3 06:00")
	var saves := [Townclock.save()]
	Townclock.day_changed.connect(
		func(_date: Dictionary) -> void: saves.append(Townclock.save()), CONNECT_ONE_SHOT
	)
	await frames()
	equal(_heard, [2, "gift", 3])
	for saved: Array in [[saves[0], [2, "gift", 3]], [saves[1], ["gift", 3]]]:
		_heard.clear()
		Townclock.jump("5 06:00")
		Townclock.load_save(saved[0])
		await frames()
		equal(_heard, saved[1])
	_heard.clear()
	Townclock.load_save(saves[0])
	Townclock.reload()
	await frames()
	equal([_heard.size(), _heard.count("gift")], [3, 1])


func test_the_clock_waits_for_a_level_after_a_new_game_or_a_load() -> void:
	Townclock.paused = false
	for back: Callable in _ways_back().slice(1):
		back.call()
		await frames(5)
		equal(Townclock.now(), 0)
		var map := enter("shop").scene_root()
		await frames()
		map.free()
		var left_at := Townclock.now()
		await frames()
		check(left_at > 0 and Townclock.now() > left_at, "it runs from then on, between levels too")
	Townclock.new_game({})
	Townclock.waits_for_level = false
	await frames()
	check(Townclock.now() > 0, "it runs when asked")


## Calls that take the town back to now, or to a new game.
func _ways_back() -> Array:
	return [
		Townclock.restore.bind(Townclock.snapshot()),
		Townclock.load_save.bind(Townclock.save()),
		Townclock.new_game.bind({}),
	]


## Nobody has ever called the stall, until Odo is hired.
func _open_stall() -> void:
	var shift := {from = "08:00", to = "17:00", at = "lane/2,0"}
	shift.on_arrive = {call = {group = "stall", method = "open"}}
	var work := {id = "stall", source = "work", when = {hired = true}, blocks = [shift]}
	var home := {id = "home", blocks = [{from = "00:00", to = "24:00", at = "lane/0,0"}]}
	open_lane({facts = {hired = false}, npcs = [{id = "odo", schedules = [work, home]}]})


func _add_sign(source: String) -> Label:
	var board := Label.new()
	board.set_script(compiled(source))
	board.text = "Shut"
	add(board, Node2D.new(), "Lamp", {visible = false})
	board.add_to_group("stall")
	add_child(board)
	return board


func _hear(what: Variant) -> void:
	_heard.append(what)


func _hear_day(date: Dictionary) -> void:
	_hear(date.game_day)


func _gift() -> void:
	_hear("gift")
