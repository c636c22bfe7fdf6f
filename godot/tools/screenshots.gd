extends SceneTree
## Photographs the demo, in a window: [code]godot --path godot --script tools/screenshots.gd -- FOLDER[/code]

var _game: Node
var _town: TownclockAutoload


func _initialize() -> void:
	_game = load("res://demo/main.tscn").instantiate()
	root.add_child(_game)
	await process_frame
	_town = TownclockAutoload.find()
	_town.paused = true
	await _shoot("map", "1 08:12", "bakery", Vector3(3, 5, 0))
	await _shoot("mine", "1 09:30", "mine", Vector3(0.3, -6.3, -20.2))
	await _shoot_company()
	await _shoot("overlay", "1 13:06", "town", Vector3(27, 23, 0))
	await _shoot("demo", "6 10:40", "town", Vector3(21.5, 19, 0))
	_build()
	await _shoot("building", "7 07:52", "town", Vector3(27, 7, 0))
	quit()


func _shoot_company() -> void:
	_town.jump("1 11:20")
	_game.stage.show_world("town", Vector3(36.5, 21, 0))
	_town.recruit("pip")
	_town.advance("1 11:41")
	await _shoot("company", "1 11:41", "town", Vector3(36.5, 21, 0))
	_town.dismiss("pip")


func _build() -> void:
	var site: RefCounted = _game.Site.new(_game.stage.level)
	site.toggle_barn(Vector2i(24, 7))
	for x: int in range(28, 33):
		for y: int in range(5, 9):
			if (x in [28, 32] or y in [5, 8]) and Vector2i(x, y) != Vector2i(30, 8):
				site.toggle_fence(Vector2i(x, y))


func _shoot(shot: String, moment: String, world: String, at: Vector3) -> void:
	_town.jump(moment)
	_game.hud.map.visible = shot == "map"
	_town.overlay.npc = "tobias"
	_town.overlay.is_open = shot == "overlay"
	_game.stage.show_world(world, at)
	await create_timer(0.4).timeout
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0].path_join("godot-%s.png" % shot))
