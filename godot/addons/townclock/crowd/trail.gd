@tool
extends RefCounted
## The part of an NPC's route that the town has walked, and that her body has yet to.

## She does not walk to the end of a loop that comes back as near as this.
const _SHORTCUT := 0.3

## How far along the route the body has got.
var start := Vector3.ZERO
var length := 0.0

var _points: Array[Vector3] = []


func reset(at: Vector3) -> void:
	start = at
	length = 0.0
	_points.clear()


func extend(to: Vector3) -> void:
	if start.distance_to(to) < _SHORTCUT:
		reset(start)
	length += to.distance_to(_points[-1] if _points else start)
	_points.append(to)


## The point so far along it, or its end.
func point_at(distance: float) -> Vector3:
	var at := start
	for point: Vector3 in _points:
		if distance < at.distance_to(point):
			return at.move_toward(point, distance)
		distance -= at.distance_to(point)
		at = point
	return at


func advance(distance: float) -> void:
	length -= distance
	while _points and distance >= start.distance_to(_points[0]):
		distance -= start.distance_to(_points[0])
		start = _points.pop_front()
	if _points:
		start = start.move_toward(_points[0], distance)
	else:
		length = 0.0


func is_empty() -> bool:
	return _points.is_empty()
