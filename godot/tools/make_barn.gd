extends SceneTree
## Makes the scenes of the barn that the player can build, and the fence's tile set:
## [code]godot --headless --path godot --script tools/make_barn.gd[/code]

const FarmArt := preload("farm_art.gd")
const GridScene := preload("grid_scene.gd")
const INSIDE := {
	"id": "barn_inside",
	"kind": "interior",
	"grid": {"rows": ["#########", "###.#.###", "#.......#", "#.......#", "#.......#", "####+####"]},
	"places": {"door": [4, 5], "hay": {"at": [4, 2], "facing": "up"}},
}


func _initialize() -> void:
	var inside := GridScene.new().build(INSIDE, {"door": {}})
	TownclockLevel.of_scene(inside).is_template = true
	for x: int in [1, 2, 4, 6, 7]:
		var bale := {texture = load("res://demo/art/bale.png"), position = Vector2(x + 0.5, 1.5) * 16.0}
		_add(inside, Sprite2D.new(), "Bale", bale)
	var errors := [
		ResourceSaver.save(FarmArt.fence_tiles(), GridScene.FENCE_TILES),
		_save(inside, "res://demo/barn/barn_inside.tscn"),
		_save(_outside(), "res://demo/barn/barn.tscn"),
	]
	quit(errors.size() - errors.count(OK))


## Its origin is the middle of its door, which is in the middle of its front.
func _outside() -> Node:
	var barn := Node2D.new()
	barn.name = "Barn"
	barn.add_to_group("barns", true)
	var picture := {texture = load("res://demo/art/barn.png"), offset = Vector2(0, -24), z_index = -1}
	_add(barn, Sprite2D.new(), "Picture", picture)
	var walls := _add(barn, StaticBody2D.new(), "Walls", {})
	for box: Rect2 in [Rect2(-2, -3, 5, 3), Rect2(-2, 0, 2, 1), Rect2(1, 0, 2, 1)]:
		var shape := RectangleShape2D.new()
		shape.size = box.size * 16.0
		var centre := (box.get_center() - Vector2(0.5, 0.5)) * 16.0
		_add(walls, CollisionShape2D.new(), "Shape", {shape = shape, position = centre})
	_add(barn, TownclockDoor2D.new(), "Door", {interior = load("res://demo/barn/barn_inside.tscn")})
	return barn


func _add(parent: Node, node: Node, node_name: String, properties: Dictionary) -> Node:
	node.name = node_name
	for property: String in properties:
		node.set(property, properties[property])
	parent.add_child(node, true)
	node.owner = parent.owner if parent.owner else parent
	return node


func _save(root: Node, path: String) -> Error:
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return ResourceSaver.save(scene, path)
