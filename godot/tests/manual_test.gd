extends "support/town_case.gd"
## The manual's examples work, and its tables name only what there is.

## What the first example takes for granted.
const GAME := """
extends Node
var file := FileAccess.open("user://manual.save", FileAccess.WRITE)
var health := 10
var talks := 0
func show_dialogue(_pool: String) -> void:
	talks += 1
	await get_tree().process_frame
func play() -> void:
"""

var _page := FileAccess.get_file_as_string(repository("docs/godot.md"))


func test_the_example_of_calls_talks_sends_drops_and_saves() -> void:
	var game := Node2D.new()
	game.set_script(compiled(GAME + example("# A talk").indent("\t")))
	var properties := {world = "town", walkable = add_layer(game, "Ground", Rect2i(0, 0, 8, 8))}
	add(game, TownclockLevel2D.new(), "Level", properties)
	add(game, Node2D.new(), "Player", {position = Vector2(112, 144)}).add_to_group("townclock_player")
	Townclock.jump("1 15:00")
	add_child(game)
	await game.call("play")
	equal([game.get("talks"), Townclock.status("mira").place], [1, "town/ford"])
	near(Townclock.position_in("locket", "town"), Vector3(3, 4, 0))
	check(game.get("file").get_position() > Townclock.save().size(), "the save is in the file")


func test_the_example_of_a_shut_door_shows_its_notice() -> void:
	var game := Node2D.new()
	game.set_script(compiled("extends Node2D\n" + example("func _ready")))
	var level: TownclockLevel = add(game, TownclockLevel2D.new(), "Level", {world = "town"})
	level.set("walkable", add_layer(game, "Ground", Rect2i(0, 0, 8, 8)))
	var board: Label = add(game, Label.new(), "Sign")
	add_child(game)
	level.door_refused.emit(null, null, "Closed until 09:00")
	equal(board.text, "Closed until 09:00")


func test_the_example_of_a_talk_frees_her_after_a_save_in_mid_talk() -> void:
	var game := Node.new()
	var talk := example("# A talk").get_slice("\n\n", 0)
	game.set_script(compiled(GAME + talk.indent("\t")))
	Townclock.jump("1 15:00")
	add(enter("town").scene_root(), Node2D.new(), "Player").add_to_group("townclock_player")
	add_child(game)
	game.call("play")
	var saved := Townclock.save()
	equal(Townclock.status("mira").state, "interrupted")
	await frames()
	Townclock.load_save(saved)
	check(Townclock.status("mira").state != "interrupted", "she goes on with her day")


func test_the_example_of_holds_that_last_outlives_a_load() -> void:
	var game := Node.new()
	game.set_script(compiled(GAME + example("# Stunned").indent("\t")))
	add_child(game)
	Townclock.jump("1 15:00")
	game.call("play")
	Townclock.load_save(Townclock.save())
	equal([Array(Townclock.holds("mira")), Array(Townclock.holds("bram"))], [["stunned"], ["jail"]])


func test_the_table_of_calls_names_the_autoloads_members() -> void:
	var table := _page.get_slice("| To | Call |", 1).get_slice("\n\n", 0)
	var names := RegEx.create_from_string("[ ,]`([a-z_]+)[(`]").search_all(table)
	check(names.size() > 40, "the names are found")
	for found: RegExMatch in names:
		var member := found.get_string(1)
		check(Townclock.has_method(member) or member in Townclock, "the autoload has " + member)


func test_speed_is_a_pace_and_a_date_has_the_time_for_the_sun() -> void:
	open_lane({speed = 3})
	equal([Townclock.speed(), Townclock.speed("odo")], [3.0, 1.0])
	var date := Townclock.date(Townclock.parse_moment("2 01:02:03"))
	equal([date.hour, date.minute, date.millis_since_midnight], [1, 2, 3_723_000])
