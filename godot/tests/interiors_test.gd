extends "support/building_case.gd"
## Buildings whose insides come from one scene.


func test_barns_from_one_scene_are_worlds_of_their_own_that_npcs_walk_into() -> void:
	await begin()
	add_barn("Barn", 3, 2)
	add_barn("Barn", 6, 2)
	update()
	equal(Array(Townclock.worlds()), ["yard", "Barn", "Barn2"])
	equal(open_at(["3,1", "6,1", "Barn2", "Barn2_trough"]), [false, false, true, true])
	Townclock.set_override("odo", "quest", {at = "Barn2/stall"})
	Townclock.skip(30.0)
	equal([Townclock.status("odo").place, node("Barn2/Door").times().open], ["Barn2/stall", true])
	var inside := Townclock.instantiate_world("Barn2")
	add_child(inside)
	check(TownclockLevel.of_scene(inside).puppet("odo") != null, "he has a puppet in that copy")


func test_the_player_goes_into_each_barn_and_comes_out_at_its_door() -> void:
	await begin()
	add_barn("east", 6, 2)
	add_barn("west", 2, 2)
	update()
	for barn: Array in [["west", 2], ["east", 6]]:
		await walk_player([Vector2(barn[1], 3), Vector2(barn[1], 2)])
		await comes_to(barn[0])
		near(node("Player").position, centre(0, 0))
		await walk_player([Vector2(1, 0), Vector2(0, 0)])
		await comes_to("yard")
		near(node("Player").position, centre(barn[1], 2))


func test_demolishing_puts_everyone_out_and_forgets_what_was_built_inside() -> void:
	await begin()
	add_barn("barn", 3, 2)
	update()
	Townclock.set_override("odo", "quest", {at = "barn/stall"})
	Townclock.skip(30.0)
	var inside := Townclock.instantiate_world("barn")
	add_child(inside)
	inside.get_node("Player").free()
	inside.get_node("Ground").set_cell(Vector2i(4, 0), 0, Vector2i.ZERO)
	add(inside, TownclockPlace2D.new(), "loft", {position = centre(4, 0)})
	check(TownclockLevel.of_scene(inside).update_world(), "the barn is extended")
	check(Townclock.can_stand("barn/loft"), "it has a loft")
	TownclockLevel.of_scene(inside).carries_player = false
	var exits := []
	TownclockLevel.of_scene(inside).world_removed.connect(func(...exit: Array) -> void: exits.append(exit))
	node("barn").queue_free()
	update()
	await frames()
	equal([Array(Townclock.patches()), Array(Townclock.entities())], [[], ["odo"]])
	equal([exits, TownclockLevel.of_scene(inside).puppets()], [[["yard", Vector3(3, 2, 0)]], []])
	near(level.puppet("odo").body.position, centre(3, 2))


func test_a_player_whose_world_is_removed_is_carried_out_but_not_by_a_load() -> void:
	var root := yard()
	var barn: Node2D = load(BARN).instantiate()
	add(root, barn, "barn", {position = centre(2, 2)})
	await begin(root)
	await walk_player([Vector2(2, 2)])
	await comes_to("barn")
	var standing := Townclock.save()
	var demolition := {"patch": [{"target": "worlds/barn", "remove": true}]}
	Townclock.patch("fire", demolition)
	var burnt := Townclock.save()
	Townclock.load_save(standing)
	Townclock.load_save(burnt)
	await frames(4)
	equal(level.world_id(), "barn")
	Townclock.load_save(standing)
	Townclock.set_override("odo", "quest", {at = "barn/stall"})
	Townclock.skip(30.0)
	await frames()
	check(level.puppet("odo") != null, "the level sees its world again")
	Townclock.patch("fire", demolition)
	await comes_to("yard")
	near(node("Player").position, centre(2, 2))


func test_an_authored_barn_is_baked_and_can_be_moved_and_demolished() -> void:
	var root := yard()
	add(root, load(BARN).instantiate(), "barn", {position = centre(3, 2)})
	await begin(root)
	equal([Townclock.scene_of_world("barn"), Array(Townclock.patches())], [INSIDE, []])
	equal(TownclockBaker.new(WORLDS).scenes_with_interior(INSIDE), [YARD])
	node("barn").position = centre(5, 3)
	update()
	equal([open_at(["3,1", "5,2"]), Townclock.route("yard/5,3", "barn/stall").length], [[true, false], 4.0])
	node("barn").free()
	update()
	equal([Array(Townclock.worlds()), open_at(["3,1", "5,2"])], [["yard"], [true, true]])
	Townclock.new_game({})
	await frames()
	equal(node("barn/Door").world_beyond(), "barn")


func test_a_door_that_a_mod_walls_up_sets_only_its_own_barn_aside() -> void:
	await begin()
	add_barn("east", 6, 2)
	add_barn("west", 2, 2)
	update()
	var saved := Townclock.save()
	var wall := {target = "worlds/yard", cells = {origin = [6, 2], rows = ["#"]}}
	write(SCRATCH + "/wall/mod.json", JSON.stringify({id = "wall", patch = [wall]}))
	Townclock.new_game({})
	Townclock.mod_folders = [SCRATCH + "/wall"]
	Townclock.reload()
	Townclock.load_save(saved)
	await frames()
	equal(Array(Townclock.worlds()), ["yard", "west"])
	node("east").position = centre(5, 3)
	update()
	equal(Array(Townclock.worlds()), ["yard", "west", "east"])
	Townclock.mod_folders = []


