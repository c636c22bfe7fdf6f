@tool
extends Node
## A file of tests: each method whose name starts with [code]test_[/code] is one.

const Errors := preload("errors.gd")

var errors: Errors
var failures: PackedStringArray = []
var checks := 0


func before_each() -> void:
	pass


func check(holds: bool, claim: String) -> void:
	checks += 1
	if not holds:
		failures.append("%s: %s" % [_caller(), claim])


func equal(found: Variant, wanted: Variant) -> void:
	var are_comparable := typeof(found) == typeof(wanted) or found == null or wanted == null
	check(are_comparable and found == wanted, "%s is not %s" % [var_to_str(found), var_to_str(wanted)])


## For two vectors.
func near(found: Variant, wanted: Variant, tolerance: float = 0.01) -> void:
	check(found.distance_to(wanted) <= tolerance, "%s is not near %s" % [found, wanted])


func contains(text: String, part: String) -> void:
	check(part in text, "`%s` is not in `%s`" % [part, text])


## Takes the errors so far, which must be there and must all name the cause.
func expect_error(cause: String) -> void:
	var found := errors.take()
	check(not found.is_empty(), "there was no error about `%s`" % cause)
	for message: String in found:
		contains(message, cause)


func frames(count: int = 2) -> void:
	for _each: int in count:
		await get_tree().process_frame


## Waits until [param holds] gives true, and fails if it never does.
func until(holds: Callable, claim: String) -> void:
	var deadline := Time.get_ticks_msec() + 30_000
	while not holds.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	check(holds.call(), claim)


func write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


## The middle of Bram's first walk to the mine, when he is out of doors.
func mid_commute(town: TownclockTown) -> int:
	var is_commute := func(step: Dictionary) -> bool:
		return step.state == "walking" and step.to.world == "mine"
	var walk: Dictionary = town.day("bram").filter(is_commute)[0]
	return (walk.start + walk.end) >> 1


## Adds a node to a scene that is being built.
func add(parent: Node, node: Node, node_name: String, properties: Dictionary = {}) -> Node:
	node.name = node_name
	for property: String in properties:
		node.set(property, properties[property])
	parent.add_child(node)
	node.owner = parent.owner if parent.owner else parent
	return node


## Adds a layer of the addon's plain tiles, 32 pixels wide, painted over a rectangle of cells.
func add_layer(parent: Node, layer_name: String, cells: Rect2i) -> TileMapLayer:
	var tiles := load("res://addons/townclock/plain_tiles.tres")
	var layer: TileMapLayer = add(parent, TileMapLayer.new(), layer_name, {tile_set = tiles})
	for y: int in range(cells.position.y, cells.end.y):
		for x: int in range(cells.position.x, cells.end.x):
			layer.set_cell(Vector2i(x, y), 0, Vector2i.ZERO)
	return layer


func _caller() -> String:
	for frame: Dictionary in get_stack():
		if "/support/" not in frame.source:
			return "%s:%d" % [frame.source.get_file(), frame.line]
	return "?"
