@tool
extends RefCounted
## Finds the ground of grid maps. They are known by their class's name, since some engines lack it.

const Scenery := preload("scenery.gd")
## In metres. An agent that is this slim gets through a corridor of cells of 1 m.
const _RADIUS := 0.25
const _VOXEL := 0.125
## A level that is wider than this is read with voxels twice the size, in a quarter of the time.
const _WIDE := 128.0
const _CLIMB := 0.375


## Each cell's navigation mesh on one of [param layers], as a list of it and its global transform.
static func meshes_of(grid: Node, layers: int) -> Array[Array]:
	var found: Array[Array] = []
	var library: MeshLibrary = grid.mesh_library
	for cell: Vector3i in Scenery.cells_of(grid):
		var item: int = grid.get_cell_item(cell)
		var mesh := library.get_item_navigation_mesh(item)
		if mesh and mesh.get_polygon_count() and library.get_item_navigation_layers(item) & layers:
			var within := library.get_item_navigation_mesh_transform(item)
			found.append([mesh, Scenery.transform_of_cell(grid, cell) * within])
	return found


## Has Godot bake a navigation mesh, in the town's coordinates, from the level's collision shapes. A grid map
## that has none counts as it is drawn.
static func bake(level: TownclockLevel, grids: Array[Node]) -> NavigationMesh:
	var scenery := Scenery.new()
	var faces := scenery.faces_under(level.scene_root(), false)
	for grid: Node in grids:
		if scenery.faces_under(grid, false).is_empty():
			faces.append_array(scenery.faces_under(grid, true))
	var mesh := NavigationMesh.new()
	if faces.is_empty():
		return mesh
	var geometry := NavigationMeshSourceGeometryData3D.new()
	geometry.add_faces(faces, level.town_to_global().affine_inverse())
	mesh.cell_size = _VOXEL * (2.0 if geometry.get_bounds().get_longest_axis_size() > _WIDE else 1.0)
	mesh.cell_height = _VOXEL
	mesh.agent_radius = _RADIUS
	mesh.agent_max_climb = _CLIMB
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	return mesh
