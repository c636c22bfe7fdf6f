@tool
extends RefCounted
## The polygons of a level's navigation regions and grid maps.
##
## They are in the town's units with Y up, in 2D too: a 2D level's x and y are their x and z.

const Floors := preload("floors.gd")
const GridMaps := preload("grid_maps.gd")
const Seams := preload("seams.gd")
const Space := preload("../nodes/space.gd")
const Survey := preload("survey.gd")
## How far a place may be from the ground, which an agent's radius keeps clear of walls.
const REACH := 2.0
const _FROM_2D := Transform3D(Vector3.RIGHT, Vector3.BACK, Vector3.UP, Vector3.ZERO)
## The town takes a polygon that is thinner than this from above, and higher than a step, for a wall.
const _THIN := 0.004
const _STEP := 0.25

var polygons: Array[PackedVector3Array] = []
## The two ends of each step between regions that only a link can take.
var steps: Array[PackedVector3Array] = []
## The most by which the ground keeps clear of walls.
var agent_radius := 0.0

var _level: TownclockLevel
var _floors: Floors
var _surface: TownclockSurface
## For [Seams], the region of each polygon.
var _regions: PackedInt32Array = []


## Takes global coordinates to those of a level's ground.
static func from_global(level: TownclockLevel) -> Transform3D:
	return (Transform3D.IDENTITY if level.is_3d() else _FROM_2D) * level.town_to_global().affine_inverse()


## The regions that a level reads.
static func regions_of(survey: Survey) -> Array[Node]:
	var level := survey.level
	if level.is_3d() and level.navigation:
		return [level.navigation]
	var counts := func(node: Node) -> bool:
		var is_region := node.is_class("NavigationRegion3D" if level.is_3d() else "NavigationRegion2D")
		return is_region and node.enabled and node.navigation_layers & level.navigation_layers
	return survey.map_nodes.filter(counts)


## Beside a region, a grid map is scenery that the region was baked from, unless it has navigation of its own.
static func grid_maps_of(survey: Survey) -> Array[Node]:
	var has_regions := not regions_of(survey).is_empty()
	var counts := func(node: Node) -> bool:
		return node.is_class("GridMap") and (node.bake_navigation or not has_regions)
	if not survey.level.is_3d() or survey.level.navigation:
		return []
	return survey.map_nodes.filter(counts)


## A region's [NavigationMesh] or [NavigationPolygon], or null.
static func mesh_of(region: Node) -> Resource:
	return region.navigation_mesh if region is NavigationRegion3D else region.navigation_polygon


func _init(survey: Survey) -> void:
	_level = survey.level
	_floors = Floors.new(_level)
	var regions := regions_of(survey)
	for region: Node in regions.filter(mesh_of):
		_add([[mesh_of(region), Space.global_of(region)]], region.use_edge_connections)
	var grids := grid_maps_of(survey)
	for grid: Node in grids:
		_add(GridMaps.meshes_of(grid, _level.navigation_layers), true)
	if grids and regions.is_empty() and polygons.is_empty():
		_add([[GridMaps.bake(_level, grids), _level.town_to_global()]], false)
	_floors = null
	_close_seams()


## The nearest point of the ground, or [constant Vector3.INF] if none is within [constant REACH]. From beside
## the ground, a larger island wins if it is no more than [param slack] further.
func nearest(at: Vector3, slack: float = 0.0) -> Vector3:
	if _surface == null:
		var faces: PackedVector3Array = []
		for corners: PackedVector3Array in polygons:
			for index: int in _triangles_of(corners):
				faces.append(corners[index])
		_surface = TownclockSurface.of(faces)
	return _surface.nearest(at, REACH, slack)


## [param meshes] are lists of a mesh and its global transform, and each is a region.
func _add(meshes: Array[Array], joins_others: bool) -> void:
	var vertices: PackedVector3Array = []
	var starts: PackedInt32Array = []
	for each: Array in meshes:
		var to_ground: Transform3D = from_global(_level) * each[1]
		starts.append(vertices.size())
		for vertex: Variant in each[0].get_vertices():
			vertices.append(to_ground * (vertex if vertex is Vector3 else Space.lift_point(vertex)))
		agent_radius = maxf(agent_radius, each[0].agent_radius * to_ground.basis.x.length())
	if _level.is_3d() and meshes:
		vertices = _floors.lowered(vertices, meshes[0][0].cell_height)
	for index: int in meshes.size():
		var region := polygons.size() if joins_others else -1
		for polygon: int in meshes[index][0].get_polygon_count():
			var corners: PackedVector3Array = []
			for vertex: int in meshes[index][0].get_polygon(polygon):
				corners.append(vertices[starts[index] + vertex])
			_add_polygon(corners, region)


func _add_polygon(corners: PackedVector3Array, region: int) -> void:
	if corners.size() < 3:
		return
	var box := AABB(corners[0], Vector3.ZERO)
	var area := 0.0
	for index: int in corners.size():
		corners[index] = corners[index].snappedf(0.001)
	for index: int in corners.size():
		box = box.expand(corners[index])
		area += (corners[index - 1] - corners[0]).cross(corners[index] - corners[0]).y / 2.0
	if box.size.y <= _STEP or absf(area) > _THIN * Space.plan(box.size).length():
		polygons.append(corners)
		_regions.append(region)


func _close_seams() -> void:
	var settings := "navigation/3d/" if _level.is_3d() else "navigation/2d/"
	if not ProjectSettings.get_setting(settings + "use_edge_connections"):
		return
	var margin: float = ProjectSettings.get_setting(settings + "default_edge_connection_margin")
	var seams := Seams.new(polygons, _regions, margin * from_global(_level).basis.x.length())
	steps = seams.steps
	for bridge: PackedVector3Array in seams.bridges:
		_add_polygon(bridge, -1)


func _triangles_of(corners: PackedVector3Array) -> PackedInt32Array:
	return [0, 1, 2] if corners.size() == 3 else Geometry2D.triangulate_polygon(Space.plan_of(corners))
