@tool
extends RefCounted
## Transforms and boxes of 2D and 3D nodes alike, in the tree or out of it. 2D is the plane z = 0.


static func lift(flat: Transform2D) -> Transform3D:
	return Transform3D(lift_point(flat.x), lift_point(flat.y), Vector3.BACK, lift_point(flat.origin))


static func lift_point(point: Vector2) -> Vector3:
	return Vector3(point.x, point.y, 0.0)


static func flatten(point: Vector3) -> Vector2:
	return Vector2(point.x, point.y)


## A point with Y up, as seen from above.
static func plan(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z)


static func plan_of(points: PackedVector3Array) -> PackedVector2Array:
	return Array(points).map(plan)


## Shifts odd rows by [param stagger]'s x, and odd columns by its y. Between rows the shift changes evenly.
static func shifted(point: Vector3, stagger: Vector2) -> Vector3:
	return point + Vector3(stagger.x * pingpong(point.y, 1.0), stagger.y * pingpong(point.x, 1.0), 0.0)


static func flatten_transform(solid: Transform3D) -> Transform2D:
	return Transform2D(flatten(solid.basis.x), flatten(solid.basis.y), flatten(solid.origin))


## A node's global transform. Scenes are baked outside the tree, where Godot does not work it out.
static func global_of(node: Node) -> Transform3D:
	if node is not Node3D and node is not CanvasItem:
		return Transform3D.IDENTITY
	var own: Transform3D = node.transform if node is Node3D else lift(node.get_transform())
	var parent := node.get_parent()
	var inherits: bool = not node.top_level and (parent is Node3D) == (node is Node3D)
	return global_of(parent) * own if inherits else own


static func global_2d_of(node: Node) -> Transform2D:
	return flatten_transform(global_of(node))


static func corners_of(box: Rect2) -> PackedVector2Array:
	return [box.position, Vector2(box.end.x, box.position.y), box.end, Vector2(box.position.x, box.end.y)]


static func box_of(points: PackedVector2Array) -> Rect2:
	var box := Rect2(points[0], Vector2.ZERO)
	for point: Vector2 in points:
		box = box.expand(point)
	return box


## The cell that holds a point. Cells' centres are at whole coordinates.
static func cell_at(point: Vector2) -> Vector2i:
	return Vector2i((point + Vector2(0.5, 0.5)).floor())


## The cells that a box touches.
static func cells_in(box: Rect2) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y: int in range(cell_at(box.position).y, cell_at(box.end).y + 1):
		for x: int in range(cell_at(box.position).x, cell_at(box.end).x + 1):
			cells.append(Vector2i(x, y))
	return cells


## Moves a [Node2D] or a [Node3D] to a position in its parent's coordinates.
static func put(node: Node, position: Vector3) -> void:
	if node is Node2D:
		node.position = flatten(position)
	else:
		node.position = position
