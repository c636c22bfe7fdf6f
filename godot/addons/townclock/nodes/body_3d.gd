@icon("../icons/body_3d.svg")
class_name TownclockBody3D
extends CharacterBody3D
## The root of a 3D NPC's scene, which walks her day and makes way for others. It needs no script.
##
## Bodies stand apart and pass each other. One that finds the player in her way waits, goes round, and catches
## up with her day. She is solid, but never pushes the player.
## [br][br]
## Add a model, with its feet at the origin and its front to -Z. With no collision shape of its own, it gets a
## capsule 0.6 m wide and 1.8 m tall. The level moves it and sets its [member CharacterBody3D.velocity].
## Move it yourself only while she is interrupted.

const _HEIGHT_IN_RADII := 6.0


## The level calls this if the scene has no collision shape.
func _add_shape(radius: float) -> void:
	var part := CollisionShape3D.new()
	part.shape = CapsuleShape3D.new()
	part.shape.radius = radius / global_basis.get_scale().x
	part.shape.height = part.shape.radius * _HEIGHT_IN_RADII
	part.position.y = part.shape.height / 2.0
	add_child(part)
