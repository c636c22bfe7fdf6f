extends TownclockBody3D
## A villager's puppet in the mine. The level moves, turns and animates it; this only dresses it.

@onready var _puppet: TownclockPuppet = $Puppet
@onready var _figure: MeshInstance3D = $Figure


func _ready() -> void:
	_figure.material_override.albedo_color = Color(_puppet.status().meta.get("color", "#888888"))
