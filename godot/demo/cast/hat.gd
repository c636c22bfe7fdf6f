extends Sprite2D
## The baker's hat, which she takes off in bed.

@onready var _puppet: TownclockPuppet = $"../Puppet"


func _on_look_changed() -> void:
	visible = _puppet.animation != "sleep"
