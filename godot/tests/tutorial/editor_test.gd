@tool
extends "../support/case.gd"
## The tutorial's steps, and the editor's tools, in a new project with the zip unpacked in it.
##
## Each test goes on from the one before. With a window, and a folder in TOWNCLOCK_SHOTS, they also
## take the tutorial's screenshots.

const Plugin := preload("res://addons/townclock/editor/plugin.gd")
const MIRA := "res://town/npcs/mira.json"


func test_enabling_the_plugin_adds_the_autoload_and_a_town() -> void:
	# The editor would make one up, and scenes would warn of it after the addon's next update.
	contains(FileAccess.get_file_as_string("res://addons/townclock/plain_tiles.tres"), 'format=3 uid="')
	EditorInterface.set_plugin_enabled("townclock", true)
	await _settle()
	check(ProjectSettings.has_setting("autoload/Townclock"), "there is an autoload")
	check(_plugin().dock.town.is_open(), "the first town can be read")


func test_saving_a_scene_bakes_it() -> void:
	write("res://follow_mira.gd", _from_tutorial("gdscript"))
	await _make_scene(
		"bakery", Rect2i(0, 0, 8, 6), {oven = Vector2i(2, 1)}, "door", Vector2i(5, 5), "street/bakery_door"
	)
	await _make_scene(
		"street", Rect2i(0, 0, 18, 8), {well = Vector2i(15, 6)}, "bakery_door", Vector2i(3, 0), "bakery/door"
	)
	equal(_plugin().dock.town.worlds(), PackedStringArray(["bakery", "street"]))


func test_saving_renews_the_warnings_in_the_scene_tree() -> void:
	var renewed: Dictionary[String, PackedStringArray] = {}
	var note := func(node: Node) -> void: renewed[str(node.name)] = node._get_configuration_warnings()
	# As a scene is before its first save.
	EditorInterface.get_edited_scene_root().scene_file_path = ""
	get_tree().node_configuration_warning_changed.connect(note)
	EditorInterface.save_scene_as("res://street.tscn", false)
	await _settle()
	get_tree().node_configuration_warning_changed.disconnect(note)
	for node: String in ["Level", "well", "bakery_door"]:
		equal(renewed.get(node), PackedStringArray())


func test_the_slider_shows_the_npc_on_her_way_in_the_open_scene() -> void:
	write(MIRA, _from_tutorial("json"))
	var dock := _plugin().dock
	await until(func() -> bool: return "mira" in dock.town.npcs(), "the dock sees the new file")
	dock.slider.value = 8 * 60 + 3
	equal(
		[dock.town.puppet_ids("street"), dock.town.status("mira").state],
		[PackedStringArray(["mira"]), "walking"]
	)
	equal(dock.previewed_level().world_id(), "street")
	check(_plugin()._build(), "Play may go ahead")
	equal(dock.issues(), [])
	await _shoot("editor")
	dock.slider.value = 6 * 60
	equal(dock.town.puppet_ids("street"), PackedStringArray())


func test_dragging_a_marker_moves_the_destination() -> void:
	var dock := _plugin().dock
	dock.slider.value = 8 * 60 + 6
	EditorInterface.get_edited_scene_root().get_node("well").position += Vector2(-32, -64)
	await _save()
	equal(dock.town.status("mira").position, Vector3(14, 4, 0))


func test_a_marker_off_the_map_stops_play_and_the_dock_selects_it() -> void:
	var well := EditorInterface.get_edited_scene_root().get_node("well")
	well.position.y += 320
	await _save()
	contains(well._get_configuration_warnings()[0], "nobody can stand")
	check(not _plugin()._build(), "Play is stopped")
	expect_error("nobody can stand")
	await _open_first_finding()
	equal(EditorInterface.get_inspector().get_edited_object(), well)
	well.position.y -= 320
	await _save()
	equal(_plugin().dock.issues(), [])


func test_a_slip_in_a_schedule_stops_play_and_the_dock_opens_its_line() -> void:
	var text := FileAccess.get_file_as_string(MIRA)
	write(MIRA, text.replace("street/well", "street/wel"))
	check(not _plugin()._build(), "Play is stopped")
	expect_error("did you mean `well`?")
	await _open_first_finding()
	var code: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	contains(code.get_line(code.get_caret_line()), "street/wel")
	await _shoot("dock")
	code.text = text
	code.tag_saved_version()
	write(MIRA, text)
	check(_plugin()._build(), "Play may go ahead")


