extends RefCounted
## Draws the demo's people and props.

const Brush := preload("brush.gd")
const TileArt := preload("tile_art.gd")
## The rows of the sheet of people, of four frames each.
const POSES: Array[String] = [
	"walk_down",
	"walk_up",
	"walk_side",
	"work",
	"work_up",
	"work_side",
	"read",
	"eat",
	"fish",
	"dance",
	"sleep",
]
## The rows of the sheet of props. Each has a frame for off, and one for on.
const PROPS: Array[String] = [
	"tree",
	"rock",
	"fountain",
	"sign",
	"lamp",
	"oven",
	"wheel",
	"stall",
	"bunting",
	"blanket",
	"kite",
	"locket",
	"hat",
]
## The people's shader turns these two into each one's own colours.
const CLOTH := Color(1.0, 0.0, 1.0)
const HAIR := Color(0.0, 1.0, 0.0)
const SKIN := Color("f3c9a0")
const INK := Color("332b38")
const STONE := Color("a9adb5")
const FLAME := Color("ffcf5a")
const RED := Color("d9584f")
const WHITE := Color("f7f2e8")

var _brush: Brush


func people() -> Image:
	_brush = Brush.new(Vector2i(24, 24), Vector2i(4, POSES.size()))
	for row: int in POSES.size():
		for frame: int in 4:
			_brush.go(frame, row)
			_person(POSES[row], frame)
			_brush.outline(INK)
	return _brush.image


func props() -> Image:
	_brush = Brush.new(Vector2i(64, 32), Vector2i(2, PROPS.size()))
	for row: int in PROPS.size():
		for frame: int in 2:
			_brush.go(frame, row)
			_scenery(PROPS[row], frame == 1)
			_trapping(PROPS[row], frame == 1)
			_brush.outline(Color("3d6b45") if PROPS[row] == "tree" else INK.lightened(0.15))
	return _brush.image


func _person(pose: String, frame: int) -> void:
	if pose == "sleep":
		_head("shut", 11)
		_brush.box(7, 18, 10, 5, CLOTH)
		for z: int in (frame >> 1) + 1:
			_brush.box(18 + z * 2, 8 - z * 4, 2, 2, WHITE)
		return
	var view := "side" if pose.ends_with("side") else "up" if pose.ends_with("up") else "down"
	var stride: int = [0, 1, 0, -1][frame] if pose.begins_with("walk") or pose == "dance" else 0
	var top := 4 - absi(stride)
	for leg: int in [-1, 1]:
		var x := 11 + leg * stride * 2 if view == "side" else 11 + leg * 2
		_brush.box(x, 18, 2, 3 if stride == leg else 4, Color("54476b"))
	_brush.box(9 if view == "side" else 8, top + 8, 6 if view == "side" else 8, 7, CLOTH)
	_brush.box(9 if view == "side" else 8, top + 13, 6 if view == "side" else 8, 2, CLOTH.darkened(0.25))
	_head(view, top)
	var lift := 5 if pose == "dance" else 1 + 2 * (frame % 2) if pose.begins_with("work") else 0
	if view == "side":
		_brush.box(11 + stride * 2 + (4 if lift else 0), top + 12 - lift, 2, 2, SKIN)
	else:
		_brush.box(6, top + 11 - lift + stride, 2, 2, SKIN)
		_brush.box(16, top + 11 - lift - stride, 2, 2, SKIN)
	match pose:
		"read":
			_brush.box(8, 13, 8, 4, WHITE)
			_brush.box(12 - int(frame == 3), 13, 1, 4, STONE)
		"eat":
			_brush.box(13, 11 if frame == 3 else 14, 3, 3, TileArt.WOOD)
		"fish":
			_brush.line(Vector2(17, 15), Vector2(22, 3 + frame % 2), TileArt.WOOD)


func _head(view: String, top: int) -> void:
	_brush.disc(12, top + 4, 5, 4.6, HAIR)
	if view == "up":
		return
	_brush.box(11 if view == "side" else 8, top + 3, 6 if view == "side" else 8, 5, SKIN)
	for x: int in [14] if view == "side" else [10, 13]:
		if view == "shut":
			_brush.box(x - int(x == 10), top + 5, 2, 1, INK)
		else:
			_brush.box(x, top + 4, 1, 2, INK)


