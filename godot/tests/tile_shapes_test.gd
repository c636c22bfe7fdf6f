extends "support/building_case.gd"
## Every shape, layout and offset axis of a tile set, against what Godot says of its cells.

const Space := preload("res://addons/townclock/nodes/space.gd")
const Tiling := preload("res://addons/townclock/bake/tiling.gd")
const CELLS := Rect2i(-4, -3, 8, 8)


func test_cells_have_godots_neighbours_and_places_land_in_their_cells() -> void:
	for tiles: TileSet in _tile_sets():
		var root := new_root(_scene(tiles))
		var ground: TileMapLayer = root.get_node("Ground")
		var cells := ground.get_used_cells()
		for index: int in cells.size():
			var off_centre := Tiling.outline_of(tiles)[index % 4] * 0.8
			var at := ground.transform * (ground.map_to_local(cells[index]) + off_centre)
			add(root, TownclockPlace2D.new(), "p%d" % index, {position = at})
		bake_and_open(root, [])
		for index: int in cells.size():
			equal(Townclock.spots("yard/p%d" % index)[0].position, Space.lift_point(cells[index]))
		for from: Vector2i in [Vector2i(-1, -1), Vector2i(0, 0), Vector2i(1, 2), Vector2i(-2, 1)]:
			var is_a_step := func(to: Vector2i) -> bool: return absf(_length(from, to) - 1.0) < 0.001
			var found := cells.filter(is_a_step)
			var wanted := ground.get_surrounding_cells(from).filter(cells.has)
			found.sort()
			wanted.sort()
			check(found == wanted, "%s: %s has %s, not %s" % [_name(tiles), from, found, wanted])
			for to: Vector2i in wanted:
				_is_one(root.get_node("Level")._distance(Space.lift_point(from), Space.lift_point(to)))


func test_puppets_walk_in_straight_lines_between_the_centres_that_godot_draws() -> void:
	for tiles: TileSet in _tile_sets():
		var root := new_root(_scene(tiles))
		var ground: TileMapLayer = root.get_node("Ground")
		var own: TownclockLevel2D = root.get_node("Level")
		var blocks := [{from = "08:00", at = "yard/3,3"}, {from = "20:00", at = "yard/-3,-2"}]
		bake_and_open(root, [{id = "odo", speed = 1, schedules = [{id = "usual", blocks = blocks}]}])
		Townclock.jump("1 08:00")
		add_child(root)
		var body: Node2D = own.puppet("odo").body
		var cell := Vector2i(-3, -2)
		for _step: int in roundi(_length(cell, Vector2i(3, 3))):
			var start := body.global_position
			var seen: Array[Vector2] = []
			for _quarter: int in 4:
				Townclock.skip(0.25)
				own._move_puppets()
				seen.append(body.global_position)
				near(own.position_of(body), Townclock.status("odo").position)
				near(own.puppet("odo").target_2d(), body.global_position)
			var next := ground.local_to_map(ground.to_local(seen[3]))
			check(
				next in ground.get_surrounding_cells(cell), "%s: %s follows %s" % [_name(tiles), next, cell]
			)
			for quarter: int in 4:
				near(
					seen[quarter],
					start.lerp(ground.to_global(ground.map_to_local(next)), (quarter + 1) / 4.0),
					0.1
				)
			cell = next
		equal(cell, Vector2i(3, 3))
		remove_child(root)


func test_walls_and_bodies_close_the_cells_that_they_are_in_or_the_nearer_of_a_step_that_they_cross() -> void:
	for tiles: TileSet in _tile_sets():
		var root := new_root(_scene(tiles))
		var ground: TileMapLayer = root.get_node("Ground")
		var centre_of := func(cell: Vector2i) -> Vector2: return ground.transform * ground.map_to_local(cell)
		root.get_node("Walls").set_cell(Vector2i(-3, 3), 0, Vector2i.ZERO)
		add_block(root.get_node("Props"), "Rock", centre_of.call(Vector2i(2, -1))).scale = Vector2(0.3, 0.3)
		var is_shut := func(cell: Vector2i) -> bool: return not open_at(["%d,%d" % [cell.x, cell.y]])[0]
		bake_and_open(root, [])
		equal(Array(ground.get_used_cells()).filter(is_shut), [Vector2i(2, -1), Vector2i(-3, 3)])
		var rock: Node2D = root.get_node("Props/Rock")
		for beside: Vector2i in ground.get_surrounding_cells(Vector2i(0, 1)):
			rock.position = centre_of.call(Vector2i(0, 1)).lerp(centre_of.call(beside), 0.6)
			bake_and_open(root, [])
			equal(
				Array(ground.get_used_cells()).filter(is_shut).filter(
					func(cell: Vector2i) -> bool: return cell != Vector2i(-3, 3)
				),
				[beside]
			)


