extends RefCounted
## Draws the demo's dog.

const Brush := preload("brush.gd")
const SpriteArt := preload("sprite_art.gd")
## The rows of the sheet, of four frames each.
const POSES: Array[String] = ["walk_down", "walk_up", "walk_side", "sleep"]
const COAT := Color("d9a05b")
const EARS := Color("8a5a32")


static func sheet() -> Image:
	var brush := Brush.new(Vector2i(24, 24), Vector2i(4, POSES.size()))
	for row: int in POSES.size():
		for frame: int in 4:
			brush.go(frame, row)
			var stride: int = [0, 1, 0, -1][frame]
			match POSES[row]:
				"walk_side":
					_from_the_side(brush, stride)
				"sleep":
					_asleep(brush, frame)
				var pose:
					_end_on(brush, stride, pose == "walk_down")
			brush.outline(SpriteArt.INK)
	return brush.image


static func _from_the_side(brush: Brush, stride: int) -> void:
	brush.box(7 + stride, 19, 2, 3, COAT)
	brush.box(13 - stride, 19, 2, 3, COAT)
	brush.box(7, 15, 9, 4, COAT)
	brush.line(Vector2(6, 15), Vector2(5 + stride, 12), EARS)
	brush.box(13, 11, 5, 5, COAT)
	brush.box(17, 14, 3, 2, SpriteArt.WHITE)
	brush.box(19, 14, 1, 1, SpriteArt.INK)
	brush.box(16, 12, 1, 1, SpriteArt.INK)
	brush.box(13, 11, 2, 4, EARS)
	brush.box(13, 16, 3, 1, SpriteArt.RED)


static func _end_on(brush: Brush, stride: int, shows_face: bool) -> void:
	for leg: int in [-1, 1]:
		brush.box(11 + leg * 2, 19, 2, 2 if stride == leg else 3, COAT)
	brush.box(9, 11, 6, 9, COAT)
	for x: int in [8, 15]:
		brush.box(x, 11, 1, 4, EARS)
	brush.box(9, 16 if shows_face else 14, 6, 1, SpriteArt.RED)
	if not shows_face:
		brush.line(Vector2(12, 19), Vector2(12 + stride * 2, 16), EARS)
		return
	brush.box(10, 14, 4, 2, SpriteArt.WHITE)
	brush.box(11, 14, 2, 1, SpriteArt.INK)
	for x: int in [10, 13]:
		brush.box(x, 12, 1, 1, SpriteArt.INK)


static func _asleep(brush: Brush, frame: int) -> void:
	brush.disc(11, 19, 5.5, 3.0 + (frame >> 1) * 0.6, COAT)
	brush.box(14, 18, 5, 4, COAT)
	brush.box(18, 20, 2, 2, SpriteArt.WHITE)
	brush.box(14, 18, 2, 3, EARS)
	brush.box(5, 21, 5, 1, EARS)