func _scenery(prop: String, is_on: bool) -> void:
	match prop:
		"tree":
			var leaf := Color("4f9a55") if is_on else Color("5fa84f")
			_brush.box(30, 21, 4, 8, TileArt.DARK_WOOD)
			_brush.disc(32, 14, 11, 10, leaf.darkened(0.15))
			_brush.disc(31, 12, 9.5, 8, leaf)
			_brush.disc(29, 9, 5, 3.5, leaf.lightened(0.18))
		"rock":
			_brush.disc(32, 24, 9, 7 if is_on else 5.5, STONE.darkened(0.22))
			_brush.disc(31, 22, 7, 5 if is_on else 3.5, STONE)
		"fountain":
			_brush.disc(32, 18, 30, 13, STONE.darkened(0.2))
			_brush.disc(32, 15, 30, 13, STONE.lightened(0.3))
			_brush.disc(32, 15, 26, 10, TileArt.WATER)
			_brush.disc(32, 16, 10, 4, TileArt.WATER.lightened(0.4))
			_brush.box(30, 6, 4, 11, STONE)
			_brush.disc(32, 5, 6, 3, TileArt.WATER.lightened(0.6))
		"wheel":
			_brush.disc(32, 16, 15, 15, TileArt.WOOD)
			_brush.disc(32, 16, 12, 12, Color.TRANSPARENT)
			for spoke: int in 4:
				var reach := Vector2.from_angle(spoke * PI / 4.0) * 13.0
				_brush.line(Vector2(31.5, 15.5) - reach, Vector2(31.5, 15.5) + reach, TileArt.WOOD)
		"oven":
			_brush.box(9, 12, 46, 19, Color("b5705a"))
			_brush.disc(32, 25, 10, 8, INK)
			if is_on:
				_brush.disc(32, 27, 8, 5, RED)
				_brush.disc(32, 28, 5, 3, FLAME)
			_brush.box(9, 30, 46, 2, STONE)
		"lamp":
			_brush.box(31, 12, 2, 17, INK.lightened(0.2))
			_brush.box(29, 6, 6, 7, FLAME if is_on else STONE)
		"sign":
			_brush.box(31, 22, 2, 7, TileArt.DARK_WOOD)
			_brush.box(26, 14, 12, 9, Color("5fa84f") if is_on else RED)
			if is_on:
				_brush.line(Vector2(29, 18), Vector2(31, 20), WHITE)
				_brush.line(Vector2(31, 20), Vector2(35, 16), WHITE)
			else:
				_brush.box(28, 18, 8, 2, WHITE)


func _trapping(prop: String, is_on: bool) -> void:
	match prop:
		"stall" when is_on:
			for stripe: int in 6:
				_brush.box(20 + stripe * 4, 2, 4, 7, WHITE if stripe % 2 else RED)
			for x: int in [21, 42]:
				_brush.box(x, 9, 1, 20, TileArt.WOOD)
		"bunting" when is_on:
			_brush.box(0, 4, 64, 1, WHITE)
			for flag: int in 8:
				_brush.disc(4 + flag * 8, 6.5, 2, 3, [RED, FLAME, TileArt.WATER][flag % 3])
		"blanket" when is_on:
			_brush.box(10, 14, 44, 16, WHITE)
			for x: int in range(10, 54, 8):
				_brush.box(x, 14, 4, 16, RED)
		"kite":
			for y: int in 12:
				var half := mini(y + 1, (13 - y) * 2 / 3)
				_brush.box(32 - half, 9 + y, half, 1, RED)
				_brush.box(32, 9 + y, half, 1, FLAME if y < 5 else RED.darkened(0.2))
		"locket":
			_brush.disc(32, 13, 3, 4, STONE)
			_brush.disc(32, 13, 2, 3, Color.TRANSPARENT)
			_brush.disc(32, 18, 3, 3, WHITE)
		"hat":
			_brush.box(29, 14, 6, 4, WHITE)
			_brush.disc(32, 13, 5, 3, WHITE)
