extends "bake_case.gd"
## Tests that build in a running scene: a yard of 9 by 5 cells, with a wall at 8,4 and a rock at 0,4.
## Odo walks along its top row from 08:00, at a cell a minute.

const BAKED_WORLDS := "townclock/town/baked_worlds"
const YARD := SCRATCH + "/yard.tscn"
const BARN := SCRATCH + "/barn.tscn"
const INSIDE := SCRATCH + "/inside.tscn"

var level: TownclockLevel:
	get:
		return TownclockLevel.of_scene(get_tree().current_scene)
var walls: TileMapLayer:
	get:
		return node("Walls")


func before_each() -> void:
	super()
	var usual: Variant = ProjectSettings.get_setting(BAKED_WORLDS)
	ProjectSettings.set_setting(BAKED_WORLDS, WORLDS)
	tree_exiting.connect(ProjectSettings.set_setting.bind(BAKED_WORLDS, usual))
	tree_exiting.connect(get_tree().unload_current_scene, CONNECT_DEFERRED)
	DirAccess.make_dir_recursive_absolute(SCRATCH)
	save_scene(_inside(), INSIDE)
	save_scene(_barn(), BARN)


## A plain null, unlike a null object, is equal to null within an array.
func node(path: String) -> Variant:
	var root := get_tree().current_scene
	return root.get_node(path) if root.has_node(path) else null


func centre(x: float, y: float) -> Vector2:
	return Vector2(x + 0.5, y + 0.5) * 32.0


func yard() -> Node2D:
	var root := Node2D.new()
	var ground := add_layer(root, "Ground", Rect2i(0, 0, 9, 5))
	var blocked: Array[TileMapLayer] = [add_layer(root, "Walls", Rect2i(8, 4, 1, 1))]
	var obstacles: Array[Node] = [add_block(root, "Rock", centre(0, 4))]
	var properties := {world = "yard", walkable = ground, blocked = blocked, obstacles = obstacles}
	add(root, TownclockLevel2D.new(), "Level", properties)
	add(root, TownclockPlace2D.new(), "well", {position = centre(8, 0)})
	add_player(root, centre(1, 2))
	return root


func add_player(root: Node, at: Vector2) -> void:
	add(root, Node2D.new(), "Player", {position = at}).add_to_group("townclock_player", true)


func add_block(parent: Node, block_name: String, at: Vector2) -> Node:
	var body := add(parent, StaticBody2D.new(), block_name, {position = at})
	add(body, CollisionShape2D.new(), "Shape", {shape = RectangleShape2D.new()})
	return body


## Saves a scene and bakes it, as the editor does.
func save_scene(root: Node, path: String) -> void:
	var scene := pack(root)
	ResourceSaver.save(scene, path)
	scene.take_over_path(path)
	var baker := TownclockBaker.new(WORLDS)
	root = scene.instantiate()
	baker.bake_scene(root, path)
	equal(baker.issues, [])
	root.free()


func begin(root: Node = null) -> void:
	save_scene(root if root else yard(), YARD)
	var blocks := [{from = "08:00", at = "yard/well"}, {from = "20:00", at = "yard/0,0,0"}]
	var odo := {id = "odo", speed = 1, schedules = [{id = "usual", blocks = blocks}]}
	open_town({include = ["worlds/*.json"], npcs = [odo]})
	await enter_yard()


func enter_yard() -> void:
	get_tree().change_scene_to_file(YARD)
	await get_tree().scene_changed
	await frames()


func post(x: int, y: int) -> void:
	walls.set_cell(Vector2i(x, y), 0, Vector2i.ZERO)


## Adds a barn, whose wall is the cell above its door.
func add_barn(barn_name: String, x: int, y: int) -> Node:
	var barn: Node2D = load(BARN).instantiate()
	barn.name = barn_name
	barn.position = centre(x, y)
	level.scene_root().add_child(barn)
	return barn


func update() -> void:
	check(level.update_world(), "the town takes the edits: " + level.last_error())


## Whether the town lets anyone stand on each of these cells of the yard, or at these places.
func open_at(spots: Array) -> Array:
	return spots.map(func(spot: String) -> bool: return Townclock.can_stand("yard/" + spot))


func walk_player(cells: Array[Vector2]) -> void:
	for cell: Vector2 in cells:
		node("Player").position = centre(cell.x, cell.y)
		await frames()


func comes_to(world: String) -> void:
	await until(func() -> bool: return level != null and level.world_id() == world, "she is in " + world)
	await frames(3)


func _inside() -> Node:
	var root := Node2D.new()
	var ground := add_layer(root, "Ground", Rect2i(0, 0, 4, 1))
	add(root, TownclockLevel2D.new(), "Level", {walkable = ground, is_template = true, interior = true})
	add(root, TownclockDoor2D.new(), "door", {position = centre(0, 0)})
	add(root, TownclockPlace2D.new(), "stall", {position = centre(3, 0)})
	add_player(root, centre(2, 0))
	root.scene_file_path = INSIDE
	return root


func _barn() -> Node:
	var root := Node2D.new()
	add_block(root, "Wall", Vector2(0, -32))
	add(root, TownclockDoor2D.new(), "Door", {interior = load(INSIDE), id = "gate"})
	add(root, TownclockPlace2D.new(), "trough", {position = Vector2(32, 0)})
	return root
