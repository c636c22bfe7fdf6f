@tool
extends RefCounted
## What a bake has learnt of a scene: its places and doors, and what is wrong with them.

const Buildings := preload("buildings.gd")
const SceneTiles := preload("scene_tiles.gd")
const Space := preload("../nodes/space.gd")
const ANCHOR_GROUP := &"location_anchor"
## The bake neither reads nor warns of the bodies, layers and navigation nodes in or under this group.
const IGNORE_GROUP := &"townclock_ignore"
const PLAYER_GROUP := &"townclock_player"
## The body of each puppet is in this group.
const PUPPET_GROUP := &"_townclock_puppets"
const _MAP_CLASSES: Array[String] = [
	"TileMapLayer",
	"TileMap",
	"StaticBody2D",
	"StaticBody3D",
	"GridMap",
	"NavigationRegion2D",
	"NavigationLink2D",
	"NavigationObstacle2D",
	"NavigationLink3D",
	"NavigationRegion3D",
]

var level: TownclockLevel
## The nodes that are places, by name.
var places: Dictionary[String, Node] = {}
## The nodes at fault, each with its problems.
var problems: Dictionary[Node, Array] = {}
## The same for what does not stop the bake.
var warnings: Dictionary[Node, Array] = {}
## The nodes that may bear on where NPCs can walk, but for those in scene tiles.
var map_nodes: Array[Node] = []
## Each link between waypoints: the nodes that it leads `from` and `to`, and whether it is `one_way`.
var waypoint_links: Array[Dictionary] = []
## Whether the world is a mesh, and not a grid or a network.
var has_mesh := false
## A mesh's [code]ground.gd[/code], once it has been read.
var ground: RefCounted
## In its coordinates, the centres of the squares that have been opened in play.
var cleared: PackedVector3Array = []
## Whether it is of a running scene, or is to be compared with one. Puppets and the player do not count.
var is_in_play := false
## In a copy of a template: the location outside its door, and the name by which its own doors know it.
var way_out := ""
var template_name := ""
## The scene of each world that lies inside one of the buildings, once they have been described.
var interiors := {}
## By the world behind its door, the names of each building's worlds and of its places outside.
var buildings := {}
## The descriptions of those worlds, by scene and world.
var baked_interiors := {}

## The parents of the instances made for the bake, each with the scene's node that it stands for.
var _anchors: Dictionary[Node, Node] = {}


static func is_door(node: Node) -> bool:
	return node is TownclockDoor2D or node is TownclockDoor3D


static func is_place(node: Node) -> bool:
	return node is TownclockPlace2D or node is TownclockPlace3D or node.is_in_group(ANCHOR_GROUP)


static func is_solid(place: Node) -> bool:
	return (place is TownclockPlace2D or place is TownclockPlace3D) and place.solid


## A number as a world file keeps it: to a thousandth, and whole where it can be.
static func tidy(number: float) -> Variant:
	var thousandths := roundi(number * 1000.0)
	if thousandths % 1000 == 0:
		return roundi(number)
	return thousandths / 1000.0


func _init(of_level: TownclockLevel, in_play: bool = false) -> void:
	level = of_level
	is_in_play = in_play
	var id := level.world_id()
	if id.is_empty():
		complain(level, "Save the scene, or give the level a world id.")
	elif id != id.validate_filename() or id.begins_with("@"):
		complain(level, "`%s` cannot be a world's id: it must make a file's name, and not start with @." % id)
	_visit(level.scene_root(), true)
	for place: Node in places.values():
		if place is TownclockWaypoint3D:
			_add_links(place, place.links, false)
			_add_links(place, place.one_way_links, true)
	has_mesh = level.bakes and _has_mesh()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for holder: Node in _anchors.keys():
			holder.free()


func complain(node: Node, problem: String) -> void:
	problems.get_or_add(anchor_of(node), []).append(_whereabouts(node) + problem)


func warn(node: Node, warning: String) -> void:
	var said: Array = warnings.get_or_add(anchor_of(node), [])
	if _whereabouts(node) + warning not in said:
		said.append(_whereabouts(node) + warning)


## The node itself, or for one in a scene tile or a placeholder's scene, the layer or the placeholder.
func anchor_of(node: Node) -> Node:
	return _anchors.get(_top_of(node), node) if _anchors else node


## Whether only the collision shapes of one of the [member map_nodes] count.
func is_obstacle(node: Node) -> bool:
	if _is_grid_layer(node):
		return false
	for top: Variant in level.obstacles:
		if is_instance_valid(top) and (top == node or top.is_ancestor_of(anchor_of(node))):
			return true
	return Buildings.building_of(node, level) != null


