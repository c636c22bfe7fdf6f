@tool
extends RefCounted
## Keeps the player's entity where the player's node is, so that NPCs can follow and meet her.

const Doorway := preload("doorway.gd")
const Survey := preload("../bake/survey.gd")
## In cells or units. A companion who is as near as this boards a ferry with the player.
const _BOARDING_DISTANCE := 5.0
const _HOLD := "boarding"

## The `npcs` who have boarded with the player, the `world` and `position` that they are bound for, and the
## town's count of `loads` by then.
static var _passengers := {}

var _level: TownclockLevel
var _town: TownclockAutoload
var _reported := Vector3.INF


## The running level that the player is in, or null.
static func level_in(tree: SceneTree) -> TownclockLevel:
	for level: TownclockLevel in tree.get_nodes_in_group(TownclockLevel.GROUP):
		if level._player.node():
			return level
	return null


func _init(level: TownclockLevel, town: TownclockAutoload) -> void:
	_level = level
	_town = town


## The player's node in this level, or null.
func node() -> Node:
	for body: Node in _level.get_tree().get_nodes_in_group(Survey.PLAYER_GROUP):
		if (body is Node3D if _level.is_3d() else body is Node2D) and not _is_in_another_level(body):
			return body
	return null


## Where her feet are. There must be a [method node].
func location() -> String:
	return _level._location_at(_level._doorway.feet_of(node()))


## Whether the game draws an entity itself, as the player, so that it needs no puppet.
func stands_for(id: String) -> bool:
	var body := node() if id == _level.player_id else null
	while body and not body.is_in_group(Survey.PUPPET_GROUP):
		body = body.get_parent()
	return id == _level.player_id and node() != null and body == null


## Call it once a frame. It reports only a move, so a load keeps its position until the game has read it.
func report() -> void:
	var id := _level.player_id
	if not _town.has_entity(id) or _town.is_npc(id) or Doorway.is_carrying() or not stands_for(id):
		return
	_level._despawn(id)
	var at := _level._doorway.feet_of(node())
	# An entity with no position is only her rights and her inventory.
	if at != _reported and _town.status(id).world:
		_reported = at
		_town.place(id, _level._location_at(at))
		_land_passengers(at)


## The player's entity stays at the pier until her scene changes, so companions would miss the boat.
func board(door: Node, _body: Node) -> void:
	var portal := Doorway.portal(door)
	if portal.is_empty() or (door.minutes == 0.0 and door.departures.is_empty()):
		return
	var boards := func(npc: String) -> bool:
		var at := _town.position_in(npc, _level.world_id())
		var is_near := at.is_finite() and _level._distance(at, _level.position_of(door)) <= _BOARDING_DISTANCE
		var times := _town.portal(portal.id, npc)
		return is_near and _town.holds(npc).is_empty() and (times.open or times.opens != null)
	_passengers = {world = door.world_beyond(), position = door.arrival(), loads = _town._loads}
	_passengers.npcs = Array(_town.companions()).filter(boards)


func _land_passengers(at: Vector3) -> void:
	if _passengers.get("world") != _level.world_id() or _level._distance(at, _passengers.position) > 1.0:
		return
	for npc: String in _passengers.npcs if _passengers.loads == _town._loads else []:
		if npc in _town.companions() and _town.interrupt(npc, _HOLD, -1, true):
			_town.release(npc, _HOLD, _level._location_at(_passengers.position))
	_passengers = {}


func _is_in_another_level(body: Node) -> bool:
	if _level.scene_root().is_ancestor_of(body):
		return false
	var holds_it := func(level: TownclockLevel) -> bool: return level.scene_root().is_ancestor_of(body)
	return _level.get_tree().get_nodes_in_group(TownclockLevel.GROUP).any(holds_it)
