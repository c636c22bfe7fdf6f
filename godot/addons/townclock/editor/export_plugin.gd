@tool
extends EditorExportPlugin
## Puts all that the town needs in an exported game, whatever the preset selects, and fails the export
## of a town with errors, or to a system whose library is missing.

const Settings := preload("../settings.gd")
const Libraries := preload("libraries.gd")
const SceneFiles := preload("../bake/scene_files.gd")
const TownCheck := preload("../bake/town_check.gd")
const _STAND_IN_AUTOLOAD := "autoload/_TownclockExport%d"

var _files: PackedStringArray = []
var _stand_ins := 0


func _get_name() -> String:
	return "Townclock"


func _export_begin(features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	var baker := TownclockBaker.new()
	baker.bake_all()
	var town := TownclockTown.new()
	Settings.give_mods(town, false)
	town.open(Settings.value("town/file"))
	var issues := town.check() if Settings.value("debug/errors_stop_play") else town.issues()
	var errors := _faults_of_preset(features)
	for error: Dictionary in TownCheck.errors_among(baker.issues + issues + TownCheck.issues_of(town)):
		errors.append(error.text)
	_fail_for(errors)
	_select(_addon_files() + _puppet_scenes(town, baker))
	_files = town.files()
	town.free()
	for file: String in _files:
		add_file(file, FileAccess.get_file_as_bytes(file), false)


## Godot calls this as soon as it has listed what to export.
func _begin_customize_resources(_platform: EditorExportPlatform, _features: PackedStringArray) -> bool:
	_remove_stand_ins()
	return false


## Godot exports JSON and kept files itself, which would put them in the pack twice.
func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path in _files and path.get_extension().to_lower() in ["json", "csv"]:
		skip()


func _export_end() -> void:
	_remove_stand_ins()


func _faults_of_preset(features: PackedStringArray) -> PackedStringArray:
	var addon: String = get_script().resource_path.get_base_dir().get_base_dir()
	var extension := addon.path_join("townclock.gdextension")
	var faults := Libraries.faults(extension, get_export_platform().get_os_name(), features)
	if "web" in features and not get_export_preset().get("variant/extensions_support"):
		faults.append("A web game cannot load Townclock until the preset has Extensions Support turned on.")
	return faults


## A plugin cannot stop an export, and the command line exits with 0 whatever a plugin has said. But
## the last call of quit sets the exit code.
func _fail_for(errors: PackedStringArray) -> void:
	for error: String in errors:
		get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Townclock", error)
	var is_export := func(argument: String) -> bool: return argument.begins_with("--export-")
	if errors and Array(OS.get_cmdline_args()).any(is_export):
		var tree := Engine.get_main_loop() as SceneTree
		tree.root.tree_exiting.connect(tree.quit.bind(1))


## A plugin cannot add to a preset's selection either. But Godot exports each autoload with all that it
## uses, so each file is named as one until Godot has listed what to export.
func _select(files: Array) -> void:
	for file: String in files:
		ProjectSettings.set_setting(_STAND_IN_AUTOLOAD % _stand_ins, file)
		_stand_ins += 1


func _remove_stand_ins() -> void:
	while _stand_ins > 0:
		_stand_ins -= 1
		ProjectSettings.set_setting(_STAND_IN_AUTOLOAD % _stand_ins, null)


## Godot does not count a script's classes and preloads among its dependencies.
func _addon_files() -> Array:
	var editor: String = get_script().resource_path.get_base_dir()
	var is_needed := func(file: String) -> bool:
		return file.get_extension() in ["gd", "gdextension"] and file.get_base_dir() != editor
	return Array(SceneFiles.new().files_under(editor.get_base_dir())).filter(is_needed)


func _puppet_scenes(town: TownclockTown, baker: TownclockBaker) -> Array:
	var scenes := []
	for named: Variant in TownCheck.scenes_of(town) if town.is_open() else {}:
		if TownCheck.fault_of_scene(named).is_empty():
			scenes.append(load(named).resource_path)
	for folder: String in baker.scene_folders:
		for file: String in DirAccess.get_files_at(folder):
			if file.get_extension() == "tscn":
				scenes.append(folder.path_join(file))
	return scenes
