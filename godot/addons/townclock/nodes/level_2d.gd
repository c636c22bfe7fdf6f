@tool
@icon("../icons/level_2d.svg")
class_name TownclockLevel2D
extends TownclockLevel
## Makes a 2D scene one of the town's worlds: a grid, painted on tile map layers.
##
## Give it a [member walkable] layer, [member blocked] layers, or both. They may have any origin,
## offset, scale or rotation. The town's coordinates are the cells of the walkable layer, or else of
## the first blocked one. Places are [TownclockPlace2D] and [TownclockDoor2D] nodes, and any node in
## the group [code]location_anchor[/code], in scene tiles too.
## [br][br]
## A tile takes the cells that it is drawn over, however large, shifted or flipped it is. Collision
## shapes block the cells that they reach.

const StandIn := preload("stand_in_2d.gd")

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
@export var obstacles: Array[Node] = []:
	set(value):
		obstacles = value
		update_configuration_warnings()
## The physics layers whose collision shapes stop NPCs.
@export_flags_2d_physics var collision_mask := 0xFFFFFFFF
## Whether NPCs may step diagonally. They never cut a corner.
@export var diagonals := false
## The name of a custom data layer in the walkable layer's tile set. A tile's number there, if above
## 0, is its cost: routes keep to roads of cost 1 rather than cross grass of cost 3.
@export var cost_data := "cost"


## A position in the town's coordinates as a global position in the scene.
func to_scene(position: Vector3) -> Vector2:
	return Space.flatten(town_to_global() * position)


## The layer whose cells are the town's coordinates, or null.
func grid_layer() -> TileMapLayer:
	return walkable if walkable or blocked.is_empty() else blocked[0]


func town_to_global() -> Transform3D:
	var layer := grid_layer()
	if layer == null or layer.tile_set == null:
		return super()
	var origin := layer.map_to_local(Vector2i.ZERO)
	var right := layer.map_to_local(Vector2i.RIGHT) - origin
	var down := layer.map_to_local(Vector2i.DOWN) - origin
	return Space.global_of(layer) * Space.lift(Transform2D(right, down, origin))


func _stand_in(status: TownclockStatus) -> Node:
	return StandIn.new(status, town_to_parent().basis.x.length() * 0.4)
