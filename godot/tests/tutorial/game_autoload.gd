extends Node
## An autoload of the game's, which takes it for granted that a game has started.


func _ready() -> void:
	Townclock.set_fact("started", Townclock.status("mira").world)
