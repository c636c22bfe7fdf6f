@tool
extends RefCounted
## Bakes a 3D level's waypoints to a network.

const Buildings := preload("buildings.gd")
const Survey := preload("survey.gd")

var _survey: Survey
var _level: TownclockLevel3D
var _nodes: Dictionary[String, Vector3] = {}
## By their ends, so that none is listed twice.
var _edges: Dictionary[Array, Variant] = {}


func _init(survey: Survey) -> void:
	_survey = survey
	_level = survey.level


## The world's [code]network[/code] and [code]places[/code].
func bake() -> Dictionary:
	var waypoints := _survey.places.values().filter(
		func(node: Node) -> bool: return node is TownclockWaypoint3D
	)
	if waypoints.is_empty():
		_survey.complain(_level, "Add a NavigationRegion3D, a GridMap, or TownclockWaypoint3D nodes.")
	for waypoint: TownclockWaypoint3D in waypoints:
		_nodes[_name_of(waypoint)] = _level.position_of(waypoint)
	for link: Dictionary in _survey.waypoint_links:
		_link(link.from, link.to, link.one_way)
	var places := _survey.place_table(_locate)
	for node: Node in _survey.map_nodes:
		if node is NavigationLink3D and node.enabled:
			_survey.warn(node, "A level of waypoints has no mesh for it to join. Link two waypoints.")
	_join_loose(waypoints)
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


func _link(from: TownclockWaypoint3D, to: TownclockWaypoint3D, one_way: bool) -> void:
	if not one_way and from.link_cost == 1.0:
		_join(_name_of(from), _name_of(to))
		return
	var edge := {
		"from": _name_of(from), "to": _name_of(to), "one_way": one_way, "cost": Survey.tidy(from.link_cost)
	}
	if not one_way:
		_edges.erase([edge.to, edge.from])
	_edges[[edge.from, edge.to, one_way] if one_way else [edge.from, edge.to]] = edge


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


## A waypoint's name, or else coordinates.
func _locate(node: Node, _place: Node) -> Variant:
	var is_node := node is TownclockWaypoint3D
	return _name_of(node) if is_node else _coordinates(_level.position_of(node)) as Variant
