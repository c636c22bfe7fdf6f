@tool
extends RefCounted
## Finds the cells of the town's grid that a layer's tiles are drawn over.
##
## A picture covers the cells whose centres it holds, but for those where it is transparent.

const Footprint := preload("footprint.gd")
const SceneTiles := preload("scene_tiles.gd")
const Space := preload("../nodes/space.gd")
const Tiling := preload("tiling.gd")
## In pixels. It settles which cell has a centre that lies on a picture's very edge.
const _NUDGE := 0.01

var _layer: TileMapLayer
var _cell_size: Vector2
## Any other view is from the side, where a tall picture stands up and takes no more ground.
var _is_from_above: bool
var _images: Dictionary[Texture2D, Image] = {}


func _init(layer: TileMapLayer) -> void:
	_layer = layer
	_cell_size = layer.tile_set.tile_size
	var shape := layer.tile_set.tile_shape
	_is_from_above = shape in [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE]


## Sets what [param footprint] draws, for a cell's tile. [param to_town] takes pixels from the cell's centre
## to axial coordinates. It returns false if the picture is of a kind that cannot be measured.
func measure(cell: Vector2i, to_town: Transform2D, footprint: Footprint) -> bool:
	var is_understood := true
	var source := SceneTiles.source_at(_layer, cell)
	if source is TileSetAtlasSource:
		_add_atlas_tile(source, cell, to_town, footprint)
	elif SceneTiles.scene_at(_layer, cell):
		var holder := SceneTiles.instantiate(_layer, cell, Transform2D.IDENTITY)
		is_understood = _add_sprites(holder, to_town, footprint)
		holder.free()
	if footprint.is_plain:
		footprint.drawn = _under_own_cell(to_town)
		footprint.middle = Space.cell_at(to_town.origin)
	return is_understood


func _add_atlas_tile(
	source: TileSetAtlasSource, cell: Vector2i, to_town: Transform2D, footprint: Footprint
) -> void:
	var tile := _layer.get_cell_tile_data(cell)
	var region := source.get_tile_texture_region(_layer.get_cell_atlas_coords(cell))
	var from_image := (
		SceneTiles.turn_of(_layer.get_cell_alternative_tile(cell)).translated_local(-tile.texture_origin)
		* SceneTiles.turn(tile.flip_h, tile.flip_v, tile.transpose).translated_local(
			-Rect2(region).get_center()
		)
	)
	var box := from_image * Rect2(region)
	_add_box(box, to_town, footprint)
	if not footprint.is_plain and _is_from_above:
		_drop_transparent(source.texture, region, (to_town * from_image).affine_inverse(), footprint)


func _add_sprites(node: Node, to_town: Transform2D, footprint: Footprint) -> bool:
	if node is CanvasItem and not node.visible:
		return true
	var is_understood := not (node is Polygon2D or node is TileMapLayer or node is MeshInstance2D)
	var box := _box_of_sprite(node)
	if box.has_area():
		_add_box(Space.global_2d_of(node) * box, to_town, footprint)
	for child: Node in node.get_children():
		is_understood = _add_sprites(child, to_town, footprint) and is_understood
	return is_understood


func _box_of_sprite(node: Node) -> Rect2:
	if node is Sprite2D and node.texture:
		return node.get_rect()
	var frames: SpriteFrames = node.sprite_frames if node is AnimatedSprite2D else null
	if frames == null or not frames.has_animation(node.animation):
		return Rect2()
	var texture := frames.get_frame_texture(node.animation, 0)
	var size := texture.get_size() if texture else Vector2.ZERO
	return Rect2(node.offset - (size / 2.0 if node.centered else Vector2.ZERO), size)


## [param box] is a picture's, in pixels from its cell's centre.
func _add_box(box: Rect2, to_town: Transform2D, footprint: Footprint) -> void:
	var centre := box.get_center()
	var fits_across := box.size.x < _cell_size.x * 1.5 and absf(centre.x) <= _cell_size.x / 2.0
	var fits_down := box.size.y < _cell_size.y * 1.5 and absf(centre.y) <= _cell_size.y / 2.0
	if fits_across and (fits_down or not _is_from_above):
		return
	var size := box.size.max(_cell_size)
	var ground := Space.corners_of(Rect2(centre - size / 2.0, size))
	if not _is_from_above:
		var scale := size.x / _cell_size.x
		centre.y = box.end.y - _cell_size.y * scale / 2.0
		ground = Transform2D(0.0, Vector2(scale, scale), 0.0, centre) * Tiling.outline_of(_layer.tile_set)
	footprint.is_plain = false
	footprint.middle = Space.cell_at(to_town * centre)
	var towards_own_cell := Vector2(1.0 if centre.x < 0.0 else -1.0, 2.0 if centre.y < 0.0 else -2.0)
	ground = Transform2D(0.0, towards_own_cell * _NUDGE) * ground
	var from_town := to_town.affine_inverse()
	for cell: Vector2i in Space.cells_in(Space.box_of(to_town * ground)):
		if Geometry2D.is_point_in_polygon(from_town * Vector2(cell), ground):
			footprint.drawn.append(cell)


func _under_own_cell(to_town: Transform2D) -> Array[Vector2i]:
	var from_town := to_town.affine_inverse().translated(_layer.map_to_local(Vector2i.ZERO))
	var is_under := func(cell: Vector2i) -> bool:
		return _layer.local_to_map(from_town * Vector2(cell) + Vector2(_NUDGE, _NUDGE)) == Vector2i.ZERO
	return Space.cells_in(to_town * Rect2(-_cell_size / 2.0, _cell_size)).filter(is_under)


func _drop_transparent(
	texture: Texture2D, region: Rect2i, to_image: Transform2D, footprint: Footprint
) -> void:
	var image := _image_of(texture)
	if image == null:
		return
	var shows := func(cell: Vector2i) -> bool:
		var inner := to_image * Rect2(Vector2(cell) - Vector2(0.25, 0.25), Vector2(0.5, 0.5))
		var part := Rect2i(inner.position.round(), inner.size.ceil()).intersection(region)
		return part.has_area() and not image.get_region(part).is_invisible()
	var shown := footprint.drawn.filter(shows)
	# A tile with nothing to see is an invisible wall, and takes all its room.
	if shown:
		footprint.drawn = shown


func _image_of(texture: Texture2D) -> Image:
	if texture is CanvasTexture:
		texture = texture.diffuse_texture
	if texture and texture not in _images:
		var image := texture.get_image()
		if image and image.is_compressed():
			image = image.duplicate()
			image.decompress()
		_images[texture] = image if image and not image.is_compressed() else null
	return _images.get(texture) if texture else null
