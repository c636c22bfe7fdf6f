@tool
extends RefCounted
## Gives each door that has an Interior a world of its own, baked from that scene.

const Buildings := preload("buildings.gd")
const Survey := preload("survey.gd")


## The [code]worlds[/code] and [code]portals[/code] inside a scene's buildings, with the doors that lead in.
static func describe(survey: Survey) -> Dictionary:
	var all := {"worlds": [], "portals": []}
	for place: String in survey.places:
		var door := survey.places[place]
		if not Buildings.has_interior(door):
			continue
		var world := Buildings.world_id(door, survey.level)
		var key := [door.interior.resource_path, world]
		var inside: Dictionary = survey.baked_interiors.get(key, {})
		if inside.is_empty():
			inside = _bake(survey, door, world, "%s/%s" % [survey.level.world_id(), place])
		if inside:
			all.worlds += inside.worlds
			all.portals += inside.portals + [survey.portal_of(place, inside.entrance)]
			survey.interiors.merge(inside.interiors.merged({world: door.interior.resource_path}))
			survey.baked_interiors[key] = inside
			var worlds: Array = inside.worlds.map(func(each: Dictionary) -> String: return each.id)
			survey.buildings[world] = {"worlds": worlds, "places": _places_with(survey, place)}
	return all


## A door with an interior, and the other places of its building. Of several such doors, the first has them.
static func _places_with(survey: Survey, door: String) -> Array:
	var building := Buildings.building_of(survey.places[door], survey.level)
	var own := survey.places.keys().filter(
		func(place: String) -> bool:
			return building and Buildings.building_of(survey.places[place], survey.level) == building
	)
	var doors := own.filter(func(place: String) -> bool: return Buildings.has_interior(survey.places[place]))
	return [door] + own.filter(func(place: String) -> bool: return doors[0] == door and place not in doors)


## It is empty if the scene has a problem.
static func _bake(survey: Survey, door: Node, world: String, outside: String) -> Dictionary:
	var root: Node = door.interior.instantiate()
	var level := TownclockLevel.of_scene(root)
	var problems := []
	var inside := {}
	if level == null or not level.is_template:
		problems.append("It needs a level with Is Template turned on.")
	else:
		var own_name := level.world_id()
		level.world = world
		var inner := Survey.new(level)
		inner.way_out = outside
		inner.template_name = own_name
		inside = TownclockBaker.describe(inner, true).merged({"interiors": inner.interiors})
		inside.entrance = "%s/%s" % [world, inner.exits()[0]] if inner.exits() else ""
		for found: Array in inner.problems.values():
			problems += found
	root.free()
	for problem: String in problems:
		survey.complain(door, "(In %s) %s" % [door.interior.resource_path, problem])
	return {} if problems else inside
