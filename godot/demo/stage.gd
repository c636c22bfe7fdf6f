extends Node
## Shows one of Millbrook's worlds with the player in it, and takes the player through its doors.

const PLAYER_2D := preload("player_2d.tscn")
const PLAYER_3D := preload("player_3d.tscn")
## In cells or metres.
const DOOR_REACH := 0.6

var level: TownclockLevel
var player: Node

var _doors: Array[Node] = []
## A door that the player has come out of does nothing until they have stepped away.
var _is_in_doorway := true


static func scene_of(world: String) -> String:
	return "res://demo/maps/%s.tscn" % world


static func has_scene(world: String) -> bool:
	return ResourceLoader.exists(scene_of(world))


func _process(_delta: float) -> void:
	var span: Node2D = level.scene_root().get_node_or_null("Span") if level else null
	if span:
		span.visible = not Townclock.fact("bridge_out")


## Puts the player at a position in the town's coordinates, changing the scene if need be.
func show_world(world: String, at: Vector3) -> void:
	_is_in_doorway = true
	if level == null or level.world_id() != world:
		_load(world)
		player.enter(level, at)
	player.stand_at(at)


## Where the player is, in the town's coordinates.
func player_position() -> Vector3:
	return level.position_of(player)


func use_doors() -> void:
	var door := _door_underfoot()
	var was_in_doorway := _is_in_doorway
	_is_in_doorway = door != null
	if door and not was_in_doorway:
		_load(door.leads_to.get_slice("/", 0))
		var other_end := level.scene_root().find_child(door.leads_to.get_slice("/", 1))
		player.enter(level, level.position_of(other_end))


## The puppet nearest to the player within [param reach], or null.
func nearest_puppet(reach: float) -> TownclockPuppet:
	var nearest: TownclockPuppet = null
	for puppet: TownclockPuppet in level.puppets():
		var distance := level.position_of(puppet.body).distance_to(player_position())
		if distance < reach:
			reach = distance
			nearest = puppet
	return nearest


func _door_underfoot() -> Node:
	for door: Node in _doors:
		if level.position_of(door).distance_to(player_position()) < DOOR_REACH:
			return door
	return null


func _load(world: String) -> void:
	if level:
		var old := level.scene_root()
		remove_child(old)
		old.queue_free()
	var map: Node = load(scene_of(world)).instantiate()
	level = TownclockLevel.of_scene(map)
	player = (PLAYER_3D if level.is_3d() else PLAYER_2D).instantiate()
	map.add_child(player)
	add_child(map)
	_doors = map.find_children("*", "TownclockDoor3D" if level.is_3d() else "TownclockDoor2D").filter(
		_leads_to_a_scene
	)


func _leads_to_a_scene(door: Node) -> bool:
	var world: String = door.leads_to.get_slice("/", 0)
	return world != level.world_id() and has_scene(world)
