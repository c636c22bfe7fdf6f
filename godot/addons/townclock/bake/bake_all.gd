extends SceneTree
## Bakes every scene of the project, checks the town, and exits with 1 if either has an error:
## [code]godot --headless --script addons/townclock/bake/bake_all.gd[/code]

const Settings := preload("../settings.gd")


func _initialize() -> void:
	# The autoload would complain of a town whose worlds are not baked yet.
	var autoload := root.get_node_or_null(^"Townclock") as TownclockAutoload
	if autoload:
		autoload.opens_at_start = false
	var baker := TownclockBaker.new()
	baker.bake_all()
	for file: String in baker.changed:
		print("Changed ", file)
	var town := TownclockTown.new()
	town.open(Settings.value("town/file"))
	var errors := 0
	for issue: Dictionary in baker.issues + town.check():
		print(issue.text)
		errors += int(issue.severity == "error")
	town.free()
	print("%d world files changed, %d errors" % [baker.changed.size(), errors])
	quit(1 if errors else 0)
