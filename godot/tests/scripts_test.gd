extends "support/town_case.gd"
## What holds of every script and class.


func test_every_script_compiles_with_untyped_declarations_as_errors() -> void:
	equal(ProjectSettings.get_setting("debug/gdscript/warnings/untyped_declaration"), 2)
	var scripts := _scripts_under("res://")
	check(scripts.size() > 40, "the scripts are found")
	for path: String in scripts:
		check(load(path).can_instantiate(), path + " compiles")


func test_an_untyped_declaration_in_the_addon_would_be_caught() -> void:
	var script := GDScript.new()
	script.source_code = "extends Node\nvar loose = 1\n"
	script.resource_path = "res://addons/townclock/loose.gd"
	check(script.reload() != OK, "it does not compile")
	expect_error("no static type")


func test_every_node_has_an_icon_and_help_for_all_that_it_exports() -> void:
	var undocumented := RegEx.create_from_string("(?m)^(?!##).*\\n(@export(?!_group)|signal )")
	for info: Dictionary in ProjectSettings.get_global_class_list():
		var script: GDScript = load(info.path)
		if ClassDB.is_parent_class(script.get_instance_base_type(), "Node"):
			check(FileAccess.file_exists(info.icon), info.class + " has an icon")
		contains(script.source_code, "extends %s\n## " % info.base)
		check(undocumented.search(script.source_code) == null, info.class + " has help throughout")


func _scripts_under(folder: String) -> PackedStringArray:
	var scripts: PackedStringArray = []
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			scripts.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		scripts.append_array(_scripts_under(folder.path_join(inner)))
	return scripts
