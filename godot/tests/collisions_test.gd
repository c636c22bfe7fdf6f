extends "support/tile_case.gd"
## Collision shapes block the cells that they reach, or else are warned of.


func test_only_the_trunk_of_a_tree_with_a_collision_shape_blocks() -> void:
	collide(paint_tile(Vector2i(3, 3)), Space.corners_of(Rect2(-4, 36, 8, 8)))
	equal(shut_cells(), cells_of(Rect2i(3, 4, 1, 1)))
	level.collision_mask = 2
	equal(shut_cells(), cells_of(Rect2i(2, 2, 3, 3)))


func test_a_thin_fence_blocks_its_way_and_a_shape_a_little_too_large_does_not() -> void:
	collide(paint_tile(Vector2i.ONE), Space.corners_of(Rect2(-48, 13, 96, 2)))
	equal(shut_cells(), cells_of(Rect2i(2, 3, 3, 1)))
	collide(paint_tile(Vector2i.ONE), Space.corners_of(Rect2(-18, -18, 36, 36)))
	equal(shut_cells(), cells_of(Rect2i(MIDDLE, Vector2i.ONE)))


func test_no_step_of_the_grid_meets_a_shape_in_the_physics_engine() -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 3
	walls.owner = null
	walls.reparent(self, false)
	var space := walls.get_world_2d().direct_space_state
	var hits := 0
	for round: int in 24:
		var corners: PackedVector2Array = []
		for _each: int in 3:
			corners.append(Vector2(dice.randf_range(-70, 70), dice.randf_range(-70, 70)))
		collide(paint_tile(Vector2i(2, 2)), corners)
		turn_tile(round % 8 * FLIP_H)
		var placed := Transform2D(dice.randf() * TAU, Vector2(112, 112))
		walls.transform = placed.translated_local(Vector2(-112, -112))
		await frames(3)
		level.diagonals = round % 3 == 0
		var shut := shut_cells()
		for cell: Vector2i in cells_of(Rect2i(0, 0, 7, 7)):
			for step: Vector2i in [Vector2i(1, 0), Vector2i(0, 1), Vector2i(1, 1), Vector2i(-1, 1)]:
				var ends := [cell, cell + step].map(level.walkable.map_to_local)
				var is_hit := not (
					space.intersect_ray(PhysicsRayQueryParameters2D.create(ends[0], ends[1])).is_empty()
				)
				var passed := [cell, cell + step, cell + Vector2i(step.x, 0), cell + Vector2i(0, step.y)]
				var is_step: bool = Rect2i(0, 0, 7, 7).has_point(cell + step) and not passed.any(shut.has)
				hits += int(is_hit)
				check(
					not (is_hit and is_step and (level.diagonals or step.x * step.y == 0)),
					str(round, cell, step)
				)
		check(shut.size() < 20, "it blocks no more than is near")
	check(hits > 100, "the engine has the shapes: %d" % hits)


func test_collision_shapes_on_the_walkable_layer_block() -> void:
	level.walkable.tile_set = walls.tile_set
	paint_tile(Vector2i.ONE)
	collide(paint_tile(Vector2i.ONE), Space.corners_of(Rect2(-16, -16, 64, 32)))
	walls.clear()
	level.walkable.set_cell(MIDDLE, 1, Vector2i.ZERO)
	equal(shut_cells(), cells_of(Rect2i(3, 3, 2, 1)))
	level.collision_mask = 0
	equal(shut_cells(), [])


func test_collision_shapes_that_are_not_listed_are_warned_of_until_they_are() -> void:
	collide(paint_tile(Vector2i.ONE), Space.corners_of(Rect2(-16, -16, 32, 32)))
	level.blocked = []
	var wood := add(root, Node2D.new(), "Wood")
	for x: int in 2:
		add_body(wood, "Tree%d" % x, CircleShape2D.new()).position = Vector2(16 + 32 * x, 16)
	add_body(root, "Gate", CapsuleShape2D.new()).add_to_group("townclock_ignore")
	add_body(root, "Far", CircleShape2D.new()).position = Vector2(900, 0)
	warns_of(root, {"Walls": "at cell 3,3", "Wood/Tree0": "at cell 0,0"})
	level.obstacles = [walls, wood]
	equal(shut_cells(), [Vector2i(0, 0), Vector2i(1, 0), MIDDLE])


func test_a_body_far_larger_than_the_map_blocks_only_its_part_of_it() -> void:
	var sea := RectangleShape2D.new()
	sea.size = Vector2(1e6, 1e6)
	level.obstacles = [add_body(root, "Sea", sea)]
	level.obstacles[0].position.x = 32.0 - 5e5
	equal(shut_cells(), cells_of(Rect2i(0, 0, 1, 7)))


func test_what_cannot_be_read_is_warned_of() -> void:
	var tile := paint_tile(Vector2i.ONE)
	collide(tile, Space.corners_of(Rect2(-16, -16, 32, 32)))
	tile.set_collision_polygon_one_way(0, 0, true)
	level.walkable.set_cell(Vector2i.ZERO, 9, Vector2i.ZERO)
	add(root, ClassDB.instantiate("TileMap"), "Old")
	add(root, NavigationLink2D.new(), "Ladder")
	add_body(root, "Edge", WorldBoundaryShape2D.new())
	var wanted := {
		Walls = "The tile at 3,3 has a one-way collision shape",
		Ground = "The tile at 0,0 is not in the tile set",
		Old = "A TileMap is not read",
		Ladder = "A NavigationLink2D is not read",
		Edge = "a WorldBoundaryShape2D",
	}
	warns_of(root, wanted)
