extends "case.gd"
## Tests of a running town, which begin in the demo's, at midnight, with the clock stopped.

const DEMO := "res://demo/town/town.json"
const SCRATCH := "user://scratch"


func before_each() -> void:
	Townclock.paused = true
	Townclock.hot_reload = false
	Townclock.minutes_per_second = 1.0
	Townclock.prepare_millis = 1.0
	Townclock.start_at = ""
	Townclock.waits_for_level = true
	Townclock.mod_folders = []
	Townclock.mod_search_folders = []
	Townclock.open(DEMO)
	Townclock.deliver_events()
	remove_folder(SCRATCH)


## A path in the repository.
func repository(path: String) -> String:
	return ProjectSettings.globalize_path("res://").path_join("..").path_join(path).simplify_path()


## Adds one of the demo's maps, and returns its level.
func enter(world: String) -> TownclockLevel:
	var map: Node = load("res://demo/maps/%s.tscn" % world).instantiate()
	add_child(map)
	return TownclockLevel.of_scene(map)


## Lets so many game minutes pass in frames, as in play.
func run_clock(minutes: float) -> void:
	var end := Townclock.now() + roundi(minutes * TownclockAutoload.MILLIS_A_MINUTE)
	await frames()
	Townclock.paused = false
	await until(func() -> bool: return Townclock.now() > end - 2000, "the clock runs")
	Townclock.paused = true
	Townclock.advance(end)


## The lines of JSON that the command line prints.
func cli(arguments: PackedStringArray) -> Array:
	var output: Array = []
	var code := OS.execute(OS.get_environment("TOWNCLOCK_CLI"), arguments, output)
	check(code == 0, "townclock %s exits with %d: %s" % [" ".join(arguments), code, str(output).left(300)])
	return Array(output[0].split("\n", false)).map(JSON.parse_string)


## Writes a town file with these members, and opens it.
func open_town(members: Dictionary) -> void:
	write(SCRATCH + "/town.json", JSON.stringify(members.merged({format = 1}), "  "))
	check(Townclock.open(SCRATCH + "/town.json"), "the town opens: " + Townclock.last_error())


## Opens a town of one lane, 40 cells long, that Odo walks from 08:00 at a cell a minute.
func open_lane(more: Dictionary = {}) -> void:
	var blocks := [{from = "08:00", at = "lane/39,0", activity = "fish"}, {from = "20:00", at = "lane/0,0"}]
	var odo := {id = "odo", speed = 1, schedules = [{id = "usual", blocks = blocks}]}
	open_town(more.merged({worlds = [{id = "lane", grid = {rows = [".".repeat(40)]}}], npcs = [odo]}))


## A scene of the lane that is not yet in the tree.
func lane_scene(level_properties: Dictionary = {}) -> TownclockLevel2D:
	var root := Node2D.new()
	var properties := {world = "lane", walkable = add_layer(root, "Ground", Rect2i(0, 0, 40, 1))}
	return add(root, TownclockLevel2D.new(), "Level", properties.merged(level_properties))


func pack(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func compiled(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	equal(script.reload(), OK)
	return script


## The manual's example that begins with these words.
func example(start: String) -> String:
	var page := FileAccess.get_file_as_string(repository("docs/godot.md"))
	return start + page.get_slice("```gdscript\n" + start, 1).get_slice("```", 0)


func remove_folder(folder: String) -> void:
	if not DirAccess.dir_exists_absolute(folder):
		return
	for inner: String in DirAccess.get_directories_at(folder):
		remove_folder(folder.path_join(inner))
	for file: String in DirAccess.get_files_at(folder):
		DirAccess.remove_absolute(folder.path_join(file))
	DirAccess.remove_absolute(folder)
