extends CharacterBody2D
## A puppet that steers itself.

var speed := 0.0

@onready var _puppet: TownclockPuppet = $Puppet


func _physics_process(delta: float) -> void:
	velocity = ((_puppet.target_2d() - global_position) / delta).limit_length(speed)
	move_and_slide()
