@tool
extends RefCounted
## Makes the scenes that are painted on a tile map layer. Godot does so only in the tree, and scenes
## are baked outside it.


## What a cell's flips and transposition do to its tile, about the cell's centre.
static func turn_of(alternative: int) -> Transform2D:
	return turn(
		alternative & TileSetAtlasSource.TRANSFORM_FLIP_H,
		alternative & TileSetAtlasSource.TRANSFORM_FLIP_V,
		alternative & TileSetAtlasSource.TRANSFORM_TRANSPOSE
	)


## Godot transposes first.
static func turn(flips_h: bool, flips_v: bool, transposes: bool) -> Transform2D:
	var turned := Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO) if transposes else Transform2D()
	return turned.scaled(Vector2(-1.0 if flips_h else 1.0, -1.0 if flips_v else 1.0))


## The source of a cell's tile, or null if the layer's tile set lacks that tile.
static func source_at(layer: TileMapLayer, cell: Vector2i) -> TileSetSource:
	var id := layer.get_cell_source_id(cell)
	var source := layer.tile_set.get_source(id) if layer.tile_set.has_source(id) else null
	var coords := layer.get_cell_atlas_coords(cell)
	var exists := source and source.has_tile(coords)
	return source if exists and source.has_alternative_tile(coords, _plain_id(layer, cell)) else null


## The cells of a layer that are painted with scenes, as a list for each scene.
static func cells_by_scene(layer: TileMapLayer) -> Array:
	var cells: Dictionary[Vector2i, Array] = {}
	for index: int in layer.tile_set.get_source_count() if layer.tile_set else 0:
		var id := layer.tile_set.get_source_id(index)
		if layer.tile_set.get_source(id) is TileSetScenesCollectionSource:
			for cell: Vector2i in layer.get_used_cells_by_id(id):
				cells.get_or_add(Vector2i(id, _plain_id(layer, cell)), []).append(cell)
	return cells.values().filter(func(alike: Array) -> bool: return scene_at(layer, alike[0]) != null)


## The scene that a cell is painted with, or null.
static func scene_at(layer: TileMapLayer, cell: Vector2i) -> PackedScene:
	var source := source_at(layer, cell) as TileSetScenesCollectionSource
	return source.get_scene_tile_scene(_plain_id(layer, cell)) if source else null


## A cell's scene under a new parent, which [param centre] puts at the cell's centre. The caller frees it.
static func instantiate(layer: TileMapLayer, cell: Vector2i, centre: Transform2D) -> Node2D:
	var holder := Node2D.new()
	holder.transform = centre
	holder.add_child(scene_at(layer, cell).instantiate())
	if holder.get_child(0) is Node2D:
		holder.transform *= turn_of(layer.get_cell_alternative_tile(cell))
	return holder


## Whether a node is one that a layer in the tree has made for a cell.
static func is_made_by_layer(node: Node) -> bool:
	var layer := node.get_parent() as TileMapLayer
	if node.owner or layer == null:
		return false
	if Engine.is_editor_hint():
		return true
	# A game may add a node of its own under a layer, to have it sorted with the tiles.
	for index: int in layer.tile_set.get_source_count() if layer.tile_set else 0:
		var source := layer.tile_set.get_source(layer.tile_set.get_source_id(index))
		for tile: int in source.get_scene_tiles_count() if source is TileSetScenesCollectionSource else 0:
			var scene: PackedScene = source.get_scene_tile_scene(source.get_scene_tile_id(tile))
			if scene and (scene.is_built_in() or scene.resource_path == node.scene_file_path):
				return true
	return false


static func _plain_id(layer: TileMapLayer, cell: Vector2i) -> int:
	return layer.get_cell_alternative_tile(cell) & (TileSetAtlasSource.TRANSFORM_FLIP_H - 1)
