extends Sprite2D
## Something that the villagers' hooks switch on and off, by calling its group.
##
## It keeps no state of its own between visits: the level repeats the latest call when the scene loads.

var is_on := false:
	set(value):
		is_on = value
		frame_coords.x = int(value)


func _ready() -> void:
	set_process(false)
	if is_in_group("mill_wheel"):
		offset = Vector2.ZERO


func _process(delta: float) -> void:
	rotation -= delta


func open() -> void:
	is_on = true


func close() -> void:
	is_on = false


func light() -> void:
	open()
	$Glow.show()


func douse() -> void:
	close()
	$Glow.hide()


func damp() -> void:
	douse()


func start() -> void:
	set_process(true)


func stop() -> void:
	set_process(false)


func set_up() -> void:
	open()


func pack_up() -> void:
	close()


func hang() -> void:
	open()


func take_down() -> void:
	close()


func spread() -> void:
	open()
