@tool
extends RefCounted
## Gives the footprint of each tile of a layer, whatever the layer's transform.

const Survey := preload("survey.gd")
const Colliders := preload("colliders.gd")
const Footprint := preload("footprint.gd")
const Pictures := preload("pictures.gd")
const SceneTiles := preload("scene_tiles.gd")
const Space := preload("../nodes/space.gd")
const Tiling := preload("tiling.gd")
## Tiles that lie alike to this part of a cell share a footprint.
const _PRECISION := Vector2(1.0, 1.0) / 1024.0

var _survey: Survey
var _level: TownclockLevel2D
var _layer: TileMapLayer
var _tiling: Tiling
var _to_global: Transform2D
## Takes the layer's pixels to axial coordinates.
var _to_town: Transform2D
## Null if only the layer's collision shapes count.
var _pictures: Pictures


func _init(survey: Survey, layer: TileMapLayer) -> void:
	_survey = survey
	_level = survey.level
	_layer = layer
	_tiling = Tiling.new(_level)
	_to_global = Space.global_2d_of(layer)
	_to_town = _tiling.from_global * _to_global
	if layer == _level.walkable or layer in _level.blocked:
		_pictures = Pictures.new(layer)


## The town's cells that the centres of the layer's tiles span.
func span() -> Rect2i:
	var used := _layer.get_used_rect()
	var centres: PackedVector2Array = []
	for corner: Vector2 in Space.corners_of(Rect2(used.position, used.size - Vector2i.ONE)):
		centres.append(town_cell(corner))
	return Rect2i(Space.box_of(centres)).grow_individual(0, 0, 1, 1) if used.has_area() else Rect2i()


## The town's cell that holds the centre of one of the layer's.
func town_cell(cell: Vector2i) -> Vector2i:
	return _tiling.cell_at(_to_global * _layer.map_to_local(cell))


## How many of the town's cells a cell's tile may lie from there, wherever it is painted.
func reach_of(cell: Vector2i) -> int:
	var footprint := _footprint(cell, Vector2.ZERO)
	var reach := 0
	for taken: Vector2i in footprint.drawn + footprint.solid + [footprint.middle]:
		reach = maxi(reach, maxi(absi(taken.x), absi(taken.y)))
	for step: Vector4i in footprint.crossed:
		reach = maxi(reach, step.abs()[step.abs().max_axis_index()])
	return (reach + 1) * _tiling.spread()


## Each footprint, with the axial cells from which it is laid. With an [param area] of the town's grid,
## only the tiles there are read.
func read(area: Rect2) -> Dictionary[Footprint, Array]:
	var origins: Dictionary[Footprint, Array] = {}
	# By tile, and then by where in the town's cell its centre is.
	var known: Dictionary[Vector4i, Dictionary] = {}
	for cell: Vector2i in _cells_within(area) if area.has_area() else _layer.get_used_cells():
		var coords := _layer.get_cell_atlas_coords(cell)
		var tile := Vector4i(
			_layer.get_cell_source_id(cell), coords.x, coords.y, _layer.get_cell_alternative_tile(cell)
		)
		var at := (_to_town * _layer.map_to_local(cell)).snapped(_PRECISION)
		var origin := at.round()
		var offset := at - origin
		if tile not in known:
			known[tile] = {}
		if offset not in known[tile]:
			known[tile][offset] = []
			origins[_footprint(cell, offset)] = known[tile][offset]
		known[tile][offset].append(Vector2i(origin))
	return origins


func _cells_within(area: Rect2) -> Array[Vector2i]:
	var corners: PackedVector2Array = []
	for corner: Vector2 in _to_global.affine_inverse() * _tiling.global_corners(area):
		corners.append(_layer.local_to_map(corner))
	var is_painted := func(cell: Vector2i) -> bool: return _layer.get_cell_source_id(cell) != -1
	var box := Space.box_of(corners).grow(_tiling.spread() - 1)
	return Space.cells_in(box.intersection(_layer.get_used_rect().grow(1))).filter(is_painted)


func _footprint(cell: Vector2i, offset: Vector2) -> Footprint:
	var footprint := Footprint.new(_tiling.steps)
	var to_town := Transform2D(_to_town.x, _to_town.y, offset)
	var colliders := Colliders.new(_level.collision_mask)
	colliders.add_tile(_layer, cell, Transform2D.IDENTITY)
	for what: String in colliders.unread:
		_warn(cell, "has %s, which is not read." % what)
	if _pictures:
		_read_picture(cell, to_town, footprint, colliders.polygons.is_empty())
	footprint.add_colliders(colliders.polygons, to_town)
	if _layer == _level.walkable:
		footprint.cost = _cost(cell)
	return footprint


func _read_picture(cell: Vector2i, to_town: Transform2D, footprint: Footprint, is_alone: bool) -> void:
	var is_atlas := SceneTiles.source_at(_layer, cell) is TileSetAtlasSource
	if not is_atlas and SceneTiles.scene_at(_layer, cell) == null:
		_warn(cell, "is not in the tile set, and counts as one cell.")
	if not _pictures.measure(cell, to_town, footprint) and is_alone:
		_warn(cell, "is drawn in a way that cannot be measured, and counts as one cell.")


func _cost(cell: Vector2i) -> Variant:
	var has_costs := _layer.tile_set.get_custom_data_layer_by_name(_level.cost_data) != -1
	if not has_costs or SceneTiles.source_at(_layer, cell) is not TileSetAtlasSource:
		return 1
	var cost: Variant = _layer.get_cell_tile_data(cell).get_custom_data(_level.cost_data)
	if (cost is float or cost is int) and cost > 0 and is_finite(cost):
		return Survey.tidy(cost)
	if cost:
		_warn(cell, "has the cost %s, which is not a number above 0, and counts as 1." % var_to_str(cost))
	return 1


## Once for each kind of fault, however many tiles have it.
func _warn(cell: Vector2i, fault: String) -> void:
	if not _survey.warnings.get(_layer, []).any(func(said: String) -> bool: return said.ends_with(fault)):
		_survey.warn(_layer, "The tile at %d,%d %s" % [cell.x, cell.y, fault])
