extends CharacterBody2D
## The player on a tile map, with the camera.

const CELLS_A_SECOND := 5.5
## Ground that costs this much is trees and rocks, which villagers only ever go round.
const TOO_ROUGH := 10.0

var _level: TownclockLevel2D
var _facing := "down"

@onready var _sprite: AnimatedSprite2D = $Sprite
@onready var _camera: Camera2D = $Camera


func enter(level: TownclockLevel, at: Vector3) -> void:
	_level = level
	var size := _level.walkable.get_used_rect().merge(get_node("../Solid").get_used_rect()).size * 16
	if level.interior:
		_camera.top_level = true
		_camera.position = size / 2.0
		_camera.zoom = Vector2(4, 4)
	else:
		_camera.limit_left = 0
		_camera.limit_top = 0
		_camera.limit_right = size.x
		_camera.limit_bottom = size.y
	stand_at(at)


func stand_at(at: Vector3) -> void:
	position = _level.to_scene(at)


func walk(direction: Vector2, delta: float) -> void:
	# Physics stops the player at villagers, and the town's map at all else.
	var from := position
	velocity = direction * CELLS_A_SECOND * 16.0 * 0.1 / maxf(delta, 0.1)
	move_and_slide()
	var stride := position - from
	position = from
	# One axis at a time, so that the player slides along a wall.
	for step: Vector2 in [Vector2(stride.x, 0.0), Vector2(0.0, stride.y)]:
		if step and _is_clear(position + step + step.sign() * 3.0):
			position += step
	if direction:
		_facing = "side" if direction.x else "up" if direction.y < 0.0 else "down"
		_sprite.flip_h = direction.x < 0.0
	_sprite.play(("walk_" if direction else "idle_") + _facing)


## The way that the player faces.
func ahead() -> Vector2:
	var sideways := Vector2.LEFT if _sprite.flip_h else Vector2.RIGHT
	return {"up": Vector2.UP, "down": Vector2.DOWN}.get(_facing, sideways)


## Sends a thing that has just been dropped sliding ahead.
func toss(thing: Node) -> void:
	if thing is RigidBody2D:
		thing.linear_velocity = ahead() * 80.0


## Where a point over a puppet's head is on the screen.
func screen_above(body: Node) -> Vector2:
	return body.get_global_transform_with_canvas() * Vector2(0.0, -19.0)


func _is_clear(at: Vector2) -> bool:
	var cell := _level.walkable.local_to_map(at)
	var span: TileMapLayer = get_node_or_null("../Span")
	if span and span.get_cell_tile_data(cell):
		# Whoever is on the bridge as it goes out may still step off it.
		return span.visible or span.get_cell_tile_data(span.local_to_map(position)) != null
	var tile := _level.walkable.get_cell_tile_data(cell)
	var is_open := Townclock.can_stand("%s/%d,%d" % [_level.world_id(), cell.x, cell.y])
	return is_open and tile != null and tile.get_custom_data("cost") < TOO_ROUGH
