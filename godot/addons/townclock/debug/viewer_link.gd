extends Node
## In a debug build, serves the town when the dock or the settings ask, and tells the viewer where bodies are.

const Settings := preload("../settings.gd")
## The prefix of the messages between the game and the editor.
const CAPTURE := "townclock"
const _SECONDS_BETWEEN_REPORTS := 0.1

var _town: TownclockAutoload
var _seconds_since_report := 0.0
## Whether to serve as soon as a town is open.
var _is_wanted: bool = Settings.value("debug/serve_viewer")
var _port: int = Settings.value("debug/viewer_port")
var _has_capture := false


func _init(town: TownclockAutoload) -> void:
	_town = town
	# Levels must have moved their bodies first.
	process_priority = 1


func _ready() -> void:
	if _town != TownclockAutoload.find():
		_is_wanted = false
	elif EngineDebugger.is_active():
		_has_capture = true
		EngineDebugger.register_message_capture(CAPTURE, _hear_editor)
		EngineDebugger.send_message(CAPTURE + ":ready", [])
	_serve_if_wanted()


func _exit_tree() -> void:
	if _has_capture:
		_has_capture = false
		EngineDebugger.unregister_message_capture(CAPTURE)


func _process(delta: float) -> void:
	_serve_if_wanted()
	_seconds_since_report += delta
	if _seconds_since_report >= _SECONDS_BETWEEN_REPORTS and _town.viewer_port() != 0:
		_seconds_since_report = 0.0
		_report_bodies()


## It only takes note, since the game may be at a breakpoint in the middle of a call.
func _hear_editor(message: String, data: Array) -> bool:
	if message == "serve":
		_is_wanted = true
		_port = data[0]
	return message == "serve"


func _serve_if_wanted() -> void:
	if not _is_wanted or not _town.is_open():
		return
	_is_wanted = false
	var is_served := _town.viewer_port() != 0 or _town.serve_viewer(_port) != 0
	if _has_capture:
		var cause := "" if is_served else _town.last_error()
		EngineDebugger.send_message(CAPTURE + ":served", [_town.viewer_port(), cause])


## A steered puppet writes back, which tells the town by itself. The player and the bodies that walk do not.
func _report_bodies() -> void:
	var ids: PackedStringArray = []
	var worlds: PackedStringArray = []
	var positions: PackedVector3Array = []
	for level: TownclockLevel in get_tree().get_nodes_in_group(TownclockLevel.GROUP):
		var bodies := level._bodies()
		for id: String in bodies:
			ids.append(id)
			worlds.append(level.world_id())
			positions.append(bodies[id])
	_town._show_bodies(ids, worlds, positions)
