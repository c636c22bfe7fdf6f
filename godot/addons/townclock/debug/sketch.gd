@tool
extends RefCounted
## Draws a world's NPCs and their routes, over the editor's viewport or the running game.

const GroundLines := preload("ground_lines.gd")
const FONT_SIZE := 13
const INK := Color(0.08, 0.08, 0.12)
const DRIFT := Color(1.0, 0.25, 0.25)
const GROUND := Color(0.5, 0.95, 1.0, 0.35)

var _canvas: CanvasItem
var _level: TownclockLevel
var _camera: Camera3D
var _to_canvas: Transform2D
var _labelled: Array[Rect2] = []


static func color_of(id: String) -> Color:
	return Color.from_hsv(fmod(id.hash() * 0.618034, 1.0), 0.6, 1.0)


static func dot(canvas: CanvasItem, at: Vector2, radius: float, color: Color) -> void:
	canvas.draw_circle(at, radius * 1.25, INK, true, -1.0, true)
	canvas.draw_circle(at, radius, color, true, -1.0, true)


## The box that [method write] fills with a text that stands on [param foot].
static func box_of(text: String, foot: Vector2) -> Rect2:
	var size := ThemeDB.fallback_font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, FONT_SIZE)
	return Rect2(foot - Vector2(size.x / 2.0, size.y), size)


static func write(canvas: CanvasItem, text: String, box: Rect2, color: Color) -> void:
	var font := ThemeDB.fallback_font
	var at := box.position + Vector2(0.0, font.get_ascent(FONT_SIZE))
	canvas.draw_string_outline(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, FONT_SIZE, 5, INK)
	canvas.draw_string(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, FONT_SIZE, color)


## A 3D level is seen through [param camera], and a 2D one through [param to_canvas].
func _init(canvas: CanvasItem, level: TownclockLevel, camera: Camera3D, to_canvas: Transform2D) -> void:
	_canvas = canvas
	_level = level
	_camera = camera
	_to_canvas = to_canvas


## Everyone who has a puppet in the level's world, and the walks that they are on.
func draw_town(town: TownclockTown) -> void:
	var world := _level.world_id()
	var ids := town.puppet_ids(world)
	for id: String in ids:
		if town.status(id).state == "walking":
			for leg: Dictionary in town.current_route(id).get("legs", []):
				if leg.world == world:
					_draw_path(Array(leg.points).map(_level._to_global), color_of(id))
	for id: String in ids:
		var status := town.status(id)
		var at := _project(_level._to_global(status.position))
		if _canvas.get_viewport_rect().has_point(at):
			dot(_canvas, at, 5.0, color_of(id))
			_label(status.name + (": " + status.activity if status.activity else ""), at, color_of(id))


## The ground that NPCs can walk on.
func draw_ground(lines: GroundLines) -> void:
	var view := _to_canvas.affine_inverse() * TownclockLevel.Space.corners_of(_canvas.get_viewport_rect())
	_draw_lines(lines.open(view), GROUND)
	_draw_lines(lines.closed(), DRIFT)


## A line from each puppet to where it should be.
func draw_drift() -> void:
	for puppet: TownclockPuppet in _level.puppets():
		var real := _project(TownclockLevel.Space.global_of(puppet.body).origin)
		var sampled := _project(puppet.target_3d())
		if real.is_finite() and sampled.is_finite() and real.distance_to(sampled) > 1.0:
			_canvas.draw_line(real, sampled, DRIFT, 3.0, true)
			dot(_canvas, real, 3.0, DRIFT)


## The links between a 3D level's waypoints, which are otherwise unseen.
func draw_links() -> void:
	for from: TownclockWaypoint3D in _level.scene_root().find_children("*", "TownclockWaypoint3D"):
		for to: Marker3D in from.links + from.one_way_links:
			if is_instance_valid(to) and to.is_inside_tree():
				_draw_line(from.global_position, to.global_position, Color(1.0, 1.0, 1.0, 0.5), 1.5)


func _draw_path(points: PackedVector3Array, color: Color) -> void:
	for stroke: Array in [[INK, 5.0], [color, 2.5]]:
		for index: int in range(1, points.size()):
			_draw_line(points[index - 1], points[index], stroke[0], stroke[1])


## [param ends] are in pairs.
func _draw_lines(ends: PackedVector3Array, color: Color) -> void:
	var seen: PackedVector2Array = []
	for index: int in range(1, ends.size(), 2):
		var line: PackedVector2Array = [_project(ends[index - 1]), _project(ends[index])]
		if line[0].is_finite() and line[1].is_finite():
			seen.append_array(line)
	if seen:
		_canvas.draw_multiline(seen, color)


func _draw_line(from: Vector3, to: Vector3, color: Color, width: float) -> void:
	if _project(from).is_finite() and _project(to).is_finite():
		_canvas.draw_line(_project(from), _project(to), color, width, true)


## Labels that would cover one another stack downwards.
func _label(text: String, at: Vector2, color: Color) -> void:
	var box := box_of(text, at + Vector2(0.0, 32.0))
	while _labelled.any(func(other: Rect2) -> bool: return other.intersects(box)):
		box.position.y += box.size.y
	_labelled.append(box)
	write(_canvas, text, box, color.lightened(0.4))


func _project(point: Vector3) -> Vector2:
	if not _level.is_3d():
		return _to_canvas * Vector2(point.x, point.y)
	if _camera == null or _camera.is_position_behind(point):
		return Vector2.INF
	return _to_canvas * _camera.unproject_position(point)
