@tool
extends EditorExportPlugin
## Puts the town's files in an exported game, whatever their endings and the preset's filters.

const Settings := preload("../settings.gd")

var _files: PackedStringArray = []


func _get_name() -> String:
	return "Townclock"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	var baker := TownclockBaker.new()
	baker.bake_all()
	var town := TownclockTown.new()
	town.open(Settings.value("town/file"))
	for issue: Dictionary in baker.issues + town.issues():
		if issue.severity == "error":
			get_export_platform().add_message(
				EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Townclock", issue.text
			)
	_files = town.files()
	town.free()
	for file: String in _files:
		add_file(file, FileAccess.get_file_as_bytes(file), false)


## Godot exports JSON itself, which would put it in the pack twice.
func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path in _files and path.get_extension() == "json":
		skip()
