@tool
extends RefCounted
## Gathers the collision shapes of tiles and static bodies, as polygons.

const Survey := preload("survey.gd")
const SceneTiles := preload("scene_tiles.gd")
const Space := preload("../nodes/space.gd")
const _CORNERS_A_HALF_CIRCLE := 8
## In pixels.
const _LINE_RADIUS := 0.1

var polygons: Array[PackedVector2Array] = []
## What was met and could not be made a polygon, each in a few words.
var unread: PackedStringArray = []

var _mask := 0


## Whether a node is a body that stays where it is.
static func is_fixed(node: Node) -> bool:
	return node is StaticBody2D and node is not AnimatableBody2D


## Only shapes on the physics layers in [param mask] count.
func _init(mask: int) -> void:
	_mask = mask


## Adds the shapes of a cell's tile. [param centre] puts them at the cell's centre.
func add_tile(layer: TileMapLayer, cell: Vector2i, centre: Transform2D) -> void:
	if SceneTiles.scene_at(layer, cell):
		var holder := SceneTiles.instantiate(layer, cell, centre)
		_add_branch(holder)
		holder.free()
	elif layer.collision_enabled and SceneTiles.source_at(layer, cell) is TileSetAtlasSource:
		var turned := centre * SceneTiles.turn_of(layer.get_cell_alternative_tile(cell))
		for physics: int in layer.tile_set.get_physics_layers_count():
			if layer.tile_set.get_physics_layer_collision_layer(physics) & _mask:
				_add_tile_polygons(layer.get_cell_tile_data(cell), physics, turned)


## Adds the shapes of a static body or of a layer's tiles, in global coordinates. Any other node has none.
func add_node(node: Node) -> void:
	if is_fixed(node):
		add_body(node)
	elif node is TileMapLayer and node.tile_set:
		var to_global := Space.global_2d_of(node)
		for cell: Vector2i in node.get_used_cells():
			add_tile(node, cell, to_global.translated_local(node.map_to_local(cell)))


## Adds the shapes of a static body, in global coordinates.
func add_body(body: StaticBody2D) -> void:
	for child: Node in body.get_children() if body.collision_layer & _mask else []:
		if (child is not CollisionShape2D and child is not CollisionPolygon2D) or child.disabled:
			continue
		if child.one_way_collision:
			unread.append("a one-way collision shape")
			continue
		for polygon: PackedVector2Array in _polygons_of(child):
			polygons.append(Space.global_2d_of(child) * polygon)


func _add_tile_polygons(tile: TileData, physics: int, where: Transform2D) -> void:
	for index: int in tile.get_collision_polygons_count(physics):
		var points := tile.get_collision_polygon_points(physics, index)
		if tile.is_collision_polygon_one_way(physics, index):
			unread.append("a one-way collision shape")
		elif points.size() >= 3:
			polygons.append(where * points)


func _add_branch(node: Node) -> void:
	if node.is_in_group(Survey.IGNORE_GROUP):
		return
	add_node(node)
	for child: Node in node.get_children():
		_add_branch(child)


func _polygons_of(node: Node2D) -> Array[PackedVector2Array]:
	if node is CollisionShape2D:
		return _polygons_of_shape(node.shape)
	var corners: PackedVector2Array = node.polygon
	if node.build_mode == CollisionPolygon2D.BUILD_SOLIDS:
		return _solid(corners)
	var ends: PackedVector2Array = []
	for index: int in corners.size():
		ends.append_array([corners[index - 1], corners[index]])
	return _lines(ends)


func _polygons_of_shape(shape: Shape2D) -> Array[PackedVector2Array]:
	var corners: PackedVector2Array = []
	if shape is SegmentShape2D:
		return _lines([shape.a, shape.b])
	if shape is ConcavePolygonShape2D:
		return _lines(shape.segments)
	if shape is RectangleShape2D:
		corners = Space.corners_of(shape.get_rect())
	elif shape is CircleShape2D:
		corners = _capsule(shape.radius, 0.0)
	elif shape is CapsuleShape2D:
		corners = _capsule(shape.radius, shape.height / 2.0 - shape.radius)
	elif shape is ConvexPolygonShape2D:
		corners = shape.points
	elif shape:
		unread.append("a " + shape.get_class())
	return _solid(corners)


func _solid(corners: PackedVector2Array) -> Array[PackedVector2Array]:
	var all: Array[PackedVector2Array] = []
	if corners.size() >= 3:
		all.append(corners)
	return all


## [param ends] are in pairs.
func _lines(ends: PackedVector2Array) -> Array[PackedVector2Array]:
	var all: Array[PackedVector2Array] = []
	for index: int in range(1, ends.size(), 2):
		all.append_array(Geometry2D.offset_polyline([ends[index - 1], ends[index]], _LINE_RADIUS))
	return all


func _capsule(radius: float, half_length: float) -> PackedVector2Array:
	var corners: PackedVector2Array = []
	for side: float in [1.0, -1.0]:
		for step: int in _CORNERS_A_HALF_CIRCLE + 1:
			var outwards := Vector2.from_angle(PI * step / _CORNERS_A_HALF_CIRCLE)
			corners.append((outwards * radius + Vector2(0.0, half_length)) * side)
	return corners
