@tool
extends RefCounted
## The outlines of a running level's ground: the polygons of a mesh, or the open cells of a grid.
##
## Lines are pairs of ends, in global coordinates.

const CellPatch := preload("../building/cell_patch.gd")
const Ground := preload("../bake/ground.gd")
const Space := preload("../nodes/space.gd")
const Survey := preload("../bake/survey.gd")
const Tiling := preload("../bake/tiling.gd")
## With more cells than this in view, they are too small to see.
const _MOST_CELLS := 20_000

var _level: TownclockLevel
var _town: TownclockTown
## In the ground's coordinates.
var _edges: PackedVector3Array = []
var _is_open: Dictionary[Vector2i, bool] = {}
var _content_version := -1


func _init(level: TownclockLevel, town: TownclockTown) -> void:
	_level = level
	_town = town
	var survey := Survey.new(level, true)
	for corners: PackedVector3Array in Ground.new(survey).polygons if survey.has_mesh else []:
		_edges.append_array(_sides(corners))


## Those of the ground. On a grid they are only for the cells within the global corners of [param view].
func open(view: PackedVector2Array) -> PackedVector3Array:
	var layer: TileMapLayer = null if _level.is_3d() else _level.grid_layer()
	if layer == null or layer.tile_set == null:
		return Ground.from_global(_level).affine_inverse() * _edges
	if _content_version != _town.content_version():
		_content_version = _town.content_version()
		_is_open.clear()
	var box := Tiling.new(_level).box_round(view).grow(1.0)
	var sides := _sides(Array(Tiling.outline_of(layer.tile_set)).map(Space.lift_point))
	var lines: PackedVector3Array = []
	for cell: Vector2i in Space.cells_in(box) if box.get_area() < _MOST_CELLS else []:
		if cell not in _is_open:
			_is_open[cell] = _town.can_stand("%s/%d,%d" % [_level.world_id(), cell.x, cell.y])
		if _is_open[cell]:
			lines.append_array(
				Transform3D(Basis.IDENTITY, Space.lift_point(layer.map_to_local(cell))) * sides
			)
	return Space.global_of(layer) * lines


## Those of the squares of a mesh that building has closed.
func closed() -> PackedVector3Array:
	var lines: PackedVector3Array = []
	var cells := CellPatch.read(_town, _level.world_id()) if _edges else {}
	for key: Variant in cells.keys().filter(func(each: Variant) -> bool: return cells[each] == null):
		var corners: PackedVector3Array = []
		for corner: Vector2 in Space.corners_of(Rect2(key.x, key.y, 0.0, 0.0).grow(0.5)):
			corners.append(Vector3(corner.x, CellPatch.height_of(key), corner.y))
		lines.append_array(_sides(corners))
	return Ground.from_global(_level).affine_inverse() * lines


func _sides(corners: PackedVector3Array) -> PackedVector3Array:
	var lines: PackedVector3Array = []
	for index: int in corners.size():
		lines.append_array([corners[index - 1], corners[index]])
	return lines
