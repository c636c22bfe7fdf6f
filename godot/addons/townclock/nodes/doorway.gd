@tool
extends RefCounted
## Takes the player through the doors of one level. 2D and 3D doors cannot share a base script, so what
## they have in common is here too.

const Buildings := preload("../bake/buildings.gd")
const Settings := preload("../settings.gd")
const Space := preload("space.gd")
const Record := preload("../building/record.gd")
const Survey := preload("../bake/survey.gd")
const PLAYER_GROUP := Survey.PLAYER_GROUP
## A player who moves more cells than this in one frame was put there, and has not walked into a door.
const _LEAP := 2.0
## A departure falls between two frames. It is caught for a game minute, or for this many real seconds.
const _SECONDS_TO_BOARD := 0.25

## The world whose door the player last entered. A template that is loaded next is that world.
static var world_ahead := ""
## The world that the player is being carried to, and where in it.
static var _arrival: Dictionary = {}
## The player has been let in, and so will next be put at a door that she has only come out of.
static var _is_passing := false

var _level: TownclockLevel
var _doors: Array[Node] = []
## By instance id: each body's last `position`, the `door` that it is in, and, if it waits, when it `opens`.
var _visits: Dictionary[int, Dictionary] = {}


## The door's entry in [method TownclockTown.portals], or an empty one.
static func portal(door: Node) -> Dictionary:
	var level := _level_of(door)
	var town := TownclockAutoload.find()
	if level == null or town == null:
		return {}
	var made_id := "%s/%s > " % [level.world_id(), Buildings.place_name(door, level)]
	for listed: Dictionary in town.portals(level.world_id()) if level.world_id() in town.worlds() else []:
		if listed.id == Buildings.portal_id(door, level) if door.id else listed.id.begins_with(made_id):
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
	var town := TownclockAutoload.find()
	var built := Record.scene_of(town, world) if town and town.is_open() else ""
	if built and Settings.may_load(town, built):
		return built
	return TownclockBaker.scene_of_world(world, Settings.value("town/baked_worlds"))


static func carry(door: Node) -> void:
	var world: String = door.world_beyond()
	var level := _level_of(door)
	var is_here := level != null and world == level.world_id()
	if not is_here and door.scene_beyond().is_empty():
		push_error("%s: the world `%s` has no scene; name one in the door's Scene" % [door.get_path(), world])
		return
	world_ahead = world
	_arrival = {world = world, position = door.arrival()}
	if door.minutes > 0.0:
		TownclockAutoload.find().skip(door.minutes)
	if is_here:
		_put_player_in(level)
	else:
		door.get_tree().change_scene_to_file.call_deferred(door.scene_beyond())


## Takes the player to the [code]world[/code] and [code]position[/code] of [param arrival], through no door.
static func send(tree: SceneTree, arrival: Dictionary) -> void:
	var scene := scene_of_world(arrival.world)
	if scene:
		world_ahead = arrival.world
		_arrival = arrival
		_is_passing = true
		tree.change_scene_to_file.call_deferred(scene)


## Whether the player has left one scene, and has yet to be put in the next.
static func is_carrying() -> bool:
	return not _arrival.is_empty()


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
	var at: Vector3 = level._to_global(_arrival.position)
	_arrival = {}
	for body: Node in level.get_tree().get_nodes_in_group(PLAYER_GROUP):
		if body is Node3D if level.is_3d() else body is Node2D:
			var origin := at + Vector3.UP * _height_over_feet(body)
			Space.put(body, Space.global_of(body.get_parent()).affine_inverse() * origin)
			body.reset_physics_interpolation()


## A 3D body's origin is often in the middle of its capsule, while a door lies on the floor.
static func _height_over_feet(body: Node) -> float:
	var height := 0.0
	for part: CollisionShape3D in body.find_children("*", "CollisionShape3D", false, false):
		if part.shape and not part.disabled:
			var box := part.global_transform * part.shape.get_debug_mesh().get_aabb()
			height = maxf(height, body.global_position.y - box.position.y)
	return height


func _init(level: TownclockLevel) -> void:
	_level = level
	find_doors()
	_put_player_in(level)


## Call it when doors have come or gone.
func find_doors() -> void:
	var kind := "TownclockDoor3D" if _level.is_3d() else "TownclockDoor2D"
	var is_own := func(door: Node) -> bool: return _level_of(door) == _level
	_doors = _level.scene_root().find_children("*", kind, true, false).filter(is_own)
	# A door that is built under the player, or that she is moved aside into, has not been walked into.
	for id: int in _visits.keys().filter(is_instance_id_valid):
		var visit := _visits[id]
		visit.position = feet_of(instance_from_id(id))
		if not is_same(_door_at(visit.position), visit.door):
			visit.door = _door_at(visit.position)
			visit.erase("opens")


## Call it once a frame.
func watch() -> void:
	var earlier := _visits
	_visits = {}
	for body: Node in _level.get_tree().get_nodes_in_group(PLAYER_GROUP):
		if _level.is_inside_tree() and (body is Node3D if _level.is_3d() else body is Node2D):
			_follow(body, earlier.get(body.get_instance_id(), {}))


func _follow(body: Node, last: Dictionary) -> void:
	var at := feet_of(body)
	var door := _door_at(at)
	var visit := {position = at, door = door}
	_visits[body.get_instance_id()] = visit
	var was_put: bool = last.is_empty() or _level._distance(last.position, at) > _LEAP
	var came_out := was_put and _is_passing
	_is_passing = _is_passing and not was_put
	if door == null or came_out:
		return
	if was_put:
		# A load may put her back where she was waiting.
		if not times(door).open:
			_knock(body, visit, {})
	elif door != last.door:
		_knock(body, visit, {})
	elif "opens" in last:
		_knock(body, visit, last)


func feet_of(body: Node) -> Vector3:
	var feet := Space.global_of(body).origin + Vector3.DOWN * _height_over_feet(body)
	return _level._from_global(feet)


func _door_at(at: Vector3) -> Node:
	for door: Variant in _doors:
		if is_instance_valid(door) and _level._distance(_level.position_of(door), at) < door.reach:
			return door
	return null


## Lets her in, or has her wait. She is told again whenever the wait changes.
func _knock(body: Node, visit: Dictionary, wait: Dictionary) -> void:
	var door: Node = visit.door
	var now := times(door)
	if now.open or door.departures and _has_just_left(wait.get("opens")):
		_let_in(body, door)
		return
	visit.opens = now.opens
	if wait.is_empty() or not is_same(wait.opens, now.opens):
		var line := notice(door)
		door.refused.emit(body, line)
		_level.door_refused.emit(door, body, line)


func _has_just_left(departure: Variant) -> bool:
	var town := TownclockAutoload.find()
	var grace := maxf(1.0, town.minutes_per_second * _SECONDS_TO_BOARD) * TownclockAutoload.MILLIS_A_MINUTE
	return departure != null and town.now() >= departure and town.now() - departure < grace


func _let_in(body: Node, door: Node) -> void:
	_is_passing = true
	world_ahead = door.world_beyond()
	door.entered.emit(body)
	_level.door_entered.emit(door, body)
	if _level.carries_player:
		door.carry()
		# Whoever is carried to another door of this world has not walked into that one.
		_visits.erase(body.get_instance_id())
