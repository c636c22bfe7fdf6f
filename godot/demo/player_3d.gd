extends CharacterBody3D
## The player in the mine, who keeps to its navigation mesh and its ladder, with the camera.

const METRES_A_SECOND := 5.0
const LADDER_REACH := 0.7

var _level: TownclockLevel3D
var _ladder: NavigationLink3D
var _is_climbing := false

@onready var _figure: Node3D = $Figure
@onready var _camera: Camera3D = $Camera


func enter(level: TownclockLevel, at: Vector3) -> void:
	_level = level
	_ladder = level.scene_root().get_node("Ladder")
	stand_at(at)


func stand_at(at: Vector3) -> void:
	position = _level.to_scene(at)
	_is_climbing = false


func walk(direction: Vector2, delta: float) -> void:
	var way := Vector3(direction.x, 0.0, direction.y)
	# Physics stops the player at villagers, and the mesh at all else.
	var from := position
	velocity = way * METRES_A_SECOND * 0.1 / maxf(delta, 0.1)
	move_and_slide()
	var slid := position - from
	position = from
	if direction.is_zero_approx():
		return
	var stride := METRES_A_SECOND * minf(delta, 0.1)
	_figure.rotation.y = atan2(-way.x, -way.z)
	if not _climb(way, stride):
		_step(slid)


func toss(thing: Node) -> void:
	thing.position.y += 1.0


## Where a point over a puppet's head is on the screen.
func screen_above(body: Node) -> Vector2:
	return _camera.unproject_position(body.global_position + Vector3.UP * 2.0)


## Pushing the way that the ladder leans climbs it. It returns whether the player is on it.
func _climb(way: Vector3, stride: float) -> bool:
	var ends: Array[Vector3] = [_ladder.start_position, _ladder.end_position]
	var push := way.dot(((ends[1] - ends[0]) * Vector3(1, 0, 1)).normalized())
	if push < 0.0:
		ends.reverse()
	if absf(push) > 0.5 and (_is_climbing or position.distance_to(ends[0]) < LADDER_REACH):
		position = position.move_toward(ends[1], stride / 2.0)
		_is_climbing = position != ends[1]
	return _is_climbing


func _step(by: Vector3) -> void:
	var map := get_world_3d().navigation_map
	if NavigationServer3D.map_get_iteration_id(map) == 0:
		return
	var next := NavigationServer3D.map_get_closest_point(map, position + by)
	# For its first frames the map lacks the mine.
	if next.distance_to(position) <= by.length() * 2.0:
		position = next
