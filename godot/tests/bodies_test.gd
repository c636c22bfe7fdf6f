extends "support/town_case.gd"
## Puppets that a script or physics moves.

const Steerer := preload("support/steerer.gd")


func test_a_steered_puppet_drifts_while_held_up_and_catches_up() -> void:
	open_lane()
	var body: Node = Steerer.new()
	add(body, TownclockPuppet.new(), "Puppet", {movement = TownclockPuppet.Movement.STEERED})
	add(body, NavigationAgent2D.new(), "Agent")
	var level := lane_scene({default_scene = pack(body)})
	add_child(level.scene_root())
	var puppet := level.puppet("odo")
	Townclock.jump("1 08:00")
	await run_clock(5.0)
	await until(func() -> bool: return Townclock.drift("odo") == Vector3(-5, 0, 0), "he is five cells behind")
	near(puppet.body.get_node("Agent").target_position, Vector2(5.5 * 32, 16))
	puppet.body.speed = 2000.0
	await until(func() -> bool: return Townclock.drift("odo").length() < 0.01, "he catches up")
	puppet.body.speed = 0.0
	await run_clock(5.0)
	check(puppet.resync(), "he replans")
	near(Townclock.status("odo").position, Vector3(5, 0, 0))
	Townclock.jump("1 12:00")
	await frames()
	near(puppet.body.position, Vector2(39.5 * 32, 16))


func test_a_steered_body_follows_its_npc_through_a_door_within_its_world() -> void:
	open_lane({portals = [{from = "lane/2,0", to = "lane/30,0"}]})
	var body: Node = Steerer.new()
	add(body, TownclockPuppet.new(), "Puppet", {movement = TownclockPuppet.Movement.STEERED})
	var level := lane_scene({default_scene = pack(body)})
	Townclock.jump("1 08:00")
	add_child(level.scene_root())
	level.puppet("odo").body.speed = 64.0
	await run_clock(4.0)
	near(level.position_of(level.puppet("odo").body), Vector3(31, 0, 0), 0.1)


func test_a_dropped_rigid_body_writes_its_position_back_and_is_found_there() -> void:
	Townclock.place("locket", "mine/0,2,-6")
	var level := enter("mine")
	await until(func() -> bool: return Townclock.status("locket").position.y < 0.5, "it falls to the floor")
	var rest: Vector3 = level.puppet("locket").body.position
	level.scene_root().free()
	near(enter("mine").puppet("locket").body.position, rest)


func test_a_rigid_body_that_is_picked_up_or_placed_does_not_write_back_over_that() -> void:
	var kite := enter("town").puppet("kite")
	kite.body.linear_velocity = Vector2(300, 0)
	Townclock.place("kite", "town/5,20")
	await until(func() -> bool: return kite.body.position.y > 300.0, "the body follows")
	Townclock.give("kite", "pip")
	kite.body.position.x += 20.0
	kite.write_back()
	await frames()
	equal(Townclock.status("kite").in_inventory_of, "pip")


func test_a_rolling_body_goes_where_it_is_placed_and_rests_where_it_is_loaded() -> void:
	open_lane({entities = [{id = "ball", at = "lane/2,0"}]})
	var saved := Townclock.save()
	for ball: Node in [RigidBody2D.new(), RigidBody3D.new()]:
		ball.gravity_scale = 0.0
		var is_flat := ball is RigidBody2D
		var level: TownclockLevel = (
			lane_scene() if is_flat else add(Node3D.new(), TownclockLevel3D.new(), "Level", {world = "lane"})
		)
		level.default_scene = pack(ball)
		add_child(level.scene_root())
		var body := level.puppet("ball").body
		body.linear_velocity = Vector2(32, 0) if is_flat else Vector3.RIGHT
		await frames(10)
		Townclock.place("ball", "lane/20,0")
		await frames(10)
		near(Townclock.status("ball").position, Vector3(20, 0, 0), 0.5)
		Townclock.load_save(saved)
		await frames(10)
		near(Townclock.status("ball").position, Vector3(2, 0, 0))
		near(level.position_of(body), Vector3(2, 0, 0))
		level.scene_root().free()
