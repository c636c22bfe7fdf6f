@tool
extends RefCounted
## A level's ground as bodies see it, and where on it they may step aside.
##
## Its points are the scene's global ones, scaled so that a cell or a unit is 1 long. Y is up, in 2D too.

const Space := preload("../nodes/space.gd")
## The distance between the points of a line that are tested.
const _SAMPLE := 0.25
## Walls are looked for at this height, and floors from this far above to this far below.
const _KNEE := 0.5

## The length of a cell or a unit in the scene.
var unit := 1.0
var is_3d := false

var _level: TownclockLevel
var _town: TownclockTown
var _location := ""
var _to_global := Transform3D.IDENTITY
var _from_global := Transform3D.IDENTITY
var _stagger := Vector2.ZERO
var _ray: RefCounted


func _init(level: TownclockLevel, town: TownclockTown) -> void:
	_level = level
	_town = town
	_location = level.world_id().replace("%", "%%") + "/%.4f,%.4f,%.4f"
	is_3d = level.is_3d()
	_ray = PhysicsRayQueryParameters3D.new() if is_3d else PhysicsRayQueryParameters2D.new() as RefCounted
	follow_scene()


## Call it once a frame, since the scene may move.
func follow_scene() -> void:
	_to_global = _level.town_to_global()
	_from_global = _to_global.affine_inverse()
	_stagger = _level._stagger()
	unit = _level._unit()


## The physics bodies that are neither walls nor floors.
func ignore(bodies: Array[RID]) -> void:
	_ray.exclude = bodies


func from_town(position: Vector3) -> Vector3:
	var global := _to_global * Space.shifted(position, _stagger)
	return (global if is_3d else Vector3(global.x, 0.0, global.y)) / unit


func to_town(point: Vector3) -> Vector3:
	var global := point if is_3d else Vector3(point.x, point.z, 0.0)
	return Space.shifted(_from_global * (global * unit), -_stagger)


func point_of(node: Node) -> Vector3:
	var global: Variant = node.global_position
	return (global if is_3d else Vector3(global.x, 0.0, global.y)) / unit


## A [Vector3] in 3D, and a [Vector2] in 2D.
func to_scene(point: Vector3) -> Variant:
	if is_3d:
		return point * unit
	return Space.plan(point) * unit


func can_stand(point: Vector3) -> bool:
	var at := to_town(point)
	return _town.can_stand(_location % [at.x, at.y, at.z])


## Whether [param body] can step straight from a point of its route by [param offset], with [param margin] to
## spare. The route itself is always open, even over a chair or a ladder.
func is_open(body: Node, from: Vector3, offset: Vector3, margin: float) -> bool:
	if offset.is_zero_approx():
		return true
	var reach := offset + offset.normalized() * margin
	var samples := ceili(reach.length() / _SAMPLE)
	var is_on_ground := can_stand(from)
	for sample: int in range(1, samples + 1):
		var can := can_stand(from + reach * sample / samples)
		if is_on_ground and not can:
			return false
		is_on_ground = can
	var up := Vector3.UP * _KNEE if is_3d else Vector3.ZERO
	if not is_on_ground or _cast(body, from + up, from + reach + up):
		return false
	return not is_nan(rise(body, from, offset))


## How much higher the floor is at [param offset] from a point. It is NAN over a drop.
func rise(body: Node, from: Vector3, offset: Vector3) -> float:
	var up := Vector3.UP * _KNEE
	var here := _cast(body, from + up, from - up) if is_3d and offset else {}
	if here.is_empty():
		return 0.0
	var there := _cast(body, from + offset + up, from + offset - up)
	return (there.position.y - here.position.y) / unit if there else NAN


func _cast(body: Node, from: Vector3, to: Vector3) -> Dictionary:
	# Physics may have a thread of its own, and then answers only within its frame.
	if not Engine.is_in_physics_frame():
		return {}
	_ray.from = to_scene(from)
	_ray.to = to_scene(to)
	_ray.collision_mask = body.collision_mask
	var world: Resource = body.get_world_3d() if is_3d else body.get_world_2d()
	return world.direct_space_state.intersect_ray(_ray)
