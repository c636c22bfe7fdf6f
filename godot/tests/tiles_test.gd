extends "support/tile_case.gd"
## Tiles bake as the editor draws them.


func test_a_large_tile_blocks_all_that_it_covers() -> void:
	paint_tile(Vector2i(3, 3))
	equal(shut_cells(), cells_of(Rect2i(2, 2, 3, 3)))
	paint_tile(Vector2i(2, 2))
	equal(shut_cells(), cells_of(Rect2i(2, 2, 2, 2)))


func test_a_texture_origin_moves_a_tile_and_flips_and_transposes_with_it() -> void:
	paint_tile(Vector2i(3, 2)).texture_origin = Vector2i(-32, -16)
	var boxes := {
		0: Rect2i(3, 3, 3, 2),
		FLIP_H: Rect2i(1, 3, 3, 2),
		FLIP_V: Rect2i(3, 2, 3, 2),
		TRANSPOSE: Rect2i(3, 3, 2, 3),
		TRANSPOSE | FLIP_H: Rect2i(2, 3, 2, 3),
	}
	for turn: int in boxes:
		turn_tile(turn)
		equal(shut_cells(), cells_of(boxes[turn]))


func test_a_small_shift_keeps_a_tile_on_its_cell_and_a_large_one_moves_it() -> void:
	var tile := paint_tile(Vector2i.ONE)
	for shift: Array in [[Vector2i(0, 16), MIDDLE], [Vector2i(64, 0), Vector2i(1, 3)]]:
		tile.texture_origin = shift[0]
		equal(shut_cells(), cells_of(Rect2i(shift[1], Vector2i.ONE)))


func test_the_transparent_part_of_a_large_tile_is_free_and_turns_with_an_alternative() -> void:
	paint_tile(Vector2i(3, 3), Rect2i(0, 0, 64, 32))
	walls.set_cell(
		MIDDLE, 0, Vector2i.ZERO, walls.tile_set.get_source(0).create_alternative_tile(Vector2i.ZERO)
	)
	var tile := walls.get_cell_tile_data(MIDDLE)
	var all := cells_of(Rect2i(2, 2, 3, 3))
	for free: Rect2i in [Rect2i(2, 2, 2, 1), Rect2i(4, 2, 1, 2)]:
		equal(shut_cells(), all.filter(func(cell: Vector2i) -> bool: return not free.has_point(cell)))
		tile.transpose = true
		tile.flip_h = true
	paint_tile(Vector2i(3, 3), Rect2i(0, 0, 96, 96))
	equal(shut_cells(), all)


func test_a_large_tile_follows_its_layers_transform() -> void:
	paint_tile(Vector2i(3, 1))
	walls.transform = Transform2D(PI / 2.0, Vector2(1, 2), 0.0, Vector2(320, 0))
	equal(shut_cells(), cells_of(Rect2i(2, 2, 2, 3)))


func test_a_tile_that_is_too_small_to_hold_a_centre_blocks_the_cell_that_it_is_in() -> void:
	paint_tile(Vector2i.ONE)
	walls.scale = Vector2(0.25, 0.25)
	equal(shut_cells(), cells_of(Rect2i(0, 0, 1, 1)))


func test_a_large_floor_tile_is_walkable_throughout_at_its_cost() -> void:
	walls.tile_set.add_custom_data_layer()
	walls.tile_set.set_custom_data_layer_name(0, "cost")
	paint_tile(Vector2i(3, 1)).set_custom_data("cost", 2)
	level.walkable = walls
	level.blocked = []
	var grid: Dictionary = bake(root).worlds[0].grid
	equal([grid.origin, grid.rows, grid.costs], [[2.0, 3.0], ["aaa"], {"a": 2.0}])


func test_with_no_walkable_layer_the_map_spans_all_of_a_large_tile() -> void:
	paint_tile(Vector2i(3, 3), Rect2i(32, 32, 32, 32))
	level.walkable = null
	equal(bake(root).worlds[0].grid.rows, ["###", "#.#", "###"])


func test_an_isometric_tile_takes_the_ground_at_its_foot() -> void:
	walls.tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	walls.tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
	walls.tile_set.tile_size = Vector2i(32, 16)
	level.walkable.tile_set = walls.tile_set
	paint_tile(Vector2i.ONE)
	paint_tile(Vector2i(1, 3)).texture_origin = Vector2i(0, 40)
	equal(shut_cells(), cells_of(Rect2i(MIDDLE, Vector2i.ONE)))
	paint_tile(Vector2i(2, 3)).texture_origin = Vector2i(0, 40)
	equal(shut_cells(), cells_of(Rect2i(2, 2, 2, 2)))


func test_a_place_under_a_large_tile_has_a_warning_in_the_scene_tree() -> void:
	var well := add(root, TownclockPlace2D.new(), "well", {position = Vector2(80, 80)})
	paint_tile(Vector2i.ONE)
	equal(well._get_configuration_warnings(), PackedStringArray())
	paint_tile(Vector2i(3, 3))
	contains(well._get_configuration_warnings()[0], "cell 2,2, where nobody can stand")


func test_places_and_doors_in_a_scene_tile_are_where_the_engine_puts_them() -> void:
	var house := Node2D.new()
	house.position = Vector2(0, 32)
	add(house, TownclockDoor2D.new(), "door", {position = Vector2(64, 0), leads_to = "inn/door"})
	paint_scene(house)
	for turn: int in [0, FLIP_H, TRANSPOSE | FLIP_V]:
		turn_tile(turn)
		var out_of_tree := bake(root)
		equal(out_of_tree.portals[0].from, "yard/door")
		open_town({worlds = [{id = "yard", grid = {rows = ["."]}}]})
		add_child(root)
		await frames()
		var cell := level.position_of(walls.get_child(-1).get_node("door"))
		equal(out_of_tree.worlds[0].places.door, [cell.x, cell.y])
		equal(bake(root), out_of_tree)
		remove_child(root)
		await frames()


func test_a_scene_tile_gets_the_calls_that_it_has_missed() -> void:
	var stall := Node2D.new()
	stall.add_to_group("stall", true)
	paint_scene(stall)
	var npc := idler("yard/0,0")
	npc.schedules[0].blocks[0].on_arrive = {call = {group = "stall", method = "hide"}}
	open_town({worlds = [{id = "yard", grid = {rows = ["."]}}], npcs = [npc]})
	await frames()
	add_child(root)
	await frames()
	check(not walls.get_child(-1).visible, "it was called")


func test_a_scene_tile_with_a_place_that_is_painted_twice_is_an_error_that_names_both() -> void:
	var bench := Node2D.new()
	add(bench, TownclockPlace2D.new(), "seat", {position = Vector2(0, 32)})
	paint_scene(bench)
	walls.set_cell(Vector2i(5, 3), 0, Vector2i.ZERO, 1)
	var baker := TownclockBaker.new(WORLDS)
	baker.bake_scene(root, "res://yard.tscn")
	for part: String in ["error[bake]: Walls:", "the same name", "tile at 3,3", "tile at 5,3"]:
		contains(baker.issues[0].text, part)


func test_a_scene_tile_blocks_what_its_sprite_or_else_its_body_covers() -> void:
	for has_body: bool in [false, true]:
		var tree := Sprite2D.new()
		tree.texture = PlaceholderTexture2D.new()
		tree.texture.size = Vector2(96, 96)
		if has_body:
			add_body(tree, "Trunk", RectangleShape2D.new()).position.y = 32
		paint_scene(tree)
		equal(shut_cells(), cells_of(Rect2i(3, 4, 1, 1) if has_body else Rect2i(2, 2, 3, 3)))
