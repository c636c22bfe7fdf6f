extends "support/bake_case.gd"
## Doors that keep hours, and carry the player.

const BAKED_WORLDS := "townclock/town/baked_worlds"

var _notices: Array[String] = []


func before_each() -> void:
	super()
	_notices = []
	var usual: Variant = ProjectSettings.get_setting(BAKED_WORLDS)
	ProjectSettings.set_setting(BAKED_WORLDS, WORLDS)
	tree_exiting.connect(ProjectSettings.set_setting.bind(BAKED_WORLDS, usual))


func test_the_inspectors_timetable_is_baked() -> void:
	var door := {hours = "09:00-17:00 when busy", locks_in = true, departures = "10:00, 12:00", minutes = 2.5}
	var baked: Dictionary = bake(new_root(_room("yard", door.merged({leads_to = "shop/Door"})))).portals[0]
	for property: String in door:
		equal(baked[property], door[property])


func test_a_shut_door_says_until_when_and_then_carries_the_player_who_waits() -> void:
	await _begin({hours = "09:00-17:00"})
	await _walk_to_door()
	equal([_notices, _level().world_id()], [["Closed until 09:00"], "yard"])

	Townclock.advance("1 09:00")
	await _comes_to("shop")
	near(_level().position_of(_player()), Vector3(3, 0, 0))

	# The door that she came out of takes her back only once she has left it.
	await _walk_to_door()
	await _comes_to("yard")
	get_tree().unload_current_scene()


func test_a_ferry_takes_the_player_as_it_leaves_and_its_minutes_pass() -> void:
	await _begin({departures = "08:00", minutes = 20.0})
	await _walk_to_door()
	equal(_notices, ["Next departure: 08:00"])
	Townclock.advance("1 08:00:01")
	await _comes_to("shop")
	equal(Townclock.date(Townclock.now()).time, "08:20")
	get_tree().unload_current_scene()


func test_a_ferry_that_left_during_a_sleep_is_missed() -> void:
	await _begin({departures = "08:00, 12:00", minutes = 20.0})
	await _walk_to_door()
	Townclock.sleep_until("09:00")
	await frames(4)
	equal([_notices, _level().world_id()], [["Next departure: 08:00", "Next departure: 12:00"], "yard"])
	get_tree().unload_current_scene()


func test_a_player_who_is_put_at_a_shut_door_waits_there() -> void:
	await _begin({hours = "09:00-17:00"})
	await frames()
	_player().position.x = 112.0
	await frames()
	equal(_notices, ["Closed until 09:00"])
	Townclock.advance("1 09:00")
	await _comes_to("shop")
	get_tree().unload_current_scene()


func test_a_capsule_uses_a_door_with_its_feet() -> void:
	var root := Node3D.new()
	add(root, TownclockLevel3D.new(), "Level", {world = "cave"})
	var far := add(root, TownclockWaypoint3D.new(), "Far", {position = Vector3(9, 0, 0)})
	var door := add(root, TownclockDoor3D.new(), "Door", {leads_to = "cave/Far"})
	add(root, TownclockWaypoint3D.new(), "Near", {position = Vector3(1, 0, 0)})
	var body: Node3D = add(root, CharacterBody3D.new(), "Player", {position = Vector3(1, 1, 0)})
	add(body, CollisionShape3D.new(), "Shape", {shape = CapsuleShape3D.new()})
	body.add_to_group("townclock_player")
	bake_and_open(root, [])
	add_child(root)
	await frames()
	body.position.x = door.position.x
	await frames()
	near(body.position, far.position + Vector3.UP)


func test_the_players_entity_has_the_key() -> void:
	await _begin({condition = '{"tag": "key"}'})
	await _walk_to_door()
	equal(_notices, ["Closed"])
	_level().carries_player = false
	var entered: Array[String] = []
	_level().door_entered.connect(func(door: Node, _body: Node) -> void: entered.append(door.scene_beyond()))
	Townclock.create({id = "player", tags = ["key"]})
	await frames(4)
	equal([entered, _level().world_id()], [[SCRATCH + "/shop.tscn"], "yard"])
	get_tree().unload_current_scene()


## A row of four cells, with the player in the first and a door in the last.
func _room(world: String, door: Dictionary) -> Node2D:
	var root := Node2D.new()
	var ground := add_layer(root, "Ground", Rect2i(0, 0, 4, 1))
	add(root, TownclockLevel2D.new(), "Level", {world = world, walkable = ground})
	add(root, TownclockDoor2D.new(), "Door", door.merged({position = Vector2(112, 16)}))
	add(root, Node2D.new(), "Player", {position = Vector2(16, 16)}).add_to_group("townclock_player", true)
	return root


func _begin(door: Dictionary) -> void:
	DirAccess.make_dir_recursive_absolute(SCRATCH)
	for room: Array in [["yard", "shop", door], ["shop", "yard", {}]]:
		var root := _room(room[0], {leads_to = room[1] + "/Door"}.merged(room[2]))
		var path := "%s/%s.tscn" % [SCRATCH, room[0]]
		TownclockBaker.new(WORLDS).bake_scene(root, path)
		ResourceSaver.save(pack(root), path)
	open_town({include = ["worlds/*.json"]})
	get_tree().change_scene_to_packed(
		ResourceLoader.load(SCRATCH + "/yard.tscn", "", ResourceLoader.CACHE_MODE_IGNORE)
	)
	await get_tree().scene_changed
	_level().door_refused.connect(
		func(_door: Node, _body: Node, notice: String) -> void: _notices.append(notice)
	)


func _walk_to_door() -> void:
	for x: float in [80.0, 112.0]:
		_player().position.x = x
		await frames()


func _comes_to(world: String) -> void:
	await until(
		func() -> bool: return _level() != null and _level().world_id() == world, "she is in " + world
	)
	await frames(4)


func _level() -> TownclockLevel:
	return TownclockLevel.of_scene(get_tree().current_scene) if get_tree().current_scene else null


func _player() -> Node2D:
	return get_tree().current_scene.get_node("Player")
