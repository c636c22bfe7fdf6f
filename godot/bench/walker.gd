extends Node2D
## A node that moves itself along a path, in the least GDScript that does so.

var path: PackedVector2Array = []
var speed := 0.0

var _next := 1


func _process(delta: float) -> void:
	if _next < path.size():
		position = position.move_toward(path[_next], speed * delta)
		if position == path[_next]:
			_next += 1
