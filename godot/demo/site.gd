extends RefCounted
## What the player builds in the village: fences, and barns with someone to work in each.
##
## It edits the scene and tells the level. The level keeps the edits in the town's save, and puts them back.

const BARN := preload("barn/barn.tscn")
## The cells of a barn and its doorstep, from its door.
const BARN_CELLS := Rect2i(-2, -3, 5, 5)
## By the name of each barn that there can be.
const HANDS: Dictionary[String, String] = {"barn": "hester", "second_barn": "bram", "third_barn": "anselm"}
const SIDES: Array[Vector2i] = [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]
const GRASS_COST := 3.0

var _level: TownclockLevel2D
var _root: Node
var _fences: TileMapLayer


static func is_possible_in(level: TownclockLevel) -> bool:
	return level.scene_root().has_node("Fences")


func _init(level: TownclockLevel2D) -> void:
	_level = level
	_root = level.scene_root()
	_fences = _root.get_node("Fences")


## Puts up a post, or takes one down. It returns a line for the player.
func toggle_fence(cell: Vector2i) -> String:
	if _has_post(cell):
		_fences.erase_cell(cell)
	elif _is_free(cell):
		_fences.set_cell(cell, 0, Vector2i.ZERO)
	else:
		return "A post cannot stand there."
	for side: Vector2i in SIDES + [Vector2i.ZERO]:
		_join_rails(cell + side)
	return "" if _level.update_world() else _level.last_error()


## Builds a barn with its door at a cell, or pulls down the one that is there.
func toggle_barn(door: Vector2i) -> String:
	for barn: Node2D in _root.get_tree().get_nodes_in_group("barns"):
		if BARN_CELLS.has_point(door - _fences.local_to_map(barn.position)):
			return _pull_down(barn)
	var unused := HANDS.keys().filter(func(id: String) -> bool: return not _root.has_node(id))
	if unused.is_empty():
		return "There is nobody left to work in another barn."
	for y: int in range(BARN_CELLS.position.y, BARN_CELLS.end.y):
		for x: int in range(BARN_CELLS.position.x, BARN_CELLS.end.x):
			if not _is_free(door + Vector2i(x, y)) or (y <= 0 and not _is_grass(door + Vector2i(x, y))):
				return "A barn needs clear grass north of you, five cells by four."
	return _build(unused[0], door)


func _build(id: String, door: Vector2i) -> String:
	var barn := BARN.instantiate()
	barn.name = id
	barn.position = _fences.map_to_local(door)
	_root.add_child(barn)
	if not _level.update_world():
		return _level.last_error()
	var threshing := {
		"from": "08:00",
		"to": "17:00",
		"at": id + "/hay",
		"activity": "thresh",
		"on_arrive": {"animation": "work", "say": "A dry floor at last."},
		"on_end": {"animation": null},
	}
	var schedule := {"id": "threshing", "source": "work", "blocks": [threshing]}
	Townclock.patch(
		"work in " + id, {"patch": [{"target": "npcs/%s/schedules" % HANDS[id], "add": schedule}]}
	)
	return "%s will work here from 08:00 to 17:00." % Townclock.status(HANDS[id]).name


## The schedule goes first, since it names a place in the barn.
func _pull_down(barn: Node) -> String:
	Townclock.unpatch("work in " + barn.name)
	barn.queue_free()
	return "You pull the barn down." if _level.update_world() else _level.last_error()


func _has_post(cell: Vector2i) -> bool:
	return _fences.get_cell_source_id(cell) != -1


func _is_free(cell: Vector2i) -> bool:
	var is_there := func(place: Dictionary) -> bool: return place.position == Vector3(cell.x, cell.y, 0)
	var world := _level.world_id()
	var is_open := Townclock.can_stand("%s/%d,%d" % [world, cell.x, cell.y])
	var has_tree: bool = _root.get_node("Woods").get_cell_source_id(cell) != -1
	var has_thing := Vector3(cell.x, cell.y, 0) in Array(Townclock.puppet_positions(world)).map(_rounded)
	return is_open and not has_tree and not has_thing and not Townclock.places(world).any(is_there)


func _rounded(at: Vector3) -> Vector3:
	return at.round()


func _is_grass(cell: Vector2i) -> bool:
	return _level.walkable.get_cell_tile_data(cell).get_custom_data("cost") == GRASS_COST


func _join_rails(cell: Vector2i) -> void:
	var mask := 0
	for side: int in 4:
		mask |= int(_has_post(cell + SIDES[side])) << side
	if _has_post(cell):
		_fences.set_cell(cell, 0, Vector2i(mask, 0))
