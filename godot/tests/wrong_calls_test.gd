extends "support/town_case.gd"
## A wrong call gives an error that names the cause, changes nothing, and never crashes.

## A method, its arguments, and what its error must say.
const CALLS: Array[Array] = [
	["status", ["mirra"], "did you mean `mira`?"],
	["day", ["kite"], "kite"],
	["advance", ["1 00:30"], "1 00:30"],
	["advance", [9223372036854775807], "1000000"],
	["advance", [1.5], "not float"],
	["jump", ["teatime"], "teatime"],
	["skip", [NAN], "not a number of minutes"],
	["skip", [1e300], "not a number of minutes"],
	["prepare", [-1.0], "not a number of milliseconds"],
	["prepare", [NAN], "not a number of milliseconds"],
	["sleep_until", ["6 o'clock"], "o'clock"],
	["date", [-5], "before day 1"],
	["patch", ["p", {"patch": [{"target": "worlds/twon", "remove": true}]}], "did you mean `town`?"],
	["unpatch", ["fence"], "fence"],
	["instantiate_world", ["archive"], "has no scene"],
	["set_fact", ["wether", "rain"], "did you mean `weather`?"],
	["set_fact", ["weather", "snow"], "snow"],
	["set_fact", ["bridge_out", Vector2.ONE], "not Vector2"],
	["set_facts", [{"bridge_out": true, "weather": null}], "`weather` holds"],
	["set_field", ["mira", "hearts", INF], "hearts"],
	["set_override", ["mira", "job", {"at": "town/ford"}], "unknown source `job`"],
	["set_override", ["mira", "quest", {"att": "town/ford"}], "att"],
	["set_override", ["mira", "quest", {"at": "town/ford", "until": "1 00:10"}], "1 00:10"],
	["bind", ["mira", "bed", "town/41,20"], "nobody can stand"],
	["interrupt", ["nobody"], "nobody"],
	["release", ["mira", "chat"], "`mira` is not interrupted"],
	["route", ["town/ford", "moon/crater"], "unknown world `moon`"],
	["observe", ["eye", "town", Vector3(NAN, 0, 0), 3.0], "not a coordinate"],
	["unobserve", ["eye"], "unknown observer `eye`"],
	["create", [{"id": "mira"}], "is taken"],
	["give", ["chest", "charter"], "chest"],
	["place", ["kite", "town/1e99,0"], "coordinates run from"],
	["load_save", [[1, 2, 3]], "save"],
	["restore", [null], "the snapshot is null"],
	["new_game", [{"sead": 1}], "unknown option `sead`"],
	["new_game", [{"start_at": 1.5}], "not float"],
	["stop_recording", [], "nothing is being recorded"],
]
const ODD_VALUES := {
	TYPE_STRING: ["", "mira", "town/ford", "town", "quest", "1 99:99", "@", "é/☃,1", "town/-1,99999999999"],
	TYPE_INT: [0, -1, 9223372036854775807, -9223372036854775807],
	TYPE_FLOAT: [0.0, -1.0, NAN, INF],
	TYPE_BOOL: [true, false],
	TYPE_VECTOR3: [Vector3.ZERO, Vector3.INF],
	TYPE_DICTIONARY: [{}, {1: 2}, {"at": [null]}, {"facts": 3, "from": -1}, {"blocks": [{}]}],
	TYPE_PACKED_STRING_ARRAY: [[], [""], ["res://", "..", "user://nowhere/"]],
	TYPE_PACKED_BYTE_ARRAY: [[], [0, 255]],
	TYPE_PACKED_VECTOR3_ARRAY: [[], [Vector3.ZERO], [Vector3.INF, Vector3.ZERO]],
	TYPE_OBJECT: [null],
	TYPE_NIL: [null, "", -1, NAN, [], 9223372036854775807],
}


func test_each_names_its_cause_and_changes_nothing() -> void:
	Townclock.advance("1 01:00")
	var before := Townclock.state_hash()
	for wrong: Array in CALLS:
		check(not Townclock.callv(wrong[0], wrong[1]), "%s gives an empty answer" % [wrong])
		expect_error(wrong[2])
		equal(Townclock.state_hash(), before)


func test_no_method_panics_at_odd_arguments_with_or_without_a_town() -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	for is_open: bool in [false, true]:
		var town := TownclockTown.new()
		for method: Dictionary in ClassDB.class_get_method_list("TownclockTown", true):
			# An odd one that its setter took would be an error in every later `open`.
			town.start_at = ""
			if is_open:
				town.open(DEMO)
			for _each: int in 12 if method.args else 1:
				var arguments: Array = []
				for argument: Dictionary in method.args:
					var choices: Array = ODD_VALUES[argument.type]
					arguments.append(choices[dice.randi() % choices.size()])
				town.callv(method.name, arguments)
			for message: String in errors.take():
				contains(message, "Townclock.%s: " % method.name)
		town.free()


func test_an_argument_of_the_wrong_type_is_the_engines_own_error() -> void:
	Townclock.callv("status", [Vector2.ONE])
	check(not errors.take().is_empty(), "there is an error")
	equal(Townclock.status("mira").name, "Mira Kettle")


func test_a_string_name_or_a_typed_dictionary_is_no_wrong_call() -> void:
	var name_of_a_node: Variant = &"mira"
	var typed: Dictionary[StringName, bool] = {&"bridge_out": true}
	equal(Townclock.status(name_of_a_node).name, "Mira Kettle")
	check(Townclock.set_facts(typed) and Townclock.fact(&"bridge_out"), "the fact is set")


func test_a_refused_interruption_is_not_an_error() -> void:
	check(not Townclock.interrupt("mira", "talk", 0), "she sleeps on")
	contains(Townclock.last_error(), "priority")


func test_a_town_that_cannot_be_read_lists_its_issues_and_leaves_the_running_one() -> void:
	write(SCRATCH + "/town.json", '{"format": 1,\n "speed": "fast"}')
	check(not Townclock.open(SCRATCH + "/town.json"), "it is refused")
	var issue := Townclock.issues()[0]
	equal([issue.code, issue.line, issue.field], ["bad-value", 2, "speed"])
	equal(Townclock.npcs().size(), 13)
