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
	return all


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
