extends CharacterBody3D
## A puppet that falls, and follows its navigation agent.

const METRES_A_SECOND := 2.0
const GRAVITY := 9.8

@onready var _agent: NavigationAgent3D = $Agent


func _physics_process(delta: float) -> void:
	var way := (_agent.get_next_path_position() - global_position) * Vector3(1, 0, 1)
	velocity = (way / delta).limit_length(METRES_A_SECOND) + Vector3.UP * (velocity.y - GRAVITY * delta)
	move_and_slide()
