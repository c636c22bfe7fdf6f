extends "map_scene.gd"
## Makes a 3D scene of a mesh world whose polygons are rectangles: its navigation nodes, and a mine.

const LAKE_LEVEL := -10.5
const SLAB := 0.3
## NPCs walk up to the very edge of the mesh, so the floor is this much wider.
const VERGE := 0.4

var _planks := _material(Color("a9764a"))
var _stone := _material(Color("7d7686"))
var _rock := _material(Color("5d566b"))
var _timber := _material(Color("6b4630"))
var _dice := RandomNumberGenerator.new()
var _boulder := SphereMesh.new()
var _lantern := SphereMesh.new()
var _boxes: Dictionary[Array, BoxMesh] = {}
var _cave: Node


func build(world: Dictionary, doors: Dictionary) -> Node:
	_dice.seed = 1
	_root = Node3D.new()
	_root.name = world.id.to_pascal_case()
	var level := {
		interior = true,
		scene_folder = "res://demo/cast_3d",
		default_scene = load("res://demo/cast_3d/villager.tscn")
	}
	_add(_root, TownclockLevel3D.new(), "Level", level)
	var mesh := NavigationMesh.new()
	mesh.vertices = world.mesh.vertices.map(_vector)
	var region := _add(_root, NavigationRegion3D.new(), "Ground", {navigation_mesh = mesh})
	_cave = _add(region, StaticBody3D.new(), "Cave")
	_prepare_scenery()
	var floors: Array[Array] = []
	for polygon: Array in world.mesh.polygons:
		mesh.add_polygon(polygon)
		floors.append(polygon.map(func(index: int) -> Vector3: return mesh.vertices[index]))
	for corners: Array in floors:
		if corners[0].y == corners[2].y:
			_add_landing(_bounds(corners), floors.map(_bounds))
		else:
			_add_ramp(corners)
	for link: Dictionary in world.mesh.links:
		var ends := {start_position = _vector(link.from), end_position = _vector(link.to)}
		_add(_root, NavigationLink3D.new(), "Ladder", ends.merged({travel_cost = link.cost}))
		_add_ladder(ends.start_position, ends.end_position)
	_add_seam(_vector(world.places.face.at))
	var places := _add(_root, Node3D.new(), "Places")
	for place_name: String in world.places:
		var place := _in_full(world.places[place_name])
		var node: Node = TownclockDoor3D.new() if place_name in doors else TownclockPlace3D.new()
		var properties := {position = _vector(place.at), facing = place.get("facing", "none")}
		_add(places, node, place_name, properties.merged(_door_properties(doors.get(place_name, {}))))
	return _root


func _vector(at: Array) -> Vector3:
	return Vector3(at[0], at[1], at[2])


func _bounds(corners: Array) -> AABB:
	return AABB(corners[0], Vector3.ZERO).expand(corners[2])


