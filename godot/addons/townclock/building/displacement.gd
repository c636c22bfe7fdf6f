@tool
extends RefCounted
## Moves the player off a new wall, or out of a world that has gone. The town does that for its entities, but
## does not know where the player is.

const Doorway := preload("../nodes/doorway.gd")
const Space := preload("../nodes/space.gd")
## In cells.
const _FURTHEST_STEP_ASIDE := 32

var _level: TownclockLevel
var _town: TownclockTown
## The far end of each portal that leaves the world, kept for when the world has gone.
var _exits: Array[Dictionary] = []


func _init(level: TownclockLevel, town: TownclockTown) -> void:
	_level = level
	_town = town


## Call it when the world's portals may have changed.
func note_exits() -> void:
	_exits.clear()
	for listed: Dictionary in _town.portals(_level.world_id()):
		_exits.append(listed.exit if listed.entry.get("world") == _level.world_id() else listed.entry)


## For a world that has gone. It returns the [code]world[/code] and [code]position[/code] outside its door,
## or an empty dictionary, and takes the player there if the level carries her.
func put_out() -> Dictionary:
	for exit: Dictionary in _exits:
		if exit.get("world", "") in _town.worlds():
			if _level.carries_player and _level.get_tree().has_group(Doorway.PLAYER_GROUP):
				Doorway.send(_level.get_tree(), exit)
			return exit
	return {}


## The player's bodies that stand on open cells.
func bodies_on_the_ground() -> Array:
	var is_on_it := func(body: Node) -> bool: return body is Node2D and _is_open(_cell_of(body))
	return (
		[] if _level.is_3d() else _level.get_tree().get_nodes_in_group(Doorway.PLAYER_GROUP).filter(is_on_it)
	)


## Moves a body to the nearest open cell, if its own has been closed.
func step_aside(body: Node2D) -> void:
	var at := Space.flatten(_level.position_of(body))
	for distance: int in 0 if _is_open(_cell_of(body)) else _FURTHEST_STEP_ASIDE:
		var cells := Space.cells_in(Rect2(at, Vector2.ZERO).grow(distance + 1)).filter(_is_open)
		cells.sort_custom(func(a: Vector2, b: Vector2) -> bool: return a.distance_to(at) < b.distance_to(at))
		if cells:
			body.global_position = _level.to_scene(Space.lift_point(cells[0]))
			body.reset_physics_interpolation()
			return


func _cell_of(body: Node) -> Vector2i:
	return Space.cell_at(Space.flatten(_level.position_of(body)))


func _is_open(cell: Vector2i) -> bool:
	return _town.can_stand("%s/%d,%d" % [_level.world_id(), cell.x, cell.y])
