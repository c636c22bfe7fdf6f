@tool
extends RefCounted
## The places, doors, waypoints, links and interiors of a world that differ from the baked ones, as the
## content of a patch. It compares two of [method TownclockBaker.describe]'s descriptions.


static func id_of(world: String) -> String:
	return "places of " + world


## It is empty if the two are alike.
static func content(town: TownclockTown, baked: Dictionary, now: Dictionary) -> Dictionary:
	var old: Dictionary = baked.worlds[0]
	var new: Dictionary = now.worlds[0]
	var target: String = "worlds/" + new.id
	var edits := _table(target + "/places", old.get("places", {}), new.get("places", {}))
	if "network" in new:
		edits += _table(target + "/network/nodes", old.network.nodes, new.network.nodes)
		edits += _list(target + "/network/edges", old.network.edges, new.network.edges)
	if "mesh" in new:
		# A description has polygons only while a waypoint is in mid-air. The baked ones may stay after it.
		var staying: Dictionary = old.mesh.duplicate()
		staying.erase("links")
		edits += _table(target + "/mesh", old.mesh, new.mesh.merged(staying))
	edits += _list("worlds", baked.worlds.slice(1), now.worlds.slice(1))
	edits += _list("portals", baked.portals, now.portals)
	var gone := _without(_place_names(old), _place_names(new))
	edits += _doors_leading_to(town, new.id, gone, edits)
	return {"patch": edits} if edits else {}


## The scene's new places whose names a mod or another patch has given to places of its own.
## [param of_buildings] are those that the level's own buildings have in the town.
static func taken_names(
	town: TownclockTown, baked: Dictionary, now: Dictionary, of_buildings: Array
) -> Array:
	var world: String = now.worlds[0].id
	var added := _without(_place_names(now.worlds[0]), _place_names(baked.worlds[0]) + of_buildings)
	if added:
		added = _without(added, names_set(town, world))
	var known := town.places(world).map(func(place: Dictionary) -> String: return place.id) if added else []
	return added.filter(func(place: String) -> bool: return place in known)


## The places and nodes that the town's patch of a world gives or moves.
static func names_set(town: TownclockTown, world: String) -> Array:
	var names := []
	if id_of(world) in town.patches():
		for edit: Dictionary in JSON.parse_string(town.patch_content(id_of(world))).patch:
			names += [] if edit.target.ends_with("/mesh") else edit.get("set", {}).keys()
	return names


static func _place_names(world: Dictionary) -> Array:
	return world.get("places", {}).keys() + world.get("network", {}).get("nodes", {}).keys()


static func _table(target: String, old: Dictionary, new: Dictionary) -> Array:
	var changed := {}
	for key: String in old.merged(new):
		if [old.get(key)] != [new.get(key)]:
			changed[key] = new.get(key)
	return [{"target": target, "set": changed}] if changed else []


static func _list(target: String, old: Array, new: Array) -> Array:
	var gone := _without(old, new)
	var edits := gone.map(func(item: Variant) -> Dictionary: return _removal(target, _name_of(item)))
	var added := _without(new, old)
	return edits + ([{"target": target, "add": added}] if added else [])


static func _without(items: Array, others: Array) -> Array:
	var known := {}
	for other: Variant in others:
		known[other] = true
	return items.filter(func(item: Variant) -> bool: return item not in known)


## What a target calls a world, a portal or an edge.
static func _name_of(item: Variant) -> String:
	return ",".join(item) if item is Array else item.get("id", "{from} > {to}".format(item))


## A mod may have removed it already.
static func _removal(list: String, item: String) -> Dictionary:
	return {"target": list + "/" + item, "remove": true, "optional": true}


## A door in another world goes with the place that it leads to. The town no longer lists those that went
## earlier, so each removal is found again in the last patch, where it follows that of its place.
static func _doors_leading_to(town: TownclockTown, world: String, places: Array, edits: Array) -> Array:
	var removals := []
	var earlier := []
	if places and id_of(world) in town.patches():
		earlier = JSON.parse_string(town.patch_content(id_of(world))).patch
	for place: String in places:
		var heading := _removal("worlds/%s/places" % world, place)
		var own := []
		var start := earlier.find(heading)
		for edit: Dictionary in earlier.slice(start + 1) if start != -1 else []:
			if not edit.target.begins_with("portals/"):
				break
			own.append(edit)
		for portal: Dictionary in _portals_at(town, world, place):
			var removal := _removal("portals", portal.id)
			if removal not in edits + own:
				own.append(removal)
		removals += [heading] + own if own else []
	return removals


## The town gives a portal's ends as positions. Where two places share one, only an id can tell them apart.
static func _portals_at(town: TownclockTown, world: String, place: String) -> Array:
	var all := town.places(world)
	var ends := []
	for own: Dictionary in all.filter(func(each: Dictionary) -> bool: return each.id == place):
		if all.filter(func(each: Dictionary) -> bool: return each.position == own.position).size() == 1:
			ends.append({"world": world, "position": own.position})
	var is_there := func(portal: Dictionary) -> bool:
		return (
			portal.entry in ends or portal.exit in ends or "%s/%s" % [world, place] in portal.id.split(" > ")
		)
	return town.portals(world).filter(is_there)