func test_a_wide_picture_on_hexagons_takes_the_cells_round_its_foot() -> void:
	var tiles := _tile_set(TileSet.TILE_SHAPE_HEXAGON, TileSet.TILE_LAYOUT_STACKED, 0)
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create_empty(120, 80, false, Image.FORMAT_RGBA8))
	source.texture_region_size = Vector2i(120, 80)
	source.create_tile(Vector2i.ZERO)
	var root := new_root(_scene(tiles))
	root.get_node("Walls").set_cell(Vector2i(0, 1), tiles.add_source(source), Vector2i.ZERO)
	var rows: Array = bake(root).worlds[0].grid.rows
	equal(rows.slice(2, 7), ["........", "....##..", "...###..", "....##..", "........"])


func test_an_isometric_diamond_layout_is_a_plain_grid_and_a_stacked_one_has_diagonals_too() -> void:
	var root := new_root(_scene(_tile_set(TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_LAYOUT_DIAMOND_DOWN, 0)))
	equal(bake(root).worlds[0].grid.keys(), ["origin", "moves", "rows"])
	root = new_root(_scene(_tile_set(TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_LAYOUT_STACKED, 0)))
	root.get_node("Level").diagonals = true
	bake_and_open(root, [])
	_is_one(_length(Vector2i(0, 0), Vector2i(0, 2)) / sqrt(2.0))


func test_building_and_doors_work_on_staggered_hexagons_and_the_overlay_outlines_them() -> void:
	var root := _scene(_tile_set(TileSet.TILE_SHAPE_HEXAGON, TileSet.TILE_LAYOUT_STACKED_OFFSET, 1))
	var ground: TileMapLayer = root.get_node("Ground")
	var to_global := ground.transform
	var centres := [Vector2i(3, 0), Vector2i(-3, 1), Vector2i(-2, 1), Vector2i(1, 1)].map(ground.map_to_local)
	add(root, TownclockPlace2D.new(), "well", {position = to_global * centres[0]})
	add(root, TownclockDoor2D.new(), "hole", {position = to_global * centres[1], leads_to = "yard/well"})
	add_player(root, to_global * centres[2])
	await begin(root)
	post(1, -1)
	add_block(node("Props"), "Rock", to_global * centres[3])
	update()
	equal(open_at(["1,-1", "1,0", "1,1", "0,1"]), [false, true, false, true])
	var view := Space.corners_of(Rect2(-999, -999, 2000, 2000))
	var lines: PackedVector3Array = Townclock.overlay.GroundLines.new(level, Townclock).open(view)
	equal(lines.size(), (CELLS.get_area() - 2) * 12)
	var corner := Space.lift_point(to_global * (centres[0] + Vector2(24, 0)))
	check(
		Array(lines).any(func(end: Vector3) -> bool: return end.distance_to(corner) < 0.01),
		"a corner is drawn"
	)
	node("Player").position = to_global * centres[1]
	await frames()
	near(node("Player").position, to_global * centres[0])


func _is_one(found: float) -> void:
	check(absf(found - 1.0) < 0.001, "%f is not 1" % found)


func _length(from: Vector2i, to: Vector2i) -> float:
	return Townclock.route("yard/%d,%d" % [from.x, from.y], "yard/%d,%d" % [to.x, to.y]).get("length", -1.0)


func _name(tiles: TileSet) -> String:
	return "shape %d, layout %d, axis %d" % [tiles.tile_shape, tiles.tile_layout, tiles.tile_offset_axis]


func _tile_set(shape: int, layout: int, axis: int) -> TileSet:
	var tiles: TileSet = load("res://addons/townclock/plain_tiles.tres").duplicate(true)
	tiles.tile_size = Vector2i(48, 32)
	tiles.tile_shape = shape as TileSet.TileShape
	tiles.tile_layout = layout as TileSet.TileLayout
	tiles.tile_offset_axis = axis as TileSet.TileOffsetAxis
	return tiles


func _tile_sets() -> Array[TileSet]:
	var all: Array[TileSet] = []
	for shape: int in 4:
		for layout: int in 6:
			all.append_array([_tile_set(shape, layout, 0), _tile_set(shape, layout, 1)])
	return all


func _scene(tiles: TileSet) -> Node2D:
	var root := Node2D.new()
	var ground := add_layer(root, "Ground", CELLS)
	var blocked: Array[TileMapLayer] = [add_layer(root, "Walls", Rect2i())]
	for layer: TileMapLayer in [ground, blocked[0]]:
		layer.tile_set = tiles
		layer.transform = Transform2D(0.2, Vector2(1.5, 1.25), 0.0, Vector2(30, -11))
	var obstacles: Array[Node] = [add(root, Node2D.new(), "Props")]
	var properties := {world = "yard", walkable = ground, blocked = blocked, obstacles = obstacles}
	add(root, TownclockLevel2D.new(), "Level", properties)
	return root
