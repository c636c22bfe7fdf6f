extends SceneTree
## Runs the tests in this folder, or in the files named:
## [code]godot --headless --fixed-fps 60 --script tests/run.gd -- [FILE] [FILTER][/code]

const Runner := preload("support/runner.gd")


func _initialize() -> void:
	await process_frame
	var arguments := Array(OS.get_cmdline_user_args())
	var files := arguments.filter(func(argument: String) -> bool: return argument.begins_with("res://"))
	var filter: String = "" if arguments.size() == files.size() else arguments[-1]
	if files.is_empty():
		for file: String in DirAccess.get_files_at("res://tests"):
			if file.ends_with("_test.gd"):
				files.append("res://tests/" + file)
	quit(mini(await Runner.run(root, files, filter), 1))
