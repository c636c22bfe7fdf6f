extends "support/mesh_case.gd"
## Building in play on a mesh. In 2D it is 8 units by 4, with a carved rock at 4,3 and Odo's well at 8,0.


func test_a_body_closes_the_squares_under_it_and_comes_back_with_a_save() -> void:
	await begin(_field())
	Townclock.advance("1 08:01")
	node("Player").position = Vector2(4.1, 0.2) * 32.0
	add_block(node("Props"), "Crate", Vector2(4, 0) * 32.0)
	update()
	equal(open_at(["3.4,0", "3.6,0", "4,0.4", "4,0.6"]), [true, false, false, true])
	about(length_of("0,0", "well"), 2.0 * Vector2(3.5, 0.5).length() + 1.0)
	near(level.position_of(node("Player")), Vector3(4, 1, 0))
	equal(Townclock.overlay.GroundLines.new(level, Townclock).closed()[1], Vector3(112, -16, 0))
	var saved := Townclock.save()
	check(level.reset_world(), "it is reset")
	equal([Array(Townclock.patches()), length_of("0,0", "well")], [[], 8.0])
	Townclock.load_save(saved)
	await frames()
	equal([node("Props/Crate").position, open_at(["4,0"])], [Vector2(128, 0), [false]])


func test_clearing_a_rock_opens_its_hole_for_a_new_place() -> void:
	await begin(_field())
	check(length_of("2,3", "6,3") > 4.2, "the way is round the rock")
	node("Props/Rock").queue_free()
	add(level.scene_root(), TownclockPlace2D.new(), "camp", {position = Vector2(4, 3) * 32.0})
	update()
	equal([length_of("2,3", "6,3"), where_is("camp")], [4.0, Vector3(4, 3, 0)])


func test_a_barn_has_walls_and_a_door_that_stays_open_beside_them() -> void:
	await begin(_field())
	add_barn("barn1", 0, 0).position = Vector2(1.7, 2.49) * 32.0
	update()
	equal(open_at(["1.7,1.3", "barn1"]), [false, true])
	check(Townclock.route("yard/well", "barn1/stall").length > 6.0, "there is a way in")
	add(level.scene_root(), TownclockPlace2D.new(), "walled", {position = Vector2(2, 1) * 32.0})
	check(not level.update_world(), "a place under its wall is refused")
	expect_error("nobody could stand at `walled`")


func test_an_obstacle_that_the_mesh_was_not_baked_round_is_warned_of() -> void:
	var root := new_root(_field())
	warns_of(root, {})
	root.get_node("Props/Rock").position.x = 32.0
	warns_of(root, {"Props/Rock": "NPCs would walk through it"})


func test_in_3d_a_body_closes_only_its_own_floor_and_a_ladder_can_be_put_up() -> void:
	var root := _house()
	for height: float in [0.0, 3.0]:
		var mesh := flat_mesh(Rect2(0, 0, 8, 4), height)
		add(root, NavigationRegion3D.new(), "Floor%d" % height, {navigation_mesh = mesh})
	await begin(root)
	add_box(node("Props"), "Chest", Vector3(0.9, 1, 0.9), Vector3(4, 3.5, 1))
	add_box(node("Props"), "Rug", Vector3(2, 0.1, 2), Vector3(4, 0.05, 1))
	var ladder := {position = Vector3(1, 0, 1), end_position = Vector3(0, 3, 0)}
	add(level.scene_root(), NavigationLink3D.new(), "Ladder", ladder)
	update()
	equal([open_at(["4,3,1", "4,0,1", "5,3,1"]), length_of("1,0,1", "2,3,1")], [[false, true, true], 4.0])
	await enter_yard()
	equal(node("Props/Chest/Shape").shape.size, Vector3(0.9, 1, 0.9))
	node("Ladder").enabled = false
	update()
	equal([open_at(["4,3,1"]), length_of("1,0,1", "2,3,1")], [[false], -1.0])


func test_in_3d_a_boulder_that_godot_baked_round_can_be_cleared() -> void:
	var root := _house()
	add_box(root, "Floor", Vector3(20, 1, 20), Vector3(0, -0.5, 0))
	add_box(root.get_node("Props"), "Boulder", Vector3(2, 1.2, 2), Vector3(4.3, 0.6, 0))
	add_box(root, "Wall", Vector3(6, 3, 0.4), Vector3(4, 1.5, 2))
	await add_baked_region(root)
	await begin(root)
	check(length_of("0,0,0", "well") > 8.5, "the way is round the boulder")
	node("Props/Boulder").queue_free()
	update()
	equal([length_of("0,0,0", "well"), open_at(["4,0,2"])], [8.0, [false]])


func test_a_waypoint_in_mid_air_can_be_moved_and_freed() -> void:
	var root := _house()
	var mesh := {navigation_mesh = flat_mesh(Rect2(0, 0, 8, 4))}
	root.get_node("Level").navigation = add(root, NavigationRegion3D.new(), "Floor", mesh)
	var foot: TownclockWaypoint3D = add(root, TownclockWaypoint3D.new(), "foot", {position = Vector3.RIGHT})
	foot.links = [add(root, TownclockWaypoint3D.new(), "nest", {position = Vector3(1, 5, 0)})]
	await begin(root)
	node("nest").position.y = 7.0
	update()
	equal(length_of("well", "nest"), 14.0)
	node("nest").queue_free()
	update()
	equal([length_of("well", "1,5,0"), length_of("well", "foot")], [-1.0, 7.0])


func _field() -> Node:
	var root := Node2D.new()
	var obstacles: Array[Node] = [add(root, Node2D.new(), "Props")]
	add(root, TownclockLevel2D.new(), "Level", {world = "yard", obstacles = obstacles})
	add_block(obstacles[0], "Rock", Vector2(128, 96))
	add_region_2d(root, Rect2(-10, -10, 276, 148), [Rect2(118, 86, 20, 20)], 10.0)
	add(root, TownclockPlace2D.new(), "well", {position = Vector2(256, 0)})
	add_player(root, Vector2(32, 96))
	return root


func _house() -> Node:
	var root := Node3D.new()
	var obstacles: Array[Node] = [add(root, Node3D.new(), "Props")]
	add(root, TownclockLevel3D.new(), "Level", {world = "yard", obstacles = obstacles})
	add(root, TownclockPlace3D.new(), "well", {position = Vector3(8, 0, 0)})
	return root
