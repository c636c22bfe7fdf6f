@tool
extends RefCounted
## Turns the properties of a scene's nodes into plain values that a save can hold, and back.

const Settings := preload("../settings.gd")
## These can call any method, and a save may be anyone's. They are kept only as the names of their files.
const _NEVER_MADE: Array[String] = ["Script", "Animation", "PackedScene"]
const _NEVER_KEPT: Array[String] = ["script", "owner", "unique_name_in_owner"]


## The names of the properties that a scene file would hold.
static func stored_by(object: Object) -> Array[String]:
	var names: Array[String] = []
	for property: Dictionary in object.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE and property.name not in _NEVER_KEPT:
			names.append(property.name)
	return names


## Those of the properties named in which an object differs from another. Each has its scene's root.
static func difference(
	object: Object, root: Node, other: Object, other_root: Node, names: Array
) -> Dictionary:
	var changed := {}
	for property: String in names:
		if is_same(object.get(property), other.get(property)):
			continue
		var value := encode(object.get(property), root)
		if value != encode(other.get(property), other_root):
			changed[property] = value
	return changed


## A node is kept as its path from [param root], and a resource as its file if it has one.
static func encode(value: Variant, root: Node) -> Dictionary:
	if value is Array:
		return {"items": value.map(encode.bind(root))}
	if value is Dictionary:
		return {"keys": encode(value.keys(), root), "values": encode(value.values(), root)}
	if typeof(value) != TYPE_OBJECT:
		return {"value": value}
	if not is_instance_valid(value):
		return {"value": null}
	if value is Node and (value == root or root.is_ancestor_of(value)) and not value.is_queued_for_deletion():
		return {"node": String(root.get_path_to(value))}
	if value is not Resource:
		return {"value": null}
	if not value.is_built_in():
		return {"file": value.resource_path}
	var kind := kind_of(value)
	var blank := make(kind)
	if blank == null:
		return {"value": null}
	var names := stored_by(value).filter(func(each: String) -> bool: return each != "resource_path")
	return kind.merged({"properties": difference(value, root, blank, root, names)})


static func decode(encoded: Dictionary, root: Node) -> Variant:
	if "items" in encoded:
		return encoded.items.map(decode.bind(root))
	if "keys" in encoded:
		var all := {}
		for index: int in encoded["keys"].items.size():
			all[decode(encoded["keys"].items[index], root)] = decode(encoded["values"].items[index], root)
		return all
	if "node" in encoded:
		return root.get_node_or_null(encoded.node)
	if "file" in encoded:
		return _load(encoded.file)
	var resource := make(encoded) if "class" in encoded else null
	if resource:
		assign(resource, encoded.properties, root)
	return resource if resource else encoded.get("value")


static func assign(object: Object, properties: Dictionary, root: Node) -> void:
	for property: String in properties:
		var value: Variant = decode(properties[property], root)
		var old: Variant = object.get(property)
		# A typed array or dictionary takes only one of its own type.
		if (old is Array or old is Dictionary) and typeof(value) == typeof(old):
			old = old.duplicate()
			old.assign(value)
			value = old
		object.set(property, value)


## What [method make] needs to make another such object: its scene, or its class and script.
static func kind_of(object: Object) -> Dictionary:
	if object is Node and object.scene_file_path:
		return {"scene": object.scene_file_path}
	var script: Script = object.get_script()
	return {"class": object.get_class(), "script": script.resource_path if script else ""}


## Returns null if a file that it needs has gone.
static func make(kind: Dictionary) -> Object:
	if "scene" in kind:
		var scene := _load(kind.scene) as PackedScene
		return scene.instantiate() if scene else null
	var script := _load(kind["script"]) as Script
	var type: String = kind["class"]
	if (kind["script"] and script == null) or not ClassDB.can_instantiate(type):
		return null
	if _NEVER_MADE.any(func(barred: String) -> bool: return ClassDB.is_parent_class(type, barred)):
		return null
	var object: Object = ClassDB.instantiate(type)
	if script:
		object.set_script(script)
	return object


static func _load(path: String) -> Resource:
	var is_allowed := path and Settings.may_load(TownclockAutoload.find(), path)
	return load(path) if is_allowed and ResourceLoader.exists(path) else null
