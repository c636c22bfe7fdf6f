@tool
extends RefCounted
## The addon's entries in Project Settings, under [code]townclock/[/code].

const DEFAULTS: Dictionary[String, Variant] = {
	"town/file": "res://town/town.json",
	"town/baked_worlds": "res://town/worlds",
	"clock/minutes_per_second": 0.5,
	"clock/start_at": "",
	"clock/waits_for_level": true,
	"performance/prepare_millis": 1.0,
	"performance/route_cache_mib": 64,
	"performance/threads": 4,
	"debug/errors_stop_play": true,
	"debug/hot_reload": true,
	"debug/overlay_key": "F3",
}


## The value of a setting, such as [code]"clock/minutes_per_second"[/code].
static func value(key: String) -> Variant:
	return ProjectSettings.get_setting("townclock/" + key, DEFAULTS[key])


## Shows the settings in the editor.
static func declare() -> void:
	for key: String in DEFAULTS:
		var setting := "townclock/" + key
		ProjectSettings.set_setting(setting, value(key))
		ProjectSettings.set_initial_value(setting, DEFAULTS[key])
		ProjectSettings.set_as_basic(setting, true)
	for hint: Array in [["file", PROPERTY_HINT_FILE, "*.json"], ["baked_worlds", PROPERTY_HINT_DIR, ""]]:
		ProjectSettings.add_property_info(
			{name = "townclock/town/" + hint[0], type = TYPE_STRING, hint = hint[1], hint_string = hint[2]}
		)