func test_the_dock_lists_what_only_the_proof_finds() -> void:
	var text := FileAccess.get_file_as_string(MIRA)
	var dock := _plugin().dock
	write(MIRA, text.replace('"name": "Mira"', '"speed": 0.5'))
	await until(func() -> bool: return not dock.errors().is_empty(), "the proof ends")
	equal(dock.findings.get_root().get_first_child().get_text(1), "never-arrives")
	write(MIRA, text)
	await until(func() -> bool: return dock.issues().is_empty(), "the mended file is read")


func test_the_dock_names_a_broken_mod_and_follows_its_mending() -> void:
	var dock := _plugin().dock
	var mod := '{"id": "pump", "patch": [{"target": "worlds/street/places", "set": {"pump": [2, 2]}}]}'
	write("res://mods/pump/mod.json", mod.replace("street", "stret"))
	ProjectSettings.set_setting("townclock/mods/search_folders", PackedStringArray(["res://mods"]))
	ProjectSettings.save()
	await until(func() -> bool: return not dock.errors().is_empty(), "the dock sees the setting")
	dock.finish_check()
	contains(dock.findings.get_root().get_first_child().get_text(2), "mod `pump`")
	write("res://mods/pump/mod.json", mod)
	await until(func() -> bool: return dock.town.can_stand("street/pump"), "the mended mod is read")
	equal(dock.issues(), [])


func test_the_slider_works_in_a_3d_scene() -> void:
	var root := Node3D.new()
	add(root, TownclockLevel3D.new(), "Level")
	var stairs := add(root, TownclockWaypoint3D.new(), "stairs", {position = Vector3(-3, 1, 0)})
	var turn := add(root, TownclockWaypoint3D.new(), "turn", {position = Vector3(0, 0, -2)})
	turn.links.assign([stairs, add(root, TownclockWaypoint3D.new(), "casks", {position = Vector3(3, 0, 1)})])
	await _open(root, "cellar")
	var blocks := [{from = "08:00", at = "cellar/casks"}, {from = "20:00", at = "cellar/stairs"}]
	write(
		"res://town/npcs/odo.json", JSON.stringify({id = "odo", speed = 1, schedules = [{blocks = blocks}]})
	)
	await _save()
	EditorInterface.set_main_screen_editor("3D")
	_plugin().dock.slider.value = 8 * 60 + 2
	await _shoot("editor-3d")
	equal(
		[_plugin().dock.previewed_level().world_id(), _plugin().dock.town.status("odo").state],
		["cellar", "walking"]
	)


func test_the_dock_follows_a_scene_that_is_renamed_or_deleted() -> void:
	var dock := _plugin().dock
	var root := Node3D.new()
	add(root, TownclockLevel3D.new(), "Level")
	add(root, TownclockWaypoint3D.new(), "door")
	_save_scene(root, "res://shed.tscn")
	dock.bake_all()
	await _settle()
	check("shed" in dock.town.worlds(), "the shed is a world")
	DirAccess.rename_absolute("res://shed.tscn", "res://barn.tscn")
	EditorInterface.get_resource_filesystem().scan()
	await until(func() -> bool: return "barn" in dock.town.worlds(), "the barn is a world")
	check("shed" not in dock.town.worlds(), "the shed has gone")
	await _settle()
	DirAccess.remove_absolute("res://barn.tscn")
	EditorInterface.get_resource_filesystem().scan()
	await until(func() -> bool: return "barn" not in dock.town.worlds(), "the barn has gone")


func test_a_misspelt_scene_stops_play_and_the_dock_has_its_line() -> void:
	var body := Sprite2D.new()
	body.texture = load("res://addons/townclock/icons/puppet.svg")
	_save_scene(body, "res://mira.tscn")
	var text := _from_tutorial("json").replace('  "name"', "  " + _from_tutorial("jsonc") + '  "name"')
	write(MIRA, text.replace("mira.tscn", "mria.tscn"))
	check(not _plugin()._build(), "Play is stopped")
	expect_error("mira.json:3:21: error[missing-scene]: the scene of `mira` does not exist: res://mria.tscn")
	write(MIRA, text)
	check(_plugin()._build(), "Play may go ahead")


