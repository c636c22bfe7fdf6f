@tool
extends RefCounted
## Bakes a 3D level's waypoints and navigation mesh to a network.
##
## A mesh's nodes lie along the edges that its polygons share, and at its places. A polygon is
## convex, so each node in one is joined to every other.

const Buildings := preload("buildings.gd")
const Survey := preload("survey.gd")
const Space := preload("../nodes/space.gd")
const MOST_NODES_AN_EDGE := 5
## How far a place may be from the mesh, which an agent's radius keeps clear of walls.
const REACH := 2.0

var _survey: Survey
var _level: TownclockLevel3D
var _nodes: Dictionary[String, Vector3] = {}
## By their ends, so that none is listed twice.
var _edges: Dictionary[Array, Variant] = {}
var _polygons: Array[PackedVector3Array] = []
## The names of the nodes in each polygon.
var _members: Array[Array] = []


func _init(survey: Survey) -> void:
	_survey = survey
	_level = survey.level


## The world's [code]network[/code] and [code]places[/code]. Without [param with_mesh] it only looks
## for the problems that are quick to find.
func bake(with_mesh: bool) -> Dictionary:
	var waypoints := _survey.places.values().filter(
		func(node: Node) -> bool: return node is TownclockWaypoint3D
	)
	var region := _level.navigation
	if region == null and waypoints.is_empty():
		_survey.complain(_level, "Add TownclockWaypoint3D nodes, or choose a Navigation region.")
	elif region and (region.navigation_mesh == null or region.navigation_mesh.get_polygon_count() == 0):
		_survey.complain(_level, "Bake the navigation mesh of `%s` first." % region.name)
	elif region and with_mesh:
		_read_mesh(region)
	for waypoint: TownclockWaypoint3D in waypoints:
		_nodes[_name_of(waypoint)] = _level.position_of(waypoint)
		_link(waypoint, waypoint.links, false)
		_link(waypoint, waypoint.one_way_links, true)
	var places := _survey.place_table(_locate)
	for node: Node in _survey.map_nodes if with_mesh else []:
		if node is NavigationLink3D and node.enabled:
			_read_link(node)
		elif node is NavigationRegion3D and region and node != region and node.enabled:
			var help := "Bake one mesh for the whole level, or add this to the group `%s`."
			_survey.warn(node, "Only the level's Navigation region is read. " + help % Survey.IGNORE_GROUP)
	if region == null:
		_join_loose(waypoints)
	for members: Array in _members:
		for first: int in members.size():
			for second: int in first:
				_join(members[second], members[first])
	var nodes := {}
	for node_name: String in _nodes:
		nodes[node_name] = _coordinates(_nodes[node_name])
		# A node is a place already.
		if places.get(node_name) is String:
			places.erase(node_name)
	return {"network": {"nodes": nodes, "edges": _edges.values()}, "places": places}


func _name_of(place: Node) -> String:
	return Buildings.place_name(place, _level)


func _coordinates(at: Vector3) -> Array:
	return [Survey.tidy(at.x), Survey.tidy(at.y), Survey.tidy(at.z)]


func _join(from: String, to: String) -> void:
	if from != to and [to, from] not in _edges:
		_edges.get_or_add([from, to], [from, to])


func _link(from: TownclockWaypoint3D, others: Array[Marker3D], one_way: bool) -> void:
	for to: Variant in others:
		if _survey.is_in_play and not (is_instance_valid(to) and _survey.places.find_key(to)):
			continue
		if to is not TownclockWaypoint3D or to == from or _survey.places.get(_name_of(to)) != to:
			_survey.complain(from, "Each link must be another waypoint of this world.")
		elif one_way or from.link_cost != 1.0:
			var edge := {
				"from": _name_of(from),
				"to": _name_of(to),
				"one_way": one_way,
				"cost": Survey.tidy(from.link_cost)
			}
			if not one_way:
				_edges.erase([edge.to, edge.from])
			_edges[[edge.from, edge.to, one_way] if one_way else [edge.from, edge.to]] = edge
		else:
			_join(_name_of(from), _name_of(to))


