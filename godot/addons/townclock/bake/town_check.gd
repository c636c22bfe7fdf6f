@tool
extends RefCounted
## Checks what a town says about the Godot project round it, which the library cannot.

const Settings := preload("../settings.gd")
const SceneFiles := preload("scene_files.gd")
const _SCENE_KEYS: Array[String] = ["scene", "scene_2d", "scene_3d"]


## An issue in the shape of [method TownclockTown.issues]. [param at] has its file, and perhaps its
## line, column and field.
static func issue(severity: String, code: String, message: String, at: Dictionary) -> Dictionary:
	var found := at.merged({line = 0, column = 0, field = ""})
	var place: String = "{file}:{line}:{column}".format(found) if found.line else found.file
	var subject: String = found.field + ": " if found.field else ""
	var text := "%s: %s[%s]: %s%s" % [place, severity, code, subject, message]
	return found.merged({code = code, severity = severity, message = message, text = text})


static func errors_among(issues: Array[Dictionary]) -> Array[Dictionary]:
	return issues.filter(func(each: Dictionary) -> bool: return each.severity == "error")


## What is wrong with the scenes that an open town names, and with the moment at which it is to start.
static func issues_of(town: TownclockTown) -> Array[Dictionary]:
	var issues: Array[Dictionary] = []
	if not town.is_open():
		return issues
	var users := scenes_of(town)
	for scene: Variant in users:
		var fault := fault_of_puppet_scene(town, scene)
		if fault:
			var message := "the scene of `%s` %s: %s" % [users[scene], fault, scene]
			issues.append(issue("error", "missing-scene", message, _find(town, scene, users[scene])))
	var start_at: String = Settings.value("clock/start_at")
	if start_at and not town.is_moment(start_at):
		var at := {file = "res://project.godot", field = "townclock/clock/start_at"}
		issues.append(issue("error", "bad-value", "`%s` is not a moment, such as `1 08:00`" % start_at, at))
	return issues


## Each scene that a [code]meta[/code] names, with the first entity to name it.
static func scenes_of(town: TownclockTown) -> Dictionary[Variant, String]:
	var users: Dictionary[Variant, String] = {}
	for id: String in town.entities():
		var meta := town.status(id).meta
		for key: String in _SCENE_KEYS:
			if meta.get(key):
				users.get_or_add(meta[key], id)
	return users


## As [method fault_of_scene], for a town whose mods may have named it.
static func fault_of_puppet_scene(town: TownclockTown, named: Variant) -> String:
	if named is String and not Settings.may_load(town, named):
		return "is not in res://, and townclock/mods/allow_scenes is off"
	return fault_of_scene(named)


## Why what a [code]meta[/code] names cannot be a puppet's scene, or an empty string.
static func fault_of_scene(named: Variant) -> String:
	if named is not String or not ResourceLoader.exists(named):
		return "does not exist"
	# Loading every puppet's scene would make each save in the editor slow.
	return "" if SceneFiles.is_scene(named) or load(named) is PackedScene else "is not a scene that loads"


## The library keeps no place for a [code]meta[/code], so this looks for the words in the town's files.
static func _find(town: TownclockTown, scene: Variant, id: String) -> Dictionary:
	for file: String in town.files():
		var bytes := FileAccess.get_file_as_bytes(file)
		var text := bytes.get_string_from_ascii()
		var words := JSON.stringify(scene if scene is String else id)
		var start := text.find(words.to_utf8_buffer().get_string_from_ascii())
		if start > 0:
			var before := text.left(start)
			return {file = file, line = before.count("\n") + 1, column = start - before.rfind("\n")}
	return {file = town.town_file()}
