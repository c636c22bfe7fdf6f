@tool
extends RefCounted
## Which cells of a 2D level can be walked on, and at what cost.

const Survey := preload("survey.gd")
const Colliders := preload("colliders.gd")
const Footprint := preload("footprint.gd")
const LayerReader := preload("layer_reader.gd")
const Space := preload("../nodes/space.gd")
const Tiling := preload("tiling.gd")

## Nobody can walk outside these cells.
var bounds := Rect2i()

var _survey: Survey
var _level: TownclockLevel2D
var _area: Rect2
var _tiling: Tiling
## These three are in axial coordinates.
var _floor: Dictionary[Vector2i, Variant] = {}
var _walls: Dictionary[Vector2i, bool] = {}
var _crossed: Array[Vector4i] = []


## The cells round a static body's collision shapes. It is empty if there are none.
static func box_of_body(level: TownclockLevel2D, body: StaticBody2D) -> Rect2i:
	var colliders := Colliders.new(level.collision_mask)
	colliders.add_body(body)
	var corners: PackedVector2Array = []
	for polygon: PackedVector2Array in colliders.polygons:
		corners += polygon
	return Rect2i(Tiling.new(level).box_round(corners)).grow(2) if corners else Rect2i()


## With an [param area] of the town's grid, only the tiles and bodies there are read.
func _init(survey: Survey, area: Rect2 = Rect2()) -> void:
	_survey = survey
	_level = survey.level
	_area = area
	_tiling = Tiling.new(_level)
	if _level.walkable:
		_lay_floor(LayerReader.new(survey, _level.walkable))
	for layer: TileMapLayer in _level.blocked:
		_lay_walls(LayerReader.new(survey, layer))
	for node: Node in survey.map_nodes.filter(survey.is_obstacle):
		var origins := colliders_of(node)
		for footprint: Footprint in origins:
			_lay_colliders(footprint, origins[footprint])
	for is_diagonal: bool in [false, true]:
		# All are judged before any is closed, so that the order of painting makes no difference.
		for step: Vector4i in _crossed.filter(_is_open.bind(is_diagonal)):
			_walls[Vector2i(step.x, step.y)] = true


## What it costs to enter a cell, or null if nobody can.
func cost_at(cell: Vector2i) -> Variant:
	return _cost(_tiling.to_axial(cell)) if bounds.has_point(cell) else null


## The footprints of a layer's or a static body's collision shapes, as [method LayerReader.read] gives them.
func colliders_of(node: Node) -> Dictionary[Footprint, Array]:
	if node is TileMapLayer and node.tile_set:
		return LayerReader.new(_survey, node).read(_area)
	if not Colliders.is_fixed(node) or (_area.has_area() and not _area.intersects(box_of_body(_level, node))):
		return {}
	var colliders := Colliders.new(_level.collision_mask)
	colliders.add_body(node)
	for what: String in colliders.unread:
		_survey.warn(node, "It has %s, which is not read." % what)
	var footprint := Footprint.new(_tiling.steps)
	var limit := Space.box_of(_tiling.from_global * _tiling.global_corners(Rect2(bounds).grow(1.0)))
	footprint.add_colliders(colliders.polygons, _tiling.from_global, limit)
	return {footprint: [Vector2i.ZERO]}


## The walkable cells from which an NPC would walk into a footprint's collision shapes.
func clashes(footprint: Footprint, origin: Vector2i) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for cell: Vector2i in footprint.solid:
		if _is_walkable(origin + cell):
			cells.append(_tiling.to_cell(origin + cell))
	for step: Vector4i in footprint.crossed:
		step += Vector4i(origin.x, origin.y, origin.x, origin.y)
		if _is_open(step, false) or _is_open(step, true):
			cells.append(_tiling.to_cell(Vector2i(step.x, step.y)))
	return cells


func _cost(axial: Vector2i) -> Variant:
	if axial in _walls:
		return null
	return _floor.get(axial) if _level.walkable else 1


func _is_walkable(axial: Vector2i) -> bool:
	return _cost(axial) != null and bounds.has_point(_tiling.to_cell(axial))


func _lay_floor(reader: LayerReader) -> void:
	bounds = reader.span()
	var origins := reader.read(_area)
	# A large tile, such as a bridge, lies over plain ones.
	var overlaid: Dictionary[Vector2i, Variant] = {}
	for footprint: Footprint in origins:
		for cell: Vector2i in footprint.drawn:
			for origin: Vector2i in origins[footprint]:
				if footprint.is_plain:
					_floor[origin + cell] = footprint.cost
				else:
					overlaid[origin + cell] = max(footprint.cost, overlaid.get(origin + cell, 0))
					_extend_bounds(Rect2i(_tiling.to_cell(origin + cell), Vector2i.ONE))
		_lay_colliders(footprint, origins[footprint])
	_floor.merge(overlaid, true)


## A large tile with collision shapes blocks only those, so that NPCs can pass behind a tree.
func _lay_walls(reader: LayerReader) -> void:
	var origins := reader.read(_area)
	var sets_bounds := _level.walkable == null
	if sets_bounds:
		_extend_bounds(reader.span())
	for footprint: Footprint in origins:
		var cells := footprint.solid.duplicate()
		if footprint.is_plain or not footprint.has_collision:
			cells.append_array(footprint.drawn)
		for cell: Vector2i in cells if cells else [footprint.middle]:
			for origin: Vector2i in origins[footprint]:
				_walls[origin + cell] = true
				if sets_bounds:
					_extend_bounds(Rect2i(_tiling.to_cell(origin + cell), Vector2i.ONE))
		_lay_colliders(footprint, origins[footprint])


func _lay_colliders(footprint: Footprint, origins: Array) -> void:
	for origin: Vector2i in origins if footprint.has_collision else []:
		for cell: Vector2i in footprint.solid:
			_walls[origin + cell] = true
		for step: Vector4i in footprint.crossed:
			_crossed.append(step + Vector4i(origin.x, origin.y, origin.x, origin.y))


func _extend_bounds(cells: Rect2i) -> void:
	if cells.has_area():
		bounds = bounds.merge(cells) if bounds.has_area() else cells


## Whether an NPC could take a step, which must be of the kind named. None cuts a corner.
func _is_open(step: Vector4i, is_diagonal: bool) -> bool:
	if _tiling.is_hexagonal:
		return not is_diagonal and [Vector2i(step.x, step.y), Vector2i(step.z, step.w)].all(_is_walkable)
	if is_diagonal != (step.x != step.z and step.y != step.w) or (is_diagonal and not _level.diagonals):
		return false
	for x: int in [step.x, step.z]:
		for y: int in [step.y, step.w]:
			if not _is_walkable(Vector2i(x, y)):
				return false
	return true
