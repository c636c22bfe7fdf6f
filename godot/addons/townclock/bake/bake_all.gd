extends SceneTree
## Bakes every scene of the project, checks the town, and exits with 1 if either has an error:
## [code]godot --headless --script addons/townclock/bake/bake_all.gd[/code]

const Settings := preload("../settings.gd")
const TownCheck := preload("town_check.gd")


func _initialize() -> void:
	# No game is to start, so the autoloads never enter the tree. Scenes' scripts may still name them.
	var autoloads := root.get_children()
	for autoload: Node in autoloads:
		root.remove_child(autoload)
		if autoload is TownclockAutoload:
			autoload.start_at = ""
			Settings.give_mods(autoload, false)
			autoload.open(Settings.value("town/file"))
	var baker := TownclockBaker.new()
	baker.bake_all()
	for file: String in baker.changed:
		print("Changed ", file)
	var town := TownclockTown.new()
	Settings.give_mods(town, false)
	town.open(Settings.value("town/file"))
	var issues := baker.issues + town.check() + TownCheck.issues_of(town)
	for issue: Dictionary in issues:
		print(issue.text)
	for node: Node in autoloads + [town]:
		node.free()
	var errors := TownCheck.errors_among(issues).size()
	print("%d world files changed, %d errors" % [baker.changed.size(), errors])
	quit(1 if errors else 0)
