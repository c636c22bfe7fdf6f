@tool
extends RefCounted
## Runs files of tests, with a line for each test that [code]cargo xtask test godot[/code] counts.
##
## A test fails if a check does, if it makes none, or if the engine reports what it did not expect.

const Case := preload("case.gd")
const Errors := preload("errors.gd")


## Runs the tests that have [param filter] in their names, and returns how many failed.
static func run(parent: Node, files: Array, filter: String = "") -> int:
	var errors := Errors.new()
	OS.add_logger(errors)
	print("tests begin")
	var failed := 0
	for file: String in files:
		var script: GDScript = load(file)
		if script == null or not script.can_instantiate():
			failed += _report(file, errors.take() + PackedStringArray(["it does not compile"]))
			continue
		for method: Dictionary in script.get_script_method_list():
			var title := (
				"%s: %s" % [file.get_file().trim_suffix("_test.gd"), method.name.trim_prefix("test_")]
			)
			if method.name.begins_with("test_") and (filter.is_empty() or filter in title):
				failed += _report(title, await _run_one(parent, script.new(), method.name, errors))
	print("tests end")
	OS.remove_logger(errors)
	return failed


static func _run_one(parent: Node, case: Case, method: String, errors: Errors) -> PackedStringArray:
	case.errors = errors
	parent.add_child(case)
	await case.before_each()
	await case.call(method)
	var failures := case.failures
	if case.checks == 0:
		failures.append("it checks nothing")
	case.queue_free()
	for _each: int in 2:
		await parent.get_tree().process_frame
	return failures + errors.take()


static func _report(title: String, failures: PackedStringArray) -> int:
	print("test %s ... %s" % [title, "FAILED" if failures else "ok"])
	for failure: String in failures.slice(0, 10):
		print("  because ", failure.replace("\n", " "))
	return 1 if failures else 0
