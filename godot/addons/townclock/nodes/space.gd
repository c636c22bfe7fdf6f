@tool
extends RefCounted
## Transforms of 2D and 3D nodes alike, in the tree or out of it. 2D is the plane z = 0.


static func lift(flat: Transform2D) -> Transform3D:
	return Transform3D(lift_point(flat.x), lift_point(flat.y), Vector3.BACK, lift_point(flat.origin))


static func lift_point(point: Vector2) -> Vector3:
	return Vector3(point.x, point.y, 0.0)


static func flatten(point: Vector3) -> Vector2:
	return Vector2(point.x, point.y)


## A node's global transform. Scenes are baked outside the tree, where Godot does not work it out.
static func global_of(node: Node) -> Transform3D:
	if node is not Node3D and node is not CanvasItem:
		return Transform3D.IDENTITY
	var own: Transform3D = node.transform if node is Node3D else lift(node.get_transform())
	var parent := node.get_parent()
	var inherits: bool = not node.top_level and (parent is Node3D) == (node is Node3D)
	return global_of(parent) * own if inherits else own


## Moves a [Node2D] or a [Node3D] to a position in its parent's coordinates.
static func put(node: Node, position: Vector3) -> void:
	if node is Node2D:
		node.position = flatten(position)
	else:
		node.position = position
