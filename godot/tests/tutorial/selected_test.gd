extends "../support/case.gd"
## The tutorial's game, exported with only its two maps selected.


func test_the_pack_has_the_town_the_addon_and_the_puppets_scenes() -> void:
	check(not ResourceLoader.exists("res://cellar.tscn"), "what is not selected is left out")
	Townclock.jump("1 08:05")
	var street: Node = load("res://street.tscn").instantiate()
	add_child(street)
	var level := TownclockLevel.of_scene(street)
	check(level.puppet("mira").body.texture.get_width() > 0, "Mira has her scene, with its picture")
	check(level.puppet("ada").body is Marker2D, "Ada has hers, from the scene folder")
	check(level.puppet("bea") != null, "Bea has a stand-in")
	check(Townclock.can_stand("street/pump"), "the project's mod is in the pack")
	for setting: Dictionary in ProjectSettings.get_property_list():
		check("TownclockExport" not in setting.name, setting.name + " is not left in the project")
	street.free()
