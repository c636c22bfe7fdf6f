@icon("../icons/body_2d.svg")
class_name TownclockBody2D
extends CharacterBody2D
## The root of a 2D NPC's scene, which walks her day and makes way for others. It needs no script.
##
## Bodies stand apart and pass each other. One that finds the player in her way waits, goes round, and catches
## up with her day. She is solid, but never pushes the player.
## [br][br]
## Add a sprite. With no collision shape of its own, it gets a circle 0.6 cells wide. The level moves it and
## sets its [member CharacterBody2D.velocity]. Move it yourself only while she is interrupted.


func _init() -> void:
	motion_mode = MOTION_MODE_FLOATING


## The level calls this if the scene has no collision shape.
func _add_shape(radius: float) -> void:
	var part := CollisionShape2D.new()
	part.shape = CircleShape2D.new()
	part.shape.radius = radius / absf(global_scale.x)
	add_child(part)
