extends "../support/case.gd"
## The demo, run from its exported pack.


func test_the_exported_game_runs_from_its_pack() -> void:
	check(not FileAccess.file_exists("res://demo/main.tscn"), "no source file is in reach")
	equal([Townclock.npcs().size(), Townclock.worlds().size()], [12, 14])
	Townclock.new_game({start_at = 0})
	Townclock.jump(mid_commute(Townclock))
	var game: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	add_child(game)
	var walker: Node2D = game.stage.level.puppet("bram").body
	var start := walker.position
	await until(func() -> bool: return walker.position.distance_to(start) > 16.0, "Bram walks")
	game.stage.show_world("bakery", Vector3(3, 5, 0))
	check(game.stage.level.puppet("mira").body.has_node("Hat"), "Mira has her own scene")