func _material(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	# The upper floors would hide the player from the camera.
	material.distance_fade_mode = BaseMaterial3D.DISTANCE_FADE_PIXEL_DITHER
	material.distance_fade_min_distance = 7.5
	material.distance_fade_max_distance = 9.0
	return material


## Flagstones of several shades, in rows.
func _paving() -> ImageTexture:
	var image := Image.create_empty(32, 32, false, Image.FORMAT_L8)
	image.fill(Color.WHITE.darkened(0.3))
	for row: int in 4:
		for column: int in 4:
			var shade := Color.WHITE.darkened(_dice.randf() * 0.18)
			for wrapped: int in [0, -32]:
				image.fill_rect(Rect2i(column * 8 + row % 2 * 4 + wrapped, row * 8, 7, 7), shade)
	return ImageTexture.create_from_image(image)


func _prepare_scenery() -> void:
	_stone.albedo_texture = _paving()
	_stone.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	_stone.uv1_triplanar = true
	_stone.uv1_world_triplanar = true
	_stone.uv1_scale = Vector3.ONE / 3.0
	_boulder.radial_segments = 5
	_boulder.rings = 2
	_boulder.material = _rock
	_lantern.radius = 0.18
	_lantern.height = 0.36
	_lantern.radial_segments = 6
	_lantern.rings = 3
	_lantern.material = _material(Color("ffcf5a"))
	_lantern.material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var air := Environment.new()
	air.background_mode = Environment.BG_COLOR
	air.background_color = Color("1c1a24")
	air.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	air.ambient_light_color = Color("7b7fa8")
	air.fog_enabled = true
	air.fog_light_color = air.background_color
	air.fog_density = 0.025
	var lake := PlaneMesh.new()
	lake.size = Vector2(200, 200)
	lake.material = _material(Color("3f7fae"))
	_add(_root, MeshInstance3D.new(), "Lake", {mesh = lake, position = Vector3(0.0, LAKE_LEVEL, -15.0)})
	_add(_root, WorldEnvironment.new(), "Air", {environment = air})
	_add(_root, DirectionalLight3D.new(), "Glow", {rotation = Vector3(-1.0, 0.6, 0.0), light_energy = 0.35})


func _add_box(box_name: String, size: Vector3, material: Material, at: Transform3D) -> Node:
	var mesh: BoxMesh = _boxes.get_or_add([size, material], BoxMesh.new())
	mesh.size = size
	mesh.material = material
	return _add(_cave, MeshInstance3D.new(), box_name, {mesh = mesh, transform = at})


## [param top] is the middle of its upper side.
func _add_collider(size: Vector2, top: Transform3D) -> void:
	var shape := BoxShape3D.new()
	shape.size = Vector3(size.x, SLAB, size.y)
	var at := top.translated_local(Vector3.DOWN * SLAB / 2.0)
	_add(_cave, CollisionShape3D.new(), "Floor", {shape = shape, transform = at})


func _add_landing(box: AABB, all: Array) -> void:
	var top := Transform3D(Basis.IDENTITY, box.get_center())
	_add_collider(Vector2(box.size.x, box.size.z), top)
	_add_box("Landing", box.size + Vector3.UP * SLAB, _stone, top.translated(Vector3.DOWN * SLAB / 2.0))
	var column := box.expand(Vector3(top.origin.x, LAKE_LEVEL, top.origin.z)).grow(-0.1)
	var is_beneath := func(other: AABB) -> bool: return other.end.y < box.end.y and column.intersects(other)
	if not all.any(is_beneath):
		var size := Vector3(box.size.x + VERGE * 2.0, box.end.y - SLAB - LAKE_LEVEL, box.size.z + VERGE * 2.0)
		_add_box("Rock", size, _rock, top.translated(Vector3.DOWN * (SLAB + size.y / 2.0)))
	_add_lamp(Vector3(box.end.x + VERGE / 2.0, box.end.y - SLAB, box.position.z - VERGE / 2.0), all)
	for _each: int in 5:
		var away := Vector3.RIGHT.rotated(Vector3.UP, _dice.randf() * TAU) * _dice.randf_range(5.0, 11.0)
		var size := Vector3(
			_dice.randf_range(2.5, 4.5), _dice.randf_range(2.0, 4.0), _dice.randf_range(2.5, 4.5)
		)
		var at := Vector3(top.origin.x, LAKE_LEVEL, top.origin.z) + away
		_add(_cave, MeshInstance3D.new(), "Boulder", {mesh = _boulder, position = at, scale = size})


## One that would stand in anyone's way is left out.
func _add_lamp(foot: Vector3, floors: Array) -> void:
	if floors.any(AABB(foot, Vector3(0.01, 1.0, 0.01)).intersects):
		return
	var post := Transform3D(Basis.IDENTITY, foot + Vector3.UP * 1.1)
	var lamp := _add_box("Lamp", Vector3(0.12, 2.2, 0.12), _timber, post)
	_add(lamp, MeshInstance3D.new(), "Lantern", {mesh = _lantern, position = Vector3.UP * 1.2})
	var light := {
		position = Vector3.UP * 1.5, light_color = Color("ffc477"), omni_range = 10.0, light_energy = 2.2
	}
	_add(lamp, OmniLight3D.new(), "Light", light)


## The rock that the miner digs at, with its ore.
func _add_seam(miner: Vector3) -> void:
	var ore := _material(Color("7fe0d0"))
	ore.emission_enabled = true
	ore.emission = ore.albedo_color.darkened(0.5)
	for step: int in range(-3, 4):
		var at := miner + Vector3(step * 1.8, -1.0, -3.4 - _dice.randf() * 0.4)
		var size := Vector3(4.5, _dice.randf_range(7.0, 10.0) - absi(step), 4.5)
		_add(_cave, MeshInstance3D.new(), "Face", {mesh = _boulder, position = at, scale = size})
		var turn := Basis.from_euler(Vector3(_dice.randf(), _dice.randf(), _dice.randf() - 0.5))
		var vein := miner + Vector3(step * 0.8, _dice.randf_range(0.3, 1.2), -1.7)
		_add_box("Ore", Vector3(0.25, 0.8, 0.25), ore, Transform3D(turn, vein))


func _add_ramp(corners: Array) -> void:
	var sides: Array[Vector3] = [corners[1] - corners[0], corners[3] - corners[0]]
	var along := sides[0] if sides[0].y else sides[1]
	var width := (sides[1] if sides[0].y else sides[0]).length()
	var top := Transform3D(Basis.looking_at(along), (corners[0] + corners[2]) / 2.0)
	_add_collider(Vector2(width, along.length()), top)
	var count := roundi(along.length() / 0.5)
	var pitch := along.length() / count
	for plank: int in count:
		var at := top.translated_local(Vector3(0.0, -0.04, (plank + 0.5) * pitch - along.length() / 2.0))
		_add_box("Plank", Vector3(width + VERGE, 0.08, pitch - 0.06), _planks, at)
	for side: float in [-0.4, 0.4]:
		var at := top.translated_local(Vector3(side * width, -0.2, 0.0))
		_add_box("Beam", Vector3(0.24, 0.24, along.length()), _timber, at)


func _add_ladder(top: Vector3, foot: Vector3) -> void:
	var length := top.distance_to(foot)
	var middle := Transform3D(Basis.looking_at(foot - top), (top + foot) / 2.0)
	for side: float in [-0.4, 0.4]:
		var at := middle.translated_local(Vector3(side, 0.0, 0.4))
		_add_box("Rail", Vector3(0.1, 0.1, length + 0.8), _planks, at)
	for rung: int in floori(length / 0.45):
		var at := middle.translated_local(Vector3.BACK * ((rung + 1) * 0.45 - length / 2.0))
		_add_box("Rung", Vector3(0.8, 0.06, 0.06), _planks, at)
