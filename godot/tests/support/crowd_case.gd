extends "mesh_case.gd"
## Tests of bodies, in a yard that is drawn as rows. Its walls have collision shapes. In 2D it is a grid,
## and in 3D a mesh of the same squares. Positions are in cells, as seen from above.

## Two bodies of the usual size touch at this distance.
const WIDTH := 0.599
const CORRIDOR: Array[String] = ["################", "................", "################"]
const FIELD: Array[String] = [
	"................", "................", "................", "................", "................"
]

var is_3d := false
var yard_level: TownclockLevel
var player: Node
## What [method watch] has seen: the least distance between two bodies, and the longest step of one.
var closest := INF
var longest_step := 0.0


## Someone who stands at [param from] until 08:00, and then walks to [param to] at two cells a minute.
func walker(id: String, from: Vector2, to: Vector2, more: Dictionary = {}) -> Dictionary:
	var blocks := [
		{from = "00:00", to = "08:00", at = location(from)},
		more.merged({from = "08:00", to = "24:00", at = location(to), activity = "fish"}),
	]
	return {id = id, speed = 2, schedules = [{id = "usual", blocks = blocks}]}


func group(count: int, from: Vector2, to: Vector2) -> Array:
	return range(count).map(func(index: int) -> Dictionary: return walker("npc%d" % index, from, to))


func location(cell: Vector2) -> String:
	return ("yard/%s,0,%s" if is_3d else "yard/%s,%s") % [cell.x, cell.y]


## Opens the town at 08:00, and shows its yard in place of the last.
func show_yard(rows: Array[String], npcs: Array, more: Dictionary = {}) -> void:
	if is_instance_valid(yard_level):
		yard_level.scene_root().free()
	var root := bare_scene(is_3d)
	tree_exiting.disconnect(root.queue_free)
	yard_level = root.get_node("Level")
	yard_level.default_scene = body_scene()
	for y: int in rows.size():
		for x: int in rows[y].length():
			_add_square(root, Vector2i(x, y), rows[y][x] == "#")
	bake(root)
	open_town(more.merged({include = ["worlds/*.json"], npcs = npcs}))
	Townclock.jump("1 08:00")
	add_child(root)
	closest = INF
	longest_step = 0.0


func body_scene() -> PackedScene:
	var root: Node = TownclockBody3D.new() if is_3d else TownclockBody2D.new() as Node
	var sprite: Node = AnimatedSprite3D.new() if is_3d else AnimatedSprite2D.new() as Node
	add(root, sprite, "Sprite", {sprite_frames = SpriteFrames.new()})
	for clip: String in ["walk", "idle", "fish"]:
		sprite.sprite_frames.add_animation(clip)
		sprite.sprite_frames.add_frame(clip, PlaceholderTexture2D.new())
	return pack(root)


func put_player(cell: Vector2, is_in_group: bool = true) -> void:
	if is_3d:
		player = preload("player_3d.gd").new()
		player.position = Vector3(cell.x, 1.0, cell.y)
		add(player, CollisionShape3D.new(), "Shape", {shape = CapsuleShape3D.new()}).shape.radius = 0.35
	else:
		player = preload("player_2d.gd").new()
		player.position = centre(cell.x, cell.y)
		add(player, CollisionShape2D.new(), "Shape", {shape = RectangleShape2D.new()})
	if is_in_group:
		player.add_to_group("townclock_player")
	yard_level.scene_root().add_child(player)


func cell_of(body: Node) -> Vector2:
	var at := yard_level.position_of(body)
	return Space.plan(at) if is_3d else Space.flatten(at)


func body_of(id: String) -> Node:
	return yard_level.puppet(id).body


func clip_of(id: String) -> String:
	return body_of(id).get_node("Sprite").animation


func least_distance() -> float:
	var cells := yard_level.puppets().map(func(each: TownclockPuppet) -> Vector2: return cell_of(each.body))
	var least := INF
	for index: int in cells.size():
		for other: int in index:
			least = minf(least, cells[index].distance_to(cells[other]))
	return least


## Runs the clock for some real seconds. No body may leave the ground.
func watch(seconds: float, each_frame: Callable = Callable()) -> void:
	Townclock.paused = false
	var last := {}
	var strays := {}
	for _each: int in roundi(seconds * 60.0):
		await get_tree().process_frame
		for puppet: TownclockPuppet in yard_level.puppets():
			var cell := cell_of(puppet.body)
			longest_step = maxf(longest_step, cell.distance_to(last.get(puppet, cell)))
			last[puppet] = cell
			if not _is_on_ground(cell):
				strays[puppet.id] = cell
		closest = minf(closest, least_distance())
		if each_frame:
			each_frame.call()
	Townclock.paused = true
	equal(strays, {})


func at_least(found: float, least: float, what: String) -> void:
	check(found >= least, "in %dD, %s is %.3f, under %.3f" % [3 if is_3d else 2, what, found, least])


func at_most(found: float, most: float, what: String) -> void:
	check(found <= most, "in %dD, %s is %.3f, over %.3f" % [3 if is_3d else 2, what, found, most])


## A route on a mesh touches corners, and a body goes straight between the points of it that frames sample.
func _is_on_ground(cell: Vector2) -> bool:
	var points := Space.corners_of(Rect2(cell, Vector2.ZERO).grow(0.03 if is_3d else 0.0))
	return Array(points).any(func(point: Vector2) -> bool: return Townclock.can_stand(location(point)))


func _add_square(root: Node, cell: Vector2i, is_wall: bool) -> void:
	var square := "%d_%d" % [cell.x, cell.y]
	if is_3d:
		add_box(root, "Box" + square, Vector3(1, 2, 1), Vector3(cell.x, 1.0 if is_wall else -1.0, cell.y))
		if not is_wall:
			var mesh := flat_mesh(Rect2(Vector2(cell) - Vector2(0.5, 0.5), Vector2.ONE))
			add(root, NavigationRegion3D.new(), "Region" + square, {navigation_mesh = mesh})
	elif is_wall:
		var wall := add_block(root, "Wall" + square, centre(cell.x, cell.y))
		wall.get_node("Shape").shape.size = Vector2(32, 32)
		yard_level.obstacles.append(wall)
	else:
		if yard_level.walkable == null:
			yard_level.walkable = add_layer(root, "Ground", Rect2i())
		yard_level.walkable.set_cell(cell, 0, Vector2i.ZERO)
