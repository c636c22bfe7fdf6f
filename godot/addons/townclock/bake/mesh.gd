@tool
extends RefCounted
## Bakes a level's [Ground], with its links and places, to a mesh.

const Ground := preload("ground.gd")
const Plots := preload("plots.gd")
const Space := preload("../nodes/space.gd")
const Survey := preload("survey.gd")
## Godot bakes an island inside a large box. From its door, that may be this much nearer than the street.
const _ISLAND_SLACK := 0.5
## Half the width of the ground that a waypoint in mid-air is given.
const _PERCH := 0.05

var _survey: Survey
var _level: TownclockLevel
var _ground: Ground
var _from_global: Transform3D
var _perches: Array[PackedVector3Array] = []
var _waypoints: Dictionary[Node, Array] = {}
var _links: Array[Dictionary] = []


func _init(survey: Survey) -> void:
	_survey = survey
	_level = survey.level
	_from_global = Ground.from_global(_level)


## The world's [code]mesh[/code] and [code]places[/code]. Without [param is_whole], the mesh has only what can
## change in play.
func bake(is_whole: bool) -> Dictionary:
	if _survey.ground == null and not _has_sound_regions():
		return {}
	if _survey.ground == null:
		_survey.ground = Ground.new(_survey)
	_ground = _survey.ground
	if _ground.polygons.is_empty():
		_survey.complain(_level, "The level has no ground that is flat and wide enough to walk on.")
		return {}
	var places := _survey.place_table(_locate)
	_read_links()
	var mesh := _polygons() if is_whole or _perches else {}
	if _links:
		mesh.links = _links
	if is_whole:
		_warn_of_the_unread()
	return {"mesh": mesh, "places": places}


## Looks only for the problems that are quick to find.
func check() -> void:
	_has_sound_regions()
	_survey.place_table(func(node: Node, _place: Node) -> Array: return _coordinates(_position_of(node)))


func _has_sound_regions() -> bool:
	var regions := Ground.regions_of(_survey)
	var problems: Array[String] = []
	if regions.is_empty() and Ground.grid_maps_of(_survey).is_empty():
		problems.append("No navigation region is enabled and on one of the level's Navigation Layers.")
	for region: Node in regions:
		var mesh := Ground.mesh_of(region)
		var button := "Bake NavigationMesh" if _level.is_3d() else "Bake NavigationPolygon"
		if mesh == null or mesh.get_polygon_count() == 0:
			problems.append("`%s` has no polygons. Select it, and press %s." % [region.name, button])
	for problem: String in problems:
		_survey.complain(_level, problem)
	return problems.is_empty()


func _position_of(node: Node) -> Vector3:
	return _from_global * Space.global_of(node).origin


func _coordinates(at: Vector3) -> Array:
	return ([at.x, at.y, at.z] if _level.is_3d() else [at.x, at.z]).map(Survey.tidy)


func _reach_in_words() -> String:
	return "%d m" % Ground.REACH if _level.is_3d() else "%d pixels" % (Ground.REACH * _level.unit_size)


func _on_ground(at: Vector3, slack: float) -> Vector3:
	for square: Vector3 in _survey.cleared:
		if Space.cell_at(Space.plan(at)) == Vector2i(Space.plan(square)) and absf(at.y - square.y) < 1.0:
			return Vector3(at.x, square.y, at.z)
	return _ground.nearest(at, slack)


func _locate(node: Node, place: Node) -> Array:
	var at := _position_of(node)
	var on := _on_ground(at, _ISLAND_SLACK)
	if not on.is_finite() and _is_linked(node):
		var corners: PackedVector3Array = []
		for corner: Vector2 in Space.corners_of(Rect2().grow(_PERCH)):
			corners.append(at + Vector3(corner.x, 0.0, corner.y))
		_perches.append(corners)
	elif not on.is_finite():
		_survey.complain(
			place, "`%s` is more than %s from the navigation mesh." % [node.name, _reach_in_words()]
		)
	var found := _coordinates(on if on.is_finite() and not Survey.is_solid(place) else at)
	_waypoints[node] = found
	return found


func _is_linked(node: Node) -> bool:
	return _survey.waypoint_links.any(func(link: Dictionary) -> bool: return node in [link.from, link.to])


func _read_links() -> void:
	for step: PackedVector3Array in _ground.steps:
		_link(_coordinates(step[0]), _coordinates(step[1]), false, 1.0)
	for link: Dictionary in _survey.waypoint_links:
		_link(_waypoints[link.from], _waypoints[link.to], link.one_way, link.from.link_cost)
	for node: Node in _survey.map_nodes:
		var is_link := node.is_class("NavigationLink3D" if _level.is_3d() else "NavigationLink2D")
		if is_link and node.enabled and node.navigation_layers & _level.navigation_layers:
			_read_link(node)


func _read_link(link: Node) -> void:
	var ends: Array[Vector3] = []
	for end: Variant in [link.start_position, link.end_position]:
		var global: Vector3 = Space.global_of(link) * (end if end is Vector3 else Space.lift_point(end))
		ends.append(_on_ground(_from_global * global, 0.0))
	if not (ends[0].is_finite() and ends[1].is_finite()):
		_survey.warn(
			link, "It is left out: an end is more than %s from the level's mesh." % _reach_in_words()
		)
		return
	# Godot counts the cost of entering in the scene's own units.
	var entering: float = link.enter_cost * _from_global.basis.x.length()
	var cost: float = link.travel_cost + entering / maxf(ends[0].distance_to(ends[1]), 0.001)
	_link(_coordinates(ends[0]), _coordinates(ends[1]), not link.bidirectional, cost)


func _link(from: Array, to: Array, is_one_way: bool, cost: float) -> void:
	var link := {"from": from, "to": to}
	if is_one_way:
		link.one_way = true
	if cost != 1.0:
		link.cost = Survey.tidy(maxf(cost, 0.001))
	if from != to and link not in _links:
		_links.append(link)


func _polygons() -> Dictionary:
	var numbers: Dictionary[Vector3, int] = {}
	var number := func(corner: Vector3) -> int: return numbers.get_or_add(corner, numbers.size())
	var rings := []
	for corners: PackedVector3Array in _ground.polygons + _perches:
		rings.append(Array(corners).map(number))
	return {"vertices": numbers.keys().map(_coordinates), "polygons": rings}


func _warn_of_the_unread() -> void:
	var regions := Ground.regions_of(_survey)
	var plots := Plots.new(_level)
	for node: Node in _survey.map_nodes:
		if node in regions and (node.travel_cost != 1.0 or node.enter_cost != 0.0):
			_survey.warn(node, "Its costs are not read: all of a mesh costs the same.")
		elif node is NavigationRegion3D and _level.get("navigation") and node not in regions and node.enabled:
			var help := "Clear that to read them all, or add this to the group `%s`." % Survey.IGNORE_GROUP
			_survey.warn(node, "Only the level's Navigation region is read. " + help)
		elif _survey.is_obstacle(node) and plots.of(node).any(Plots.is_walked_through.bind(_ground)):
			_survey.warn(node, "NPCs would walk through it. Bake the navigation mesh again, round it.")
