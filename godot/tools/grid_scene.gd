extends "map_scene.gd"
## Makes a 2D scene of a grid world: its tiles, places, doors and props.

const TileArt := preload("tile_art.gd")
const SpriteArt := preload("sprite_art.gd")
const TILES := "res://demo/art/tiles.tres"
const FENCE_TILES := "res://demo/art/fence.tres"
const SIDES: Array[Vector2i] = [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]
const OUTDOORS := {
	".": "grass",
	"*": "flowers",
	"T": "woods",
	"^": "scree",
	"=": "road",
	"s": "square",
	":": "sand",
	"f": "field",
	"b": "planks",
	"d": "planks",
	"o": "stones",
	" ": "water",
	"+": "house_door",
}
const INDOORS := {".": "floor", "r": "rug", "+": "doorway", "c": "chair", "B": "bed"}
## For each kind of tile, the letters beside which it shows no edge.
const BLENDS := {
	"road": "=s+bdo:#",
	"sand": ": =d",
	"square": "s=#",
	"field": "f",
	"planks": "bd=",
	"water": " bdo",
	"rug": "r",
}
const FOUNTAIN := Rect2i(20, 20, 4, 2)
## For each world: a prop, the group that switches it, and its cell.
const PROPS := {
	"town":
	[
		["fountain", "", Vector2(21.5, 21)],
		["sign", "shop", Vector2(13, 19)],
		["sign", "tavern", Vector2(12, 30)],
		["wheel", "mill_wheel", Vector2(43, 27)],
		["blanket", "blanket", Vector2(29, 24)],
		["lamp", "lamps", Vector2(15, 19)],
		["lamp", "lamps", Vector2(27, 19)],
		["lamp", "lamps", Vector2(27, 22)],
		["lamp", "lamps", Vector2(15, 22)],
		["lamp", "lamps", Vector2(38, 22)],
		["lamp", "lamps", Vector2(20, 30)],
		["stall", "stalls", Vector2(17, 16)],
		["stall", "stalls", Vector2(19, 16)],
		["stall", "stalls", Vector2(25, 16)],
		["bunting", "bunting", Vector2(19.5, 19)],
		["bunting", "bunting", Vector2(23.5, 19)],
	],
	"bakery": [["oven", "ovens", Vector2(3, 1)]],
	"shop": [["sign", "shop", Vector2(9, 4)]],
}

var _rows: Array


static func tile_set(costs: Dictionary) -> TileSet:
	var tiles := TileSet.new()
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "cost")
	tiles.set_custom_data_layer_type(0, TYPE_FLOAT)
	var flat := TileSetAtlasSource.new()
	flat.texture = load("res://demo/art/tiles.png")
	tiles.add_source(flat)
	for row: int in TileArt.KINDS.size():
		var kind := TileArt.KINDS[row]
		var letter: Variant = (
			OUTDOORS.find_key(kind) if row < TileArt.KINDS.find("floor") else INDOORS.find_key(kind)
		)
		for column: int in 16:
			flat.create_tile(Vector2i(column, row))
			if kind != "floor" and costs.get(letter, 1.0) != 1.0:
				flat.get_tile_data(Vector2i(column, row), 0).set_custom_data("cost", costs[letter])
	var tall := TileSetAtlasSource.new()
	tall.texture = load("res://demo/art/props.png")
	tall.texture_region_size = Vector2i(64, 32)
	tiles.add_source(tall)
	for cut: Vector2i in [Vector2i(0, 0), Vector2i(1, 0), Vector2i(0, 1), Vector2i(1, 1)]:
		tall.create_tile(cut)
		tall.get_tile_data(cut, 0).texture_origin = Vector2i(0, 8)
	return tiles


func build(world: Dictionary, doors: Dictionary) -> Node:
	_rows = world.grid.rows
	_root = Node2D.new()
	_root.name = world.id.to_pascal_case()
	_root.y_sort_enabled = true
	var is_indoors: bool = world.get("kind") == "interior"
	var ground := _add(_root, TileMapLayer.new(), "Ground", {tile_set = load(TILES), z_index = -2})
	var solid := _add(_root, TileMapLayer.new(), "Solid", {tile_set = load(TILES), z_index = -2})
	if is_indoors:
		_paint_room(ground, solid)
	else:
		_paint_land(
			ground,
			solid,
			_add(_root, TileMapLayer.new(), "Woods", {tile_set = load(TILES), y_sort_enabled = true})
		)
	var level := {
		walkable = ground,
		interior = is_indoors,
		scene_folder = "res://demo/cast",
		default_scene = load("res://demo/cast/villager.tscn"),
	}
	if world.id == "town":
		var fences := {tile_set = load(FENCE_TILES), y_sort_enabled = true}
		level.blocked = [_add(_root, TileMapLayer.new(), "Fences", fences)] as Array[TileMapLayer]
	_add(_root, TownclockLevel2D.new(), "Level", level)
	_add_places(world.places, doors.duplicate())
	for prop: Array in PROPS.get(world.id, []):
		var node := _add(_root, load("res://demo/prop.tscn").instantiate(), prop[0].capitalize())
		node.position = _centre([prop[2].x, prop[2].y])
		node.frame = SpriteArt.PROPS.find(prop[0]) * 2
		node.z_index = -1 if prop[0] == "blanket" else 0
		if prop[1]:
			node.add_to_group(prop[1], true)
	if not is_indoors:
		_paint_span()
	return _root


