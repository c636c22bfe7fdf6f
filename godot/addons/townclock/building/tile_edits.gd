@tool
extends RefCounted
## Finds how the tiles of a running level's layers differ from those that were authored, and makes them
## differ in that way again. The edits are each layer's changed cells, by its path.

const Survey := preload("../bake/survey.gd")

## The paths of the layers that the last [method show] did not find.
var missing: PackedStringArray = []
## By path, the authored layers that the level reads.
var layers: Dictionary[String, TileMapLayer] = {}

var _root: Node
var _authored_data: Dictionary[String, PackedByteArray] = {}


## The cells of one layer on which two sets of edits disagree.
static func cells_between(old: Dictionary, new: Dictionary, path: String) -> Array:
	var before: Dictionary = old.get(path, {})
	var after: Dictionary = new.get(path, {})
	var differs := func(cell: Vector2i) -> bool: return before.get(cell) != after.get(cell)
	return before.merged(after).keys().filter(differs) if before != after else []


func _init(level: TownclockLevel, authored: Survey) -> void:
	_root = level.scene_root()
	for node: Node in authored.map_nodes:
		if node is TileMapLayer and authored.is_read(node) and authored.anchor_of(node) == node:
			var path := String(authored.level.scene_root().get_path_to(node))
			layers[path] = node
			_authored_data[path] = node.tile_map_data


## The running scene's layer at a path, or null.
func layer_at(path: String) -> TileMapLayer:
	return _root.get_node_or_null(path) as TileMapLayer


## The edits that the layers have now.
func read() -> Dictionary:
	var edits := {}
	for path: String in layers:
		var layer := layer_at(path)
		var changed := TownclockTiles.difference(_authored_data[path], layer.tile_map_data) if layer else {}
		if changed:
			edits[path] = changed
	return edits


## Changes layers that have the edits [param old] to ones that have [param new].
func show(old: Dictionary, new: Dictionary) -> void:
	missing = new.keys().filter(func(path: String) -> bool: return path not in layers)
	for path: String in layers:
		var layer := layer_at(path)
		for cell: Vector2i in cells_between(old, new, path) if layer else []:
			var tile: Vector4i = new.get(path, {}).get(cell, _authored_tile(path, cell))
			layer.set_cell(cell, tile.x, Vector2i(tile.y, tile.z), tile.w)


func _authored_tile(path: String, cell: Vector2i) -> Vector4i:
	var layer := layers[path]
	var coords := layer.get_cell_atlas_coords(cell)
	return Vector4i(layer.get_cell_source_id(cell), coords.x, coords.y, layer.get_cell_alternative_tile(cell))
