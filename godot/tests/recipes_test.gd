extends "support/crowd_case.gd"
## The recipes' own code and town files, in the game that their page describes.

const RECIPE_FILES := ["town.json", "parts/shop.json", "parts/festival.json"]

var _page := FileAccess.get_file_as_string(repository("docs/godot-recipes.md"))


func before_each() -> void:
	super()
	remove_folder(WORLDS)
	var street := _room("street", Rect2i(0, 0, 16, 7))
	add(street, TownclockPlace2D.new(), "well", {position = centre(2, 3)})
	add(street, TownclockPlace2D.new(), "bench", {position = centre(14, 3)})
	add(street, TownclockPlace2D.new(), "porch", {position = centre(8, 2)})
	var square := add(street, TownclockPlace2D.new(), "square", {position = centre(8, 5)})
	for x: int in 2:
		add(square, Marker2D.new(), "Spot%d" % x, {position = Vector2(x * 64, 0)})
	var shop_door := {position = centre(6, 0), leads_to = "shop/door", hours = _setting("Hours")}
	add(street, TownclockDoor2D.new(), "shop_door", shop_door)
	var home_door := {position = centre(2, 0), leads_to = "home/door", condition = _setting("Condition")}
	add(street, TownclockDoor2D.new(), "home_door", home_door)
	add(street, Label.new(), "Notice")
	add(street, Sprite2D.new(), "Bunting", {visible = false}).add_to_group("bunting", true)
	save_scene(street, SCRATCH + "/street.tscn")
	for world: String in ["shop", "home"]:
		var room := _room(world, Rect2i(0, 0, 5, 5))
		add(room, TownclockDoor2D.new(), "door", {position = centre(2, 4), leads_to = "street/%s_door" % world})
		add(room, TownclockPlace2D.new(), "counter", {position = centre(0, 0)})
		save_scene(room, "%s/%s.tscn" % [SCRATCH, world])
	ResourceSaver.save(pack(Control.new()), SCRATCH + "/title.tscn")
	for file: String in RECIPE_FILES:
		write(SCRATCH.path_join(file), _fenced("jsonc", "// town/" + file))
	check(Townclock.open(SCRATCH + "/town.json"), "the town opens: " + Townclock.last_error())
	DirAccess.remove_absolute("user://game.save")


func test_every_example_is_run_and_the_town_has_no_fault() -> void:
	var tests := FileAccess.get_file_as_string("res://tests/recipes_test.gd")
	var blocks := RegEx.create_from_string("```\\w+\\n(?:# |// town/)?(.*)").search_all(_page)
	equal(blocks.size(), 10)
	for block: RegExMatch in blocks:
		contains(tests, '"%s"' % block.get_string(1))
	equal(Townclock.check(), [])


func test_a_title_screen_starts_saves_quits_and_continues() -> void:
	var game: Variant = _recipe("game.gd", Node.new(), self)
	check(not game.continue_game(), "there is no save yet")
	game.new_game()
	await comes_to("street")
	near(level.position_of(node("Player")), Vector3(2, 3, 0))
	Townclock.jump("1 10:00")
	await _go_through(Vector2(6, 0), "shop")
	await walk_player([Vector2(2, 3), Vector2(3, 2)])
	game.coins = 7
	check(game.save_game(), "it saves")
	var saved_at := Townclock.now()
	game.quit_to_title()
	await frames(10)
	equal([get_tree().current_scene.get_class(), Townclock.now()], ["Control", saved_at])
	game.new_game()
	await comes_to("street")
	equal([game.coins, Townclock.date(Townclock.now()).time], [0, "08:00"])
	check(game.continue_game(), "it loads")
	await comes_to("shop")
	near(level.position_of(node("Player")), Vector3(3, 2, 0))
	equal([game.coins, Townclock.date(Townclock.now()).time, level.puppet("player")], [7, "10:00", null])


func test_a_shop_keeps_its_hours() -> void:
	await _begin_at("1 08:58")
	var board: Variant = _recipe("shop_sign.gd", Label.new())
	board.add_to_group("shop")
	equal([node("shop_door").notice(), board.can_trade()], ["Closed until 09:00", false])
	Townclock.advance("1 09:00")
	await frames()
	equal([node("shop_door").notice(), board.text, board.can_trade()], ["", "Open", true])
	Townclock.advance("1 17:10")
	await frames()
	equal([board.text, board.can_trade(), Townclock.status("tobias").world], ["Closed", false, "street"])


func test_the_players_door_needs_a_key_and_fades() -> void:
	await _begin_at("1 10:00")
	var street := get_tree().current_scene
	street.set_script(compiled(_fenced("gdscript", "# " + "street.gd")))
	street._ready()
	await walk_player([Vector2(2, 2), Vector2(2, 1), Vector2(2, 0)])
	equal(node("Notice").text, "Closed")
	street.call("pick_up_key")
	await frames(10)
	check(street.modulate.r < 0.9 and level.world_id() == "street", "it fades first")
	await comes_to("home")
	near(level.position_of(node("Player")), Vector3(2, 4, 0))


func test_a_talk_stops_her_and_lets_her_go_on() -> void:
	await _begin_at("1 08:01")
	var dialogue: Variant = _recipe("dialogue.gd", Label.new())
	var mira := level.puppet("mira")
	var area: Area2D = add(node("Player"), Area2D.new(), "Reach")
	add(area, CollisionShape2D.new(), "Shape", {shape = CircleShape2D.new()}).shape.radius = 24.0
	node("Player").position = mira.body.position + Vector2(0, 28)
	await frames(3)
	dialogue.talk_to(area.get_overlapping_bodies()[0].name)
	await run_clock(1.0)
	equal([dialogue.text, mira.facing, mira.animator.animation], ["It looks like rain.", "down", &"idle"])
	dialogue.closed.emit()
	await run_clock(0.5)
	equal([dialogue.text, mira.facing, mira.animator.animation], ["", "right", &"walk"])


