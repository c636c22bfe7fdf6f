extends SceneTree
## Times Godot's [AStarGrid2D] on a course that [code]cargo xtask bench[/code] has written.
##
## The course is a JSON file, named after [code]--[/code]. Its [code]rows[/code] have a digit for each
## cell's cost, and 0 for a wall. One of its [code]blocks[/code] turns solid before each
## [code]batch[/code] of [code]pairs[/code]. It prints a line of JSON: whether jumping was the faster
## mode, the seconds a route in the best of the [code]rounds[/code], and each route's cost.

## How many pairs both modes are tried on.
const TRIAL := 50

var _course: Dictionary
var _grid := AStarGrid2D.new()
var _has_terrain := false


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var course: Variant = JSON.parse_string(FileAccess.get_file_as_string(paths[0])) if paths else null
	if course is not Dictionary:
		printerr("Give the full path of a course, after --")
		quit(2)
		return
	_course = course
	_lay_grid()
	# Jumping ignores terrain costs.
	var jumps: bool = not _has_terrain and _round(true, TRIAL).seconds < _round(false, TRIAL).seconds
	var best := {seconds = INF}
	for _each: int in int(_course.rounds):
		var latest := _round(jumps, _course.pairs.size())
		if latest.seconds < best.seconds:
			best = latest
	print(JSON.stringify(best, "", false, true))
	quit()


func _lay_grid() -> void:
	var rows: PackedStringArray = _course.rows
	var is_four: bool = _course.moves == 4
	_grid.region = Rect2i(0, 0, rows[0].length(), rows.size())
	_grid.diagonal_mode = _grid.DIAGONAL_MODE_NEVER if is_four else _grid.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	_grid.default_compute_heuristic = _grid.HEURISTIC_MANHATTAN if is_four else _grid.HEURISTIC_OCTILE
	_grid.default_estimate_heuristic = _grid.default_compute_heuristic
	_grid.update()
	for y: int in rows.size():
		for x: int in rows[y].length():
			var cost := int(rows[y][x])
			_grid.set_point_solid(Vector2i(x, y), cost == 0)
			if cost > 1:
				_grid.set_point_weight_scale(Vector2i(x, y), cost)
				_has_terrain = true


func _round(jumps: bool, count: int) -> Dictionary:
	_grid.jumping_enabled = jumps
	var blocks: Array = _course.blocks.map(_cell)
	var costs: Array = []
	var micros := 0
	for index: int in count:
		var ends: Array = _course.pairs[index].map(_cell)
		var batch := floori(index / _course.batch)
		if batch < blocks.size():
			_grid.set_point_solid(blocks[batch])
		var start := Time.get_ticks_usec()
		var path := _grid.get_id_path(ends[0], ends[1])
		micros += Time.get_ticks_usec() - start
		costs.append(_cost(path))
	for cell: Vector2i in blocks:
		_grid.set_point_solid(cell, false)
	return {jumps = jumps, seconds = micros / 1e6 / count, costs = costs}


## Null for no way.
func _cost(path: Array[Vector2i]) -> Variant:
	if path.is_empty():
		return null
	var cost := 0.0
	for step: int in range(1, path.size()):
		cost += path[step].distance_to(path[step - 1]) * _grid.get_point_weight_scale(path[step])
	return cost


func _cell(pair: Array) -> Vector2i:
	return Vector2i(pair[0], pair[1])
