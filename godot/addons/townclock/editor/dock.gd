@tool
extends VBoxContainer
## The editor's dock: what the check finds, a time slider for the open scene, and the way to the viewer.

signal preview_changed

const Settings := preload("../settings.gd")
const DayText := preload("../debug/day_text.gd")
const TownCheck := preload("../bake/town_check.gd")
const CsvKeeper := preload("csv_keeper.gd")
const ViewButton := preload("view_button.gd")
const OBSERVER := "editor"
const MINUTES_A_DAY := 1440

## The town that the slider plays, which is the last one that could be read.
var town := TownclockTown.new()
var findings := Tree.new()
var day := SpinBox.new()
var slider := HSlider.new()
var view_button := ViewButton.new()
## Why the viewer did not open.
var view_failure := Label.new()

## By scene, what its last bake found.
var _bake_issues: Dictionary[String, Array] = {}
var _town_issues: Array[Dictionary] = []
var _project_issues: Array[Dictionary] = []
var _new_game: TownclockSnapshot
var _dawn: TownclockSnapshot
var _dawn_of := 0
var _scene: Node
var _shows := CheckBox.new()
var _clock := Label.new()
var _summary := Label.new()


func _init() -> void:
	custom_minimum_size.y = 170.0 * EditorInterface.get_editor_scale()
	add_child(town)
	_build_toolbar()
	findings.columns = 3
	findings.hide_root = true
	findings.hide_folding = true
	findings.select_mode = Tree.SELECT_ROW
	findings.size_flags_vertical = SIZE_EXPAND_FILL
	findings.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	for column: int in 2:
		findings.set_column_expand(column, false)
	findings.set_column_clip_content(2, true)
	findings.item_activated.connect(func() -> void: open_issue(findings.get_selected().get_metadata(0)))
	add_child(findings)
	var timer := Timer.new()
	timer.autostart = true
	timer.timeout.connect(_check_if_edited)
	add_child(timer)


func _ready() -> void:
	_scene = EditorInterface.get_edited_scene_root()
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_bake_if_moved, CONNECT_DEFERRED)
	check()


func _process(_delta: float) -> void:
	if town.is_check_ready():
		finish_check()


## Reads the town's files again, and lists what is wrong with them. The proof's findings follow.
func check() -> void:
	Settings.give_mods(town, true)
	if town.open(Settings.value("town/file")):
		_new_game = town.snapshot()
		_dawn_of = 0
	_town_issues = town.issues()
	CsvKeeper.after_read(town)
	_check_project()
	set_process(true)
	_list()
	_preview()


## Waits for the proof, and lists its findings.
func finish_check() -> void:
	_town_issues = town.check()
	set_process(false)
	_list()


func bake_all() -> void:
	var baker := TownclockBaker.new()
	baker.bake_all()
	_bake_issues.clear()
	_after_bake(baker)


func bake_saved(path: String) -> void:
	var baker := TownclockBaker.new()
	var edited := EditorInterface.get_edited_scene_root()
	if edited and edited.scene_file_path == path:
		baker.bake_scene(edited, path)
	else:
		baker.bake_file(path)
	for user: String in baker.scenes_with_interior(path):
		baker.bake_file(user)
		_bake_issues.erase(user)
	_bake_issues.erase(path)
	_after_bake(baker)
	# A new scene gets its file name only after the editor has said that it is saved.
	_renew_open_scene.call_deferred()


func show_scene(root: Node) -> void:
	_scene = root
	_preview()


## The level of the open scene, while its NPCs are to be drawn.
func previewed_level() -> TownclockLevel:
	if not is_instance_valid(_scene) or not town.is_observing(OBSERVER):
		return null
	return TownclockLevel.of_scene(_scene)


func issues() -> Array[Dictionary]:
	var all: Array[Dictionary] = []
	for scene: String in _bake_issues:
		all.append_array(_bake_issues[scene])
	return all + _town_issues + _project_issues


func errors() -> Array[Dictionary]:
	return TownCheck.errors_among(issues())


## Opens an issue's file at its line. A fault in a baked file is mended in its scene.
func open_issue(issue: Dictionary) -> void:
	var file: String = issue.file
	var scene := file if issue.code == "bake" else TownclockBaker.scene_of(file)
	if scene:
		EditorInterface.open_scene_from_path(scene)
		var root := EditorInterface.get_edited_scene_root()
		if root and issue.code == "bake" and root.has_node(issue.field):
			EditorInterface.edit_node(root.get_node(issue.field))
	elif file.get_extension() == "json" and FileAccess.file_exists(file):
		_edit_json(file, issue.line, issue.column)
	elif FileAccess.file_exists(file):
		OS.shell_open(ProjectSettings.globalize_path(file))


func _edit_json(file: String, line: int, column: int) -> void:
	# Godot's loader warns of every comment and slip, so the text is handed over without it.
	var json := ResourceLoader.get_cached_ref(file) as JSON
	if json == null:
		json = JSON.new()
		json.parse(FileAccess.get_file_as_string(file), true)
		json.resource_path = file
	EditorInterface.edit_resource(json)
	EditorInterface.set_main_screen_editor("Script")
	var editor := EditorInterface.get_script_editor().get_current_editor()
	var code := editor.get_base_editor() as CodeEdit if editor else null
	if code:
		code.set_caret_line(maxi(line - 1, 0))
		code.set_caret_column(maxi(column - 1, 0))
		code.center_viewport_to_caret.call_deferred()
		code.grab_focus()