func test_two_who_meet_greet_each_other() -> void:
	await _begin_at("1 19:59")
	var greetings: Variant = _recipe("greetings.gd", Label.new())
	await run_clock(5.0)
	check(greetings.text in ["Mira waves to Tobias.", "Tobias waves to Mira."], greetings.text)


func test_a_companion_follows_through_a_door_and_a_load_and_goes_home() -> void:
	await _begin_at("1 10:00")
	var party: Variant = _recipe("party.gd", Label.new(), self)
	party.toggle("mira")
	await run_clock(2.0)
	await _go_through(Vector2(6, 0), "shop")
	await walk_player([Vector2(2, 3), Vector2(3, 2)])
	await run_clock(2.0)
	var saved := Townclock.save()
	Townclock.new_game({})
	Townclock.load_save(saved)
	await walk_player([Vector2(4, 1), Vector2(4, 0)])
	await run_clock(1.0)
	near(level.position_of(level.puppet("mira").body), Vector3(4, 0, 0), 1.9)
	party.toggle("mira")
	Townclock.skip(10.0)
	equal([Townclock.status("mira").world, Townclock.status("mira").place], ["street", "street/bench"])


func test_a_companion_stops_at_a_door_that_is_shut_to_her() -> void:
	await _begin_at("1 10:00")
	var party: Variant = _recipe("party.gd", Label.new(), self)
	party.toggle("mira")
	Townclock.set_field("player", "has_key", true)
	await run_clock(2.0)
	await _go_through(Vector2(2, 0), "home")
	await run_clock(1.0)
	equal([party.text, Townclock.status("mira").world], ["Mira waits outside.", "street"])


func test_a_festival_comes_on_its_day_or_when_called() -> void:
	await _begin_at("1 14:30")
	check(not node("Bunting").visible, "it is a plain day")
	for start: Callable in [Townclock.jump.bind("3 14:00"), _call_a_feast]:
		start.call()
		Townclock.skip(30.0)
		await frames()
		check(node("Bunting").visible, "the bunting is up")
		for npc: String in ["mira", "tobias"]:
			equal([Townclock.status(npc).activity, level.puppet(npc).state], ["dance", "performing"])
		Townclock.skip(120.0)
		await frames()
		check(not node("Bunting").visible, "the bunting is down")


func test_a_shed_is_built_staffed_saved_and_demolished() -> void:
	var inside := _room("", Rect2i(0, 0, 4, 1))
	inside.get_node("Level").is_template = true
	inside.scene_file_path = INSIDE
	add(inside, TownclockDoor2D.new(), "door", {position = centre(0, 0)})
	add(inside, TownclockPlace2D.new(), "bench", {position = centre(3, 0)})
	save_scene(inside, INSIDE)
	var shed := Node2D.new()
	add_block(shed, "Wall", Vector2(0, -32))
	add(shed, TownclockDoor2D.new(), "Door", {interior = load(INSIDE)})
	save_scene(shed, SCRATCH + "/shed.tscn")
	await _begin_at("1 08:30")
	var builder: Variant = _recipe("builder.gd", Node.new())
	builder.shed_scene = load(SCRATCH + "/shed.tscn")
	check(not builder.build(Vector2i(40, 40)), "there is no ground there")
	expect_error("nobody can stand")
	await frames()
	check(builder.build(Vector2i(11, 2)), "it is built")
	Townclock.jump("1 10:00")
	var saved := Townclock.save()
	Townclock.new_game({})
	await frames()
	Townclock.load_save(saved)
	await frames()
	equal(Townclock.status("mira").world, "Shed")
	builder.demolish(node("Shed"))
	equal([Townclock.status("mira").world, Array(Townclock.patches())], ["street", []])


func _room(world: String, cells: Rect2i) -> Node:
	var root := Node2D.new()
	var properties := {world = world, walkable = add_layer(root, "Ground", cells), default_scene = body_scene()}
	add(root, TownclockLevel2D.new(), "Level", properties)
	add_player(root, centre(1, 0))
	return root


## The value that the page gives for a property in the inspector.
func _setting(property: String) -> String:
	return _page.get_slice("**%s** `" % property, 1).get_slice("`", 0)


func _fenced(language: String, first_line: String) -> String:
	return _page.get_slice("```%s\n%s\n" % [language, first_line], 1).get_slice("```", 0)


## Adds a node with one of the page's scripts, to the present scene unless it has another [param parent].
func _recipe(file: String, on: Node, parent: Node = null) -> Variant:
	on.set_script(compiled(_fenced("gdscript", "# " + file).replace("res://", SCRATCH + "/")))
	(parent if parent else get_tree().current_scene).add_child(on)
	return on


func _begin_at(moment: String) -> void:
	Townclock.jump(moment)
	Townclock.send_player("street", Vector3(2, 3, 0))
	await comes_to("street")


func _go_through(door: Vector2, world: String) -> void:
	await walk_player([door + Vector2(0, 2), door + Vector2(0, 1), door])
	await comes_to(world)


func _call_a_feast() -> void:
	Townclock.jump("4 14:00")
	Townclock.set_fact("feast", true)