## Whether a change to one of the [member map_nodes] in play changes the world.
func is_read(node: Node) -> bool:
	if has_mesh and (node is NavigationLink2D or node is NavigationLink3D):
		return true
	return (has_mesh or level is TownclockLevel2D) and (_is_grid_layer(node) or is_obstacle(node))


## The places as a world file has them. [param locate] gives the coordinates of a place or a spot.
func place_table(locate: Callable) -> Dictionary:
	var table := {}
	for place_name: String in places:
		var node := places[place_name]
		var place := {"at": locate.call(node, node)}
		for child: Node in node.get_children():
			if (child is Marker2D or child is Marker3D) and not is_place(child):
				var spot: Variant = locate.call(child, node)
				if spot in place.get_or_add("spots", []):
					complain(node, "The spot `%s` is where another is." % child.name)
				place.spots.append(spot)
		if (node is TownclockPlace2D or node is TownclockPlace3D) and node.facing != "none":
			place.facing = node.facing
		if is_solid(node):
			place.solid = true
		if is_solid(node) and (is_door(node) or node is TownclockWaypoint3D):
			complain(node, "A door or a waypoint is walked through, so it cannot be Solid.")
		table[place_name] = place if place.size() > 1 else place.at
	return table


## Those of every door but the ones with an Interior.
func portals() -> Array[Dictionary]:
	var all: Array[Dictionary] = []
	var ways_out := exits()
	if level.is_template and ways_out.is_empty():
		complain(level, "A template needs a way out: a door whose Leads To is empty.")
	for place: String in places:
		var door := places[place]
		if not is_door(door) or Buildings.has_interior(door):
			continue
		var to: String = door.leads_to.strip_edges()
		if place in ways_out:
			to = way_out
		elif to.split("/", false).size() != 2:
			complain(door, "Name the door's other end in Leads To, as world/place.")
		elif level.is_template and to.get_slice("/", 0) == template_name:
			to = level.world_id() + to.trim_prefix(template_name)
		all.append(portal_of(place, to))
	return all


## The names of a template's doors that lead out of the building.
func exits() -> Array:
	var leads_out := func(place: String) -> bool:
		var door := places[place]
		return is_door(door) and not Buildings.has_interior(door) and door.leads_to.strip_edges().is_empty()
	return places.keys().filter(leads_out) if level.is_template else []


func portal_of(place: String, to: String) -> Dictionary:
	var door := places[place]
	var portal := {"from": "%s/%s" % [level.world_id(), place], "to": to, "one_way": door.one_way}
	if door.cost != 1.0:
		portal.cost = tidy(door.cost)
	if door.condition.strip_edges():
		portal.when = _text_or_json(door, "condition")
	if door.id.strip_edges():
		portal.id = Buildings.portal_id(door, level)
	return portal.merged(_timetable(door))


func _is_grid_layer(node: Node) -> bool:
	return node is TileMapLayer and not level.is_3d() and (node == level.walkable or node in level.blocked)


func _has_mesh() -> bool:
	var has := func(type: String) -> bool:
		return map_nodes.any(func(node: Node) -> bool: return node.is_class(type))
	if level is TownclockLevel2D:
		return level.walkable == null and level.blocked.is_empty() and has.call("NavigationRegion2D")
	if level is not TownclockLevel3D:
		return false
	var is_waypoint := func(place: Node) -> bool: return place is TownclockWaypoint3D and not is_door(place)
	var is_network: bool = waypoint_links or places.values().any(is_waypoint)
	return level.navigation != null or (not is_network and ["NavigationRegion3D", "GridMap"].any(has))


func _add_links(from: TownclockWaypoint3D, others: Array[Marker3D], is_one_way: bool) -> void:
	for to: Variant in others:
		var is_known: bool = is_instance_valid(to) and places.get(Buildings.place_name(to, level)) == to
		if is_known and to is TownclockWaypoint3D and to != from:
			waypoint_links.append({"from": from, "to": to, "one_way": is_one_way})
		elif is_known or not is_in_play:
			complain(from, "Each link must be another waypoint of this world.")


func _is_passing(node: Node) -> bool:
	return node.is_queued_for_deletion() or node.is_in_group(PUPPET_GROUP) or node.is_in_group(PLAYER_GROUP)


