extends RefCounted
## Paints pixel art into one cell of a sheet at a time.

var image: Image

var _cell: Rect2i
var _dice := RandomNumberGenerator.new()


func _init(cell_size: Vector2i, cells: Vector2i) -> void:
	image = Image.create_empty(cell_size.x * cells.x, cell_size.y * cells.y, false, Image.FORMAT_RGBA8)
	_cell.size = cell_size


func go(column: int, row: int) -> void:
	_cell.position = Vector2i(column, row) * _cell.size
	_dice.seed = column * 100 + row


func box(x: int, y: int, width: int, height: int, color: Color) -> void:
	image.fill_rect(
		Rect2i(_cell.position + Vector2i(x, y), Vector2i(width, height)).intersection(_cell), color
	)


func fill(color: Color) -> void:
	image.fill_rect(_cell, color)


func disc(x: float, y: float, across: float, down: float, color: Color) -> void:
	for row: int in _cell.size.y:
		for column: int in _cell.size.x:
			if Vector2((column + 0.5 - x) / across, (row + 0.5 - y) / down).length() <= 1.0:
				box(column, row, 1, 1, color)


func line(from: Vector2, to: Vector2, color: Color) -> void:
	var steps := ceili(from.distance_to(to))
	for step: int in steps + 1:
		var at := from.lerp(to, float(step) / steps).round()
		box(int(at.x), int(at.y), 1, 1, color)


func scatter(count: int, width: int, height: int, color: Color) -> void:
	for _each: int in count:
		var x := _dice.randi_range(1, _cell.size.x - 1 - width)
		box(x, _dice.randi_range(1, _cell.size.y - 1 - height), width, height, color)


## Lines the sides in [param mask]: 1 is the top, and 2, 4 and 8 follow clockwise.
func edges(mask: int, depth: int, color: Color, is_ragged: bool = false) -> void:
	for along: int in _cell.size.x:
		var deep := depth + (_dice.randi_range(0, 1) if is_ragged else 0)
		var far := _cell.size.x - deep
		var sides := [[along, 0, 1, deep], [far, along, deep, 1], [along, far, 1, deep], [0, along, deep, 1]]
		for side: int in 4:
			if mask & (1 << side):
				box.callv(sides[side] + [color])


func courses(height: int, length: int, color: Color) -> void:
	for y: int in range(0, _cell.size.y, height):
		box(0, y + height - 1, _cell.size.x, 1, color)
		for x: int in range(length >> 1 if y % (height * 2) else 0, _cell.size.x, length):
			box(x, y, 1, height, color)


## Rings all that is painted in the cell.
func outline(color: Color) -> void:
	var before := image.get_region(_cell)
	var inside := Rect2i(Vector2i.ZERO, _cell.size)
	for y: int in _cell.size.y:
		for x: int in _cell.size.x:
			for way: Vector2i in [Vector2i.UP, Vector2i.DOWN, Vector2i.LEFT, Vector2i.RIGHT]:
				var beside := Vector2i(x, y) + way
				if (
					before.get_pixel(x, y).a < 1.0
					and inside.has_point(beside)
					and before.get_pixelv(beside).a == 1.0
				):
					box(x, y, 1, 1, color)
