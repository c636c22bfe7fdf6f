extends "../support/case.gd"
## The game that the tutorial makes.


func test_mira_walks_from_the_oven_to_the_well_and_back() -> void:
	get_tree().change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))
	await until(_is_at.bind("oven"), "she starts at the oven")
	await until(_is_at.bind("well"), "she gets to the well")
	await until(_is_at.bind("oven"), "she is back at the oven")
	get_tree().unload_current_scene()


func _is_at(place: String) -> bool:
	var scene := get_tree().current_scene
	if scene == null or not scene.has_node(place) or not scene.has_node("mira"):
		return false
	return scene.get_node("mira").position.is_equal_approx(scene.get_node(place).position)
