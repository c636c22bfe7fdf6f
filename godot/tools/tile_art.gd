extends RefCounted
## Draws the demo's tiles: a row for each kind, and a column for each set of open sides or each variant.

const Brush := preload("brush.gd")
const KINDS: Array[String] = [
	"grass",
	"flowers",
	"woods",
	"scree",
	"road",
	"square",
	"sand",
	"field",
	"planks",
	"stones",
	"water",
	"red_roof",
	"blue_roof",
	"straw_roof",
	"house",
	"window",
	"house_door",
	"floor",
	"rug",
	"doorway",
	"chair",
	"bed",
	"table",
	"shelf",
	"wall",
]
const GRASS := Color("7dba5c")
const WATER := Color("56a3d6")
const WOOD := Color("a9764a")
const DARK_WOOD := Color("6b4630")
const FLOOR := Color("d4a871")
const PLASTER := Color("f1e3c4")
const BLOSSOMS: Array[Color] = [Color("fff3f0"), Color("ffd95a"), Color("f08fb4")]

var _brush := Brush.new(Vector2i(16, 16), Vector2i(16, KINDS.size()))


func draw() -> Image:
	for row: int in KINDS.size():
		for mask: int in 16:
			_brush.go(mask, row)
			if row <= KINDS.find("water"):
				_land(KINDS[row], mask)
			elif row < KINDS.find("floor"):
				_building(KINDS[row], mask)
			else:
				_indoors(KINDS[row], mask)
	return _brush.image


func _speckled(color: Color, width: int, height: int) -> void:
	_brush.fill(color)
	_brush.scatter(3, width, height, color.darkened(0.08))
	_brush.scatter(2, width, height, color.lightened(0.12))


func _land(kind: String, mask: int) -> void:
	match kind:
		"grass", "flowers", "woods", "scree":
			_speckled(GRASS, 1, 2)
			for blossom: Color in BLOSSOMS:
				_brush.scatter(2 if kind == "flowers" else 0, 2, 2, blossom)
			_brush.scatter(4 if kind == "scree" else 0, 2, 1, Color("a5a8a8"))
		"road", "sand":
			_speckled(Color("d9bd8a") if kind == "road" else Color("efdfa8"), 2, 1)
			_brush.edges(mask, 1, GRASS, true)
		"square":
			_speckled(Color("cdc6b6"), 3, 2)
			_brush.courses(8, 8, Color("bcb4a3"))
			_brush.edges(mask, 1, Color("a09888"))
		"field":
			_brush.fill(Color("99704a"))
			for y: int in [2, 10]:
				_brush.box(0, y + 4, 16, 2, Color("85603e"))
				for x: int in [2, 7, 12]:
					_brush.box(x, y, 2, 4, Color("e0c45c"))
					_brush.box(x, y + 3, 2, 2, Color("8fae4a"))
			_brush.edges(mask, 1, GRASS, true)
		"planks":
			_brush.fill(WOOD.lightened(0.15))
			for x: int in range(3, 16, 4):
				_brush.box(x, 0, 1, 16, WOOD)
			_brush.edges(mask, 2, DARK_WOOD)
		"stones":
			_speckled(WATER, 3, 1)
			_brush.disc(8, 9.5, 6, 4.5, Color("77808c"))
			_brush.disc(8, 8, 6, 4, Color("b9bec4"))
		"water":
			_speckled(WATER, 4, 1)
			_brush.edges(mask, 2, Color("a5daf0"), true)
			_brush.edges(mask, 1, Color("efdfa8"))


func _building(kind: String, mask: int) -> void:
	var roofs := {"red_roof": Color("c4604b"), "blue_roof": Color("66799f"), "straw_roof": Color("d1a552")}
	if kind in roofs:
		var color: Color = roofs[kind]
		_brush.fill(color)
		_brush.courses(4, 8, color.darkened(0.13))
		_brush.edges(mask & 1, 4, color.lightened(0.2))
		_brush.edges(mask & 4, 3, color.darkened(0.25))
		_brush.edges(mask, 1, color.darkened(0.5))
		return
	_brush.fill(PLASTER)
	_brush.edges(mask & 4, 3, Color("a39a8c"))
	_brush.edges(mask & 1, 2, PLASTER.darkened(0.25))
	_brush.edges(mask & 10, 2, DARK_WOOD)
	if kind == "window":
		_brush.box(3, 3, 10, 8, DARK_WOOD)
		for x: int in [4, 8]:
			_brush.box(x, 4, 4, 6, Color("9fd4ea") if x == 4 else Color("86c0dd"))
	elif kind == "house_door":
		_brush.box(2, 2, 12, 14, DARK_WOOD)
		_brush.box(3, 3, 10, 13, WOOD)
		_brush.box(7, 3, 1, 13, WOOD.darkened(0.15))
		_brush.box(10, 9, 2, 2, Color("ffd95a"))


func _indoors(kind: String, mask: int) -> void:
	_brush.fill(FLOOR)
	_brush.courses(4, 16, FLOOR.darkened(0.08))
	match kind:
		"rug":
			_brush.fill(Color("b0514f"))
			_brush.disc(8, 8, 2.5, 2.5, Color("cf8263"))
			_brush.edges(mask, 2, Color("e9c47f"))
		"doorway":
			_brush.box(2, 3, 12, 9, Color("8a9a5b"))
			_brush.edges(10, 1, DARK_WOOD)
		"chair":
			_brush.box(4, 10, 2, 5, DARK_WOOD)
			_brush.box(10, 10, 2, 5, DARK_WOOD)
			_brush.disc(8, 8, 5, 4, WOOD.darkened(0.1))
		"bed":
			_brush.box(1, 0, 14, 16, DARK_WOOD)
			_brush.box(2, 1, 12, 6, Color("f7f2e8"))
			_brush.box(2, 7, 12, 8, Color("6f8fc9"))
		"table":
			_brush.fill(WOOD)
			_brush.scatter(3, 5, 1, WOOD.lightened(0.1))
			_brush.edges(mask & 4, 5, WOOD.darkened(0.25))
			_brush.edges(mask, 1, DARK_WOOD)
		"shelf":
			_brush.fill(DARK_WOOD)
			for y: int in [1, 8]:
				_brush.box(1, y, 14, 6, DARK_WOOD.darkened(0.35))
				for jar: int in 3:
					_brush.box(2 + jar * 4 + y % 2, y + 2, 3, 4, BLOSSOMS[(jar + y) % 3].darkened(0.15))
		"wall":
			_brush.fill(Color("4d4152"))
			_brush.edges(mask, 1, Color("332b38"))
			_brush.edges(mask & 4, 11, PLASTER.darkened(0.05))
			_brush.edges(mask & 4, 3, WOOD.darkened(0.15))
