@tool
extends RefCounted
## Keeps Godot from importing a town's spreadsheets as translations.

const Settings := preload("../settings.gd")


## Marks the town's spreadsheets among files that Godot is about to import.
static func before_import(files: PackedStringArray) -> void:
	var sheets := Array(files).filter(_would_be_translations)
	if sheets.is_empty():
		return
	var town := TownclockTown.new()
	town.open(Settings.value("town/file"))
	for sheet: String in sheets:
		if sheet in town.files():
			_keep(sheet)
	town.free()


## Marks those that Godot imported before the town included them.
static func after_read(town: TownclockTown) -> void:
	var sheets := Array(town.files()).filter(_would_be_translations).filter(_keep)
	var file_system := EditorInterface.get_resource_filesystem()
	if sheets and not file_system.is_scanning():
		file_system.scan()


static func _would_be_translations(file: String) -> bool:
	if file.get_extension().to_lower() != "csv" or not file.begins_with("res://"):
		return false
	return _import_of(file).get_value("remap", "importer", "csv_translation") == "csv_translation"


static func _import_of(file: String) -> ConfigFile:
	var config := ConfigFile.new()
	config.load(file + ".import")
	return config


## As "Keep File" in the Import dock does. It also removes the translations that were made of it.
static func _keep(sheet: String) -> bool:
	for made: String in _import_of(sheet).get_value("deps", "files", []):
		if made.get_extension() == "translation":
			DirAccess.remove_absolute(made)
	var config := ConfigFile.new()
	config.set_value("remap", "importer", "keep")
	return config.save(sheet + ".import") == OK
