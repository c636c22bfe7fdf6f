@tool
extends RefCounted
## The addon's entries in Project Settings, under [code]townclock/[/code].

const DEFAULTS: Dictionary[String, Variant] = {
	"town/file": "res://town/town.json",
	"town/baked_worlds": "res://town/worlds",
	"mods/folders": [],
	"mods/search_folders": [],
	"mods/allow_scenes": false,
	"clock/minutes_per_second": 0.5,
	"clock/start_at": "",
	"clock/waits_for_level": true,
	"performance/prepare_millis": 1.0,
	"performance/route_cache_mib": 64,
	"performance/threads": 4,
	"debug/errors_stop_play": true,
	"debug/hot_reload": true,
	"debug/overlay_key": "F3",
	"debug/serve_viewer": false,
	"debug/viewer_port": 7413,
}


## The value of a setting, such as [code]"clock/minutes_per_second"[/code].
static func value(key: String) -> Variant:
	return ProjectSettings.get_setting("townclock/" + key, _default(key))


## Gives a town the mods that the settings name. Without [param with_players], it gets only those in the
## project: an export or a check in CI must not depend on whose machine it runs on.
static func give_mods(town: TownclockTown, with_players: bool) -> void:
	var counts := func(folder: String) -> bool: return with_players or is_in_project(folder)
	town.mod_folders = PackedStringArray(Array(value("mods/folders")).filter(counts))
	town.mod_search_folders = PackedStringArray(Array(value("mods/search_folders")).filter(counts))


## A scene or a resource can hold scripts. So in a town with mods it must be one of the game's own, unless the
## settings allow any.
static func may_load(town: TownclockTown, path: String) -> bool:
	return path.begins_with("uid://") or is_in_project(path) or value("mods/allow_scenes") or not town.mods()


static func is_in_project(path: String) -> bool:
	return path.begins_with("res://") and ".." not in path.replace("\\", "/").split("/")


## Shows the settings in the editor.
static func declare() -> void:
	for key: String in DEFAULTS:
		var setting := "townclock/" + key
		ProjectSettings.set_setting(setting, value(key))
		ProjectSettings.set_initial_value(setting, _default(key))
		ProjectSettings.set_as_basic(setting, true)
	for hint: Array in [["file", PROPERTY_HINT_FILE, "*.json"], ["baked_worlds", PROPERTY_HINT_DIR, ""]]:
		ProjectSettings.add_property_info(
			{name = "townclock/town/" + hint[0], type = TYPE_STRING, hint = hint[1], hint_string = hint[2]}
		)


## A constant cannot hold a packed array, which is what the editor shows as a list of texts.
static func _default(key: String) -> Variant:
	return PackedStringArray() if DEFAULTS[key] is Array else DEFAULTS[key]
