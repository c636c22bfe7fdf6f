@tool
extends RefCounted
## Gives each building that is put up in play a patch of its own.
##
## The town takes such a patch without reading itself again. And if a mod later walls up its door, no other
## building is set aside with it.

const Survey := preload("../bake/survey.gd")


## Moves what belongs to new buildings out of [param now], and returns their patches by id. [param baked] and
## [param now] are from [method TownclockBaker.describe].
static func split_off(survey: Survey, baked: Dictionary, now: Dictionary) -> Dictionary:
	var patches := {}
	var authored: Array = baked.worlds.map(func(world: Dictionary) -> String: return world.id)
	for id: String in survey.buildings:
		if id not in authored:
			patches["building " + id] = _split_off_one(survey.buildings[id], baked.worlds[0], now)
	return patches


## The names of the places that a building's patch gives to the world outside.
static func places_of(content: Dictionary) -> Array:
	return content.patch[0]["set"].keys() if "patch" in content else []


static func _split_off_one(building: Dictionary, baked: Dictionary, now: Dictionary) -> Dictionary:
	var outside: Dictionary = now.worlds[0]
	var places := {}
	# In a network, a place needs its node, and that needs edges to other nodes.
	for place: String in building.places if "network" not in outside else []:
		if place not in baked.get("places", {}):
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
		content.patch = [{"target": "worlds/%s/places" % outside.id, "set": places}]
	return content


static func _take(description: Dictionary, list: String, is_wanted: Callable) -> Array:
	var taken: Array = description[list].filter(is_wanted)
	description[list] = description[list].filter(func(item: Dictionary) -> bool: return item not in taken)
	return taken
