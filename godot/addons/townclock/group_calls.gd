extends RefCounted
## Makes the hooks' group calls, and undoes them when a load or a new game leaves none standing.

## A node with this method puts itself back.
const RESET_METHOD := &"_group_reset"

var _unanswered: Array[Array] = []
## By group, and then by the instance id of each node that has been called.
var _changes: Dictionary[String, Dictionary] = {}


## What a group's state calls have done to one of its nodes, and to those under it.
class Changes:
	const _USAGE := PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_CHECKABLE

	## By class and script. Listing a node's properties takes far longer than reading them.
	static var _names: Dictionary[Array, Array] = {}

	## A state call does the same each time, so only the first of each method is watched.
	var methods: PackedStringArray = []
	## By instance id, the properties as they were.
	var _earlier: Dictionary[int, Dictionary] = {}
	var _made: Array[int] = []

	## The properties of a node and of all under it, by instance id.
	static func read(node: Node, into: Dictionary[int, Dictionary] = {}) -> Dictionary[int, Dictionary]:
		var values := {}
		for property: StringName in _names_of(node):
			values[property] = node.get(property)
		into[node.get_instance_id()] = values
		for child: Node in node.get_children():
			read(child, into)
		return into

	static func _names_of(node: Node) -> Array:
		var kind := [node.get_class(), node.get_script().get_instance_id() if node.get_script() else 0]
		if kind not in _names:
			_names[kind] = []
			for property: Dictionary in node.get_property_list():
				if property.usage & _USAGE:
					_names[kind].append(StringName(property.name))
		return _names[kind]

	## Makes a call, and notes what it changes.
	func watch(node: Node, method: String) -> void:
		var before := read(node)
		# Instance ids count up, which tells a node that the call made from one that it only moved here.
		var marker := Object.new()
		var newest := marker.get_instance_id()
		marker.free()
		node.call(method)
		var after: Dictionary = read(node) if is_instance_valid(node) else {}
		for id: int in after:
			if id > newest:
				_made.append(id)
			if id not in before or before[id] == after[id]:
				continue
			for property: StringName in before[id]:
				var was: Variant = before[id][property]
				var now: Variant = after[id].get(property)
				if typeof(was) != typeof(now) or was != now:
					_earlier.get_or_add(id, {}).get_or_add(property, was)

	func undo() -> void:
		for id: int in _earlier.keys().filter(is_instance_id_valid):
			for property: StringName in _earlier[id]:
				instance_from_id(id).set(property, _earlier[id][property])
		for id: int in _made.filter(is_instance_id_valid):
			instance_from_id(id).queue_free()


## Makes the call of a hook's event.
func make(tree: SceneTree, event: Dictionary) -> void:
	var nodes := tree.get_nodes_in_group(event.group)
	var answering := nodes.filter(func(node: Node) -> bool: return node.has_method(event.method))
	# Godot passes over a misspelt method in silence. An empty group is only a scene that is not loaded.
	if OS.is_debug_build() and nodes and not answering and [event.group, event.method] not in _unanswered:
		_unanswered.append([event.group, event.method])
		push_warning("Townclock: no node in the group `{group}` has a method `{method}`".format(event))
	_forget_freed(event.group)
	for node: Variant in answering:
		if not is_instance_valid(node):
			continue
		if event.once or node.has_method(RESET_METHOD):
			node.call(event.method)
		else:
			_call_and_watch(node, event.group, event.method)


## Puts a group's nodes back as they were before its state calls.
func reset(tree: SceneTree, group: String) -> void:
	for changes: Changes in _changes.get(group, {}).values():
		changes.undo()
	_changes.erase(group)
	tree.call_group(group, RESET_METHOD)


func _forget_freed(group: String) -> void:
	for id: int in _changes.get(group, {}).keys():
		if not is_instance_id_valid(id):
			_changes[group].erase(id)


func _call_and_watch(node: Node, group: String, method: String) -> void:
	var by_node: Dictionary = _changes.get_or_add(group, {})
	var id := node.get_instance_id()
	if id not in by_node:
		by_node[id] = Changes.new()
	var changes: Changes = by_node[id]
	if method in changes.methods:
		node.call(method)
	else:
		changes.methods.append(method)
		changes.watch(node, method)