func test_a_door_that_was_built_in_play_gains_an_interior_and_loses_it() -> void:
	await begin()
	var door: TownclockDoor2D = add(
		level.scene_root(), TownclockDoor2D.new(), "hatch", {position = centre(2, 2), leads_to = "yard/well"}
	)
	add(level.scene_root(), TownclockPlace2D.new(), "bench", {position = centre(3, 3)})
	update()
	door.leads_to = ""
	door.interior = load(INSIDE)
	update()
	equal(Array(Townclock.worlds()), ["yard", "hatch"])
	door.interior = null
	door.leads_to = "yard/well"
	update()
	equal([Array(Townclock.worlds()), Townclock.route("yard/hatch", "yard/well").length], [["yard"], 1.0])


func test_a_barn_that_a_schedule_needs_is_not_demolished() -> void:
	await begin()
	add_barn("barn", 3, 2).get_node("Door").hours = "06:00-20:00"
	update()
	var schedule := {id = "milking", blocks = [{from = "06:00", to = "07:00", at = "barn/stall"}]}
	Townclock.patch("job", {"patch": [{"target": "npcs/odo/schedules", "add": schedule}]})
	node("barn").queue_free()
	check(not level.update_world(), "it is refused")
	expect_error("barn")
	await frames()
	equal([node("barn/Door").notice(), open_at(["3,1"])], ["Closed until 06:00", [false]])


func test_a_barn_does_not_take_over_a_place_that_the_scene_does_not_have() -> void:
	await begin()
	Townclock.patch("pond", {"patch": [{"target": "worlds/yard/places", "set": {"pond": [4, 0]}}]})
	add_barn("pond", 3, 2)
	check(not level.update_world(), "it is refused")
	expect_error("already has a place `pond`")
	equal(Array(Townclock.worlds()), ["yard"])


func test_a_saved_barn_does_not_move_a_place_that_the_town_has_gained_since() -> void:
	await begin()
	add_barn("pond", 3, 2)
	update()
	var saved := Townclock.save()
	get_tree().unload_current_scene()
	var later := yard()
	add(later, TownclockPlace2D.new(), "pond_trough", {position = centre(6, 0)})
	await begin(later)
	contains(str(Townclock.load_save(saved)), "carried")
	equal(Townclock.spots("yard/pond_trough")[0].position, Vector3(6, 0, 0))


func test_a_barn_whose_scene_has_gone_is_not_undone_unless_the_game_says_so() -> void:
	await begin()
	add_barn("barn", 3, 2)
	update()
	get_tree().unload_current_scene()
	DirAccess.remove_absolute(BARN)
	await enter_yard()
	expect_error("barn.tscn")
	post(6, 4)
	check(not level.update_world(), "it is refused")
	expect_error("barn.tscn")
	equal([Array(Townclock.worlds()), open_at(["3,1", "6,4"])], [["yard", "barn"], [false, true]])
	check(level.update_world(true), "the game gives the barn up")
	equal([Array(Townclock.worlds()), open_at(["3,1"])], [["yard"], [true]])


func test_a_copy_follows_its_changed_scene_at_the_next_update() -> void:
	await begin()
	add_barn("barn", 3, 2)
	update()
	var inside: Node = load(INSIDE).instantiate()
	add(inside, TownclockPlace2D.new(), "loft", {position = centre(1, 0)})
	get_tree().unload_current_scene()
	await frames()
	save_scene(inside, INSIDE)
	await enter_yard()
	update()
	check(Townclock.can_stand("barn/loft"), "the barn has the new place")


func test_an_interior_that_is_no_template_is_refused() -> void:
	await begin()
	add_barn("barn", 3, 2).get_node("Door").interior = load(BARN)
	check(not level.update_world(), "it is refused")
	expect_error("Is Template")
	equal(node("barn"), null)


func test_the_manuals_examples_build_and_demolish() -> void:
	var code := (
		"extends Node2D\nvar barn_scene: PackedScene\n" + example("func put_up") + example("func build_barn")
	)
	write(SCRATCH + "/farm.gd", code)
	var root := yard()
	root.set_script(load(SCRATCH + "/farm.gd"))
	await begin(root)
	var farm: Variant = level.scene_root()
	farm.barn_scene = load(BARN)
	farm.put_up_fence(Vector2i(4, 0))
	farm.clear_rock(node("Rock"))
	farm.build_barn(centre(3, 2))
	Townclock.jump("1 07:00")
	equal(open_at(["4,0", "0,4", "Barn", "Barn_trough"]), [false, true, true, true])
	equal(Townclock.status("odo").place, "Barn/stall")
	farm.build_barn(centre(6, 2))
	farm.demolish_barn("Barn2")
	farm.demolish_barn("Barn")
	equal(Townclock.status("odo").world, "yard")
	equal(Array(Townclock.patches()), ["cells of yard", "scene of yard"])