func test_a_place_in_a_scene_tile_is_baked_alike_on_saving_and_on_play() -> void:
	var stall := Node2D.new()
	add(stall, TownclockPlace2D.new(), "till", {position = Vector2(0, 32)})
	_save_scene(stall, "res://stall.tscn")
	DirAccess.make_dir_absolute("res://cast")
	_save_scene(Marker2D.new(), "res://cast/ada.tscn")
	EditorInterface.open_scene_from_path("res://street.tscn")
	await _settle()
	var root := EditorInterface.get_edited_scene_root()
	root.get_node("Level").scene_folder = "res://cast"
	var props: TileMapLayer = add(root, TileMapLayer.new(), "Props", {tile_set = TileSet.new()})
	var source := TileSetScenesCollectionSource.new()
	var id := source.create_scene_tile(load("res://stall.tscn"))
	props.tile_set.tile_size = Vector2i(32, 32)
	props.set_cell(Vector2i(9, 2), props.tile_set.add_source(source), Vector2i.ZERO, id)
	await _settle()
	await _save()
	var saved := FileAccess.get_file_as_string("res://town/worlds/street.json")
	contains(saved, '"till": [9,3]')
	check(_plugin()._build(), "Play may go ahead")
	equal(FileAccess.get_file_as_string("res://town/worlds/street.json"), saved)


func test_a_schedules_spreadsheet_is_not_imported_as_translations() -> void:
	var sheet := "npc,from,to,at\n%s,00:00,24:00,street/till\n"
	var town := FileAccess.get_file_as_string("res://town/town.json")
	write("res://town/town.json", town.replace('"npcs/*.json"', '"npcs/*.json", "npcs/*.csv"'))
	write("res://town/npcs/ada.csv", sheet % "ada")
	write("res://town/later.csv", sheet % "bea")
	write("res://words.csv", "keys,en\nHELLO,Hello\n")
	EditorInterface.get_resource_filesystem().scan()
	var is_imported := func() -> bool: return FileAccess.file_exists("res://words.en.translation")
	await until(is_imported, "other sheets are translations")
	await _settle()
	equal(Array(DirAccess.get_files_at("res://town/npcs")).filter(_is_translation), [])
	check(Array(DirAccess.get_files_at("res://town")).any(_is_translation), "this one is not included yet")
	write("res://town/town.json", town.replace('"npcs/*.json"', '"npcs/*.json", "npcs/*.csv", "later.csv"'))
	await until(func() -> bool: return "bea" in _plugin().dock.town.npcs(), "the dock reads it")
	await _settle()
	equal(Array(DirAccess.get_files_at("res://town")).filter(_is_translation), [])
	for file: String in ["npcs/ada.csv", "later.csv"]:
		contains(FileAccess.get_file_as_string("res://town/%s.import" % file), 'importer="keep"')


func test_the_extensions_classes_have_built_in_help() -> void:
	EditorInterface.get_script_editor().goto_help("class_name:TownclockTown")
	await _settle()
	var pages := EditorInterface.get_script_editor().find_children("*", "RichTextLabel", true, false)
	var words := "".join(pages.map(func(page: RichTextLabel) -> String: return page.get_parsed_text()))
	contains(words, "Sets several facts at once")
	await _shoot("help")


func test_the_project_is_set_to_play() -> void:
	ProjectSettings.set_setting("townclock/clock/start_at", "1 07:59")
	ProjectSettings.set_setting("application/run/main_scene", "res://bakery.tscn")
	equal(ProjectSettings.save(), OK)


func test_view_game_says_what_is_lacking() -> void:
	var dock := _plugin().dock
	_name_command("/no/such/townclock")
	dock.view_button._pressed()
	contains(dock.view_failure.text, "needs the `townclock` command")
	await _shoot("lacking")
	_name_command(OS.get_environment("TOWNCLOCK_CLI"))
	var other := await _prepare_game()
	dock.view_button._pressed()
	await until(func() -> bool: return dock.view_failure.visible, "the game answers")
	contains(dock.view_failure.text, "another program has it")
	other.stop()
	EditorInterface.stop_playing_scene()


func test_view_game_runs_the_game_and_the_viewer_goes_on_to_the_next() -> void:
	var button := _plugin().dock.view_button
	var pages: Array[String] = []
	button.open_page = pages.append
	button._pressed()
	await until(func() -> bool: return pages.size() == 1, "the page is opened")
	check(not _plugin().dock.view_failure.visible, "nothing is lacking")
	var game := await _game_when(pages[0], "attached")
	check(game.play.now >= (7 * 60 + 59) * 60_000, "the viewer has the game's clock")
	EditorInterface.stop_playing_scene()
	await _game_when(pages[0], "ended")
	EditorInterface.play_main_scene()
	await _game_when(pages[0], "attached")
	button._pressed()
	await until(func() -> bool: return pages.size() == 2, "the page is opened again")
	equal(pages[1], pages[0])
	EditorInterface.stop_playing_scene()
	button.stop_viewer()


