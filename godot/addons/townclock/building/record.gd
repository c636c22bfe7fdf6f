@tool
extends RefCounted
## What has been built in a world's scene. It is the `meta` of a patch, so it is saved, loaded and rolled
## back with the patches that it goes with.

const _ID := "scene of "

## By the path of each layer, its changed cells as [method TownclockTiles.difference] gives them.
var tiles := {}
## By path, the nodes that are new, changed or gone.
var nodes := {}
## The scene of each world that a new building has brought.
var interiors := {}
## By id, a digest of each building's patch, and then of the patch of places.
var digests := {}


## The record of a world as the town has it, or an empty string.
static func text_of(town: TownclockTown, world: String) -> String:
	if _ID + world not in town.patches():
		return ""
	return JSON.parse_string(town.patch_content(_ID + world)).meta


## An empty [param text] removes the record.
static func store(town: TownclockTown, world: String, text: String) -> void:
	if text:
		town.patch(_ID + world, {meta = text})
	elif _ID + world in town.patches():
		town.unpatch(_ID + world)


## The scene of a world that was built in play, or an empty string.
static func scene_of(town: TownclockTown, world: String) -> String:
	for outside: String in town.worlds():
		var scene: String = new(text_of(town, outside)).interiors.get(world, "")
		if scene:
			return scene
	return ""


func _init(text: String = "") -> void:
	var parts: Variant = Marshalls.base64_to_variant(text) if text else {}
	tiles = parts.get("tiles", {})
	nodes = parts.get("nodes", {})
	interiors = parts.get("interiors", {})
	digests = parts.get("digests", {})


## It is empty if the scene is as it was authored.
func to_text() -> String:
	if tiles.is_empty() and nodes.is_empty():
		return ""
	return Marshalls.variant_to_base64(
		{"tiles": tiles, "nodes": nodes, "interiors": interiors, "digests": digests}
	)
