extends RefCounted
## What making a 2D and a 3D scene of one of Millbrook's worlds have in common.

var _root: Node


func _add(parent: Node, node: Node, node_name: String, properties: Dictionary = {}) -> Node:
	node.name = node_name
	for property: String in properties:
		node.set(property, properties[property])
	parent.add_child(node, true)
	node.owner = _root
	return node


## A place of a world file, in its longest form.
func _in_full(place: Variant) -> Dictionary:
	return place if place is Dictionary else {"at": place}


## A door's properties, but for the portal's name.
func _door_properties(door: Dictionary) -> Dictionary:
	var properties := door.duplicate()
	properties.erase("name")
	return properties
