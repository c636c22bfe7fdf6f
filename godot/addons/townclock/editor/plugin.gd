@tool
extends EditorPlugin
## Adds the autoload and the dock, bakes scenes as they are saved, and stops Play at an error.

const Settings := preload("../settings.gd")
const Dock := preload("dock.gd")
const ExportPlugin := preload("export_plugin.gd")
const CsvKeeper := preload("csv_keeper.gd")
const Sketch := preload("../debug/sketch.gd")
const AUTOLOAD := "Townclock"
const FIRST_TOWN := """{
  "format": 1,
  "speed": 6,  // how many cells, or 3D units, an NPC walks in a game minute
  "include": ["worlds/*.json", "npcs/*.json"]
}
"""

var dock: Dock

var _export_plugin: ExportPlugin
var _last_view := Transform3D.IDENTITY


func _enable_plugin() -> void:
	add_autoload_singleton(
		AUTOLOAD, get_script().resource_path.path_join("../../autoload.gd").simplify_path()
	)
	var town_file: String = Settings.value("town/file")
	if not FileAccess.file_exists(town_file):
		DirAccess.make_dir_recursive_absolute(town_file.get_base_dir().path_join("npcs"))
		var file := FileAccess.open(town_file, FileAccess.WRITE)
		if file:
			file.store_string(FIRST_TOWN)
			file.close()
		EditorInterface.get_resource_filesystem().scan()
	dock.check()


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)


func _enter_tree() -> void:
	Settings.declare()
	dock = Dock.new()
	dock.preview_changed.connect(update_overlays)
	add_control_to_bottom_panel(dock, "Townclock")
	add_debugger_plugin(dock.view_button.debugger)
	_export_plugin = ExportPlugin.new()
	add_export_plugin(_export_plugin)
	EditorInterface.get_resource_filesystem().resources_reimporting.connect(CsvKeeper.before_import)
	scene_saved.connect(dock.bake_saved)
	scene_changed.connect(dock.show_scene)
	set_force_draw_over_forwarding_enabled()


func _exit_tree() -> void:
	EditorInterface.get_resource_filesystem().resources_reimporting.disconnect(CsvKeeper.before_import)
	remove_export_plugin(_export_plugin)
	remove_debugger_plugin(dock.view_button.debugger)
	dock.view_button.stop_viewer()
	remove_control_from_bottom_panel(dock)
	dock.free()


## The 3D viewport does not redraw its overlay when its camera moves.
func _process(_delta: float) -> void:
	var view := EditorInterface.get_editor_viewport_3d().get_camera_3d().global_transform
	if view != _last_view:
		_last_view = view
		update_overlays()


func _build() -> bool:
	dock.bake_all()
	if not Settings.value("debug/errors_stop_play"):
		return true
	dock.finish_check()
	var errors := dock.errors()
	if errors.is_empty():
		return true
	push_error("Townclock: mend the town before playing.\n" + errors[0].text)
	make_bottom_panel_item_visible(dock)
	return false


func _forward_canvas_force_draw_over_viewport(overlay: Control) -> void:
	var level := dock.previewed_level()
	if level and not level.is_3d():
		var to_canvas := EditorInterface.get_editor_viewport_2d().global_canvas_transform
		Sketch.new(overlay, level, null, to_canvas).draw_town(dock.town)


func _forward_3d_force_draw_over_viewport(overlay: Control) -> void:
	var level := dock.previewed_level()
	if level == null or not level.is_3d():
		return
	for index: int in 4:
		var viewport := EditorInterface.get_editor_viewport_3d(index)
		if overlay.get_parent().is_ancestor_of(viewport):
			var sketch := Sketch.new(overlay, level, viewport.get_camera_3d(), Transform2D.IDENTITY)
			sketch.draw_links()
			sketch.draw_town(dock.town)
