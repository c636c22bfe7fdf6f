extends "map_scene.gd"
## Makes a 3D scene of a network world: waypoints, and a mine's walkways between them.

const LANDING_RADIUS := 1.9
const LAKE_LEVEL := -10.5

var _planks := _material(Color("a9764a"))
var _stone := _material(Color("7d7686"))
var _timber := _material(Color("6b4630"))
var _dice := RandomNumberGenerator.new()
var _boulder := SphereMesh.new()
var _lantern := SphereMesh.new()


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
	var network := _add(_root, Node3D.new(), "Waypoints")
	var cave := _add(_root, StaticBody3D.new(), "Cave")
	_prepare_scenery()
	for node_name: String in world.network.nodes:
		var at: Array = world.network.nodes[node_name]
		var node: Node = TownclockDoor3D.new() if node_name in doors else TownclockWaypoint3D.new()
		var properties := {
			position = Vector3(at[0], at[1], at[2]),
			facing = world.places.get(node_name, {}).get("facing", "none")
		}
		_add(network, node, node_name, properties.merged(_door_properties(doors.get(node_name, {}))))
		_add_landing(cave, node.position)
	for listed: Variant in world.network.edges:
		var edge: Dictionary = listed if listed is Dictionary else {"from": listed[0], "to": listed[1]}
		var from: TownclockWaypoint3D = network.get_node(edge.from)
		var to: TownclockWaypoint3D = network.get_node(edge.to)
		from.links.append(to)
		from.link_cost = edge.get("cost", 1.0)
		_add_walkway(cave, from.position, to.position)
	return _root


func _material(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	return material


func _prepare_scenery() -> void:
	_boulder.radial_segments = 5
	_boulder.rings = 2
	_boulder.material = _material(Color("5d566b"))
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


func _add_solid(cave: Node, solid_name: String, mesh: PrimitiveMesh, shape: Shape3D, at: Transform3D) -> void:
	var collider := _add(cave, CollisionShape3D.new(), solid_name, {shape = shape, transform = at})
	_add(collider, MeshInstance3D.new(), "Mesh", {mesh = mesh})


func _add_landing(cave: Node, at: Vector3) -> void:
	var slab := CylinderMesh.new()
	slab.top_radius = LANDING_RADIUS
	slab.bottom_radius = 0.9
	slab.height = 1.6
	slab.radial_segments = 9
	slab.rings = 0
	slab.material = _stone
	var shape := CylinderShape3D.new()
	shape.radius = LANDING_RADIUS
	shape.height = slab.height
	_add_solid(cave, "Landing", slab, shape, Transform3D(Basis.IDENTITY, at + Vector3.DOWN * 0.79))
	var post := BoxMesh.new()
	post.size = Vector3(0.12, 1.8, 0.12)
	post.material = _timber
	var lamp := _add(
		cave, MeshInstance3D.new(), "Lamp", {mesh = post, position = at + Vector3(1.4, 0.9, 0.7)}
	)
	_add(lamp, MeshInstance3D.new(), "Lantern", {mesh = _lantern, position = Vector3.UP})
	var light := {
		position = Vector3.UP * 1.3, light_color = Color("ffc477"), omni_range = 7.0, light_energy = 1.6
	}
	_add(lamp, OmniLight3D.new(), "Light", light)
	var pillar := {
		mesh = _boulder,
		position = Vector3(at.x, LAKE_LEVEL, at.z),
		scale = Vector3(3.4, (at.y - LAKE_LEVEL) * 2.0 - 0.4, 3.4)
	}
	_add(cave, MeshInstance3D.new(), "Pillar", pillar)
	for _each: int in 3:
		var away := Vector3.RIGHT.rotated(Vector3.UP, _dice.randf() * TAU) * _dice.randf_range(3.0, 9.0)
		var size := Vector3(
			_dice.randf_range(2.5, 4.5), _dice.randf_range(2.0, 4.0), _dice.randf_range(2.5, 4.5)
		)
		var boulder := {mesh = _boulder, position = Vector3(at.x, LAKE_LEVEL, at.z) + away, scale = size}
		_add(cave, MeshInstance3D.new(), "Boulder", boulder)


func _add_walkway(cave: Node, from: Vector3, to: Vector3) -> void:
	var boards := BoxMesh.new()
	boards.size = Vector3(1.7, 0.2, from.distance_to(to))
	boards.material = _planks
	var shape := BoxShape3D.new()
	shape.size = boards.size
	_add_solid(
		cave,
		"Walkway",
		boards,
		shape,
		Transform3D(Basis.looking_at(to - from), (from + to) / 2.0 + Vector3.DOWN * 0.1)
	)
