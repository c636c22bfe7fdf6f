@tool
extends RefCounted
## Chooses how far from her route a body walks or stands, so as to be clear of others.

const Disc := preload("disc.gd")
const Ground := preload("ground.gd")
## The room that is left between two, where there is room.
const GAP := 0.08
## How far to the side she may walk. Two of the usual radius can pass within one cell.
const _LANES: Array[float] = [0.14, 0.28, 0.34, 0.5, 0.75, 1.0, 1.3, 1.7]
## How far along her way she looks for others, and for walls.
const _SIGHT := 1.6
const _WALL_SIGHT := 0.6
## The cost of a lane, for each unit from the route and from her present lane. An overlap costs 1 a unit.
const _COST_OF_STRAYING := 0.08
const _COST_OF_CHANGING := 0.04
## Everyone keeps right, so two who meet choose opposite sides.
const _COST_OF_THE_LEFT := 0.01
## The rings of spots round a place are this far apart, and end here.
const _RING := 0.25
const _FURTHEST_SPOT := 2.5
const _CLEARANCE := 0.15
## The search round corners takes steps of this length, and gives up after so many points.
const _SEARCH_STEP := 0.5
const _MOST_SEARCHED := 120

var _ground: Ground
var _disc: Disc
## Of each one to keep clear of: where it is, its velocity, and the least distance to keep.
var _points: Array[Vector3] = []
var _velocities: Array[Vector3] = []
var _distances: Array[float] = []


func _init(ground: Ground, disc: Disc) -> void:
	_ground = ground
	_disc = disc


func avoid(point: Vector3, distance: float, velocity: Vector3 = Vector3.ZERO) -> void:
	_points.append(point)
	_velocities.append(velocity)
	_distances.append(distance)


func is_clear(point: Vector3) -> bool:
	return _overlap_at(point, 0.0) == 0.0


## The best offset for one who walks through [param from] at [param velocity], and now has [param present].
func lane(from: Vector3, velocity: Vector3, present: Vector3) -> Vector3:
	var straight_on := _overlap_ahead(from, velocity)
	if straight_on == 0.0:
		return Vector3.ZERO
	var heading := velocity.normalized()
	var right := heading.cross(Vector3.UP)
	var most := straight_on + present.length() * _COST_OF_CHANGING
	# Each is a cost and a distance to the right, so that they sort by cost.
	var choices: Array[Vector2] = []
	for width: float in _LANES:
		for side: float in [width, -width]:
			var cost := width * _COST_OF_STRAYING + present.distance_to(right * side) * _COST_OF_CHANGING
			cost += _COST_OF_THE_LEFT if side < 0.0 else 0.0
			cost += _overlap_ahead(from + right * side, velocity) if cost < most else 0.0
			if cost < most:
				choices.append(Vector2(cost, side))
	choices.sort()
	var ahead := from + heading * _WALL_SIGHT
	var goes_on := not choices.is_empty() and _ground.can_stand(ahead)
	for choice: Vector2 in choices:
		var offset := right * choice.y
		if is_open(from, offset) and (not goes_on or is_open(ahead, offset)):
			return offset
	return Vector3.ZERO


## The offset of the nearest clear spot to [param centre], or else of the least crowded. Of those that are
## as near, it is the one most [param towards] a direction.
func spot(centre: Vector3, towards: Vector3) -> Vector3:
	var best := Vector3.ZERO
	var least := _overlap_at(centre, GAP)
	var first := Disc.level(towards).normalized() if Disc.level(towards) else Vector3.RIGHT
	var distance := _RING
	while least > 0.0 and distance <= _FURTHEST_SPOT:
		for way: Vector3 in _ways(first, 8 * ceili(distance * 2.0)):
			var overlap := _overlap_at(centre + way * distance, GAP)
			if overlap < least and _is_wide_open(centre, way * distance):
				least = overlap
				best = way * distance
			if least == 0.0:
				break
		distance += _RING
	return best


## The way round corners to the nearest clear spot, from [param centre] itself. It is empty if none is near.
func way_to_room(centre: Vector3) -> Array[Vector3]:
	var came_from: Dictionary[Vector3i, Vector3i] = {Vector3i.ZERO: Vector3i.ZERO}
	var queue: Array[Vector3i] = [Vector3i.ZERO]
	while queue and came_from.size() < _MOST_SEARCHED:
		var at: Vector3i = queue.pop_front()
		if _overlap_at(centre + at * _SEARCH_STEP, GAP) == 0.0:
			var way: Array[Vector3] = [centre + at * _SEARCH_STEP]
			while at:
				at = came_from[at]
				way.push_front(centre + at * _SEARCH_STEP)
			return way
		for step: Vector3i in [Vector3i.RIGHT, Vector3i.LEFT, Vector3i.BACK, Vector3i.FORWARD]:
			if at + step not in came_from and _is_wide_open(centre + at * _SEARCH_STEP, step * _SEARCH_STEP):
				came_from[at + step] = at
				queue.append(at + step)
	return []


## She may brush a wall, as people do in a corridor.
func is_open(from: Vector3, offset: Vector3) -> bool:
	return _ground.is_open(_disc.node, from, offset, _disc.radius / 2.0)


## A line that grazes a corner may test as open, and yet have a closed point on it.
func _is_wide_open(from: Vector3, offset: Vector3) -> bool:
	var aside := offset.normalized().cross(Vector3.UP) * _CLEARANCE
	return is_open(from, offset) and is_open(from, offset + aside) and is_open(from, offset - aside)


## Directions round a circle, from the nearest to [param first]. The axes are among them, for corridors.
func _ways(first: Vector3, count: int) -> Array[Vector3]:
	var nearest := roundi(atan2(first.z, first.x) / TAU * count)
	var ways: Array[Vector3] = []
	for index: int in count:
		var angle := TAU * (nearest + ((index + 1) >> 1) * (1 if index % 2 else -1)) / count
		ways.append(Vector3(cos(angle), 0.0, sin(angle)))
	return ways


func _overlap_at(point: Vector3, gap: float) -> float:
	var sum := 0.0
	for index: int in _points.size():
		sum += maxf(0.0, _distances[index] + gap - Disc.distance(point, _points[index]))
	return sum


## The overlaps at her closest to each, if all keep their velocities.
func _overlap_ahead(point: Vector3, velocity: Vector3) -> float:
	var sum := 0.0
	var horizon := _SIGHT / velocity.length()
	for index: int in _points.size():
		var apart := Disc.level(_points[index] - point)
		var closing := velocity - _velocities[index]
		var seconds := clampf(apart.dot(closing) / maxf(closing.length_squared(), 1e-6), 0.0, horizon)
		sum += maxf(0.0, _distances[index] + GAP - (apart - closing * seconds).length())
	return sum
