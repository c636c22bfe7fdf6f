@icon("../icons/town.svg")
class_name TownclockOverlay
extends CanvasLayer
## The debug overlay: routes, drift lines, and one NPC's compiled day beside its inputs.
##
## The autoload has one in debug builds, as [member TownclockAutoload.overlay]. F3 shows it. Errors
## in the town's files are shown until they are mended, whether it is open or not.

const Settings := preload("../settings.gd")
const Sketch := preload("sketch.gd")
const DayText := preload("day_text.gd")
const _PANEL_WIDTH := 600.0
const _SECONDS_BETWEEN_TEXTS := 0.25
const _MOST_ERRORS := 4

## Whether it is shown.
var is_open := false:
	set(value):
		is_open = value
		_drawing.visible = value
		_panel.visible = value
		_list_npcs()
## The NPC whose day is shown.
var npc := "":
	set(value):
		npc = value
		_list_npcs()

var _town: TownclockAutoload
var _seconds_since_text := 0.0
var _drawing := Control.new()
var _panel := PanelContainer.new()
var _picker := OptionButton.new()
var _clock := Label.new()
var _day := RichTextLabel.new()
var _inputs := RichTextLabel.new()
var _errors := Label.new()


func _init(town: TownclockAutoload) -> void:
	_town = town
	name = "Overlay"
	layer = 120
	_drawing.draw.connect(_draw_levels)
	_drawing.hide()
	add_child(_drawing)
	_build_panel()
	_errors.add_theme_stylebox_override("normal", _backing(Color(0.45, 0.08, 0.08, 0.95)))
	_errors.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_errors.set_anchors_preset(Control.PRESET_TOP_WIDE)
	add_child(_errors)
	_show_errors()
	town.reloaded.connect(_show_errors.unbind(1))
	town.cut.connect(_show_errors)
	town.cut.connect(_list_npcs)


func _process(delta: float) -> void:
	if not is_open or not _town.is_open():
		return
	_drawing.queue_redraw()
	_seconds_since_text += delta
	if _seconds_since_text >= _SECONDS_BETWEEN_TEXTS:
		_write_texts()


func _unhandled_key_input(event: InputEvent) -> void:
	var key := OS.find_keycode_from_string(Settings.value("debug/overlay_key"))
	if key != KEY_NONE and event.is_pressed() and not event.is_echo() and event.keycode == key:
		is_open = not is_open
		get_viewport().set_input_as_handled()


## The panel's words, and any errors shown, for a bug report.
func text() -> String:
	return "\n".join([_clock.text, _day.get_parsed_text(), _inputs.get_parsed_text(), _errors.text])


func _build_panel() -> void:
	_panel.hide()
	_panel.add_theme_stylebox_override("panel", _backing(Color(0.08, 0.08, 0.12, 0.93)))
	_panel.theme = Theme.new()
	_panel.theme.default_font_size = Sketch.FONT_SIZE
	_panel.set_anchors_preset(Control.PRESET_RIGHT_WIDE)
	_panel.offset_left = -_PANEL_WIDTH
	add_child(_panel)
	var rows := VBoxContainer.new()
	var top := HBoxContainer.new()
	var columns := HBoxContainer.new()
	_panel.add_child(rows)
	rows.add_child(top)
	rows.add_child(columns)
	_picker.focus_mode = Control.FOCUS_NONE
	_picker.item_selected.connect(func(index: int) -> void: npc = _picker.get_item_text(index))
	top.add_child(_picker)
	top.add_child(_clock)
	columns.size_flags_vertical = Control.SIZE_EXPAND_FILL
	columns.add_theme_constant_override("separation", 12)
	_day.size_flags_stretch_ratio = 1.2
	for column: RichTextLabel in [_day, _inputs]:
		column.bbcode_enabled = true
		column.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		columns.add_child(column)


func _backing(color: Color) -> StyleBox:
	var style := StyleBoxFlat.new()
	style.bg_color = color
	style.set_content_margin_all(10.0)
	return style


func _list_npcs() -> void:
	if not is_open or not _town.is_open():
		return
	var npcs := _town.npcs()
	_picker.clear()
	for id: String in npcs:
		_picker.add_item(id)
	if npcs:
		_picker.select(maxi(npcs.find(npc), 0))
	_write_texts()


func _write_texts() -> void:
	_seconds_since_text = 0.0
	_clock.text = DayText.date(_town)
	var shown := _picker.get_item_text(_picker.selected) if _picker.item_count else ""
	var exists := _town.has_entity(shown)
	_day.text = DayText.steps(_town, shown) if exists else ""
	_inputs.text = DayText.inputs(_town, shown) if exists else ""


func _show_errors() -> void:
	var lines: PackedStringArray = []
	for issue: Dictionary in _town.issues():
		if issue.severity == "error" and lines.size() < _MOST_ERRORS:
			lines.append(issue.text)
	_errors.text = "\n".join(lines)
	_errors.visible = not lines.is_empty()


func _draw_levels() -> void:
	for level: TownclockLevel in get_tree().get_nodes_in_group(TownclockLevel.GROUP):
		var viewport := level.get_viewport()
		var to_canvas := Transform2D.IDENTITY if level.is_3d() else viewport.canvas_transform
		var sketch := Sketch.new(_drawing, level, viewport.get_camera_3d(), to_canvas)
		sketch.draw_town(_town)
		sketch.draw_drift()
