@tool
extends RefCounted
## How the cells of a 2D level lie, for any shape and layout of tile set.
##
## The town's cells are numbered as in the editor, where a cell's neighbours may depend on its row. A bake
## works in [i]axial[/i] coordinates, in which they do not. For squares the two are the same.

const Space := preload("../nodes/space.gd")
const _SQUARE_STEPS: Array[Vector2i] = [Vector2i(1, 0), Vector2i(0, 1), Vector2i(1, 1), Vector2i(-1, 1)]
const _LAYOUTS := {
	TileSet.TILE_LAYOUT_STACKED: "odd",
	TileSet.TILE_LAYOUT_STACKED_OFFSET: "even",
	TileSet.TILE_LAYOUT_STAIRS_RIGHT: "stairs_right",
	TileSet.TILE_LAYOUT_STAIRS_DOWN: "stairs_down",
	TileSet.TILE_LAYOUT_DIAMOND_RIGHT: "diamond_right",
	TileSet.TILE_LAYOUT_DIAMOND_DOWN: "diamond_down",
}

## Whether the cells are a grid of squares, which may be drawn askew.
var is_plain := true
## Half-offset squares have six neighbours too.
var is_hexagonal := false
## In axial coordinates, half of the steps from a cell. The rest are their opposites.
var steps := _SQUARE_STEPS
## Takes global coordinates to axial ones.
var from_global: Transform2D

var _layer: TileMapLayer
var _stagger := Vector2.ZERO
## Take axial coordinates to the town's, as [method Space.shifted] gives them, and back.
var _to_shifted := Transform2D.IDENTITY
var _from_shifted := Transform2D.IDENTITY


## The corners of a tile set's cell, in pixels from its centre.
static func outline_of(tiles: TileSet) -> PackedVector2Array:
	var corners := Space.corners_of(Rect2(-0.5, -0.5, 1.0, 1.0))
	if tiles.tile_shape == TileSet.TILE_SHAPE_ISOMETRIC:
		corners = [Vector2(-0.5, 0.0), Vector2(0.0, -0.5), Vector2(0.5, 0.0), Vector2(0.0, 0.5)]
	elif tiles.tile_shape == TileSet.TILE_SHAPE_HEXAGON:
		corners = [Vector2(-0.5, -0.25), Vector2(0.0, -0.5), Vector2(0.5, -0.25)]
		corners += Transform2D(-Vector2.RIGHT, -Vector2.DOWN, Vector2.ZERO) * corners
		if _shifts_columns(tiles):
			corners = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO) * corners
	return Transform2D.IDENTITY.scaled(tiles.tile_size) * corners


## How many cells the odd rows are shifted in x, and the odd columns in y.
static func stagger_of(tiles: TileSet) -> Vector2:
	var halves := {TileSet.TILE_LAYOUT_STACKED: 0.5, TileSet.TILE_LAYOUT_STACKED_OFFSET: -0.5}
	if tiles.tile_shape == TileSet.TILE_SHAPE_SQUARE:
		return Vector2.ZERO
	return (Vector2.DOWN if _shifts_columns(tiles) else Vector2.RIGHT) * halves.get(tiles.tile_layout, 0.0)


## Takes a layer's cells, as [method Space.shifted] gives them, to its pixels.
static func pixels_of(layer: TileMapLayer) -> Transform2D:
	var origin := layer.map_to_local(Vector2i.ZERO)
	var right := layer.map_to_local(Vector2i(2, 0)) - origin
	var down := layer.map_to_local(Vector2i(0, 2)) - origin
	return Transform2D(right / 2.0, down / 2.0, origin)


static func _shifts_columns(tiles: TileSet) -> bool:
	return tiles.tile_offset_axis == TileSet.TILE_OFFSET_AXIS_VERTICAL


func _init(level: TownclockLevel2D) -> void:
	_layer = level.grid_layer()
	var tiles := _layer.tile_set if _layer else null
	if tiles and tiles.tile_shape != TileSet.TILE_SHAPE_SQUARE:
		is_hexagonal = tiles.tile_shape != TileSet.TILE_SHAPE_ISOMETRIC
		is_plain = not is_hexagonal and _LAYOUTS[tiles.tile_layout].begins_with("diamond")
	if not is_plain:
		_find_axes(tiles)
	from_global = _from_shifted * Space.flatten_transform(level.town_to_global().affine_inverse())


## The fields of a world's [code]grid[/code] that say how its cells lie.
func fields(has_diagonals: bool) -> Dictionary:
	var moves := {} if is_hexagonal else {"moves": 8 if has_diagonals else 4}
	if is_plain:
		return moves
	var lie := {
		"shape": "hexagon" if is_hexagonal else "diamond",
		"layout": _LAYOUTS[_layer.tile_set.tile_layout],
		"shifted": "columns" if _shifts_columns(_layer.tile_set) else "rows",
	}
	return lie.merged(moves)


## The town's cell at axial coordinates.
func to_cell(axial: Vector2i) -> Vector2i:
	if is_plain:
		return axial
	var shifted := Space.lift_point(_to_shifted * Vector2(axial))
	return Vector2i(Space.flatten(Space.shifted(shifted, -_stagger)).round())


func to_axial(cell: Vector2i) -> Vector2i:
	return cell if is_plain else Vector2i(_axial_point(Space.lift_point(cell)).round())


## The town's cell that holds a global position.
func cell_at(global: Vector2) -> Vector2i:
	if is_plain:
		return Space.cell_at(from_global * global)
	return _layer.local_to_map(Space.global_2d_of(_layer).affine_inverse() * global)


## The global corners of a box that holds these of the town's cells.
func global_corners(cells: Rect2) -> PackedVector2Array:
	return from_global.affine_inverse() * _from_shifted * Space.corners_of(cells.grow(_stagger.length()))


## A box of the town's coordinates that holds these global positions.
func box_round(globals: PackedVector2Array) -> Rect2:
	return Space.box_of(_to_shifted * from_global * globals).grow(_stagger.length())


## The most that one of the town's coordinates changes with a step in both axial ones.
func spread() -> int:
	return 1 if is_plain else 2


## The distance between two of the town's positions, where cells that share a side are 1 apart.
func distance(from: Vector3, to: Vector3) -> float:
	var step := _axial_point(to) - _axial_point(from)
	# The axes of hexagons are 60 or 120 degrees apart.
	var skew := -steps[2].x * step.x * step.y if is_hexagonal else 0.0
	return sqrt(maxf(step.length_squared() + skew, 0.0))


func _axial_point(position: Vector3) -> Vector2:
	return _from_shifted * Space.flatten(Space.shifted(position, _stagger))


## The axes cross a cell's two lower slanted sides.
func _find_axes(tiles: TileSet) -> void:
	_stagger = stagger_of(tiles)
	var half := Vector2(tiles.tile_size) / 2.0
	if is_hexagonal:
		steps = [Vector2i(1, 0), Vector2i(0, 1), Vector2i(1 if _shifts_columns(tiles) else -1, 1)]
		var pitch := 1.5 if tiles.tile_shape == TileSet.TILE_SHAPE_HEXAGON else 2.0
		half *= Vector2(pitch, 1.0) if _shifts_columns(tiles) else Vector2(1.0, pitch)
	var pixels := pixels_of(_layer)
	_to_shifted = pixels.affine_inverse() * Transform2D(half, Vector2(-half.x, half.y), pixels.origin)
	_from_shifted = _to_shifted.affine_inverse()
