@tool
extends RefCounted
## Finds how a running scene's places, doors and obstacles differ from those that were authored, and makes
## a scene differ in that way again.
##
## The edits are a dictionary by path. An entry is [code]gone[/code], or has the [code]properties[/code] that
## have changed. A new node's also has its [code]kind[/code], its [code]groups[/code], and the edits
## [code]inside[/code] it.

const Properties := preload("properties.gd")
const Survey := preload("../bake/survey.gd")
const SceneTiles := preload("../bake/scene_tiles.gd")
const _TRANSFORM: Array[String] = ["position", "rotation", "scale", "skew"]
const _OF_OBSTACLES: Array[String] = ["collision_layer", "collision_enabled", "disabled", "shape", "polygon"]
const _OF_LINKS: Array[String] = [
	"enabled", "bidirectional", "start_position", "end_position", "enter_cost", "travel_cost"
]
## The children of a place or an obstacle that a bake reads.
const _PARTS: Array[String] = [
	"Marker2D", "Marker3D", "CollisionShape2D", "CollisionShape3D", "CollisionPolygon2D", "CollisionPolygon3D"
]

## The scenes, scripts and parents that the last [method show] needed and did not find.
var missing: PackedStringArray = []

var _level: TownclockLevel
var _root: Node
var _authored: Survey
var _authored_root: Node
## The nodes that bear on the world are true here, and their ancestors false.
var _authored_marks: Dictionary[Node, bool]
var _marks: Dictionary[Node, bool]
var _watched: Dictionary[Node, Array] = {}
## By kind, a node as it is when new.
var _blanks: Dictionary[Dictionary, Node] = {}
## Properties are set a second time at the end, since they may name nodes that come later.
var _to_link: Array[Array] = []


## Godot names a second child of one name such as [code]@Node2D@5[/code], which no script may name a node.
## It returns whether any was renamed.
static func name_the_unnamed(survey: Survey) -> bool:
	var unnamed := _marks_of(survey).keys().filter(func(node: Node) -> bool: return "@" in node.name)
	for node: Node in unnamed:
		var scene := node.scene_file_path.get_file().get_basename()
		node.name = scene.to_pascal_case() if scene else node.get_class()
	return not unnamed.is_empty()


static func _marks_of(survey: Survey) -> Dictionary[Node, bool]:
	var marks: Dictionary[Node, bool] = {}
	var root := survey.level.scene_root()
	for node: Node in survey.places.values() + survey.map_nodes.filter(survey.is_read):
		if node == root or survey.anchor_of(node) != node:
			continue
		marks[node] = true
		for child: Node in node.get_children():
			if _PARTS.any(child.is_class):
				marks[child] = true
		node = node.get_parent()
		while node != root and node not in marks:
			marks[node] = false
			node = node.get_parent()
	return marks


static func _is_there(node: Node) -> bool:
	return node != null and not node.is_queued_for_deletion()


func _init(level: TownclockLevel, authored: Survey) -> void:
	_level = level
	_root = level.scene_root()
	_authored = authored
	_authored_root = authored.level.scene_root()
	_authored_marks = _marks_of(authored)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for blank: Node in _blanks.values():
			if blank:
				blank.free()


## The edits that the scene has now. [param survey] is of the running scene.
func read(survey: Survey) -> Dictionary:
	_marks = _marks_of(survey)
	var edits := _compare(_root, _authored_root, "", null)
	_marks = {}
	return edits


## Changes a scene that has the edits [param old] to one that has [param new].
func show(old: Dictionary, new: Dictionary) -> void:
	missing = []
	var paths := old.keys()
	paths.reverse()
	for path: String in paths:
		if old[path] != new.get(path, {}):
			_revert(path, old[path])
	for path: String in new:
		if new[path] != old.get(path, {}) or ("kind" in new[path] and not _root.has_node(path)):
			_apply(_root, path, new[path])
	for link: Array in _to_link:
		if is_instance_valid(link[0]):
			Properties.assign(link[0], link[1], _root)
	_to_link.clear()


## Within a new node, [param twin] is part of [param blank]. In the authored scene, that is null.
func _compare(node: Node, twin: Node, prefix: String, blank: Node) -> Dictionary:
	var edits := {}
	for other: Node in twin.get_children():
		if (blank or other in _authored_marks) and not _is_there(node.get_node_or_null(String(other.name))):
			edits[prefix + other.name] = {"gone": true}
	# A script makes its own children again, and so does a scene.
	var is_bare := node.get_script() == null or Survey.is_place(node)
	var keeps_all := blank != null and is_bare and node.owner == null and node.scene_file_path.is_empty()
	for child: Node in node.get_children():
		var other := twin.get_node_or_null(String(child.name))
		var counts := child in _marks or (other != null and other in _authored_marks)
		if not (counts or (keeps_all and not SceneTiles.is_made_by_layer(child))):
			continue
		if not _is_there(child) or other is InstancePlaceholder:
			continue
		if other == null or Properties.kind_of(other) != Properties.kind_of(child):
			edits[prefix + child.name] = _describe_new(child)
			continue
		var changed := _changes(child, other, blank)
		if changed:
			edits[prefix + child.name] = {"properties": changed}
		edits.merge(_compare(child, other, prefix + child.name + "/", blank))
	return edits


func _describe_new(node: Node) -> Dictionary:
	var kind := Properties.kind_of(node)
	if kind not in _blanks:
		_blanks[kind] = Properties.make(kind)
	var blank := _blanks[kind]
	var is_own := func(group: String) -> bool: return not group.begins_with("_")
	return {
		"kind": kind,
		"properties":
		Properties.difference(node, _root, blank, blank, Properties.stored_by(node)) if blank else {},
		"groups": node.get_groups().filter(is_own),
		"inside": _compare(node, blank, "", blank) if blank else {},
	}


