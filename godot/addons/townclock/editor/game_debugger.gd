@tool
extends EditorDebuggerPlugin
## Talks to the games that the editor runs, through Godot's debugger.

## A game's autoload is there, and can be asked to serve.
signal game_ready
## [param port] is 0 if it cannot serve, for [param cause].
signal game_served(port: int, cause: String)

const ViewerLink := preload("../debug/viewer_link.gd")

## The sessions whose games have said that they are ready.
var _ready_sessions: Array[int] = []


## Asks the first running game to serve the viewer. Returns whether there is one.
func ask_to_serve(port: int) -> bool:
	for id: int in _ready_sessions:
		if get_session(id).is_active():
			get_session(id).send_message(ViewerLink.CAPTURE + ":serve", [port])
			return true
	return false


func _setup_session(session_id: int) -> void:
	get_session(session_id).stopped.connect(_forget.bind(session_id))


func _has_capture(capture: String) -> bool:
	return capture == ViewerLink.CAPTURE


func _capture(message: String, data: Array, session_id: int) -> bool:
	match message.get_slice(":", 1):
		"ready":
			_ready_sessions.append(session_id)
			game_ready.emit()
		"served":
			game_served.emit(data[0], data[1])
		_:
			return false
	return true


func _forget(session_id: int) -> void:
	_ready_sessions.erase(session_id)
