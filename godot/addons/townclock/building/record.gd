@tool
extends RefCounted
## What has been built in a world's scene. It is a field of an entity with no position, so it is saved,
## loaded and rolled back with the patches that it goes with.

const _ID := "built in "
const _FIELD := "record"

## By the path of each layer, its changed cells as [method TownclockTiles.difference] gives them.
var tiles := {}
## By path, the nodes that are new, changed or gone.
var nodes := {}
## The scene of each world that a new building has brought.
var interiors := {}
## A digest of the patch of places, or an empty string if there is none.
var places_digest := ""


## The record of a world as the town has it, or an empty string.
static func text_of(town: TownclockTown, world: String) -> String:
	return town.field(_ID + world, _FIELD) if town.has_entity(_ID + world) else ""


## An empty [param text] removes the record.
static func store(town: TownclockTown, world: String, text: String) -> void:
	if not town.has_entity(_ID + world):
		if text:
			town.create({id = _ID + world, state = {_FIELD: text}})
	elif text:
		town.set_field(_ID + world, _FIELD, text)
	else:
		town.remove(_ID + world)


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
	places_digest = parts.get("places_digest", "")


## It is empty if the scene is as it was authored.
func to_text() -> String:
	if tiles.is_empty() and nodes.is_empty():
		return ""
	return Marshalls.variant_to_base64(
		{"tiles": tiles, "nodes": nodes, "interiors": interiors, "places_digest": places_digest}
	)
