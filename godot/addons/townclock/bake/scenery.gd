@tool
extends RefCounted
## Gathers the triangles of a 3D scene, in global coordinates. Godot's own parser needs the scene in the tree.

const Space := preload("../nodes/space.gd")
const Survey := preload("survey.gd")
const _PASSED_OVER: Array[StringName] = [Survey.IGNORE_GROUP, Survey.PLAYER_GROUP, Survey.PUPPET_GROUP]

var _known: Dictionary[Resource, PackedVector3Array] = {}


## The global transform of the item in a cell of a grid map.
static func transform_of_cell(grid: Node, cell: Vector3i) -> Transform3D:
	var basis: Basis = grid.get_cell_item_basis(cell) * grid.cell_scale
	return Space.global_of(grid) * Transform3D(basis, grid.map_to_local(cell))


## The cells of a grid map whose items its library has, in an order that painting does not change.
static func cells_of(grid: Node) -> Array:
	var items: PackedInt32Array = grid.mesh_library.get_item_list() if grid.mesh_library else []
	var is_known := func(cell: Vector3i) -> bool: return grid.get_cell_item(cell) in items
	var cells: Array = grid.get_used_cells().filter(is_known)
	cells.sort()
	return cells


## The collision shapes of all that stands still under a node, or else all that is drawn there.
func faces_under(node: Node, are_drawn: bool) -> PackedVector3Array:
	var faces: PackedVector3Array = []
	if _PASSED_OVER.any(node.is_in_group):
		return faces
	if node.is_class("GridMap"):
		faces = _faces_of_grid(node, are_drawn)
	elif node.is_class("CSGShape3D") and node.is_root_shape() and (are_drawn or node.use_collision):
		faces = _faces_of_csg(node)
	elif are_drawn and node is MeshInstance3D and node.mesh and node.visible:
		faces = Space.global_of(node) * _faces_of(node.mesh)
	elif not are_drawn and node is StaticBody3D and node is not AnimatableBody3D:
		for shape: PackedVector3Array in shapes_of(node):
			faces.append_array(shape)
	for child: Node in node.get_children():
		faces.append_array(faces_under(child, are_drawn))
	return faces


## The triangles of each of a body's collision shapes.
func shapes_of(body: StaticBody3D) -> Array[PackedVector3Array]:
	var shapes: Array[PackedVector3Array] = []
	for child: Node in body.get_children():
		if child is CollisionShape3D and child.shape and not child.disabled:
			shapes.append(Space.global_of(child) * _faces_of(child.shape))
		elif child is CollisionPolygon3D and child.polygon.size() >= 3 and not child.disabled:
			shapes.append(Space.global_of(child) * _faces_of_prism(child.polygon, child.depth))
	return shapes


func _faces_of(resource: Resource) -> PackedVector3Array:
	if resource not in _known:
		var has_faces := resource is Mesh or resource is ConcavePolygonShape3D
		# A copy has its faces even if its node has Debug Fill off.
		_known[resource] = (resource if has_faces else resource.duplicate().get_debug_mesh()).get_faces()
	return _known[resource]


func _faces_of_prism(outline: PackedVector2Array, depth: float) -> PackedVector3Array:
	var faces: PackedVector3Array = []
	for part: PackedVector2Array in Geometry2D.decompose_polygon_in_convex(outline):
		var corners: PackedVector3Array = []
		for corner: Vector2 in part:
			corners.append(Vector3(corner.x, corner.y, depth / 2.0))
			corners.append(Vector3(corner.x, corner.y, -depth / 2.0))
		var shape := ConvexPolygonShape3D.new()
		shape.points = corners
		faces.append_array(_faces_of(shape))
	return faces


func _faces_of_grid(grid: Node, are_drawn: bool) -> PackedVector3Array:
	var faces: PackedVector3Array = []
	var library: MeshLibrary = grid.mesh_library
	for cell: Vector3i in cells_of(grid):
		var item: int = grid.get_cell_item(cell)
		var parts := library.get_item_shapes(item)
		if are_drawn:
			parts = [library.get_item_mesh(item), library.get_item_mesh_transform(item)]
		for index: int in range(0, parts.size(), 2):
			if parts[index]:
				faces.append_array(transform_of_cell(grid, cell) * parts[index + 1] * _faces_of(parts[index]))
	return faces


func _faces_of_csg(root: Node) -> PackedVector3Array:
	# Outside the tree, nothing else has it work out its mesh.
	if root.get_meshes().is_empty() and root.has_method("_update_shape"):
		root.call("_update_shape")
	var found: Array = root.get_meshes()
	return Space.global_of(root) * _faces_of(found[1]) if found else PackedVector3Array()
