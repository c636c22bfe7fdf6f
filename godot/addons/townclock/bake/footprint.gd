@tool
extends RefCounted
## The cells of the town's grid that a tile or a body takes. They are in the axial coordinates of
## [code]tiling.gd[/code], with their centres at whole numbers.

const Space := preload("../nodes/space.gd")
## In cells. A centre on the very edge of a shape is within it.
const _MARGIN := 0.01

## The cells that its picture covers.
var drawn: Array[Vector2i] = []
## The cells whose centres its collision shapes hold.
var solid: Array[Vector2i] = []
## The steps between other cells that those shapes are in the way of, each as its two ends. The end
## that is nearer to the shape is first.
var crossed: Array[Vector4i] = []
## The cell that holds the middle of its collision shapes, or else of its picture.
var middle := Vector2i.ZERO
## Whether its picture is just its own cell of its layer.
var is_plain := true
var has_collision := false
var cost: Variant = 1

var _steps: Array[Vector2i]


## [param steps] are half of those from a cell to its neighbours.
func _init(steps: Array[Vector2i]) -> void:
	_steps = steps


## Adds collision shapes. [param to_town] takes them to axial coordinates. With a [param limit],
## only the cells there are looked at.
func add_colliders(polygons: Array[PackedVector2Array], to_town: Transform2D, limit: Rect2 = Rect2()) -> void:
	for polygon: PackedVector2Array in polygons:
		for grown: PackedVector2Array in Geometry2D.offset_polygon(to_town * polygon, _MARGIN):
			var box := Space.box_of(grown)
			has_collision = true
			middle = Space.cell_at(box.get_center())
			_add_collider(grown, box.intersection(limit) if limit.has_area() else box)


func _add_collider(polygon: PackedVector2Array, box: Rect2) -> void:
	var is_within := func(cell: Vector2i) -> bool: return Geometry2D.is_point_in_polygon(cell, polygon)
	solid.append_array(Space.cells_in(box).filter(is_within))
	var beside := _cells_along(polygon, box.grow(1.0))
	for from: Vector2i in beside:
		for step: Vector2i in _steps:
			if from + step in beside and not is_within.call(from) and not is_within.call(from + step):
				_add_if_crossed(from, from + step, polygon)


## Those from which a step could reach the polygon's outline.
func _cells_along(polygon: PackedVector2Array, box: Rect2) -> Dictionary[Vector2i, bool]:
	var cells: Dictionary[Vector2i, bool] = {}
	for index: int in polygon.size():
		var samples := ceili(polygon[index - 1].distance_to(polygon[index]))
		for sample: int in samples:
			var at := polygon[index - 1].lerp(polygon[index], (sample + 0.5) / samples)
			for cell: Vector2i in (
				Space.cells_in(Rect2(at, Vector2.ZERO).grow(1.0)) if box.has_point(at) else []
			):
				cells[cell] = true
	return cells


func _add_if_crossed(from: Vector2i, to: Vector2i, polygon: PackedVector2Array) -> void:
	for part: PackedVector2Array in Geometry2D.intersect_polyline_with_polygon([from, to], polygon):
		var at := (part[0] + part[-1]) / 2.0
		var lead := at.distance_to(to) - at.distance_to(from)
		# A fence on the very line between two cells belongs to its own tile's.
		var is_from := lead > 0.0 if absf(lead) > _MARGIN else from.length() <= to.length()
		crossed.append(
			Vector4i(from.x, from.y, to.x, to.y) if is_from else Vector4i(to.x, to.y, from.x, from.y)
		)
