extends CharacterBody2D
## A player as a first game has her: every setting is Godot's default.

## In cells a second.
var way := Vector2.ZERO


func _physics_process(_delta: float) -> void:
	velocity = way * 32.0
	move_and_slide()
