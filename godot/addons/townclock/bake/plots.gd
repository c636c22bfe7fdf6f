@tool
extends RefCounted
## Finds what the collision shapes of a mesh level take up, in the coordinates of its [Ground].
##
## A plot is a dictionary of one shape's [code]outline[/code] from above, its [code]bottom[/code] and its
## [code]top[/code].

const Colliders := preload("colliders.gd")
const Ground := preload("ground.gd")
const Scenery := preload("scenery.gd")
const Space := preload("../nodes/space.gd")
## A shape is in the way if it is higher than a step, and lower than a head.
const _STEP := 0.25
const _HEAD := 1.5
## A shape that only touches a square, or the ground, does not count.
const _MARGIN := 0.02

var _level: TownclockLevel
var _from_global: Transform3D
var _scenery := Scenery.new()


## Whether a plot would stop someone who stands at a height.
static func is_in_the_way(plot: Dictionary, height: float) -> bool:
	return plot.top > height + _STEP and plot.bottom < height + _HEAD


## The point of the ground that is nearest to a plot's foot at a position in plan, as [method Ground.nearest].
static func ground_at(plot: Dictionary, at: Vector2, ground: Ground) -> Vector3:
	return ground.nearest(Vector3(at.x, plot.bottom, at.y))


## Only its rim is looked at, since Godot bakes an island inside a large shape.
static func is_walked_through(plot: Dictionary, ground: Ground) -> bool:
	for rim: PackedVector2Array in Geometry2D.offset_polygon(plot.outline, -2.0 * _MARGIN):
		for corner: Vector2 in rim:
			var on := ground_at(plot, corner, ground)
			if Space.plan(on).distance_to(corner) < _MARGIN and is_in_the_way(plot, on.y):
				return true
	return false


## The unit squares that an outline overlaps. Their centres are at whole coordinates.
static func squares_under(outline: PackedVector2Array) -> Array[Vector2i]:
	return Space.cells_in(Space.box_of(outline)).filter(overlaps.bind(outline))


static func overlaps(square: Vector2i, outline: PackedVector2Array) -> bool:
	var corners := Space.corners_of(Rect2(square, Vector2.ZERO).grow(0.5 - _MARGIN))
	return not Geometry2D.intersect_polygons(corners, outline).is_empty()


func _init(level: TownclockLevel) -> void:
	_level = level
	_from_global = Ground.from_global(level)


## The plots of a static body or a tile map layer. Any other node has none.
func of(node: Node) -> Array[Dictionary]:
	var plots: Array[Dictionary] = []
	if not _level.is_3d():
		var colliders := Colliders.new(_level.collision_mask)
		colliders.add_node(node)
		for polygon: PackedVector2Array in colliders.polygons:
			var corners := _from_global * PackedVector3Array(Array(polygon).map(Space.lift_point))
			plots.append({"outline": _outline(corners), "bottom": 0.0, "top": _HEAD})
	elif (
		node is StaticBody3D and node is not AnimatableBody3D and node.collision_layer & _level.collision_mask
	):
		for faces: PackedVector3Array in _scenery.shapes_of(node):
			if faces:
				plots.append(_plot_of(_from_global * faces))
	return plots


func _plot_of(corners: PackedVector3Array) -> Dictionary:
	var heights := Array(corners).map(func(corner: Vector3) -> float: return snappedf(corner.y, 0.001))
	var hull := Geometry2D.convex_hull(_outline(corners))
	return {"outline": hull.slice(0, -1), "bottom": heights.min(), "top": heights.max()}


## It is rounded, so that one shape has the same in any instance of the scene.
func _outline(corners: PackedVector3Array) -> PackedVector2Array:
	return Array(corners).map(func(corner: Vector3) -> Vector2: return Space.plan(corner).snappedf(0.001))
