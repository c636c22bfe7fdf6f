extends CharacterBody3D
## A player as a first game has her: every setting is Godot's default.

const GRAVITY := 9.8

## In metres a second.
var way := Vector2.ZERO


func _physics_process(delta: float) -> void:
	velocity = Vector3(way.x, velocity.y - GRAVITY * delta, way.y)
	move_and_slide()
