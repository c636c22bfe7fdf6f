@tool
extends RefCounted
## Closes the gaps between regions that Godot joins by its edge connection margin. Y is up.

## The town joins ground across a gap this narrow and a step this high by itself.
const _NO_GAP := 0.001
const _STEP := 0.25
## A gap must be this wide to be bridged where it is also a high step, and any join this long.
const _LEAST := 0.01

## The triangles that fill the gaps.
var bridges: Array[PackedVector3Array] = []
## The two ends of each step that is too steep for one.
var steps: Array[PackedVector3Array] = []

var _margin: float


class Edge:
	var from: Vector3
	var to: Vector3
	## Level, and away from its polygon.
	var outwards: Vector3
	var region: int
	var box: AABB


## [param regions] has a number for each polygon's region, which is -1 for one that joins no other.
func _init(polygons: Array[PackedVector3Array], regions: PackedInt32Array, margin: float) -> void:
	_margin = margin + _NO_GAP
	if regions.is_empty() or regions.count(regions[0]) == regions.size():
		return
	var edges := _free_edges(polygons, regions)
	edges.sort_custom(func(a: Edge, b: Edge) -> bool: return a.box.position < b.box.position)
	for index: int in edges.size():
		var own := edges[index]
		for later: int in range(index + 1, edges.size()):
			var other := edges[later]
			if other.box.position.x > own.box.end.x:
				break
			if own.region != other.region and own.box.intersects(other.box):
				_join(own, other)


func _free_edges(polygons: Array[PackedVector3Array], regions: PackedInt32Array) -> Array[Edge]:
	# By its ends, the polygon that has it, or -1 once a second does.
	var owners: Dictionary[PackedVector3Array, int] = {}
	for index: int in polygons.size():
		for corner: int in polygons[index].size():
			var ends: PackedVector3Array = [polygons[index][corner - 1], polygons[index][corner]]
			ends.sort()
			owners[ends] = -1 if ends in owners else index
	var edges: Array[Edge] = []
	for ends: PackedVector3Array in owners:
		if owners[ends] != -1 and regions[owners[ends]] != -1 and ends[0] != ends[1]:
			edges.append(_edge(ends, polygons[owners[ends]], regions[owners[ends]]))
	return edges


func _edge(ends: PackedVector3Array, polygon: PackedVector3Array, region: int) -> Edge:
	var edge := Edge.new()
	edge.from = ends[0]
	edge.to = ends[1]
	edge.region = region
	edge.box = AABB(edge.from, Vector3.ZERO).expand(edge.to).grow(_margin)
	var inwards := Vector3.ZERO
	for corner: Vector3 in polygon:
		inwards += corner - edge.from
	var across := (edge.to - edge.from).cross(Vector3.UP).normalized()
	edge.outwards = across * -signf(across.dot(inwards))
	return edge


## As in Godot, two edges join along the part where they face each other, if both its ends are near enough.
func _join(own: Edge, other: Edge) -> void:
	var along := own.to - own.from
	var start := along.dot(other.from - own.from) / along.length_squared()
	var end := along.dot(other.to - own.from) / along.length_squared()
	var parts: Array[float] = [clampf(start, 0.0, 1.0), clampf(end, 0.0, 1.0)]
	if absf(parts[1] - parts[0]) * along.length() < _LEAST:
		return
	var near: PackedVector3Array = []
	var far: PackedVector3Array = []
	var gap := -INF
	var rise := 0.0
	for part: float in parts:
		near.append(own.from.lerp(own.to, part))
		far.append(other.from.lerp(other.to, inverse_lerp(start, end, part)))
		if near[-1].distance_to(far[-1]) > _margin:
			return
		gap = maxf(gap, own.outwards.dot(far[-1] - near[-1]))
		rise = maxf(rise, absf(far[-1].y - near[-1].y))
	if rise > _STEP and gap < _LEAST:
		steps.append([near[0].lerp(near[1], 0.5), far[0].lerp(far[1], 0.5)])
	elif gap > _NO_GAP:
		bridges.append([near[0], near[1], far[1]])
		bridges.append([near[0], far[1], far[0]])
