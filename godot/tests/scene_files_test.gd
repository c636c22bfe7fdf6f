extends "support/bake_case.gd"
## Scenes that have moved, or cannot be read, lose no world file.

const SCENES := "res://tests/scratch_scenes"
const BASE := SCENES + "/base.tscn"
const SHED := SCENES + "/shed.tscn"
const BASE_TEXT := """[gd_scene format=3 uid="%s"]
[ext_resource type="Script" path="%s" id="1"]
[ext_resource type="Script" path="res://addons/townclock/nodes/waypoint_3d.gd" id="2"]
[node name="Base" type="Node3D"]
[node name="Level" type="Node" parent="."]
script = ExtResource("1")
bakes = false
[node name="door" type="Marker3D" parent="."]
script = ExtResource("2")
"""
const SHED_TEXT := """[gd_scene format=3]
[ext_resource type="PackedScene" uid="%s" path="%s" id="1"]
[node name="Shed" instance=ExtResource("1")]
[node name="Level" parent="." index="0"]
bakes = true
"""

var _uid := ResourceUID.create_id()
var _world := ""


func before_each() -> void:
	super()
	tree_exiting.connect(remove_folder.bind(SCENES))
	ResourceUID.add_id(_uid, BASE)
	write(BASE, BASE_TEXT % [ResourceUID.id_to_text(_uid), "res://addons/townclock/nodes/level_3d.gd"])
	write(SHED, SHED_TEXT % [ResourceUID.id_to_text(_uid), BASE])
	equal(_bake_all().issues, [])
	_world = FileAccess.get_file_as_string(WORLDS + "/shed.json")
	contains(_world, "door")


func test_a_base_scene_that_has_moved_is_found_by_its_uid() -> void:
	var at := BASE
	for is_cache_renewed: bool in [true, false]:
		var moved := at.replace(".tscn", "_moved.tscn")
		DirAccess.rename_absolute(at, moved)
		at = moved
		if is_cache_renewed:
			ResourceUID.set_id(_uid, moved)
		equal(_bake_all().changed, PackedStringArray())
		DirAccess.remove_absolute(WORLDS + "/shed.json")
		equal(_bake_all().issues, [])
		equal(FileAccess.get_file_as_string(WORLDS + "/shed.json"), _world)


func test_a_base_scene_that_is_missing_is_an_error() -> void:
	DirAccess.remove_absolute(BASE)
	_keeps_the_world("It needs %s, which is missing" % BASE)


func test_a_scene_with_a_merge_conflict_is_an_error() -> void:
	write(SHED, "<<<<<<< HEAD\n" + FileAccess.get_file_as_string(SHED))
	_keeps_the_world("cannot be loaded")


func test_a_level_whose_script_does_not_compile_is_an_error() -> void:
	write(SCENES + "/own_level.gd", "extends TownclockLevel3D\nfunc (")
	write(BASE, BASE_TEXT % [ResourceUID.id_to_text(_uid), SCENES + "/own_level.gd"])
	_keeps_the_world("own_level.gd, which does not compile")


func test_a_scene_that_has_moved_keeps_its_old_file_until_it_bakes() -> void:
	var barn := SCENES + "/barn.tscn"
	var text := FileAccess.get_file_as_string(SHED)
	DirAccess.remove_absolute(SHED)
	write(barn, text + 'world = "@"\n')
	_keeps_the_world("cannot be a world's id")
	write(barn, "<<<<<<< HEAD\n" + text)
	_keeps_the_world("may be %s, which is gone" % SHED)
	write(barn, text)
	_bake_all()
	equal(DirAccess.get_files_at(WORLDS), PackedStringArray(["barn.json"]))


func test_a_scene_that_no_longer_bakes_loses_its_file() -> void:
	write(SHED, FileAccess.get_file_as_string(SHED).replace("bakes = true", "bakes = false"))
	_bake_all()
	equal(DirAccess.get_files_at(WORLDS), PackedStringArray())


func test_a_place_in_a_scene_that_loads_as_a_placeholder_is_baked() -> void:
	var bench := Node3D.new()
	add(bench, TownclockPlace3D.new(), "seat", {position = Vector3(1, 0, 0)})
	ResourceSaver.save(pack(bench), SCENES + "/bench.tscn")
	var node := '[node name="Bench" parent="." instance_placeholder="%s/bench.tscn"]\n' % SCENES
	write(SHED, FileAccess.get_file_as_string(SHED) + node + "position = Vector3(0, 0, 2)\n")
	equal(_bake_all().issues, [])
	equal(read_world("shed").worlds[0].places.seat, [1.0, 0.0, 2.0])


func _bake_all() -> TownclockBaker:
	var baker := TownclockBaker.new(WORLDS)
	baker.bake_all(SCENES)
	return baker


func _keeps_the_world(cause: String) -> void:
	var said := _bake_all().issues.map(func(issue: Dictionary) -> String: return issue.text)
	# The engine has its own say about what it cannot read.
	errors.take()
	contains("\n".join(said), cause)
	equal(FileAccess.get_file_as_string(WORLDS + "/shed.json"), _world)
