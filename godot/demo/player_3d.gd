extends Node3D
## The player in the mine, who keeps to the walkways between its waypoints, with the camera.

const METRES_A_SECOND := 5.0
const HALF_WIDTH := 0.6

var _level: TownclockLevel3D
var _walkways: Array[PackedVector3Array] = []

@onready var _figure: Node3D = $Figure
@onready var _camera: Camera3D = $Camera


func enter(level: TownclockLevel, at: Vector3) -> void:
	_level = level
	for from: TownclockWaypoint3D in level.scene_root().find_children("*", "TownclockWaypoint3D"):
		for to: Marker3D in from.links:
			_walkways.append(PackedVector3Array([from.position, to.position]))
	stand_at(at)


func stand_at(at: Vector3) -> void:
	position = _level.to_scene(at)


func show_figure(is_shown: bool) -> void:
	_figure.visible = is_shown


func walk(direction: Vector2, delta: float) -> void:
	if direction.is_zero_approx():
		return
	var way := Vector3(direction.x, 0.0, direction.y)
	var stride := METRES_A_SECOND * minf(delta, 0.1)
	_figure.rotation.y = atan2(-way.x, -way.z)
	var best := position
	var best_gain := 0.0
	for walkway: PackedVector3Array in _walkways:
		if position.distance_to(_nearest(walkway, position)) > HALF_WIDTH + 0.05:
			continue
		# Pushing along a slope or a ladder climbs it.
		var along := walkway[0].direction_to(walkway[1])
		var push := way.dot(Vector3(along.x, 0.0, along.z).normalized())
		var next := _nearest(walkway, position + along * push * stride)
		var gain := absf(along.dot(next - _nearest(walkway, position)))
		if gain > best_gain:
			best_gain = gain
			best = next
	position = position.move_toward(best, stride)


func toss(thing: Node) -> void:
	thing.position.y += 1.0


## Where a point over a puppet's head is on the screen.
func screen_above(body: Node) -> Vector2:
	return _camera.unproject_position(body.global_position + Vector3.UP * 2.0)


func _nearest(walkway: PackedVector3Array, to: Vector3) -> Vector3:
	return Geometry3D.get_closest_point_to_segment(to, walkway[0], walkway[1])
