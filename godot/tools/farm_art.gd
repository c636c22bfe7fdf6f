extends RefCounted
## Draws what the demo's player can build.

const Brush := preload("brush.gd")
const TileArt := preload("tile_art.gd")
const PAINT := Color("b5483a")
const SLATE := Color("6d7380")
const HAY := Color("e6c35c")


## A post for each set of sides on which another stands.
static func fence() -> Image:
	var brush := Brush.new(Vector2i(16, 16), Vector2i(16, 1))
	for mask: int in 16:
		brush.go(mask, 0)
		if mask & 1:
			brush.box(7, 0, 2, 4, TileArt.WOOD)
		if mask & 4:
			brush.box(7, 12, 2, 4, TileArt.WOOD)
		for y: int in [4, 10]:
			if mask & 2:
				brush.box(8, y, 8, 2, TileArt.WOOD)
			if mask & 8:
				brush.box(0, y, 8, 2, TileArt.WOOD)
		brush.box(6, 2, 4, 12, TileArt.WOOD)
		brush.box(6, 2, 4, 2, TileArt.FLOOR)
		brush.outline(TileArt.DARK_WOOD)
	return brush.image


static func barn() -> Image:
	var brush := Brush.new(Vector2i(80, 64), Vector2i.ONE)
	brush.box(1, 1, 78, 27, SLATE)
	for y: int in range(5, 28, 5):
		brush.box(1, y, 78, 1, SLATE.darkened(0.2))
	brush.box(2, 28, 76, 35, PAINT)
	for x: int in range(5, 78, 5):
		brush.box(x, 28, 1, 35, PAINT.darkened(0.15))
	brush.box(2, 28, 76, 2, PAINT.darkened(0.35))
	for x: int in [2, 76]:
		brush.box(x, 30, 2, 33, TileArt.PLASTER)
	for x: int in [11, 59]:
		brush.box(x, 38, 10, 9, TileArt.PLASTER)
		brush.box(x + 1, 39, 8, 7, TileArt.DARK_WOOD)
		brush.box(x + 1, 43, 8, 3, HAY)
	brush.box(28, 39, 24, 24, TileArt.PLASTER)
	brush.box(30, 41, 20, 22, PAINT.darkened(0.25))
	brush.line(Vector2(30, 41), Vector2(49, 62), TileArt.PLASTER)
	brush.line(Vector2(49, 41), Vector2(30, 62), TileArt.PLASTER)
	brush.outline(TileArt.DARK_WOOD)
	return brush.image


static func bale() -> Image:
	var brush := Brush.new(Vector2i(16, 16), Vector2i.ONE)
	brush.fill(HAY)
	brush.scatter(10, 3, 1, HAY.darkened(0.15))
	for x: int in [4, 11]:
		brush.box(x, 0, 1, 16, TileArt.WOOD)
	brush.edges(15, 1, HAY.darkened(0.4))
	return brush.image


static func fence_tiles() -> TileSet:
	var posts := TileSetAtlasSource.new()
	posts.texture = load("res://demo/art/fence.png")
	for mask: int in 16:
		posts.create_tile(Vector2i(mask, 0))
	var tiles := TileSet.new()
	tiles.add_source(posts)
	return tiles
