extends "town_case.gd"
## Tests that bake scenes, to a folder of their own.

const WORLDS := SCRATCH + "/worlds"


## Has a scene freed with the test, in the tree or not.
func new_root(root: Node) -> Node:
	tree_exiting.connect(root.queue_free)
	return root


func idler(at: String) -> Dictionary:
	return {id = "odo", schedules = [{id = "usual", blocks = [{from = "00:00", to = "24:00", at = at}]}]}


func read_world(world: String) -> Dictionary:
	var text := FileAccess.get_file_as_string(WORLDS.path_join(world + ".json"))
	return JSON.parse_string(text.substr(text.find("\n")))


func bake(root: Node) -> Dictionary:
	var baker := TownclockBaker.new(WORLDS)
	baker.bake_scene(root, "res://yard.tscn")
	equal(baker.issues, [])
	return read_world(TownclockLevel.of_scene(root).world_id())


func bake_and_open(root: Node, npcs: Array) -> void:
	bake(root)
	open_town({include = ["worlds/*.json"], facts = {lit = false}, npcs = npcs})


## Requires a bake that succeeds with just these warnings: by node, a part of each.
func warns_of(root: Node, wanted: Dictionary) -> void:
	var baker := TownclockBaker.new(WORLDS)
	baker.bake_scene(root, "res://yard.tscn")
	equal(baker.issues.size(), wanted.size())
	for issue: Dictionary in baker.issues:
		equal(issue.severity, "warning")
		contains(issue.message, wanted.get(issue.field, "no warning on " + issue.field))
