@tool
extends RefCounted
## The ground that a body or the player takes up, in the points of [code]ground.gd[/code].

const Space := preload("../nodes/space.gd")
## For a node with no collision shape.
const USUAL_RADIUS := 0.3
## Those whose heights differ by more than this are on different floors.
const _HEADROOM := 2.0

var node: Node
var position := Vector3.ZERO
## Of the circle round its collision shapes.
var radius := USUAL_RADIUS
## Of the circle round them that is centred on the node's origin.
var reach := USUAL_RADIUS
## Whether it has come to its position in this frame by a leap, or is new.
var was_put := true


static func level(vector: Vector3) -> Vector3:
	return Vector3(vector.x, 0.0, vector.z)


## Between two points, as seen from above.
static func distance(from: Vector3, to: Vector3) -> float:
	return INF if absf(from.y - to.y) > _HEADROOM else Vector2(from.x - to.x, from.z - to.z).length()


## The collision shapes and polygons of a physics body.
static func shapes_of(body: Node) -> Array[Node]:
	var is_shape := func(part: Node) -> bool:
		if part is CollisionShape2D or part is CollisionShape3D:
			return part.shape != null and not part.disabled
		return (part is CollisionPolygon2D or part is CollisionPolygon3D) and not part.polygon.is_empty()
	return body.get_children(true).filter(is_shape)


## The box that a shape or a polygon takes, as seen from above, about the origin of its body.
static func _box_of(part: Node) -> Rect2:
	if part is Node2D:
		var flat: Rect2 = part.shape.get_rect() if part is CollisionShape2D else Space.box_of(part.polygon)
		return part.global_transform.translated(-part.get_parent().global_position) * flat
	var solid: AABB
	if part is CollisionShape3D:
		solid = part.shape.get_debug_mesh().get_aabb()
	else:
		var face := Space.box_of(part.polygon)
		solid = AABB(Space.lift_point(face.position), Space.lift_point(face.size))
		solid = solid.merge(AABB(Vector3.FORWARD * part.depth / 2.0, Vector3.BACK * part.depth))
	solid = part.global_transform.translated(-part.get_parent().global_position) * solid
	return Rect2(Space.plan(solid.position), Space.plan(solid.size))


static func _is_round(part: Node) -> bool:
	var kinds := ["CircleShape2D", "CapsuleShape2D", "SphereShape3D", "CapsuleShape3D", "CylinderShape3D"]
	return "shape" in part and part.shape.get_class() in kinds


## [param unit] is the length of a cell in the scene.
func _init(of: Node, unit: float) -> void:
	node = of
	var shapes := shapes_of(node)
	if shapes.is_empty():
		return
	var box := _box_of(shapes[0])
	for part: Node in shapes.slice(1):
		box = box.merge(_box_of(part))
	var is_round := shapes.size() == 1 and _is_round(shapes[0])
	radius = (maxf(box.size.x, box.size.y) if is_round else box.size.length()) / 2.0 / unit
	reach = radius + box.get_center().length() / unit


func is_physical() -> bool:
	return node is PhysicsBody2D or node is PhysicsBody3D
