extends TownclockBody2D
## A villager's puppet. The level moves and animates it; this only dresses it.

const HAIR: Array[Color] = [
	Color("5b3a26"), Color("e2b95c"), Color("3a3140"), Color("b5562f"), Color("cfcbd4")
]

@onready var _puppet: TownclockPuppet = $Puppet
@onready var _sprite: AnimatedSprite2D = $Sprite


func _ready() -> void:
	var colors: ShaderMaterial = _sprite.material
	colors.set_shader_parameter("cloth", Color(_puppet.status().meta.get("color", "#888888")))
	colors.set_shader_parameter("hair", HAIR[_puppet.id.hash() % HAIR.size()])