func _changes(node: Node, twin: Node, blank: Node) -> Dictionary:
	if blank:
		return Properties.difference(node, _root, twin, blank, Properties.stored_by(node))
	if twin not in _watched:
		_watched[twin] = _properties_baked(twin)
	var changed := Properties.difference(node, _root, twin, _authored_root, _watched[twin])
	# What moves with the whole map, as in a shake, has not moved in the town.
	if changed and _level.transform_of(node).is_equal_approx(_authored.level.transform_of(twin)):
		for property: String in _TRANSFORM:
			changed.erase(property)
	return changed


## The properties of an authored node that a bake reads. The rest are the game's own business.
func _properties_baked(twin: Node) -> Array:
	var names: Array = _TRANSFORM + (_OF_OBSTACLES if _authored_marks.get(twin) else [])
	if twin is NavigationLink2D or twin is NavigationLink3D:
		names += _OF_LINKS
	var script: Script = twin.get_script() if Survey.is_place(twin) else null
	while script and not script.get_global_name().begins_with("Townclock"):
		script = script.get_base_script()
	for property: Dictionary in script.get_script_property_list() if script else []:
		if property.usage & PROPERTY_USAGE_STORAGE:
			names.append(property.name)
	return names.filter(func(property: String) -> bool: return property in twin)


func _revert(path: String, edit: Dictionary) -> void:
	var node := _root.get_node_or_null(path)
	var twin := _authored_root.get_node_or_null(path)
	if "kind" in edit or "gone" in edit:
		_remove(node)
		if twin and _root.has_node(_parent_of(path)):
			_bring_back(path, twin)
	elif node and twin:
		var authored := {}
		for property: String in edit.properties:
			authored[property] = Properties.encode(twin.get(property), _authored_root)
		_set_properties(node, authored)


func _apply(top: Node, path: String, edit: Dictionary) -> void:
	var node := top.get_node_or_null(path)
	if "gone" in edit:
		_remove(node)
	elif "kind" in edit:
		_add(top, path, edit)
	elif node:
		_set_properties(node, edit.properties)


## A node that the game has put back by itself is kept.
func _add(top: Node, path: String, edit: Dictionary) -> void:
	var parent := top.get_node_or_null(_parent_of(path))
	var node := top.get_node_or_null(path)
	if parent and not (_is_there(node) and Properties.kind_of(node) == edit.kind):
		_remove(node)
		node = Properties.make(edit.kind) as Node
	if node == null:
		missing.append(edit.kind.get("scene", edit.kind.get("script")) if parent else _parent_of(path))
		return
	node.name = path.get_file()
	_set_properties(node, edit.properties)
	for group: StringName in edit.groups:
		node.add_to_group(group)
	for inner: String in edit.inside:
		_apply(node, inner, edit.inside[inner])
	if node.get_parent() == null:
		parent.add_child(node)


func _set_properties(node: Node, properties: Dictionary) -> void:
	Properties.assign(node, properties, _root)
	var links := {}
	for property: String in properties:
		if "node" in properties[property] or "items" in properties[property]:
			links[property] = properties[property]
	_to_link.append([node, links])


func _remove(node: Node) -> void:
	if node:
		node.get_parent().remove_child(node)
		node.queue_free()


func _parent_of(path: String) -> String:
	return path.get_base_dir() if "/" in path else "."


## Takes the node from another instance of the scene, and ties it to this one as it was tied to that.
func _bring_back(path: String, twin: Node) -> void:
	var spare: Node = load(_root.scene_file_path).instantiate()
	var node := spare.get_node(path)
	var branch: Array = [node] + node.find_children("*", "", true, false)
	var owned := branch.filter(func(each: Node) -> bool: return each.owner == spare)
	for each: Node in branch:
		_tie(each, branch, spare)
	for each: Node in owned:
		each.owner = null
	node.get_parent().remove_child(node)
	spare.free()
	var parent := _root.get_node(_parent_of(path))
	parent.add_child(node)
	parent.move_child(node, mini(twin.get_index(), parent.get_child_count() - 1))
	for each: Node in owned:
		each.owner = _root
	_list_among_obstacles(twin)


func _tie(node: Node, branch: Array, spare: Node) -> void:
	var links := {}
	for property: String in Properties.stored_by(node):
		if node.get(property) is Node or node.get(property) is Array:
			links[property] = Properties.encode(node.get(property), spare)
	_to_link.append([node, links])
	for each: Dictionary in node.get_signal_list():
		for link: Dictionary in node.get_signal_connection_list(each.name):
			var target: Object = link.callable.get_object()
			if link.flags & CONNECT_PERSIST and target is Node and target not in branch:
				var own := _root.get_node_or_null(spare.get_path_to(target))
				var method := Callable(own, link.callable.get_method()).bindv(
					link.callable.get_bound_arguments()
				)
				var unbound: int = link.callable.get_unbound_arguments_count()
				if own:
					node.connect(each.name, method.unbind(unbound) if unbound else method, link.flags)


func _list_among_obstacles(twin: Node) -> void:
	for index: int in mini(_level.obstacles.size(), _authored.level.obstacles.size()):
		var listed: Node = _authored.level.obstacles[index]
		if listed == twin or twin.is_ancestor_of(listed):
			_level.obstacles[index] = _root.get_node(_authored_root.get_path_to(listed))
