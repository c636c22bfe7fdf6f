@tool
extends RefCounted
## Bakes a 2D level's layers to a grid.

const Survey := preload("survey.gd")
const Space := preload("../nodes/space.gd")
const COST_LETTERS := "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

var _survey: Survey
var _level: TownclockLevel2D
## For each blocked layer, what takes the town's coordinates to the layer's own.
var _to_blocked: Dictionary[TileMapLayer, Transform3D] = {}


func _init(survey: Survey) -> void:
	_survey = survey
	_level = survey.level


## The world's [code]grid[/code] and [code]places[/code]. Without [param with_cells] it only looks
## for problems, which is quick on any map.
func bake(with_cells: bool) -> Dictionary:
	if not _has_sound_layers():
		return {}
	for layer: TileMapLayer in _level.blocked:
		_to_blocked[layer] = Space.global_of(layer).affine_inverse() * _level.town_to_global()
	var bounds := _bounds()
	if not bounds.has_area():
		_survey.complain(_level, "Paint some tiles on `%s`." % _level.grid_layer().name)
		return {}
	var places := _survey.place_table(_locate.bind(bounds))
	return {"grid": _grid(bounds), "places": places} if with_cells else {}


func _has_sound_layers() -> bool:
	var layer := _level.grid_layer()
	var problem := ""
	if null in _level.blocked:
		problem = "One of the Blocked layers is empty."
	elif layer == null:
		problem = "Choose a Walkable layer, or Blocked layers."
	elif (
		layer.tile_set == null
		or _level.blocked.any(func(each: TileMapLayer) -> bool: return each.tile_set == null)
	):
		problem = "Each layer needs a tile set."
	elif not _is_lattice(layer):
		problem = "The tiles must be square, or isometric in a diamond layout."
	elif is_zero_approx(_level.town_to_global().basis.determinant()):
		problem = "The layer `%s` has a scale of 0." % layer.name
	if problem:
		_survey.complain(_level, problem)
	return problem.is_empty()


func _is_lattice(layer: TileMapLayer) -> bool:
	var tiles := layer.tile_set
	var is_diamond := (
		tiles.tile_layout in [TileSet.TILE_LAYOUT_DIAMOND_RIGHT, TileSet.TILE_LAYOUT_DIAMOND_DOWN]
	)
	return (
		tiles.tile_shape == TileSet.TILE_SHAPE_SQUARE
		or (tiles.tile_shape == TileSet.TILE_SHAPE_ISOMETRIC and is_diamond)
	)


func _bounds() -> Rect2i:
	var bounds := _level.grid_layer().get_used_rect()
	if _level.walkable:
		return bounds
	for layer: TileMapLayer in _level.blocked:
		var used := layer.get_used_rect()
		if not used.has_area():
			continue
		var last := used.end - Vector2i.ONE
		for corner: Vector2i in [
			used.position, last, Vector2i(last.x, used.position.y), Vector2i(used.position.x, last.y)
		]:
			var at := _to_blocked[layer].affine_inverse() * Space.lift_point(layer.map_to_local(corner))
			var cell := Rect2i(_cell_at(at), Vector2i.ONE)
			bounds = bounds.merge(cell) if bounds.has_area() else cell
	return bounds


func _cell_at(at: Vector3) -> Vector2i:
	return Vector2i((Space.flatten(at) + Vector2(0.5, 0.5)).floor())


func _locate(node: Node, place: Node, bounds: Rect2i) -> Array:
	var cell := _cell_at(_level.position_of(node))
	if not bounds.has_point(cell) or not _is_walkable(cell):
		_survey.complain(
			place, "`%s` is on cell %d,%d, where nobody can stand." % [node.name, cell.x, cell.y]
		)
	return [cell.x, cell.y]


func _is_walkable(cell: Vector2i) -> bool:
	if _level.walkable and _level.walkable.get_cell_source_id(cell) == -1:
		return false
	for layer: TileMapLayer in _to_blocked:
		var centre := Space.flatten(_to_blocked[layer] * Space.lift_point(cell))
		if layer.get_cell_source_id(layer.local_to_map(centre)) != -1:
			return false
	return true


func _grid(bounds: Rect2i) -> Dictionary:
	var letters := {1: "."}
	var costs := {}
	var rows: Array[String] = []
	for y: int in range(bounds.position.y, bounds.end.y):
		var row := ""
		for x: int in range(bounds.position.x, bounds.end.x):
			if not _is_walkable(Vector2i(x, y)):
				row += "#"
				continue
			var cost: Variant = _cost(Vector2i(x, y))
			if cost not in letters:
				letters[cost] = COST_LETTERS[costs.size() % COST_LETTERS.length()]
				costs[letters[cost]] = cost
			row += letters[cost]
		rows.append(row)
	if letters.size() - 1 > COST_LETTERS.length():
		_survey.complain(_level, "The tiles have more than %d different costs." % COST_LETTERS.length())
	var grid := {"origin": [bounds.position.x, bounds.position.y], "moves": 8 if _level.diagonals else 4}
	if costs:
		grid.costs = costs
	grid.rows = rows
	return grid


func _cost(cell: Vector2i) -> Variant:
	var layer := _level.walkable
	if layer == null or layer.tile_set.get_custom_data_layer_by_name(_level.cost_data) == -1:
		return 1
	var tile := layer.get_cell_tile_data(cell)
	var cost: Variant = tile.get_custom_data(_level.cost_data) if tile else null
	return Survey.tidy(cost) if (cost is float or cost is int) and cost > 0 else 1