func _build_toolbar() -> void:
	var bar := HBoxContainer.new()
	add_child(bar)
	var bake := Button.new()
	bake.text = "Bake All"
	bake.tooltip_text = "Bake every scene that has a level, and check the town."
	bake.pressed.connect(bake_all)
	_shows.text = "Show NPCs"
	_shows.button_pressed = true
	_shows.toggled.connect(_preview.unbind(1))
	day.prefix = "Day"
	day.min_value = 1
	day.max_value = 9999
	day.value_changed.connect(_preview.unbind(1))
	slider.tooltip_text = "The time of day. The arrow keys and the mouse wheel move it by a minute."
	slider.max_value = MINUTES_A_DAY - 1
	slider.value = MINUTES_A_DAY / 2.0
	slider.size_flags_horizontal = SIZE_EXPAND_FILL
	slider.size_flags_vertical = SIZE_SHRINK_CENTER
	slider.value_changed.connect(_preview.unbind(1))
	# A label that changed its width would move the slider under the mouse.
	_summary.custom_minimum_size.x = 160.0 * EditorInterface.get_editor_scale()
	_clock.custom_minimum_size.x = 210.0 * EditorInterface.get_editor_scale()
	for control: Control in [bake, view_button, _summary, VSeparator.new(), _shows, day, slider, _clock]:
		bar.add_child(control)
	view_failure.visible = false
	view_failure.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	var warning := EditorInterface.get_editor_theme().get_color("warning_color", "Editor")
	view_failure.add_theme_color_override("font_color", warning)
	view_button.failed.connect(_show_view_failure)
	add_child(view_failure)


func _show_view_failure(cause: String) -> void:
	view_failure.text = cause
	view_failure.visible = not cause.is_empty()


func _after_bake(baker: TownclockBaker) -> void:
	for issue: Dictionary in baker.issues:
		_bake_issues.get_or_add(issue.file, []).append(issue)
	if baker.changed:
		EditorInterface.get_resource_filesystem().scan()
	_check_project()
	_list()
	_check_if_edited()
	_preview()


## A node's warning also depends on what it cannot watch: the scene's file name, tiles and other nodes.
func _renew_open_scene() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root == null:
		return
	show_scene(root)
	for node: Node in [root] + root.find_children("*"):
		if node is TownclockLevel or node is TownclockPlace2D or node is TownclockPlace3D:
			node.update_configuration_warnings()


## The world file of a scene that was renamed or deleted would hide the locations that are now wrong.
func _bake_if_moved() -> void:
	var scenes := TownclockBaker.new().baked_scenes() + _bake_issues.keys()
	if not scenes.all(FileAccess.file_exists):
		bake_all()
	elif _project_issues:
		_check_project()
		_list()


## A town that could not be read leaves the last good one open, whose faults may have been mended.
func _check_project() -> void:
	_project_issues.clear()
	if TownCheck.errors_among(town.issues()).is_empty() or town.skipped_mods():
		_project_issues = TownCheck.issues_of(town)


func _check_if_edited() -> void:
	var read_with := [town.town_file(), town.mod_folders, town.mod_search_folders]
	if (
		town.files_changed()
		or read_with != ["town/file", "mods/folders", "mods/search_folders"].map(Settings.value)
	):
		check()


func _list() -> void:
	findings.clear()
	var top := findings.create_item()
	var all := issues()
	for issue: Dictionary in all:
		var row := findings.create_item(top)
		var icon := "StatusError" if issue.severity == "error" else "StatusWarning"
		var file: String = issue.file.trim_prefix("res://")
		row.set_icon(0, EditorInterface.get_editor_theme().get_icon(icon, "EditorIcons"))
		row.set_text(0, "%s:%d" % [file, issue.line] if issue.line else file)
		row.set_text(1, issue.code)
		var mod := "(mod `%s`) " % issue.mod if "mod" in issue else ""
		row.set_text(2, mod + issue.message + ("; " + issue.help if "help" in issue else ""))
		row.set_metadata(0, issue)
		for column: int in findings.columns:
			row.set_text_overrun_behavior(
				column, TextServer.OVERRUN_TRIM_ELLIPSIS if column == 2 else TextServer.OVERRUN_NO_TRIMMING
			)
			row.set_tooltip_text(column, issue.text + "\nDouble-click to open.")
	var error_count := errors().size()
	_summary.text = "Errors: %d  Warnings: %d" % [error_count, all.size() - error_count]
	if all.is_empty():
		_summary.text = "Checking..." if is_processing() else "No issues"


func _preview() -> void:
	if not town.is_open():
		return
	if town.is_observing(OBSERVER):
		town.unobserve(OBSERVER)
	if _dawn_of != int(day.value):
		_dawn_of = int(day.value)
		town.restore(_new_game)
		town.jump((_dawn_of - 1) * TownclockAutoload.MILLIS_A_DAY)
		town.take_events()
		_dawn = town.snapshot()
	town.restore(_dawn)
	town.jump(town.now() + int(slider.value) * TownclockAutoload.MILLIS_A_MINUTE)
	var level := TownclockLevel.of_scene(_scene) if is_instance_valid(_scene) else null
	if _shows.button_pressed and level and level.world_id() in town.worlds():
		town.observe(OBSERVER, level.world_id())
	town.take_events()
	_clock.text = DayText.date(town)
	preview_changed.emit()
