@tool
extends Button
## The dock's View Game button. It runs the game if need be, and opens the viewer on it.

## What is lacking, in a sentence or two. It is empty when nothing is any more.
signal failed(cause: String)

const Settings := preload("../settings.gd")
const GameDebugger := preload("game_debugger.gd")
## It is among the editor's settings, since the path differs from one machine to the next.
const COMMAND_SETTING := "townclock/viewer/command"
const _MILLIS_FOR_A_GAME := 30_000

var debugger := GameDebugger.new()
## It is given the page's address.
var open_page: Callable = OS.shell_open

## As [method OS.execute_with_pipe] gives it. It outlives each game, so that its page can show the next.
var _viewer := {}
var _viewer_port := 0
var _printed := ""
var _url := ""
var _is_page_wanted := false
## When to give up waiting for the game's answer, or 0.
var _deadline := 0


func _init() -> void:
	text = "View Game"
	tooltip_text = "Watch the running game's town in your browser. It runs the game first if need be."
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(COMMAND_SETTING):
		settings.set_setting(COMMAND_SETTING, "")
	settings.set_initial_value(COMMAND_SETTING, "", false)
	settings.add_property_info({name = COMMAND_SETTING, type = TYPE_STRING, hint = PROPERTY_HINT_GLOBAL_FILE})
	debugger.game_ready.connect(_on_game_ready)
	debugger.game_served.connect(_on_game_served)


func _pressed() -> void:
	failed.emit("")
	if _command().is_empty():
		_fail(
			(
				"View Game needs the `townclock` command. Put it on PATH, or name it in Editor Settings under %s."
				% COMMAND_SETTING
			)
		)
		return
	_is_page_wanted = true
	_deadline = Time.get_ticks_msec() + _MILLIS_FOR_A_GAME
	if debugger.ask_to_serve(Settings.value("debug/viewer_port")) or EditorInterface.is_playing_scene():
		return
	if ProjectSettings.get_setting("application/run/main_scene"):
		EditorInterface.play_main_scene()
	elif EditorInterface.get_edited_scene_root():
		EditorInterface.play_current_scene()
	else:
		_fail("There is no game to run. Set a main scene, or open one.")


func _process(_delta: float) -> void:
	if _deadline != 0 and not EditorInterface.is_playing_scene():
		_fail("The game has not started. Mend any errors that are listed here or in the Output panel.")
	elif _deadline != 0 and Time.get_ticks_msec() > _deadline:
		_deadline = 0
		(
			failed
			. emit(
				"The game has not answered yet. It needs the Townclock autoload, a town that opens, and no breakpoint."
			)
		)
	if _viewer:
		_read_viewer()


func stop_viewer() -> void:
	if _viewer and OS.is_process_running(_viewer.pid):
		OS.kill(_viewer.pid)
	_viewer = {}
	_url = ""


## Each game that is run while the viewer is there serves it too.
func _on_game_ready() -> void:
	if _is_page_wanted or _viewer:
		debugger.ask_to_serve(Settings.value("debug/viewer_port"))


func _on_game_served(port: int, cause: String) -> void:
	_deadline = 0
	if not _is_page_wanted and not _viewer:
		return
	if port == 0:
		_fail("The game %s. The port is the project setting townclock/debug/viewer_port." % cause)
		return
	failed.emit("")
	if _viewer and port == _viewer_port:
		return
	stop_viewer()
	_is_page_wanted = true
	_viewer_port = port
	_printed = ""
	_viewer = OS.execute_with_pipe(_command(), ["view", "--attach", str(port), "--no-open", "--json"], false)
	if not _viewer:
		_fail("`%s` cannot be started." % _command())


func _read_viewer() -> void:
	var is_running := OS.is_process_running(_viewer.pid)
	_printed += _viewer.stdio.get_buffer(4096).get_string_from_utf8()
	# Its notes are on the page too, but a pipe that filled up would stop it.
	_viewer.stderr.get_buffer(4096)
	var json := JSON.new()
	var answer: Dictionary = json.data if json.parse(_printed) == OK and json.data is Dictionary else {}
	_url = answer.get("url", "")
	if not is_running:
		if _url.is_empty():
			_fail(
				(
					"`%s` did not start the viewer: %s. Is it of the addon's version?"
					% [_command(), answer.get("error", "it gave no cause")]
				)
			)
		stop_viewer()
	elif _url and _is_page_wanted and _deadline == 0:
		_is_page_wanted = false
		open_page.call(_url)


func _fail(cause: String) -> void:
	_is_page_wanted = false
	_deadline = 0
	failed.emit(cause)


## The path of the command line, or an empty string. A desktop's PATH may lack Cargo's folder.
func _command() -> String:
	var named: String = EditorInterface.get_editor_settings().get_setting(COMMAND_SETTING)
	if named:
		return named if FileAccess.file_exists(named) else ""
	var is_windows := OS.get_name() == "Windows"
	var folders := OS.get_environment("PATH").split(";" if is_windows else ":", false)
	folders.append(OS.get_environment("USERPROFILE" if is_windows else "HOME").path_join(".cargo/bin"))
	for folder: String in folders:
		var path := folder.path_join("townclock.exe" if is_windows else "townclock")
		if FileAccess.file_exists(path):
			return path
	return ""
