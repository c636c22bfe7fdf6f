@tool
extends RefCounted
## Keeps track of those whom bodies make way for: the player, and all other character bodies.

## One has come or gone.
signal changed

const Disc := preload("disc.gd")
const Ground := preload("ground.gd")
const Survey := preload("../bake/survey.gd")
## One that has moved further than this since the last look was put there.
const _LEAP := 0.5

var _tree: SceneTree
var _viewport: Viewport
var _ground: Ground
## The instance ids of the tree's character bodies, in the player's group or not.
var _bodies: Dictionary[int, bool] = {}
var _discs: Dictionary[int, Disc] = {}


func _init(level: TownclockLevel, ground: Ground) -> void:
	_tree = level.get_tree()
	_viewport = level.get_viewport()
	_ground = ground
	_tree.node_added.connect(_notice)
	for body: Node in _viewport.find_children("*", _kind("CharacterBody"), true, false):
		_notice(body)


func stop() -> void:
	_tree.node_added.disconnect(_notice)


## Each of them, where it is now.
func update() -> Array[Disc]:
	var earlier := _discs
	_discs = {}
	var nodes := _tree.get_nodes_in_group(Survey.PLAYER_GROUP)
	for id: int in _bodies.keys():
		var body: Node = instance_from_id(id)
		if body and body.is_inside_tree():
			nodes.append(body)
		else:
			_bodies.erase(id)
	for node: Node in nodes:
		if node.is_class(_kind("Node")) and node.get_viewport() == _viewport:
			var id := node.get_instance_id()
			var disc: Disc = earlier[id] if id in earlier else _discs.get(id)
			_discs[id] = disc if disc else Disc.new(node, _ground.unit)
			_move(_discs[id], _ground.point_of(node))
	if _discs.size() != earlier.size() or not earlier.has_all(_discs.keys()):
		changed.emit()
	return _discs.values()


func _move(disc: Disc, to: Vector3) -> void:
	disc.was_put = disc.was_put or disc.position.distance_to(to) > _LEAP
	disc.position = to


func _notice(node: Node) -> void:
	if node.is_class(_kind("CharacterBody")) and not node.is_in_group(TownclockPuppet._WALKER_GROUP):
		_bodies[node.get_instance_id()] = true


func _kind(base: String) -> String:
	return base + ("3D" if _ground.is_3d else "2D")
