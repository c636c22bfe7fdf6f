@tool
extends EditorPlugin
## Runs the editor's tests once it has started, and then closes it.

const Runner := preload("../support/runner.gd")

var _idle_frames := 0


## The first scan reloads scripts, which would cancel an await, so this counts frames until it is over.
func _process(_delta: float) -> void:
	_idle_frames = 0 if EditorInterface.get_resource_filesystem().is_scanning() else _idle_frames + 1
	if _idle_frames < 120:
		return
	set_process(false)
	var failed: int = await Runner.run(self, ["res://tests/tutorial/editor_test.gd"])
	get_tree().quit(mini(failed, 1))
