extends "support/town_case.gd"
## Scripts, played through GDScript's calls, give the command line's answers.

const Player := preload("support/script_player.gd")


func test_the_conformance_cases_give_the_same_answers_through_gdscript() -> void:
	var count := 0
	for town: String in DirAccess.get_directories_at(repository("conformance")):
		var folder := repository("conformance").path_join(town)
		count += _compare_all(folder, folder)
	check(count >= 4, "the cases are found")


func test_every_call_gives_the_same_answer_in_millbrook() -> void:
	equal(_compare_all(repository("examples/millbrook"), repository("godot/tests/data")), 1)


func test_millbrooks_scripts_give_the_same_answers() -> void:
	var town := repository("examples/millbrook")
	check(_compare_all(town, town.path_join("scripts")) > 0, "the scripts are found")


func _compare_all(town: String, folder: String) -> int:
	var scripts := Array(DirAccess.get_files_at(folder)).filter(
		func(file: String) -> bool: return file.ends_with(".jsonl")
	)
	for file: String in scripts:
		_compare(town, folder.path_join(file))
	return scripts.size()


func _compare(town: String, script: String) -> void:
	var answers := cli(["run", town, script])
	var player := Player.new()
	add_child(player)
	player.open(town.path_join("town.json"))
	var lines := FileAccess.get_file_as_string(script).split("\n")
	for index: int in lines.size():
		if lines[index].strip_edges().is_empty() or lines[index].strip_edges().begins_with("//"):
			continue
		var wanted: Dictionary = answers.pop_front()
		var found := player.answer(JSON.parse_string(lines[index]), errors)
		if not wanted.ok:
			check(not found.ok, "%s:%d is refused" % [script, index + 1])
			continue
		var difference := _difference(found, wanted, "")
		check(difference.is_empty(), "%s:%d: %s" % [script.get_file(), index + 1, difference])
	equal(answers, [])


## Typed GDScript has no null: where a script's answer has one, it has an empty value.
func _difference(found: Variant, wanted: Variant, path: String) -> String:
	if found is Vector3:
		var parts: Array = (wanted if wanted else []) + [0, 0, 0]
		if found.distance_to(Vector3(parts[0], parts[1], parts[2])) < 0.001:
			return ""
	elif wanted == null:
		if not found or (found is int and found == -1):
			return ""
	elif wanted is Dictionary and found is Dictionary:
		return _first_difference(found, wanted, wanted.merged(found).keys(), path)
	elif wanted is Array and typeof(found) >= TYPE_ARRAY and found.size() == wanted.size():
		return _first_difference(found, wanted, range(wanted.size()), path)
	elif absf(found - wanted) < 0.001 if wanted is float and found != null else is_same(found, wanted):
		return ""
	return "%s is %s, not %s" % [path, found, wanted]


func _first_difference(found: Variant, wanted: Variant, keys: Array, path: String) -> String:
	for key: Variant in keys:
		var difference := _difference(found.get(key), wanted.get(key), "%s/%s" % [path, key])
		if difference:
			return difference
	return ""