func _timetable(door: Node) -> Dictionary:
	var timetable := {}
	for property: String in ["hours", "departures"]:
		if door.get(property).strip_edges():
			timetable[property] = _text_or_json(door, property)
	if door.locks_in and "hours" in timetable:
		timetable.locks_in = true
	if door.minutes > 0.0:
		timetable.minutes = tidy(door.minutes)
	return timetable


func _text_or_json(door: Node, property: String) -> Variant:
	var text: String = door.get(property).strip_edges()
	if text.left(1) not in ["{", "["]:
		return text
	var json := JSON.new()
	if json.parse(text) != OK:
		complain(door, "The %s field is not JSON: %s." % [property, json.get_error_message()])
	return json.data


func _top_of(node: Node) -> Node:
	return _top_of(node.get_parent()) if node.get_parent() else node


func _whereabouts(node: Node) -> String:
	var is_own := anchor_of(node) == node
	return "" if is_own else "(`%s`, in %s) " % [node.name, _top_of(node).get_meta(&"whereabouts")]


func _visit(node: Node, is_map: bool) -> void:
	is_map = is_map and not node.is_in_group(IGNORE_GROUP)
	if is_place(node):
		_add_place(node)
	if is_map and _MAP_CLASSES.any(node.is_class):
		map_nodes.append(node)
	if node is TileMapLayer:
		_visit_scene_tiles(node)
	elif node is InstancePlaceholder:
		_visit_placeholder(node, is_map)
	for child: Node in node.get_children():
		if child is TownclockLevel and child != level and child.scene_root() == level.scene_root():
			complain(level, "The scene has another level, `%s`. One scene is one world." % child.name)
		if is_in_play and _is_passing(child):
			continue
		if not SceneTiles.is_made_by_layer(child) and not _is_other_world(child):
			_visit(child, is_map)


## An instanced scene with a level of its own is another world.
func _is_other_world(node: Node) -> bool:
	return node.scene_file_path and TownclockLevel.of_scene(node) != null


func _visit_scene_tiles(layer: TileMapLayer) -> void:
	for cells: Array in SceneTiles.cells_by_scene(layer):
		for cell: Vector2i in cells:
			var before := places.size() + problems.size()
			var centre := Space.global_2d_of(layer).translated_local(layer.map_to_local(cell))
			var holder := SceneTiles.instantiate(layer, cell, centre)
			_visit_instance(holder, layer, "the scene tile at %d,%d" % [cell.x, cell.y], false)
			# Most scenes have no places, and a wood is many tiles of one.
			if places.size() + problems.size() == before:
				break


## The editor shows the scene itself where a file's has only its placeholder.
func _visit_placeholder(placeholder: InstancePlaceholder, is_map: bool) -> void:
	var scene := load(placeholder.get_instance_path()) as PackedScene
	if scene == null:
		complain(placeholder, "Its scene cannot be loaded.")
		return
	var instance := scene.instantiate()
	var values := placeholder.get_stored_values()
	for property: String in values:
		instance.set(property, values[property])
	for group: StringName in placeholder.get_groups():
		instance.add_to_group(group)
	instance.name = placeholder.name
	var holder: Node = Node3D.new() if level.is_3d() else Node2D.new()
	var to_global := Space.global_of(placeholder.get_parent())
	holder.set("transform", to_global if level.is_3d() else Space.flatten_transform(to_global) as Variant)
	holder.add_child(instance)
	_visit_instance(holder, placeholder, scene.resource_path, is_map)


func _visit_instance(holder: Node, stands_for: Node, whereabouts: String, is_map: bool) -> void:
	holder.set_meta(&"whereabouts", whereabouts)
	_anchors[holder] = anchor_of(stands_for)
	if not _is_other_world(holder.get_child(0)):
		_visit(holder.get_child(0), is_map)


## Play and Export bake from the scene's file, which lacks what a tool script has added with no owner.
func _is_unsaved(node: Node) -> bool:
	if not Engine.is_editor_hint() or anchor_of(node) != node:
		return false
	while node and node != level.scene_root():
		node = node.owner
	return node == null


func _add_place(node: Node) -> void:
	var place_name := Buildings.place_name(node, level)
	if not (node is Node3D if level.is_3d() else node is CanvasItem):
		complain(node, "A place in this level must be a %s node." % ("3D" if level.is_3d() else "2D"))
	elif _is_unsaved(node):
		warn(node, "This place is not saved with the scene, and is left out. Set its owner.")
	elif place_name in places:
		var other := places[place_name]
		var path := level.scene_root().get_path_to(anchor_of(other))
		complain(node, "Another place in this world has the same name: %s%s." % [_whereabouts(other), path])
	else:
		places[place_name] = node
