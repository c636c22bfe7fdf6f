@tool
extends Logger
## Keeps every error and warning that the engine reports, until a test takes them.

var _messages: PackedStringArray = []
var _lock := Mutex.new()


func take() -> PackedStringArray:
	_lock.lock()
	var taken := _messages
	_messages = []
	_lock.unlock()
	return taken


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_notifies_editor: bool,
	_type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	_lock.lock()
	_messages.append("%s %s (%s:%d)" % [code, rationale, file, line])
	_lock.unlock()
