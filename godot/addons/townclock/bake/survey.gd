@tool
extends RefCounted
## What a bake has learnt of a scene: its places and doors, and what is wrong with them.

const ANCHOR_GROUP := &"location_anchor"

var level: TownclockLevel
## The nodes that are places, by name.
var places: Dictionary[String, Node] = {}
## The nodes at fault, each with its problems.
var problems: Dictionary[Node, Array] = {}


static func is_door(node: Node) -> bool:
	return node is TownclockDoor2D or node is TownclockDoor3D


static func is_place(node: Node) -> bool:
	return node is TownclockPlace2D or node is TownclockPlace3D or node.is_in_group(ANCHOR_GROUP)


## A number as a world file keeps it: to a thousandth, and whole where it can be.
static func tidy(number: float) -> Variant:
	var thousandths := roundi(number * 1000.0)
	if thousandths % 1000 == 0:
		return roundi(number)
	return thousandths / 1000.0


func _init(of_level: TownclockLevel) -> void:
	level = of_level
	var id := level.world_id()
	if id.is_empty():
		complain(level, "Save the scene, or give the level a world id.")
	elif id != id.validate_filename() or id.begins_with("@"):
		complain(level, "`%s` cannot be a world's id: it must make a file's name, and not start with @." % id)
	_find_places(level.scene_root())


func complain(node: Node, problem: String) -> void:
	problems.get_or_add(node, []).append(problem)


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
		table[place_name] = place if place.size() > 1 else place.at
	return table


func portals() -> Array[Dictionary]:
	var all: Array[Dictionary] = []
	for door: Node in places.values().filter(is_door):
		var portal := {"from": "%s/%s" % [level.world_id(), door.name], "to": door.leads_to.strip_edges()}
		if portal.to.split("/", false).size() != 2:
			complain(door, "Name the door's other end in Leads To, as world/place.")
		portal.one_way = door.one_way
		if door.cost != 1.0:
			portal.cost = tidy(door.cost)
		if door.condition.strip_edges():
			portal.when = _condition(door)
		all.append(portal)
	return all


func _condition(door: Node) -> Variant:
	var text: String = door.condition.strip_edges()
	if not text.begins_with("{"):
		return text
	var json := JSON.new()
	if json.parse(text) != OK:
		complain(door, "The condition is not JSON: %s." % json.get_error_message())
	return json.data


func _find_places(node: Node) -> void:
	if is_place(node):
		_add_place(node)
	for child: Node in node.get_children():
		if child is TownclockLevel and child != level and child.scene_root() == level.scene_root():
			complain(level, "The scene has another level, `%s`. One scene is one world." % child.name)
		# An instanced scene with a level of its own is another world.
		if not child.scene_file_path or TownclockLevel.of_scene(child) == null:
			_find_places(child)


func _add_place(node: Node) -> void:
	var place_name := String(node.name)
	if not (node is Node3D if level.is_3d() else node is CanvasItem):
		complain(node, "A place in this level must be a %s node." % ("3D" if level.is_3d() else "2D"))
	elif place_name in places:
		var other := level.scene_root().get_path_to(places[place_name])
		complain(node, "Another place in this world has the same name: %s." % other)
	else:
		places[place_name] = node