## A door must be a node, so one with no links joins the nearest waypoint that has some.
func _join_loose(waypoints: Array) -> void:
	var linked := {}
	for ends: Array in _edges:
		linked[ends[0]] = true
		linked[ends[1]] = true
	for waypoint: Node in waypoints:
		var own := _name_of(waypoint)
		if own in linked or waypoints.size() == 1:
			continue
		var others := (
			linked.keys()
			if linked
			else _nodes.keys().filter(func(other: String) -> bool: return other != own)
		)
		others.sort_custom(
			func(a: String, b: String) -> bool:
				return _nodes[a].distance_to(_nodes[own]) < _nodes[b].distance_to(_nodes[own])
		)
		if Survey.is_door(waypoint):
			_join(own, others[0])
		elif (
			linked
			or not others.any(func(other: String) -> bool: return Survey.is_door(_survey.places[other]))
		):
			_survey.complain(waypoint, "Link this waypoint to another.")


## A node's name where the place or the spot is one, and otherwise its coordinates.
func _locate(node: Node, place: Node) -> Variant:
	var at := _level.position_of(node)
	var node_name := _name_of(node) if node == place else "%s.%s" % [_name_of(place), node.name]
	if _polygons:
		var polygon := _polygon_near(at)
		if polygon != -1:
			_nodes[node_name] = at
			_members[polygon].append(node_name)
		elif node is not TownclockWaypoint3D:
			_survey.complain(place, "`%s` is more than %d m from the navigation mesh." % [node.name, REACH])
	return node_name if node_name in _nodes else _coordinates(at)


func _read_mesh(region: NavigationRegion3D) -> void:
	var mesh := region.navigation_mesh
	var to_town := _level.town_to_global().affine_inverse() * Space.global_of(region)
	var vertices := to_town * mesh.get_vertices()
	var first_with_edge: Dictionary[Array, int] = {}
	for index: int in mesh.get_polygon_count():
		var corners: PackedVector3Array = []
		for vertex: int in mesh.get_polygon(index):
			corners.append(vertices[vertex].snappedf(0.001))
		_polygons.append(corners)
		_members.append([])
		for corner: int in corners.size():
			var edge := [corners[corner - 1], corners[corner]]
			edge.sort()
			var neighbour: int = first_with_edge.get_or_add(edge, index)
			if neighbour != index:
				_add_nodes_along(edge[0], edge[1], [neighbour, index])
	for index: int in _polygons.size():
		if _members[index].is_empty():
			_add_nodes_along(_polygons[index][0], _polygons[index][2], [index])


func _read_link(link: NavigationLink3D) -> void:
	var to_town := _level.town_to_global().affine_inverse() * Space.global_of(link)
	var ends: Array[Vector3] = [to_town * link.start_position, to_town * link.end_position]
	var polygons := ends.map(_polygon_near)
	if -1 in polygons:
		_survey.warn(link, "It is left out: an end is more than %d m from the level's mesh." % REACH)
		return
	var from := _add_node(ends[0], [polygons[0]])
	var to := _add_node(ends[1], [polygons[1]])
	var cost := link.travel_cost + link.enter_cost / maxf(ends[0].distance_to(ends[1]), 0.001)
	_edges[[from, to, link]] = {
		"from": from, "to": to, "one_way": not link.bidirectional, "cost": Survey.tidy(maxf(cost, 0.001))
	}


func _add_nodes_along(from: Vector3, to: Vector3, polygons: Array[int]) -> void:
	var count := clampi(ceili(from.distance_to(to) / _level.node_spacing), 1, MOST_NODES_AN_EDGE)
	for step: int in count:
		_add_node(from.lerp(to, (step + 0.5) / count), polygons)


func _add_node(at: Vector3, polygons: Array[int]) -> String:
	# No scene node's name has a full stop, so these are apart from the places.
	var node_name := ".%d" % _nodes.size()
	_nodes[node_name] = at
	for polygon: int in polygons:
		_members[polygon].append(node_name)
	return node_name


## The index of the nearest polygon, or -1 if none is within reach.
func _polygon_near(at: Vector3) -> int:
	var nearest := -1
	var least := REACH
	for index: int in _polygons.size():
		var distance := _distance(at, _polygons[index])
		if distance < least:
			nearest = index
			least = distance
	return nearest


func _distance(at: Vector3, corners: PackedVector3Array) -> float:
	var least := INF
	for corner: int in corners.size():
		var on_edge := Geometry3D.get_closest_point_to_segment(at, corners[corner - 1], corners[corner])
		least = minf(least, at.distance_to(on_edge))
		if corner >= 2:
			var reach := Vector3.UP * REACH
			var below: Variant = Geometry3D.segment_intersects_triangle(
				at + reach, at - reach, corners[0], corners[corner - 1], corners[corner]
			)
			if below != null:
				least = minf(least, at.distance_to(below))
	return least
