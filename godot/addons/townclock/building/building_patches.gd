@tool
extends RefCounted
## Gives each building that is put up in play a patch of its own.
##
## The town takes such a patch without reading itself again. And if a mod later walls up its door, no other
## building is set aside with it.

const Survey := preload("../bake/survey.gd")


## Moves what belongs to new buildings out of [param now], and returns their patches by id. [param baked] and
## [param now] are from [method TownclockBaker.describe]. The places in [param kept] stay where they are,
## since no patch may add a place that another has.
static func split_off(survey: Survey, baked: Dictionary, now: Dictionary, kept: Array) -> Dictionary:
	var patches := {}
	var authored: Array = baked.worlds.map(func(world: Dictionary) -> String: return world.id)
	var others: Array = baked.worlds[0].get("places", {}).keys() + kept
	for id: String in survey.buildings:
		if id not in authored:
			patches["building " + id] = _split_off_one(survey.buildings[id], others, now)
	return patches


## The names of the places that a building's patch gives to the world outside.
static func places_of(content: Dictionary) -> Array:
	var edit: Dictionary = content.patch[0] if "patch" in content else {}
	# Older saves have `set`.
	return edit.get("add", edit.get("set", {})).keys()


static func _split_off_one(building: Dictionary, others: Array, now: Dictionary) -> Dictionary:
	var outside: Dictionary = now.worlds[0]
	var places := {}
	# In a network, a place needs its node, and that needs edges to other nodes.
	for place: String in building.places if "network" not in outside else []:
		if place not in others:
			places[place] = outside.places[place]
			outside.places.erase(place)
	var is_own_end := func(end: String) -> bool:
		var world := end.get_slice("/", 0)
		return world in building.worlds or (world == outside.id and end.get_slice("/", 1) in places)
	var is_own_portal := func(portal: Dictionary) -> bool:
		return is_own_end.call(portal.from) and is_own_end.call(portal.to)
	var is_own_world := func(world: Dictionary) -> bool: return world.id in building.worlds
	var content := {"worlds": _take(now, "worlds", is_own_world)}
	content.portals = _take(now, "portals", is_own_portal)
	if places:
		content.patch = [{"target": "worlds/%s/places" % outside.id, "add": places}]
	return content


static func _take(description: Dictionary, list: String, is_wanted: Callable) -> Array:
	var taken: Array = description[list].filter(is_wanted)
	description[list] = description[list].filter(func(item: Dictionary) -> bool: return item not in taken)
	return taken
