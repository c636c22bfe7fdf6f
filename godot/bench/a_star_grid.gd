extends SceneTree
## Times Godot's [AStarGrid2D] on a Moving AI map:
## [code]godot --headless --path godot --script bench/a_star_grid.gd -- MAP PAIRS[/code]
##
## PAIRS is a [code].scen[/code] file, or lines of [code]x0 y0 x1 y1[/code]. It prints a line of JSON
## for each mode, with the microseconds a route, and the sum of the routes' costs to check them by.
## [br][br]
## In the modes with terrain, the cell (x, y) costs [code]1 + (x / 8 + y / 8) % 3[/code]. In those with
## blocking, the middle cell of every 100th route is blocked from then on.

const ROUTES_BETWEEN_BLOCKS := 100
const NEVER := AStarGrid2D.DIAGONAL_MODE_NEVER
const NO_CORNERS := AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
const MODES := {
	"4 moves": {diagonals = NEVER},
	"4 moves, jumping": {diagonals = NEVER, jumps = true},
	"8 moves": {diagonals = NO_CORNERS},
	"8 moves, jumping": {diagonals = NO_CORNERS, jumps = true},
	"8 moves, terrain": {diagonals = NO_CORNERS, terrain = true},
	"8 moves, blocking": {diagonals = NO_CORNERS, blocks = true},
	"8 moves, jumping, blocking": {diagonals = NO_CORNERS, jumps = true, blocks = true},
	"8 moves, terrain, blocking": {diagonals = NO_CORNERS, terrain = true, blocks = true},
}


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var rows := _rows(paths[0]) if paths.size() == 2 else PackedStringArray()
	var pairs: Array[Vector4i] = []
	if rows:
		pairs = _pairs(paths[1])
	if pairs.is_empty():
		printerr("Give the full paths of a Moving AI map and a list of pairs, after --")
		quit(2)
		return
	for mode: String in MODES:
		var line := {mode = mode, routes = pairs.size()}
		print(
			JSON.stringify(
				line.merged(_time(_grid(rows, MODES[mode]), pairs, "blocks" in MODES[mode])), "", false
			)
		)
	quit()


func _rows(map: String) -> PackedStringArray:
	var lines := FileAccess.get_file_as_string(map).replace("\r", "").split("\n", false)
	return lines.slice(lines.find("map") + 1) if "map" in lines else PackedStringArray()


func _pairs(list: String) -> Array[Vector4i]:
	var pairs: Array[Vector4i] = []
	for line: String in FileAccess.get_file_as_string(list).replace("\t", " ").split("\n", false):
		var fields := line.strip_edges().split(" ", false)
		var cells := fields if fields.size() == 4 else fields.slice(-5, -1)
		if fields.size() >= 4:
			pairs.append(Vector4i(int(cells[0]), int(cells[1]), int(cells[2]), int(cells[3])))
	return pairs


func _grid(rows: PackedStringArray, mode: Dictionary) -> AStarGrid2D:
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(0, 0, rows[0].length(), rows.size())
	grid.diagonal_mode = mode.diagonals
	grid.jumping_enabled = "jumps" in mode
	grid.default_compute_heuristic = (
		grid.HEURISTIC_MANHATTAN if mode.diagonals == NEVER else grid.HEURISTIC_OCTILE
	)
	grid.default_estimate_heuristic = grid.default_compute_heuristic
	grid.update()
	for y: int in rows.size():
		for x: int in rows[y].length():
			grid.set_point_solid(Vector2i(x, y), rows[y][x] not in ".GS")
			if "terrain" in mode:
				grid.set_point_weight_scale(Vector2i(x, y), 1 + ((x >> 3) + (y >> 3)) % 3)
	return grid


func _time(grid: AStarGrid2D, pairs: Array[Vector4i], blocks: bool) -> Dictionary:
	var micros := 0
	var cost := 0.0
	for index: int in pairs.size():
		var pair := pairs[index]
		var start := Time.get_ticks_usec()
		var path := grid.get_id_path(Vector2i(pair.x, pair.y), Vector2i(pair.z, pair.w))
		if blocks and path and (index + 1) % ROUTES_BETWEEN_BLOCKS == 0:
			grid.set_point_solid(path[path.size() >> 1])
		micros += Time.get_ticks_usec() - start
		for step: int in range(1, path.size()):
			cost += path[step].distance_to(path[step - 1]) * grid.get_point_weight_scale(path[step])
	return {micros = snappedf(float(micros) / pairs.size(), 0.1), cost = snappedf(cost, 0.001)}
