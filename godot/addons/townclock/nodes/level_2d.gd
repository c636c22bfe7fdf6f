@tool
@icon("../icons/level_2d.svg")
class_name TownclockLevel2D
extends TownclockLevel
## Makes a 2D scene one of the town's worlds: a grid of tile map layers, or a navigation mesh.
##
## Give it a [member walkable] layer, [member blocked] layers, or both. They may have any origin,
## offset, scale or rotation. The town's coordinates are the cells of the walkable layer, or else of
## the first blocked one. Places are [TownclockPlace2D] and [TownclockDoor2D] nodes, and any node in
## the group [code]location_anchor[/code], in scene tiles too.
## [br][br]
## A tile takes the cells that it is drawn over, however large, shifted or flipped it is. Collision
## shapes block the cells that they reach.
## [br][br]
## With no such layer, the scene's [NavigationRegion2D] and [NavigationLink2D] nodes are the world. The town's
## coordinates are then those of the scene's root, in units of [member unit_size].

const StandIn := preload("stand_in_2d.gd")
const Tiling := preload("../bake/tiling.gd")

## NPCs may walk wherever this layer draws a tile, but not through the tiles' collision shapes.
## If empty, they may walk anywhere within the rectangle that the blocked layers' tiles span.
@export var walkable: TileMapLayer:
	set(value):
		walkable = value
		update_configuration_warnings()
## NPCs may not walk where any of these draws a tile. A tile that is larger than a cell and has
## collision shapes blocks only those, so that NPCs can pass behind a tree.
@export var blocked: Array[TileMapLayer] = []:
	set(value):
		blocked = value
		update_configuration_warnings()
## NPCs may not walk through the collision shapes of these static bodies and layers, or of any under
## these nodes. The bake warns of others, unless they are in the group [code]townclock_ignore[/code].
## On a navigation mesh, they are what can be built and cleared in play.
@export var obstacles: Array[Node] = []:
	set(value):
		obstacles = value
		update_configuration_warnings()
## The physics layers whose collision shapes stop NPCs.
@export_flags_2d_physics var collision_mask := 0xFFFFFFFF
## Whether NPCs may step diagonally. They never cut a corner. Hexagons have no diagonals.
@export var diagonals := false
## The name of a custom data layer in the walkable layer's tile set. A tile's number there, if above
## 0, is its cost: routes keep to roads of cost 1 rather than cross grass of cost 3.
@export var cost_data := "cost"
## On a navigation mesh, the pixels that count as one cell does on a tile map: the size of your tiles.
@export_range(1.0, 256.0, 1.0, "or_greater", "suffix:px") var unit_size := 32.0
## Only the regions and links on these layers are read.
@export_flags_2d_navigation var navigation_layers := 1

## It is made again when the tile set changes.
var _tiling: Tiling
var _tiling_is_of := []


## A position in the town's coordinates as a global position in the scene.
func to_scene(position: Vector3) -> Vector2:
	return Space.flatten(_to_global(position))


## The layer whose cells are the town's coordinates, or null.
func grid_layer() -> TileMapLayer:
	return walkable if walkable or blocked.is_empty() else blocked[0]


func town_to_global() -> Transform3D:
	var layer := grid_layer()
	if layer == null and bakes:
		return super().scaled_local(Vector3(unit_size, unit_size, 1.0))
	if layer == null or layer.tile_set == null:
		return super()
	return Space.global_of(layer) * Space.lift(Tiling.pixels_of(layer))


func _stagger() -> Vector2:
	var layer := grid_layer()
	return Tiling.stagger_of(layer.tile_set) if layer and layer.tile_set else Vector2.ZERO


func _unit() -> float:
	var axes := town_to_global().basis
	# With neither a layer nor a bake, the town's coordinates are pixels.
	return minf(axes.x.length(), axes.y.length()) * (1.0 if grid_layer() or bakes else unit_size)


func _distance(from: Vector3, to: Vector3) -> float:
	var tiles := grid_layer().tile_set if grid_layer() else null
	if tiles == null or tiles.tile_shape == TileSet.TILE_SHAPE_SQUARE:
		return super(from, to)
	var lie := [tiles.tile_shape, tiles.tile_layout, tiles.tile_offset_axis]
	if lie != _tiling_is_of:
		_tiling_is_of = lie
		_tiling = Tiling.new(self)
	return _tiling.distance(from, to)


func _stand_in(status: TownclockStatus) -> Node:
	var axes := town_to_parent().basis
	return StandIn.new(status, minf(axes.x.length(), axes.y.length()) * 0.4)
