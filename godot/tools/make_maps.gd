extends SceneTree
## Makes the demo's scenes anew from the maps of examples/millbrook, and bakes them:
## [code]godot --headless --path godot --script tools/make_maps.gd[/code]

const DogArt := preload("dog_art.gd")
const SpriteArt := preload("sprite_art.gd")
const GridScene := preload("grid_scene.gd")
const MeshScene := preload("mesh_scene.gd")
const EXAMPLE := "../examples/millbrook"
## Animations that borrow another's frames.
const ALIKE := {"dig": "work", "dig_up": "work_up", "write": "read", "drink": "eat"}


func _initialize() -> void:
	_save(_frames("people", SpriteArt.POSES, ALIKE), "res://demo/art/people.tres")
	_save(_frames("dog", DogArt.POSES, {}), "res://demo/art/dog.tres")
	_save(
		GridScene.tile_set(
			_read("worlds/town.json").grid.costs.merged(_read("worlds/cottage.json").grid.costs)
		),
		GridScene.TILES
	)
	var worlds: Dictionary[String, Dictionary] = {}
	for file: String in DirAccess.get_files_at(_path("worlds")):
		var world := _read("worlds/" + file)
		if "grid" in world or "mesh" in world:
			worlds[world.id] = world
	for id: String in worlds:
		var doors := _doors_of(id, worlds)
		var maker: RefCounted = GridScene.new() if "grid" in worlds[id] else MeshScene.new()
		var map: Node = maker.build(worlds[id], doors)
		var scene := PackedScene.new()
		scene.pack(map)
		_save(scene, "res://demo/maps/%s.tscn" % id)
		map.free()
	var baker := TownclockBaker.new()
	baker.bake_all("res://demo")
	for issue: Dictionary in baker.issues:
		printerr(issue.text)
	quit(baker.issues.size())


func _path(file: String) -> String:
	return ProjectSettings.globalize_path("res://").path_join(EXAMPLE).path_join(file)


func _read(file: String) -> Dictionary:
	var comments := RegEx.create_from_string("(?m)^\\s*//.*$")
	return JSON.parse_string(comments.sub(FileAccess.get_file_as_string(_path(file)), "", true))


func _save(resource: Resource, path: String) -> void:
	if ResourceSaver.save(resource, path) != OK:
		push_error("Cannot write " + path)


## The properties of a world's door nodes, by where they stand. A portal between two scenes is a door
## in each.
func _doors_of(world: String, scenes: Dictionary) -> Dictionary[String, Dictionary]:
	var doors: Dictionary[String, Dictionary] = {}
	for portal: Dictionary in _read("doors.json").portals:
		var far_world: String = portal.to.get_slice("/", 0)
		var is_one_way: bool = portal.get("one_way", false)
		var is_pair: bool = not is_one_way and far_world in scenes and far_world != portal.from.get_slice("/", 0)
		for ends: Array in [[portal.from, portal.to], [portal.to, portal.from]].slice(0, 2 if is_pair else 1):
			if ends[0].get_slice("/", 0) == world:
				doors[ends[0].get_slice("/", 1)] = {
					"name": portal.id,
					"leads_to": ends[1],
					"one_way": is_pair or is_one_way,
					"cost": portal.get("cost", 1.0),
					"condition": JSON.stringify(portal.when) if "when" in portal else "",
				}.merged(_timetable_of(portal) if ends[0] == portal.from else {})
	return doors


func _timetable_of(portal: Dictionary) -> Dictionary:
	var properties := {}
	if "hours" in portal:
		properties.hours = JSON.stringify(portal.hours, "", false)
	if "departures" in portal:
		var times: Dictionary = portal.departures
		properties.departures = "%s-%s every %d" % [times.from, times.to, times.every]
		properties.minutes = portal.minutes
	return properties.merged({id = portal.id}) if properties else properties


func _frames(sheet: String, rows: Array[String], alike: Dictionary) -> SpriteFrames:
	var frames := SpriteFrames.new()
	frames.remove_animation("default")
	var poses := alike.duplicate()
	for pose: String in rows:
		poses[pose] = pose
		poses[pose.replace("walk", "idle")] = pose
	var cuts: Dictionary[Vector2, AtlasTexture] = {}
	for animation: String in poses:
		frames.add_animation(animation)
		frames.set_animation_speed(animation, 8.0 if animation.begins_with("walk") else 3.0)
		for frame: int in 1 if animation.begins_with("idle") else 4:
			var corner := Vector2(frame, rows.find(poses[animation])) * 24.0
			var cut: AtlasTexture = cuts.get_or_add(corner, AtlasTexture.new())
			cut.atlas = load("res://demo/art/%s.png" % sheet)
			cut.region = Rect2(corner, Vector2(24, 24))
			frames.add_frame(animation, cut)
	return frames
