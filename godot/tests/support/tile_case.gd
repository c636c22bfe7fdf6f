extends "bake_case.gd"
## Tests that bake a floor of 7 by 7 cells, under a blocked layer with a tile set of its own.

const FLIP_H := TileSetAtlasSource.TRANSFORM_FLIP_H
const FLIP_V := TileSetAtlasSource.TRANSFORM_FLIP_V
const TRANSPOSE := TileSetAtlasSource.TRANSFORM_TRANSPOSE
const MIDDLE := Vector2i(3, 3)
const Space := preload("res://addons/townclock/nodes/space.gd")

var root: Node2D
var level: TownclockLevel2D
var walls: TileMapLayer


func before_each() -> void:
	super()
	root = new_root(Node2D.new())
	var ground := add_layer(root, "Ground", Rect2i(0, 0, 7, 7))
	walls = add(root, TileMapLayer.new(), "Walls", {tile_set = TileSet.new()})
	walls.tile_set.tile_size = Vector2i(32, 32)
	walls.tile_set.add_physics_layer()
	level = add(root, TownclockLevel2D.new(), "Level", {world = "yard", walkable = ground})
	level.blocked = [walls]


## Paints a new tile of so many cells of 32 pixels in the middle. [param hole] is transparent.
func paint_tile(size: Vector2i, hole: Rect2i = Rect2i()) -> TileData:
	var image := Image.create_empty(size.x * 32, size.y * 32, false, Image.FORMAT_RGBA8)
	image.fill(Color.WHITE)
	image.fill_rect(hole, Color.TRANSPARENT)
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(image)
	source.texture_region_size = Vector2i(32, 32)
	source.create_tile(Vector2i.ZERO, size)
	walls.set_cell(MIDDLE, walls.tile_set.add_source(source), Vector2i.ZERO)
	return source.get_tile_data(Vector2i.ZERO, 0)


func paint_scene(scene: Node) -> void:
	var source := TileSetScenesCollectionSource.new()
	var id := source.create_scene_tile(pack(scene))
	walls.set_cell(MIDDLE, walls.tile_set.add_source(source), Vector2i.ZERO, id)


func turn_tile(flags: int) -> void:
	var id := walls.get_cell_alternative_tile(MIDDLE) % FLIP_H
	walls.set_cell(MIDDLE, walls.get_cell_source_id(MIDDLE), Vector2i.ZERO, id | flags)


func collide(tile: TileData, corners: PackedVector2Array) -> void:
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(0, 0, corners)


func add_body(parent: Node, body_name: String, shape: Shape2D) -> StaticBody2D:
	var body := add(parent, StaticBody2D.new(), body_name)
	add(body, CollisionShape2D.new(), "Shape", {shape = shape})
	return body


## The cells that a bake makes walls, row by row.
func shut_cells() -> Array:
	var rows: Array = bake(root).worlds[0].grid.rows
	return cells_of(Rect2i(0, 0, 7, 7)).filter(
		func(cell: Vector2i) -> bool: return rows[cell.y][cell.x] == "#"
	)


func cells_of(box: Rect2i) -> Array:
	return Array(Space.cells_in(Rect2(box.position, box.size - Vector2i.ONE)))
