extends SceneTree
## Times Godot's [NavigationServer2D] on a mesh that [code]cargo xtask bench[/code] has written.
##
## The course is a JSON file, named after [code]--[/code]. It prints a line of JSON: the seconds a route in
## the best of the [code]rounds[/code], and each route's length.

## Godot takes corners within a cell of each other for one, so the mesh is drawn larger.
const PIXELS := 100.0

var _course: Dictionary
var _map := NavigationServer2D.map_create()
var _region := NavigationServer2D.region_create()


func _initialize() -> void:
	_course = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var mesh := NavigationPolygon.new()
	mesh.vertices = PackedVector2Array(_course.vertices.map(_point))
	for corners: Array in _course.polygons:
		mesh.add_polygon(PackedInt32Array(corners))
	NavigationServer2D.map_set_use_edge_connections(_map, false)
	NavigationServer2D.map_set_active(_map, true)
	NavigationServer2D.region_set_map(_region, _map)
	NavigationServer2D.region_set_navigation_polygon(_region, mesh)


## The server builds its map over some frames.
func _physics_process(_delta: float) -> bool:
	if NavigationServer2D.map_get_iteration_id(_map) == 0:
		return false
	if not NavigationServer2D.map_get_closest_point_owner(_map, Vector2.ZERO).is_valid():
		return false
	var best := {seconds = INF}
	for _each: int in int(_course.rounds):
		var latest := _round()
		if latest.seconds < best.seconds:
			best = latest
	print(JSON.stringify(best, "", false, true))
	NavigationServer2D.free_rid(_region)
	NavigationServer2D.free_rid(_map)
	return true


func _round() -> Dictionary:
	var lengths: Array[float] = []
	var micros := 0
	for pair: Array in _course.pairs:
		var ends: Array = pair.map(_point)
		var start := Time.get_ticks_usec()
		var path := NavigationServer2D.map_get_path(_map, ends[0], ends[1], true)
		micros += Time.get_ticks_usec() - start
		var length := 0.0
		for step: int in range(1, path.size()):
			length += path[step].distance_to(path[step - 1]) / PIXELS
		lengths.append(length)
	return {seconds = micros / 1e6 / lengths.size(), lengths = lengths}


func _point(pair: Array) -> Vector2:
	return Vector2(pair[0], pair[1]) * PIXELS
