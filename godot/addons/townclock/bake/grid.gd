@tool
extends RefCounted
## Bakes a 2D level's layers to a grid.

const Survey := preload("survey.gd")
const Cells := preload("cells.gd")
const Footprint := preload("footprint.gd")
const Space := preload("../nodes/space.gd")
const Tiling := preload("tiling.gd")
const COST_LETTERS := "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
## In cells: how far round a place the quick check looks for tiles that reach it.
const _NEARBY := 6.0

var _survey: Survey
var _level: TownclockLevel2D
var _cells: Cells
var _tiling: Tiling
## The cells of solid places, which the grid must hold.
var _solids: Array[Vector2i] = []


func _init(survey: Survey) -> void:
	_survey = survey
	_level = survey.level


## The world's [code]grid[/code] and [code]places[/code].
func bake() -> Dictionary:
	if not _has_sound_layers():
		return {}
	_cells = Cells.new(_survey)
	_warn_of_the_unread()
	var table := _survey.place_table(_locate)
	return {"grid": _grid(), "places": table}


## The world's [code]places[/code] alone, with no tile read.
func places() -> Dictionary:
	var locate := func(node: Node, _place: Node) -> Array: return [_cell_of(node).x, _cell_of(node).y]
	return {"places": _survey.place_table(locate)}


## Looks only for the problems of one node, which is quick on a large map.
func check(node: Node) -> void:
	if _has_sound_layers():
		_survey.place_table(
			func(point: Node, place: Node) -> Array:
				var cell := _cell_of(point)
				return _locate(point, place) if place == node and _seems_shut(cell) else [cell.x, cell.y]
		)


func _has_sound_layers() -> bool:
	var layer := _level.grid_layer()
	var problem := ""
	if null in _level.blocked:
		problem = "One of the Blocked layers is empty."
	elif null in _level.obstacles:
		problem = "One of the Obstacles is empty."
	elif layer == null:
		problem = "Choose a Walkable layer or Blocked layers, or add a NavigationRegion2D."
	elif (
		layer.tile_set == null
		or _level.blocked.any(func(each: TileMapLayer) -> bool: return each.tile_set == null)
	):
		problem = "Each layer needs a tile set."
	elif ([layer] + _level.blocked).any(_is_flat):
		problem = "One of the layers has a scale of 0."
	elif not (([layer] if _level.walkable else _level.blocked) as Array).any(_is_painted):
		problem = "Paint some tiles on `%s`." % layer.name
	if problem:
		_survey.complain(_level, problem)
	return problem.is_empty()


func _is_flat(layer: TileMapLayer) -> bool:
	return is_zero_approx(Space.global_of(layer).basis.determinant())


func _is_painted(layer: TileMapLayer) -> bool:
	return layer.get_used_rect().has_area()


func _cell_of(node: Node) -> Vector2i:
	if _tiling == null:
		_tiling = Tiling.new(_level)
	return _tiling.cell_at(Space.global_2d_of(node).origin)


func _seems_shut(cell: Vector2i) -> bool:
	return Cells.new(_survey, Rect2(cell, Vector2.ZERO).grow(_NEARBY)).cost_at(cell) == null


func _locate(node: Node, place: Node) -> Array:
	if _cells == null:
		_cells = Cells.new(_survey)
	var cell := _cell_of(node)
	if Survey.is_solid(place):
		_solids.append(cell)
	elif _cells.cost_at(cell) == null:
		var fault := "`%s` is on cell %d,%d, where nobody can stand." % [node.name, cell.x, cell.y]
		var can_be_solid := place is TownclockPlace2D and not Survey.is_door(place)
		_survey.complain(place, fault + (" For a chair or a bed, turn on Solid." if can_be_solid else ""))
	return [cell.x, cell.y]


func _grid() -> Dictionary:
	var bounds := _cells.bounds
	for cell: Vector2i in _solids:
		bounds = bounds.merge(Rect2i(cell, Vector2i.ONE))
	var letters := {null: "#", 1: "."}
	var costs := {}
	var rows: Array[String] = []
	for y: int in range(bounds.position.y, bounds.end.y):
		var row := ""
		for x: int in range(bounds.position.x, bounds.end.x):
			var cost: Variant = _cells.cost_at(Vector2i(x, y))
			if cost not in letters:
				letters[cost] = COST_LETTERS[costs.size() % COST_LETTERS.length()]
				costs[letters[cost]] = cost
			row += letters[cost]
		rows.append(row)
	if letters.size() - 2 > COST_LETTERS.length():
		_survey.complain(_level, "The tiles have more than %d different costs." % COST_LETTERS.length())
	var grid := {"origin": [bounds.position.x, bounds.position.y]}
	grid.merge(Tiling.new(_level).fields(_level.diagonals))
	if costs:
		grid.costs = costs
	grid.rows = rows
	return grid


## What would stop or lead the player, and is not in the grid.
func _warn_of_the_unread() -> void:
	# A wood of a thousand trees is one warning.
	var parents_told: Dictionary[Node, bool] = {}
	for node: Node in _survey.map_nodes:
		var is_listed: bool = node == _level.walkable or (node is TileMapLayer and node in _level.blocked)
		if node.is_class("TileMap"):
			_survey.warn(node, "A TileMap is not read. Extract its layers as TileMapLayer nodes.")
		elif node is NavigationLink2D and node.enabled:
			_survey.warn(node, "A NavigationLink2D is not read on a grid. Use a TownclockDoor2D.")
		elif node is NavigationObstacle2D and node.affect_navigation_mesh:
			_survey.warn(node, "A NavigationObstacle2D is not read. Paint a Blocked layer under it.")
		elif is_listed and node.has_method("_tile_data_runtime_update"):
			_survey.warn(node, "The changes that its script makes to its tiles are not read.")
		elif not is_listed and (node is TileMapLayer or node.get_parent() not in parents_told):
			if _warn_if_walked_through(node):
				parents_told[node.get_parent()] = true


func _warn_if_walked_through(node: Node) -> bool:
	var origins := _cells.colliders_of(node)
	for footprint: Footprint in origins:
		for origin: Vector2i in origins[footprint] if footprint.has_collision else []:
			for cell: Vector2i in _cells.clashes(footprint, origin):
				var fault := "NPCs would walk through its collision shapes, at cell %d,%d." % [cell.x, cell.y]
				var help := " Add it or its parent to the level's Obstacles, or to the group `%s`."
				_survey.warn(node, fault + help % Survey.IGNORE_GROUP)
				return true
	return false