func _centre(cell: Array) -> Vector2:
	return Vector2(cell[0] + 0.5, cell[1] + 0.5) * 16.0


func _add_places(places: Dictionary, doors: Dictionary) -> void:
	var parent := _add(_root, Node2D.new(), "Places")
	for place_name: String in places:
		var place := _in_full(places[place_name])
		var at := _centre(place.at if "at" in place else place.spots[0])
		var node: Node = TownclockDoor2D.new() if place_name in doors else TownclockPlace2D.new()
		var properties := {position = at, facing = place.get("facing", "none")}
		_add(parent, node, place_name, properties.merged(_door_properties(doors.get(place_name, {}))))
		doors.erase(place_name)
		for spot: Array in place.get("spots", []):
			_add(node, Marker2D.new(), "Spot", {position = _centre(spot) - at, gizmo_extents = 4.0})
	for cell: String in doors:
		var at := {position = _centre(Array(cell.split_floats(",")))}
		_add(parent, TownclockDoor2D.new(), doors[cell].name, at.merged(_door_properties(doors[cell])))


## Beyond the map's edge, its last cells go on.
func _letter(cell: Vector2i) -> String:
	var row: String = _rows[clampi(cell.y, 0, _rows.size() - 1)]
	return row[clampi(cell.x, 0, row.length() - 1)]


func _cells() -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y: int in _rows.size():
		for x: int in _rows[y].length():
			cells.append(Vector2i(x, y))
	return cells


## The tile has an edge on each side whose cell is not [param is_alike].
func _paint(layer: TileMapLayer, cell: Vector2i, kind: String, is_alike: Callable) -> void:
	var mask := 0
	for side: int in 4:
		mask |= 0 if is_alike.call(cell + SIDES[side]) else 1 << side
	layer.set_cell(cell, 0, Vector2i(mask, TileArt.KINDS.find(kind)))


func _paint_ground(layer: TileMapLayer, cell: Vector2i, kind: String) -> void:
	if kind in BLENDS:
		_paint(layer, cell, kind, func(other: Vector2i) -> bool: return _letter(other) in BLENDS[kind])
	else:
		layer.set_cell(cell, 0, Vector2i(hash(cell) % 16, TileArt.KINDS.find(kind)))


## How many cells of a wall or a building follow this one that way, within the map.
func _run(cell: Vector2i, way: Vector2i) -> int:
	var bounds := Rect2i(0, 0, _rows[0].length(), _rows.size())
	var next := cell + way
	return 1 + _run(next, way) if bounds.has_point(next) and _letter(next) in "#+" else 0


func _paint_land(ground: TileMapLayer, solid: TileMapLayer, woods: TileMapLayer) -> void:
	for cell: Vector2i in _cells():
		var letter := _letter(cell)
		if FOUNTAIN.has_point(cell):
			_paint_ground(solid, cell, "square")
		elif letter in "#+":
			var kind := _part_of_house(cell)
			var is_roof := kind.ends_with("roof")
			var is_alike := func(other: Vector2i) -> bool:
				return _letter(other) in "#+" and _part_of_house(other).ends_with("roof") == is_roof
			_paint(ground if letter == "+" else solid, cell, kind, is_alike)
		else:
			_paint_ground(solid if letter == " " else ground, cell, OUTDOORS[letter])
		if letter in "T^":
			woods.set_cell(cell, 1, Vector2i(hash(cell) % 2, int(letter == "^")))


func _part_of_house(cell: Vector2i) -> String:
	var left := _run(cell, Vector2i.LEFT)
	var below := _run(cell, Vector2i.DOWN)
	var storeys := 2 if below + _run(cell, Vector2i.UP) >= 4 else 1
	if _letter(cell) == "+":
		return "house_door"
	if below >= storeys:
		return ["red_roof", "blue_roof", "straw_roof"][(cell.x - left + cell.y + below) % 3]
	return "window" if left % 2 and _run(cell, Vector2i.RIGHT) else "house"


func _paint_span() -> void:
	var properties := {tile_set = load(TILES), z_index = -1}
	var span: TileMapLayer = _add(_root, TileMapLayer.new(), "Span", properties)
	for cell: Vector2i in _cells():
		if _letter(cell + Vector2i.LEFT) + _letter(cell) + _letter(cell + Vector2i.RIGHT) == "b b":
			span.set_cell(cell, 0, Vector2i(4 if span.get_used_cells() else 1, TileArt.KINDS.find("planks")))


func _paint_room(ground: TileMapLayer, solid: TileMapLayer) -> void:
	for cell: Vector2i in _cells():
		if _letter(cell) != "#":
			_paint_ground(ground, cell, INDOORS[_letter(cell)])
			continue
		var kind := _fitting(cell)
		_paint(
			solid,
			cell,
			kind,
			func(other: Vector2i) -> bool: return _letter(other) == "#" and _fitting(other) == kind
		)


## The rows have one letter for walls and furniture, which are told apart by where they stand.
func _fitting(cell: Vector2i) -> String:
	if not Rect2i(1, 1, _rows[0].length() - 2, _rows.size() - 2).has_point(cell):
		return "wall"
	var below := _run(cell, Vector2i.DOWN)
	var meets_front := cell.y + below == _rows.size() - 1
	if _letter(cell + Vector2i.LEFT) == "c" or (_letter(cell + Vector2i.RIGHT) == "c" and not meets_front):
		return "table"
	if below > 0 or (cell.y > 1 and _run(cell, Vector2i.UP) > 0):
		return "wall"
	return "shelf" if cell.y == 1 else "table"
