@tool
extends RefCounted
## Moves the player off a new wall, or out of a world that has gone. The town does that for its entities, but
## does not know where the player is.

const Doorway := preload("../nodes/doorway.gd")
const Space := preload("../nodes/space.gd")
## In cells or units.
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


## The player's bodies that stand on open ground.
func bodies_on_the_ground() -> Array:
	var is_on_it := func(body: Node) -> bool:
		return (body is Node3D if _level.is_3d() else body is Node2D) and _is_open(_level.position_of(body))
	return _level.get_tree().get_nodes_in_group(Doorway.PLAYER_GROUP).filter(is_on_it)


## Moves a body to the nearest open cell, if its own has been closed.
func step_aside(body: Node) -> void:
	var at := _level.position_of(body)
	var in_plan := Space.plan(at) if _level.is_3d() else Space.flatten(at)
	var centre_of := func(cell: Vector2i) -> Vector3:
		return Vector3(cell.x, at.y, cell.y) if _level.is_3d() else Space.lift_point(cell)
	var is_nearer := func(a: Vector3, b: Vector3) -> bool:
		return _level._distance(a, at) < _level._distance(b, at)
	for distance: int in 0 if _is_open(at) else _FURTHEST_STEP_ASIDE:
		var cells := Space.cells_in(Rect2(in_plan, Vector2.ZERO).grow(distance + 1))
		var open := Array(cells).map(centre_of).filter(_is_open)
		open.sort_custom(is_nearer)
		if open:
			body.global_position = _level.to_scene(open[0])
			body.reset_physics_interpolation()
			return


func _is_open(at: Vector3) -> bool:
	return _town.can_stand(_level._location_at(at))
