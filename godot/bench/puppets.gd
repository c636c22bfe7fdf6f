extends SceneTree
## Times a frame of 10,000 walking puppets beside one of 10,000 nodes that move themselves, for
## [code]cargo xtask bench --only puppets[/code]. It prints a line of JSON, with the seconds of each.
##
## Both crowds walk the same routes at the same pace, and each time is the median of whole frames.

const Walker := preload("walker.gd")
const COUNT := 10_000
const SIDE := 200
const CELL := 32.0
const CELLS_A_MINUTE := 2.0
const FRAMES := 300
const TOWN := "user://puppets/town.json"


func _initialize() -> void:
	await process_frame
	var town := TownclockAutoload.find()
	town.hot_reload = false
	town.minutes_per_second = 1.0
	_write_town()
	if not town.open(TOWN):
		printerr(town.last_error())
		quit(1)
		return
	town.jump("1 08:01")
	var walkers := _walkers(town)
	var puppets := await _time(_level())
	town.paused = true
	var nodes := await _time(walkers)
	print(JSON.stringify({puppets = puppets, nodes = nodes}))
	quit()


## Everyone crosses an open field, which takes longer than the timing does.
func _write_town() -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var npcs: Array[Dictionary] = []
	for index: int in COUNT:
		var home := "field/%d,%d" % [dice.randi() % 50, dice.randi() % SIDE]
		var work := "field/%d,%d" % [SIDE - 1 - dice.randi() % 50, dice.randi() % SIDE]
		var blocks := [{from = "08:00", at = work}, {from = "20:00", at = home}]
		npcs.append({id = "npc%d" % index, schedules = [{blocks = blocks}]})
	var rows: Array[String] = []
	rows.resize(SIDE)
	rows.fill(".".repeat(SIDE))
	var members := {
		format = 1, speed = CELLS_A_MINUTE, worlds = [{id = "field", grid = {rows = rows}}], npcs = npcs
	}
	DirAccess.make_dir_recursive_absolute(TOWN.get_base_dir())
	FileAccess.open(TOWN, FileAccess.WRITE).store_string(JSON.stringify(members))


func _level() -> Node:
	var scene := Node2D.new()
	var level := TownclockLevel2D.new()
	level.world = "field"
	level.walkable = TileMapLayer.new()
	level.walkable.tile_set = load("res://addons/townclock/plain_tiles.tres")
	level.default_scene = PackedScene.new()
	level.default_scene.pack(scene)
	scene.add_child(level.walkable)
	scene.add_child(level)
	return scene


func _walkers(town: TownclockTown) -> Node:
	var scene := Node2D.new()
	for npc: String in town.npcs():
		var walker := Walker.new()
		walker.speed = CELLS_A_MINUTE * CELL
		for point: Vector3 in town.current_route(npc).legs[0].points:
			walker.path.append(Vector2(point.x, point.y) * CELL)
		walker.position = walker.path[0]
		scene.add_child(walker)
	return scene


## In seconds.
func _time(scene: Node) -> float:
	root.add_child(scene)
	var starts := _positions(scene)
	var times: PackedInt64Array = []
	for _each: int in FRAMES:
		var start := Time.get_ticks_usec()
		await process_frame
		times.append(Time.get_ticks_usec() - start)
	var ends := _positions(scene)
	var moved := starts.keys().filter(func(node: Node) -> bool: return starts[node] != ends[node]).size()
	if moved != COUNT:
		push_error("Only %d of %d have moved" % [moved, COUNT])
	scene.free()
	await process_frame
	times.sort()
	return times[FRAMES >> 1] / 1e6


func _positions(scene: Node) -> Dictionary[Node, Vector2]:
	var positions: Dictionary[Node, Vector2] = {}
	for child: Node in scene.get_children():
		if child is Node2D:
			positions[child] = child.position
	return positions
