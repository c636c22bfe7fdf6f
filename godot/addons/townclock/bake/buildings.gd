@tool
extends RefCounted
## What a building's places, portals and interior are called. A building is an instanced scene that has a door
## with an Interior. Two from one scene must not clash, so each puts its own name in those.


static func has_interior(node: Node) -> bool:
	return (node is TownclockDoor2D or node is TownclockDoor3D) and node.interior != null


## The root of the building that a node is in, or null.
static func building_of(node: Node, level: TownclockLevel) -> Node:
	var top := node if node.scene_file_path and has_interior(node) else node.owner
	if top == null or (level and top == level.scene_root()):
		return null
	return top if has_interior(top) or top.find_children("*").any(has_interior) else null


## Outside a building, a place is named after its node.
static func place_name(node: Node, level: TownclockLevel) -> String:
	var building := building_of(node, level)
	if building == null:
		return node.name
	return building.name if has_interior(node) else "%s_%s" % [building.name, node.name]


## The id of the world that a door gets from its Interior.
static func world_id(door: Node, level: TownclockLevel) -> String:
	return _prefix(level) + place_name(door, level)


## The id that the town has for a door with an Id.
static func portal_id(door: Node, level: TownclockLevel) -> String:
	var building := building_of(door, level)
	return _prefix(level) + (building.name + "_" if building else "") + door.id.strip_edges()


static func _prefix(level: TownclockLevel) -> String:
	return level.world_id() + "_" if level.is_template else ""
