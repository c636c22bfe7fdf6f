extends "../support/case.gd"
## The demo, run from its exported pack.


func test_the_exported_game_runs_from_its_pack() -> void:
	check(not FileAccess.file_exists("res://demo/main.tscn"), "no source file is in reach")
	equal([Townclock.npcs().size(), Townclock.worlds().size()], [13, 14])
	Townclock.new_game({start_at = 0})
	Townclock.jump(mid_commute(Townclock))
	var game: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	add_child(game)
	var walker: Node2D = game.stage.level.puppet("bram").body
	var start := walker.position
	await until(func() -> bool: return walker.position.distance_to(start) > 16.0, "Bram walks")
	game.stage.show_world("bakery", Vector3(3, 5, 0))
	check(game.stage.level.puppet("mira").body.has_node("Hat"), "Mira has her own scene")


func test_a_barn_is_built_entered_and_put_back_from_the_pack() -> void:
	Townclock.new_game({})
	var game: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	add_child(game)
	contains(game.Site.new(game.stage.level).toggle_barn(Vector2i(24, 7)), "will work here")
	Townclock.jump("1 10:00")
	var saved := Townclock.save()
	Townclock.new_game({})
	Townclock.load_save(saved)
	game.stage.show_world("barn", Vector3(4, 4, 0))
	near(game.stage.level.position_of(game.stage.level.puppet("hester").body), Vector3(4, 2, 0))
	game.stage.show_world("town", Vector3(24, 9, 0))
	equal(game.stage.level.scene_root().get_node("barn/Door").world_beyond(), "barn")


func test_mods_load_from_the_players_folder_and_patch_a_baked_world() -> void:
	write("user://mods/kiosk/mod.json", '{"id": "kiosk", "include": ["edits/*.json"]}')
	var edit := {"target": "worlds/town/places", "set": {"kiosk": [28, 21]}}
	write("user://mods/kiosk/edits/town.json", JSON.stringify({"patch": [edit]}))
	write("user://mods/torn/mod.json", '{"id": "torn", "npcs": [')
	Townclock.mod_search_folders = ["user://mods"]
	check(Townclock.reload(), "the town is read again")
	await frames()
	expect_error("user://mods/torn")
	equal([Array(Townclock.mods()), Townclock.can_stand("town/kiosk")], [["kiosk"], true])
