extends "support/town_case.gd"
## Mods in the player's folder, over the demo's baked town.

const Settings := preload("res://addons/townclock/settings.gd")
const MODS := SCRATCH + "/mods"
const KIOSK := {"target": "worlds/town/places", "set": {"kiosk": [28, 21]}}


func before_each() -> void:
	super()
	Townclock.mod_search_folders = [MODS]


func test_named_mods_come_first_and_then_those_that_are_found_by_name() -> void:
	for id: String in ["c", "b", "d"]:
		_mod(id, {})
	_mod("a", {"needs": ["c"]})
	Townclock.mod_folders = [MODS + "/d/"]
	equal(_open(), {})
	equal(Array(Townclock.mods()), ["d", "b", "c", "a"])


func test_a_mod_patches_a_baked_world() -> void:
	var wall := {"target": "worlds/town", "cells": {"origin": [30, 21], "rows": ["#"]}}
	_mod("kiosk", {"patch": [KIOSK, wall, {"target": "portals/shop", "set": {"hours": "00:00-23:00"}}]})
	equal(_open(), {})
	equal([Townclock.can_stand("town/kiosk"), Townclock.can_stand("town/30,21")], [true, false])
	check(enter("town").scene_root().get_node("Places/shop_door").times().open, "the door has its hours")


func test_each_broken_mod_is_left_out_by_name_and_the_rest_load() -> void:
	_mod("good", {"patch": [KIOSK]})
	write(MODS + "/torn/mod.json", '{"id": "torn", "npcs": [')
	write(MODS + "/empty/readme.txt", "")
	_mod("needy", {"needs": ["torn"]})
	_mod("hen", {"needs": ["egg"]})
	_mod("egg", {"needs": ["hen"]})
	_mod("nosy", {"include": ["../good/mod.json"]})
	_mod("wrecker", {"patch": [{"target": "worlds/town/places/fountain", "remove": true}]})
	_mod("linked", {"include": ["more.json"]})
	write(SCRATCH + "/secret.json", "{}")
	var secret := ProjectSettings.globalize_path(SCRATCH + "/secret.json")
	DirAccess.open(MODS + "/linked").create_link(secret, "more.json")
	Townclock.mod_folders = [SCRATCH + "/lost"]
	var skipped := _open()
	equal([Array(Townclock.mods()), skipped.size()], [["good"], 9])
	var causes := {
		"torn": "torn/mod.json:1",
		"empty": "empty/mod.json",
		"lost": "lost/mod.json",
		"needy": "needs the mod `torn`",
		"nosy": "outside the mod's folder",
		"linked": "is a link that leads outside",
		"wrecker": "fountain",
	}
	for id: String in causes:
		contains(skipped.get(id, ""), causes[id])
	contains(skipped.hen + skipped.egg, "circle")


func test_a_save_keeps_what_a_mod_brought_while_the_mod_is_broken() -> void:
	var body := {"entities": [{"id": "cat", "at": "town/ford", "state": {"fed": 0}}]}
	_mod("cat", body)
	_open()
	Townclock.jump("2 10:00")
	Townclock.set_field("cat", "fed", 3)
	var saved := Townclock.save()
	write(MODS + "/cat/mod.json", "{")
	equal(_open().keys(), ["cat"])
	Townclock.load_save(saved)
	equal([Townclock.format_moment(Townclock.now()), Townclock.has_entity("cat")], ["2 10:00", false])
	saved = Townclock.save()
	_mod("cat", body)
	_open()
	Townclock.load_save(saved)
	equal(Townclock.field("cat", "fed"), 3.0)


func test_hot_reload_finds_a_new_mod_and_keeps_one_that_an_edit_breaks() -> void:
	_open()
	Townclock.jump("1 10:00")
	Townclock.hot_reload = true
	_mod("kiosk", {"patch": [KIOSK]})
	equal(await Townclock.reloaded, true)
	write(
		MODS + "/kiosk/mod.json", '{"id": "kiosk", "patch": [{"target": "worlds/nowhere", "remove": true}]}'
	)
	equal(await Townclock.reloaded, false)
	expect_error("mod `kiosk`")
	equal([Townclock.can_stand("town/kiosk"), Townclock.format_moment(Townclock.now())], [true, "1 10:00"])
	remove_folder(MODS + "/kiosk")
	equal(await Townclock.reloaded, true)
	equal(Array(Townclock.mods()), [])


func test_a_mod_cannot_bring_a_scene_unless_the_game_allows_it() -> void:
	_mod("cat", {"entities": [{"id": "cat", "at": "hut/bed", "meta": {"scene": MODS + "/cat/cat.tscn"}}]})
	ResourceSaver.save(pack(Marker2D.new()), MODS + "/cat/cat.tscn")
	_open()
	check(enter("hut").puppet("cat").body is not Marker2D, "it has the default scene")
	expect_error("allow_scenes")
	ProjectSettings.set_setting("townclock/mods/allow_scenes", true)
	check(enter("hut").puppet("cat").body is Marker2D, "it has its own")
	ProjectSettings.set_setting("townclock/mods/allow_scenes", null)


func test_the_settings_name_the_mods_and_an_export_has_only_the_projects() -> void:
	ProjectSettings.set_setting("townclock/mods/folders", PackedStringArray(["res://dlc", "user://own"]))
	ProjectSettings.set_setting("townclock/mods/search_folders", PackedStringArray([MODS]))
	var town := TownclockAutoload.new()
	equal([Array(town.mod_folders), Array(town.mod_search_folders)], [["res://dlc", "user://own"], [MODS]])
	Settings.give_mods(town, false)
	equal([Array(town.mod_folders), Array(town.mod_search_folders)], [["res://dlc"], []])
	town.free()
	for key: String in ["folders", "search_folders"]:
		ProjectSettings.set_setting("townclock/mods/" + key, null)


func test_the_manuals_menu_of_mods_plays_on_and_shows_errors() -> void:
	var menu := Node.new()
	menu.set_script(compiled("extends Node\n" + example("func use_mods")))
	var label: Label = add(menu, Label.new(), "Errors")
	add_child(menu)
	_mod("kiosk", {"patch": [KIOSK]})
	Townclock.mod_search_folders = []
	Townclock.jump("1 10:00")
	menu.call("use_mods", PackedStringArray([MODS + "/kiosk", MODS + "/lost"]))
	await frames()
	expect_error("mods/lost")
	contains(label.text, "mods/lost")
	equal([Townclock.can_stand("town/kiosk"), Townclock.format_moment(Townclock.now())], [true, "1 10:00"])


func _mod(id: String, body: Dictionary) -> void:
	write("%s/%s/mod.json" % [MODS, id], JSON.stringify(body.merged({"id": id})))


## Opens the town, and gives the text of each mod that is left out. Each must have been an error too.
func _open() -> Dictionary:
	check(Townclock.open(DEMO), "the town opens: " + Townclock.last_error())
	Townclock.deliver_events()
	var skipped := {}
	for mod: Dictionary in Townclock.skipped_mods():
		skipped[mod.folder.get_file()] = mod.text
		check(mod.issues[0] in Townclock.issues(), "its errors are among the town's issues")
	equal(errors.take().size(), skipped.size())
	return skipped
