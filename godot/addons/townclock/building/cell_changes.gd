@tool
extends RefCounted
## Bakes again only those cells of a 2D level that an edit can have changed.
##
## Each is compared with the authored scene and not with the town, so what mods and other patches have done
## to the rest stays.

const CellPatch := preload("cell_patch.gd")
const Record := preload("record.gd")
const TileEdits := preload("tile_edits.gd")
const Cells := preload("../bake/cells.gd")
const LayerReader := preload("../bake/layer_reader.gd")
const Survey := preload("../bake/survey.gd")
const Tiling := preload("../bake/tiling.gd")
## A thin shape closes a cell by whether its neighbours are open, and that is judged twice.
const _NEIGHBOURS := 2

var _authored: Survey
var _tiles: TileEdits
## [constant _NEIGHBOURS], in the town's cells.
var _margin: int
## The furthest that any tile that has been met lies from its own cell.
var _reach := 0
var _measured: Dictionary[Array, bool] = {}
## By the path of each edited node, where its obstacles were. A freed node cannot be asked.
var _boxes: Dictionary[String, Array] = {}


func _init(authored: Survey, tiles: TileEdits) -> void:
	_authored = authored
	_tiles = tiles
	_margin = _NEIGHBOURS * Tiling.new(authored.level).spread()
	for layer: TileMapLayer in tiles.layers.values():
		_measure(authored, layer, TownclockTiles.kinds(layer.tile_map_data))


## Notes where the edits of a record are, while the scene shows them. Only those that [param old] lacks are
## looked at.
func note(survey: Survey, old: Record, new: Record) -> void:
	for path: String in new.tiles:
		if _tiles.layer_at(path) and new.tiles[path] != old.tiles.get(path, {}):
			_measure(survey, _tiles.layer_at(path), new.tiles[path])
	for path: String in _paths_between(old, new):
		_boxes.erase(path)
		if path in new.nodes:
			_boxes[path] = _boxes_under(survey, path)


## Brings [param cells] up to date for a scene that has gone from the record [param old] to [param new].
## With [param checks_all], each cell that it has is baked again too.
func update(cells: Dictionary, survey: Survey, old: Record, new: Record, checks_all: bool) -> void:
	var boxes := []
	var paths := _paths_between(old, new)
	for path: String in paths:
		boxes += _boxes.get(path, []) + _boxes_under(_authored, path)
	note(survey, old, new)
	for path: String in paths:
		boxes += _boxes[path] if path in _boxes else _boxes_under(survey, path)
	var spots := cells.keys() if checks_all else []
	for path: String in _tiles.layers:
		var changed := TileEdits.cells_between(old.tiles, new.tiles, path)
		if changed:
			spots += changed.map(LayerReader.new(_authored, _tiles.layers[path]).town_cell)
	boxes += _boxes_round(spots) + _boxes_of_bounds(survey, cells)
	for box: Rect2i in boxes:
		_bake(cells, survey, box.grow(_margin))


func _bake(cells: Dictionary, survey: Survey, box: Rect2i) -> void:
	var area := Rect2(box.grow(_reach + _margin + 1))
	var now := Cells.new(survey, area)
	var baked := Cells.new(_authored, area)
	for y: int in range(box.position.y, box.end.y):
		for x: int in range(box.position.x, box.end.x):
			var cell := Vector2i(x, y)
			if now.cost_at(cell) == baked.cost_at(cell):
				cells.erase(cell)
			else:
				cells[cell] = now.cost_at(cell)


func _paths_between(old: Record, new: Record) -> Array:
	var differs := func(path: String) -> bool: return old.nodes.get(path, {}) != new.nodes.get(path, {})
	return old.nodes.merged(new.nodes).keys().filter(differs)


## [param tiles] is as [method TownclockTiles.difference] gives it.
func _measure(survey: Survey, layer: TileMapLayer, tiles: Dictionary) -> void:
	var reader: LayerReader = null
	var met := {}
	for cell: Vector2i in tiles if layer.tile_set else {}:
		if tiles[cell].x == -1 or tiles[cell] in met:
			continue
		met[tiles[cell]] = true
		var kind := [layer.name, layer.tile_set, tiles[cell]]
		if kind not in _measured:
			reader = reader if reader else LayerReader.new(survey, layer)
			_reach = maxi(_reach, reader.reach_of(cell))
			_measured[kind] = true


func _boxes_round(spots: Array) -> Array:
	var boxes: Dictionary[Vector2i, Rect2i] = {}
	for cell: Vector2i in spots:
		var own := Rect2i(cell, Vector2i.ONE).grow(_reach)
		boxes[CellPatch.square_of(cell)] = own.merge(boxes.get(CellPatch.square_of(cell), own))
	return boxes.values()


func _boxes_under(survey: Survey, path: String) -> Array:
	var top := survey.level.scene_root().get_node_or_null(path)
	var boxes := []
	for node: Node in survey.map_nodes if top else []:
		if (node != top and not top.is_ancestor_of(node)) or not survey.is_read(node):
			continue
		if node is StaticBody2D:
			boxes.append(Cells.box_of_body(survey.level, node))
		elif node is TileMapLayer and node.tile_set:
			_measure(survey, node, TownclockTiles.kinds(node.tile_map_data))
			boxes.append(LayerReader.new(survey, node).span().grow(_reach))
	return boxes.filter(func(box: Rect2i) -> bool: return box.has_area())


## With no walkable layer, the ground is as large as the walls span, so one tile may add or take away a lot.
func _boxes_of_bounds(survey: Survey, cells: Dictionary) -> Array:
	if survey.level.walkable:
		return []
	var now := _span(survey)
	var baked := _span(_authored)
	var outside := cells.keys().filter(
		func(cell: Vector2i) -> bool: return not now.intersection(baked).grow(-1).has_point(cell)
	)
	# A span that has shrunk back leaves cells that are wrong anywhere.
	return _boxes_round(cells.keys() if outside else []) + ([now.merge(baked)] if now != baked else [])


func _span(survey: Survey) -> Rect2i:
	var all := Rect2i()
	for layer: TileMapLayer in survey.level.blocked:
		var own := LayerReader.new(survey, layer).span()
		if own.has_area():
			all = all.merge(own) if all.has_area() else own
	return all