func test_view_game_attaches_to_a_game_that_is_running() -> void:
	var button := _plugin().dock.view_button
	var pages: Array[String] = []
	button.open_page = pages.append
	await _settle()
	EditorInterface.play_main_scene()
	await until(func() -> bool: return not button.debugger._ready_sessions.is_empty(), "the game runs")
	button._pressed()
	await until(func() -> bool: return pages.size() == 1, "the page is opened")
	await _game_when(pages[0], "attached")
	EditorInterface.stop_playing_scene()
	button.stop_viewer()
	for setting: String in ["editor/run/main_run_args", "townclock/debug/viewer_port"]:
		ProjectSettings.set_setting(setting, ProjectSettings.property_get_revert(setting))
	equal(ProjectSettings.save(), OK)


func _name_command(path: String) -> void:
	EditorInterface.get_editor_settings().set_setting(_plugin().dock.view_button.COMMAND_SETTING, path)


## Has games run with no window, and serve on the port that the returned server has for now.
func _prepare_game() -> TCPServer:
	var server := TCPServer.new()
	server.listen(0, "127.0.0.1")
	ProjectSettings.set_setting("townclock/debug/viewer_port", server.get_local_port())
	# An editor that was started through a loader runs games by that loader, which needs its arguments again.
	var bytes := FileAccess.open("/proc/self/cmdline", FileAccess.READ).get_buffer(4096)
	var spaced := PackedByteArray(Array(bytes).map(func(byte: int) -> int: return byte if byte else 32))
	var loader := spaced.get_string_from_utf8().get_slice(" --headless", 0).get_slice(" --editor", 0)
	var before := loader + " %command% " if " " in loader else ""
	ProjectSettings.set_setting("editor/run/main_run_args", before + "--headless --quiet")
	await _settle()
	return server


## What the viewer's page is told of the game, once its link is as wanted.
func _game_when(page: String, link: String) -> Dictionary:
	var request := HTTPRequest.new()
	add_child(request)
	var game := {}
	var deadline := Time.get_ticks_msec() + 30_000
	while game.get("link") != link and Time.get_ticks_msec() < deadline:
		request.request(page.get_slice("#", 0) + "api/status")
		game = JSON.parse_string((await request.request_completed)[3].get_string_from_utf8()).game
	equal(game.get("link"), link)
	return game


func _plugin() -> Plugin:
	var is_ours := func(node: Node) -> bool: return node.get_script() == Plugin
	return get_parent().get_parent().get_children().filter(is_ours)[0]


## The tutorial's first block of code in a language.
func _from_tutorial(language: String) -> String:
	var page := FileAccess.get_file_as_string(OS.get_environment("TOWNCLOCK_TUTORIAL"))
	return page.get_slice("```%s\n" % language, 1).get_slice("```", 0)


func _settle() -> void:
	await frames(10)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await frames(10)


func _save() -> void:
	EditorInterface.save_scene_as(EditorInterface.get_edited_scene_root().scene_file_path, false)
	await _settle()


func _is_translation(file: String) -> bool:
	return file.get_extension() == "translation"


func _save_scene(root: Node, path: String) -> void:
	root.name = path.get_file().get_basename().capitalize()
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	ResourceSaver.save(scene, path)


func _open(root: Node, world: String) -> void:
	_save_scene(root, "res://%s.tscn" % world)
	EditorInterface.open_scene_from_path("res://%s.tscn" % world)
	await _settle()


func _make_scene(
	world: String, cells: Rect2i, places: Dictionary, door: String, at: Vector2i, leads_to: String
) -> void:
	await _open(Node2D.new(), world)
	var root := EditorInterface.get_edited_scene_root()
	root.set_script(load("res://follow_mira.gd"))
	var ground := add_layer(root, "Ground", cells)
	add(root, TownclockLevel2D.new(), "Level", {walkable = ground})
	for place: String in places:
		add(root, TownclockPlace2D.new(), place, {position = ground.map_to_local(places[place])})
	EditorInterface.edit_node(
		add(root, TownclockDoor2D.new(), door, {position = ground.map_to_local(at), leads_to = leads_to})
	)
	await _save()


func _open_first_finding() -> void:
	var findings := _plugin().dock.findings
	findings.get_root().get_first_child().select(0)
	findings.item_activated.emit()
	await _settle()


func _shoot(shot: String) -> void:
	if shot == "editor":
		EditorInterface.set_main_screen_editor("2D")
	_plugin().make_bottom_panel_item_visible(_plugin().dock)
	await _settle()
	var folder := OS.get_environment("TOWNCLOCK_SHOTS")
	if folder:
		await get_tree().create_timer(1.0).timeout
		get_viewport().get_texture().get_image().save_png(folder.path_join("godot-%s.png" % shot))
