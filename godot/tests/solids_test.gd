extends "support/mesh_case.gd"
## Chairs and beds. From 08:00 Odo goes to the place `well`, at a cell a minute.

const Steerer := preload("support/steerer.gd")


func test_a_place_on_a_wall_or_beyond_the_floor_needs_to_be_solid() -> void:
	var root := new_root(yard())
	var well: TownclockPlace2D = root.get_node("well")
	well.position = centre(8, 4)
	add(well, Marker2D.new(), "Pillow", {position = Vector2(32, -32)})
	contains(well._get_configuration_warnings()[0], "For a chair or a bed, turn on Solid")
	well.solid = true
	add(root, TownclockPlace2D.new(), "stool", {position = centre(4, 0), solid = true})
	bake_and_open(root, [])
	equal([length_of("8,0", "well"), where_is("well")], [4.0, Vector3(9, 3, 0)])
	equal([length_of("3,0", "stool"), length_of("3,0", "5,0")], [1.0, 4.0])
	add(root, TownclockDoor2D.new(), "door", {position = centre(1, 1), leads_to = "yard/0,0", solid = true})
	contains(errors_of(root), "cannot be Solid")


func test_a_scene_tile_brings_its_solid_place() -> void:
	var chair := Node2D.new()
	add(chair, TownclockPlace2D.new(), "chair", {solid = true})
	var source := TileSetScenesCollectionSource.new()
	var id := source.create_scene_tile(pack(chair))
	var root := new_root(yard())
	var layer: TileMapLayer = root.get_node("Walls")
	layer.tile_set = layer.tile_set.duplicate(true)
	layer.set_cell(Vector2i(3, 2), layer.tile_set.add_source(source), Vector2i.ZERO, id)
	bake_and_open(root, [])
	equal(length_of("0,2", "chair"), 3.0)


func test_on_a_mesh_a_solid_place_stays_where_it_is() -> void:
	var root := walled_yard()
	add_box(root, "Bed", Vector3(1, 0.6, 2), Vector3(-5, 0.3, 0))
	add(root, TownclockPlace3D.new(), "bed", {position = Vector3(-5, 0.6, 0), solid = true})
	await add_baked_region(root)
	bake_and_open(root, [])
	equal(where_is("bed"), Vector3(-5, 0.6, 0))
	about(length_of("west", "bed"), 7.3, 0.8)


func test_a_steered_body_gets_onto_a_chair_that_it_collides_with_and_off_again() -> void:
	for has_mesh: bool in [false, true]:
		var root := yard()
		var own: TownclockLevel2D = root.get_node("Level")
		var chair := centre(5, 2)
		root.get_node("Rock").position = chair
		root.get_node("well").position = chair
		root.get_node("well").solid = true
		if has_mesh:
			own.walkable = null
			own.blocked = []
			add_region_2d(root, Rect2(-10, -10, 300, 180), [Rect2(chair, Vector2.ZERO).grow(10.0)], 10.0)
		own.default_scene = _steerer()
		await begin(root)
		var body: CharacterBody2D = level.puppet("odo").body
		body.speed = 64.0
		Townclock.jump("1 08:00")
		await run_clock(9.0)
		await frames(5)
		near(body.global_position, chair)
		Townclock.interrupt("odo", "talk")
		await frames(5)
		near(body.global_position, chair)
		Townclock.release("odo", "talk")
		Townclock.advance("1 20:00")
		await run_clock(9.0)
		near(level.position_of(body), Vector3.ZERO, 0.1)
		equal(body.collision_mask, 5)


func test_a_3d_body_with_gravity_and_an_agent_gets_onto_a_bed() -> void:
	var root := walled_yard()
	add_box(root, "Bed", Vector3(1, 0.6, 2), Vector3(-5, 0.3, 0))
	add(root, TownclockPlace3D.new(), "bed", {position = Vector3(-5, 0.4, 0), solid = true})
	await add_baked_region(root)
	var body := CharacterBody3D.new()
	body.set_script(preload("support/steerer_3d.gd"))
	add(body, CollisionShape3D.new(), "Shape", {shape = CapsuleShape3D.new(), position = Vector3.UP})
	add(body, NavigationAgent3D.new(), "Agent", {target_desired_distance = 0.1})
	add(body, TownclockPuppet.new(), "Puppet", {movement = TownclockPuppet.Movement.STEERED})
	root.get_node("Level").default_scene = pack(body)
	var blocks := [{from = "08:00", at = "yard/bed"}, {from = "20:00", at = "yard/west"}]
	bake_and_open(root, [{id = "odo", speed = 1, schedules = [{id = "usual", blocks = blocks}]}])
	Townclock.jump("1 08:00")
	add_child(root)
	await frames()
	body = root.get_node("Level").puppet("odo").body
	await run_clock(9.0)
	near(body.global_position, Vector3(-5, 0.4, 0))
	Townclock.advance("1 20:00")
	await run_clock(9.0)
	near(body.global_position, Vector3(-5, 0, -6), 0.2)


func test_a_chair_can_be_built_in_play_on_a_grid_and_on_a_mesh() -> void:
	for has_mesh: bool in [false, true]:
		var root := yard()
		if has_mesh:
			root.get_node("Level").walkable = null
			root.get_node("Level").blocked.clear()
			add_region_2d(root, Rect2(0, 0, 288, 160), [Rect2(centre(0, 4), Vector2.ZERO).grow(10.0)])
		await begin(root)
		var chair := add_block(node("Rock"), "Chair", centre(4, 2) - centre(0, 4))
		add(chair, TownclockPlace2D.new(), "seat", {solid = true})
		update()
		var y := "2.5" if has_mesh else "2"
		about(length_of("1," + y, "seat"), 3.5 if has_mesh else 3.0)
		check(length_of("1," + y, "7," + y) > 6.05, "nobody walks through it")


func _steerer() -> PackedScene:
	var body: CharacterBody2D = Steerer.new()
	body.collision_mask = 5
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	add(body, CollisionShape2D.new(), "Shape", {shape = CircleShape2D.new()})
	add(body, TownclockPuppet.new(), "Puppet", {movement = TownclockPuppet.Movement.STEERED})
	return pack(body)
