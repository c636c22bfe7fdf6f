@tool
extends RefCounted
## Takes the player through the doors of one level. 2D and 3D doors cannot share a base script, so what
## they have in common is here too.

const Settings := preload("../settings.gd")
const Space := preload("space.gd")
const PLAYER_GROUP := &"townclock_player"
## A player who moves more cells than this in one frame was put there, and has not walked into a door.
const _LEAP := 2.0

## The world that the player is being carried to, and where in it.
static var _arrival: Dictionary = {}

var _level: TownclockLevel
var _doors: Array[Node] = []
## By each body's instance id: its last `position`, the `door` that it is in, and when that `opens` for it.
var _visits: Dictionary[int, Dictionary] = {}


## The door's entry in [method TownclockTown.portals], or an empty one.
static func portal(door: Node) -> Dictionary:
	var level := _level_of(door)
	var town := TownclockAutoload.find()
	if level == null or town == null:
		return {}
	var made_id := "%s/%s > " % [level.world_id(), door.name]
	for listed: Dictionary in town.portals(level.world_id()):
		if listed.id == door.id if door.id else listed.id.begins_with(made_id):
			return listed
	return {}


static func times(door: Node) -> Dictionary:
	var listed := portal(door)
	if listed.is_empty():
		return {open = false, opens = null, shuts = null}
	var town := TownclockAutoload.find()
	var player := _level_of(door).player_id
	return town.portal(listed.id, player if player and town.has_entity(player) else "")


static func notice(door: Node) -> String:
	var now := times(door)
	if now.open:
		return ""
	if now.opens == null:
		return door.tr("Closed")
	var town := TownclockAutoload.find()
	var date := town.date(now.opens)
	var when: String = date.time
	var days: int = (now.opens - town.now()) / 86_400_000
	if days > 0:
		when = "%s %s" % [door.tr(date.weekday), when]
	if days >= 7:
		when = "%s %d" % [door.tr(date.season), date.day]
	return door.tr("Next departure: %s" if door.departures else "Closed until %s") % when


static func scene_of_world(world: String) -> String:
	return TownclockBaker.scene_of(Settings.value("town/baked_worlds").path_join(world + ".json"))


static func carry(door: Node) -> void:
	var world: String = door.leads_to.strip_edges().get_slice("/", 0)
	var level := _level_of(door)
	var is_here := level != null and world == level.world_id()
	if not is_here and door.scene_beyond().is_empty():
		push_error("%s: the world `%s` has no scene; name one in the door's Scene" % [door.get_path(), world])
		return
	_arrival = {world = world, position = door.arrival()}
	if door.minutes > 0.0:
		TownclockAutoload.find().skip(door.minutes)
	if is_here:
		_put_player_in(level)
	else:
		door.get_tree().change_scene_to_file.call_deferred(door.scene_beyond())


static func _level_of(node: Node) -> TownclockLevel:
	while node:
		var level := TownclockLevel.of_scene(node)
		if level:
			return level
		node = node.get_parent()
	return null


static func _put_player_in(level: TownclockLevel) -> void:
	if _arrival.get("world") != level.world_id():
		return
	var at: Vector3 = level.town_to_global() * _arrival.position
	_arrival = {}
	for body: Node in level.get_tree().get_nodes_in_group(PLAYER_GROUP):
		if body is Node3D if level.is_3d() else body is Node2D:
			Space.put(body, Space.global_of(body.get_parent()).affine_inverse() * at)
			body.reset_physics_interpolation()


func _init(level: TownclockLevel) -> void:
	_level = level
	var kind := "TownclockDoor3D" if level.is_3d() else "TownclockDoor2D"
	var is_own := func(door: Node) -> bool: return _level_of(door) == level
	_doors = level.scene_root().find_children("*", kind, true, false).filter(is_own)
	_put_player_in(level)


## Call it once a frame.
func watch() -> void:
	var earlier := _visits
	_visits = {}
	for body: Node in _level.get_tree().get_nodes_in_group(PLAYER_GROUP):
		if _level.is_inside_tree() and (body is Node3D if _level.is_3d() else body is Node2D):
			_follow(body, earlier.get(body.get_instance_id(), {}))


func _follow(body: Node, last: Dictionary) -> void:
	var at := _level.position_of(body)
	var door := _door_at(at)
	var visit := {position = at, door = door, opens = null}
	_visits[body.get_instance_id()] = visit
	if door == null or last.is_empty() or last.position.distance_to(at) > _LEAP:
		return
	if door != last.door:
		_knock(body, door, visit)
	elif last.opens == null or TownclockAutoload.find().now() < last.opens:
		visit.opens = last.opens
	elif door.departures:
		# A departure lasts no time, and so falls between two frames.
		_let_in(body, door)
	else:
		_knock(body, door, visit)


func _door_at(at: Vector3) -> Node:
	for door: Variant in _doors:
		if is_instance_valid(door) and _level.position_of(door).distance_to(at) < door.reach:
			return door
	return null


func _knock(body: Node, door: Node, visit: Dictionary) -> void:
	var now := times(door)
	if now.open:
		_let_in(body, door)
		return
	visit.opens = now.opens
	var line := notice(door)
	door.refused.emit(body, line)
	_level.door_refused.emit(door, body, line)


func _let_in(body: Node, door: Node) -> void:
	door.entered.emit(body)
	_level.door_entered.emit(door, body)
	if _level.carries_player:
		door.carry()
		# Whoever is carried to another door of this world has not walked into that one.
		_visits.erase(body.get_instance_id())
