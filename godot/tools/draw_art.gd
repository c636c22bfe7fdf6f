extends SceneTree
## Draws the demo's art: [code]godot --headless --path godot --script tools/draw_art.gd[/code]

const DogArt := preload("dog_art.gd")
const FarmArt := preload("farm_art.gd")
const TileArt := preload("tile_art.gd")
const SpriteArt := preload("sprite_art.gd")


func _initialize() -> void:
	var sheets: Dictionary[String, Image] = {
		"tiles": TileArt.new().draw(),
		"people": SpriteArt.new().people(),
		"dog": DogArt.sheet(),
		"props": SpriteArt.new().props(),
		"fence": FarmArt.fence(),
		"barn": FarmArt.barn(),
		"bale": FarmArt.bale(),
	}
	var failures := 0
	for sheet: String in sheets:
		failures += int(sheets[sheet].save_png("res://demo/art/%s.png" % sheet) != OK)
	quit(failures)
