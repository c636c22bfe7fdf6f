@tool
extends RefCounted
## What can be told of a project's scenes from their files, with no scene loaded.

const _SCENE_ENDINGS: Array[String] = ["tscn", "scn"]
## A tile set may hold scenes.
const _RESOURCE_ENDINGS: Array[String] = ["tscn", "scn", "tres", "res"]

## The folders that could not be listed.
var unlisted: PackedStringArray = []

var _dependencies: Dictionary[String, PackedStringArray] = {}
var _has_read_uids := false


static func is_scene(path: String) -> bool:
	return path.get_extension() in _SCENE_ENDINGS


## Every file under a folder that Godot does not ignore.
func files_under(folder: String) -> PackedStringArray:
	var files: PackedStringArray = []
	var listing := DirAccess.open(folder)
	if listing == null:
		unlisted.append(folder)
	elif not listing.file_exists(".gdignore"):
		for file: String in listing.get_files():
			files.append(folder.path_join(file))
		for inner: String in listing.get_directories():
			files.append_array(files_under(folder.path_join(inner)))
	return files


func scenes_under(folder: String) -> Array:
	return Array(files_under(folder)).filter(is_scene)


## Whether a scene's file is empty, cannot be opened, or is in the middle of a merge.
func is_damaged(scene: String) -> bool:
	var text := FileAccess.get_file_as_bytes(scene).get_string_from_ascii()
	return text.is_empty() or text.begins_with("<<<<<<< ") or "\n<<<<<<< " in text


## Spares loading the scenes that cannot have a level, which in most games is nearly all.
func mentions_level(scene: String) -> bool:
	for path: String in _parts_of(scene):
		var script := load(path) as Script if _is_script(path) else null
		while script and script != TownclockLevel:
			script = script.get_base_script()
		if script:
			return true
	return false


## The scenes and scripts that a scene is made of and that are not there. Any could hold a level or a place.
func missing_parts(scene: String) -> Array:
	return _parts_of(scene).filter(func(path: String) -> bool: return not FileAccess.file_exists(path))


## The scripts of a scene that do not compile.
func broken_scripts(scene: String) -> Array:
	var is_broken := func(path: String) -> bool:
		var script := load(path) as Script
		return script == null or script.get_instance_base_type().is_empty()
	return _parts_of(scene).filter(_is_script).filter(is_broken)


func _is_script(path: String) -> bool:
	return path.get_extension() == "gd" and FileAccess.file_exists(path)


## The scenes and scripts that a scene uses, and those that they use.
func _parts_of(scene: String) -> Array:
	var found: Dictionary[String, bool] = {}
	var to_read: Array[String] = [scene]
	while to_read:
		for path: String in _dependencies_of(to_read.pop_back()):
			if path not in found:
				found[path] = true
				to_read.append(path)
	return found.keys().filter(func(path: String) -> bool: return is_scene(path) or path.ends_with(".gd"))


func _dependencies_of(path: String) -> PackedStringArray:
	if path not in _dependencies:
		_dependencies[path] = PackedStringArray()
		if path.get_extension() in _RESOURCE_ENDINGS and FileAccess.file_exists(path):
			for dependency: String in ResourceLoader.get_dependencies(path):
				_dependencies[path].append(_locate(dependency))
	return _dependencies[path]


## A dependency is a path, or [code]UID::type::path[/code]. As in Godot's loader, the UID comes first.
func _locate(dependency: String) -> String:
	var path := dependency.split("::")[-1]
	var id := ResourceUID.text_to_id(dependency.get_slice("::", 0))
	if id == ResourceUID.INVALID_ID:
		return path
	var is_stale := not _is_found(id) if ResourceUID.has_id(id) else not FileAccess.file_exists(path)
	if is_stale and not _has_read_uids:
		_read_uids()
	return ResourceUID.get_id_path(id) if _is_found(id) else path


func _is_found(id: int) -> bool:
	return ResourceUID.has_id(id) and FileAccess.file_exists(ResourceUID.get_id_path(id))


## Godot learns that a file has moved only when the editor scans, so this tells its loader sooner.
func _read_uids() -> void:
	_has_read_uids = true
	var pattern := RegEx.create_from_string("uid://\\w+")
	for path: String in files_under("res://"):
		if path.get_extension() not in ["tscn", "tres", "uid"]:
			continue
		var file := FileAccess.open(path, FileAccess.READ)
		var found := pattern.search(file.get_line()) if file else null
		var id := ResourceUID.text_to_id(found.get_string()) if found else ResourceUID.INVALID_ID
		if id == ResourceUID.INVALID_ID or _is_found(id):
			continue
		if ResourceUID.has_id(id):
			ResourceUID.remove_id(id)
		ResourceUID.add_id(id, path.trim_suffix(".uid"))
