extends Node
## Shows one of Millbrook's worlds with the player in it, and takes the player through its doors.

## The player has come to a door that is shut.
signal refused(notice: String)

const PLAYER_2D := preload("player_2d.tscn")
const PLAYER_3D := preload("player_3d.tscn")

var level: TownclockLevel
var player: Node
## While the camera follows a villager, the unseen player uses no door.
var is_walking := true


static func has_scene(world: String) -> bool:
	return not Townclock.scene_of_world(world).is_empty()


func _process(_delta: float) -> void:
	var span: Node2D = level.scene_root().get_node_or_null("Span") if level else null
	if span:
		span.visible = not Townclock.fact("bridge_out")


## Puts the player at a position in the town's coordinates, changing the scene if need be.
func show_world(world: String, at: Vector3) -> void:
	if level == null or level.world_id() != world:
		_load(world)
		player.enter(level, at)
	player.stand_at(at)


## Where the player is, in the town's coordinates.
func player_position() -> Vector3:
	return level.position_of(player)


## The puppet nearest to the player within [param reach], or null.
func nearest_puppet(reach: float) -> TownclockPuppet:
	var nearest: TownclockPuppet = null
	for puppet: TownclockPuppet in level.puppets():
		var distance := level.position_of(puppet.body).distance_to(player_position())
		if distance < reach:
			reach = distance
			nearest = puppet
	return nearest


## The demo keeps its scenes under this node, so it changes them itself.
func _go_through(door: Node, body: Node) -> void:
	if is_walking and body == player and _leads_to_a_scene(door):
		var at: Vector3 = door.arrival()
		Townclock.skip(door.minutes)
		show_world(door.world_beyond(), at)


func _turn_away(door: Node, _body: Node, notice: String) -> void:
	if is_walking and _leads_to_a_scene(door):
		refused.emit(notice)


func _load(world: String) -> void:
	if level:
		var old := level.scene_root()
		remove_child(old)
		old.queue_free()
	var map: Node = Townclock.instantiate_world(world)
	level = TownclockLevel.of_scene(map)
	player = (PLAYER_3D if level.is_3d() else PLAYER_2D).instantiate()
	player.add_to_group("townclock_player")
	level.carries_player = false
	level.door_entered.connect(_go_through, CONNECT_DEFERRED)
	level.door_refused.connect(_turn_away)
	map.add_child(player)
	add_child(map)


func _leads_to_a_scene(door: Node) -> bool:
	var world: String = door.world_beyond()
	return world != level.world_id() and has_scene(world)
