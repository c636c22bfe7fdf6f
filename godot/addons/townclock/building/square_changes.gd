@tool
extends RefCounted
## Finds the unit squares of a mesh that are closed by new obstacles, or opened where authored ones have gone.

const Buildings := preload("../bake/buildings.gd")
const CellPatch := preload("cell_patch.gd")
const Ground := preload("../bake/ground.gd")
const Plots := preload("../bake/plots.gd")
const Space := preload("../nodes/space.gd")
const Survey := preload("../bake/survey.gd")
## Godot's holes are a little wider than its agent's radius, and the new ground must reach their edges.
const _HOLE_SLACK := 0.3

var _ground: Ground
var _is_3d: bool
var _authored: Dictionary[Dictionary, Node]


## [param authored] has its ground.
func _init(authored: Survey) -> void:
	_ground = authored.ground
	_is_3d = authored.level.is_3d()
	_authored = _plots_of(authored, authored.map_nodes.filter(authored.is_obstacle))


## The squares of a running scene that differ from the baked ones, as [CellPatch] has them. It notes the
## opened ones in [param survey].
func find(survey: Survey) -> Dictionary:
	var now := _plots_of(survey, survey.map_nodes.filter(survey.is_obstacle))
	var gone := _authored.keys().filter(func(plot: Dictionary) -> bool: return plot not in now)
	var cells := {}
	if gone:
		var is_fixed := func(node: Node) -> bool: return not survey.is_obstacle(node)
		var staying := _authored.keys().filter(func(plot: Dictionary) -> bool: return plot in now)
		staying += _plots_of(survey, survey.map_nodes.filter(is_fixed)).keys()
		for plot: Dictionary in gone:
			_open(cells, plot, staying, survey)
	for plot: Dictionary in now:
		if plot not in _authored:
			_close(cells, plot, now[plot], survey)
	return cells


## Whether a place, as a world file has it, is on one of the closed squares.
func is_closed(at: Array, cells: Dictionary) -> bool:
	var square := Space.cell_at(Vector2(at[0], at[-1]))
	var holds_it := func(key: Variant) -> bool:
		var is_level: bool = not _is_3d or absf(CellPatch.height_of(key) - at[1]) <= 0.5
		return cells[key] == null and Vector2i(key.x, key.y) == square and is_level
	return cells.keys().any(holds_it)


func _plots_of(survey: Survey, nodes: Array[Node]) -> Dictionary[Dictionary, Node]:
	var plots := Plots.new(survey.level)
	var all: Dictionary[Dictionary, Node] = {}
	for node: Node in nodes:
		for plot: Dictionary in plots.of(node):
			all[plot] = node
	return all


func _open(cells: Dictionary, plot: Dictionary, staying: Array, survey: Survey) -> void:
	var grown := _ground.agent_radius + _HOLE_SLACK
	for hole: PackedVector2Array in Geometry2D.offset_polygon(plot.outline, grown, Geometry2D.JOIN_MITER):
		# The nearest ground to its middle may be the top of the obstacle itself.
		var height := _floor_round(plot, hole)
		var box := Space.box_of(hole).grow(1.0)
		var is_near := func(other: Dictionary) -> bool:
			return Plots.is_in_the_way(other, height) and box.intersects(Space.box_of(other.outline))
		var others := staying.filter(is_near)
		for square: Vector2i in Plots.squares_under(hole) if Plots.is_in_the_way(plot, height) else []:
			if not others.any(func(other: Dictionary) -> bool: return Plots.overlaps(square, other.outline)):
				cells[_key(square, height)] = 1
				survey.cleared.append(Vector3(square.x, snappedf(height, 0.01), square.y))


## The middle height of the ground at the corners of a hole, or INF.
func _floor_round(plot: Dictionary, hole: PackedVector2Array) -> float:
	var height_at := func(corner: Vector2) -> float: return Plots.ground_at(plot, corner, _ground).y
	var heights := Array(hole).map(height_at).filter(is_finite)
	heights.sort()
	return heights[heights.size() >> 1] if heights else INF


func _close(cells: Dictionary, plot: Dictionary, body: Node, survey: Survey) -> void:
	var from_global := Ground.from_global(survey.level)
	var building := Buildings.building_of(body, survey.level)
	var spared: Array[Vector2i] = []
	for place: Node in survey.places.values():
		if not Survey.is_solid(place) and not (building and building.is_ancestor_of(place)):
			continue
		var at := Space.plan(from_global * Space.global_of(place).origin)
		# The town cuts out a solid place itself, and closed squares round it would leave no way in.
		if Survey.is_solid(place) and Geometry2D.is_point_in_polygon(at, plot.outline):
			return
		if not Survey.is_solid(place):
			spared.append(Space.cell_at(at))
	for square: Vector2i in Plots.squares_under(plot.outline):
		var height := _floor_at(square, plot, survey)
		if square not in spared and Plots.is_in_the_way(plot, height):
			cells[_key(square, height)] = null


func _floor_at(square: Vector2i, plot: Dictionary, survey: Survey) -> float:
	for cleared: Vector3 in survey.cleared:
		if Vector2i(Space.plan(cleared)) == square and Plots.is_in_the_way(plot, cleared.y):
			return cleared.y
	return Plots.ground_at(plot, square, _ground).y


func _key(square: Vector2i, height: float) -> Variant:
	return CellPatch.key_of(square, height) if _is_3d else square
