@icon("../icons/town.svg")
class_name TownclockOverlay
extends CanvasLayer
## The debug overlay: the ground, routes, drift lines, and one NPC's compiled day beside its inputs.
##
## The autoload has one in debug builds, as [member TownclockAutoload.overlay]. F3 shows it. Errors
## in the town's files are shown until they are mended, whether it is open or not.

const Settings := preload("../settings.gd")
const Sketch := preload("sketch.gd")
const DayText := preload("day_text.gd")
const GroundLines := preload("ground_lines.gd")
const _PANEL_WIDTH := 600.0
## In a narrower panel the two columns are tabs.
const _LEAST_WIDTH_FOR_COLUMNS := 500.0
## A view with fewer units than this, as in a pixel-art game, has the panel scaled down to suit.
const _LEAST_VIEW := Vector2(640.0, 360.0)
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
## By the instance id of each level that is being drawn.
var _grounds: Dictionary[int, GroundLines] = {}
var _drawing := Control.new()
var _panel := PanelContainer.new()
var _picker := OptionButton.new()
var _clock := Label.new()
var _day := RichTextLabel.new()
var _inputs := RichTextLabel.new()
var _tabs := TabBar.new()
var _errors := Label.new()
## Holds the panel and the errors, and is as large as the view.
var _frame := Control.new()


func _init(town: TownclockAutoload) -> void:
	_town = town
	name = "Overlay"
	layer = 120
	_drawing.draw.connect(_draw_levels)
	_drawing.hide()
	add_child(_drawing)
	_frame.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_frame.theme = Theme.new()
	_frame.theme.default_font_size = Sketch.FONT_SIZE
	_frame.theme.default_font = ThemeDB.fallback_font.duplicate()
	add_child(_frame)
	_build_panel()
	_errors.add_theme_stylebox_override("normal", _backing(Color(0.45, 0.08, 0.08, 0.95)))
	_errors.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_errors.set_anchors_preset(Control.PRESET_TOP_WIDE)
	_frame.add_child(_errors)
	_show_errors()
	town.reloaded.connect(_show_errors.unbind(1))
	town.cut.connect(_show_errors)
	town.cut.connect(_list_npcs)


func _ready() -> void:
	get_viewport().size_changed.connect(_fit)
	_fit()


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
	_panel.set_anchors_preset(Control.PRESET_RIGHT_WIDE)
	_frame.add_child(_panel)
	var rows := VBoxContainer.new()
	var top := HBoxContainer.new()
	var columns := HBoxContainer.new()
	_panel.add_child(rows)
	rows.add_child(top)
	rows.add_child(_tabs)
	rows.add_child(columns)
	_tabs.focus_mode = Control.FOCUS_NONE
	_tabs.add_tab("Day")
	_tabs.add_tab("Inputs")
	_tabs.tab_changed.connect(_fit.unbind(1))
	_picker.fit_to_longest_item = false
	_picker.clip_text = true
	_picker.custom_minimum_size.x = 90.0
	_clock.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_clock.size_flags_horizontal = Control.SIZE_EXPAND_FILL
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


## The panel takes half of the view where that is enough, so that the routes can be seen beside it.
func _fit() -> void:
	var view := get_viewport().get_visible_rect().size
	var room := view / _LEAST_VIEW
	# However the game is stretched, words need their pixels.
	var zoom := maxf(minf(minf(room.x, room.y), 1.0), 1.0 / _pixels_a_unit())
	_frame.scale = Vector2(zoom, zoom)
	_frame.size = view / zoom
	if _frame.theme.default_font is FontFile:
		_frame.theme.default_font.oversampling = zoom * _pixels_a_unit()
	var width := minf(clampf(_frame.size.x / 2.0, _LEAST_VIEW.x / 2.0, _PANEL_WIDTH), _frame.size.x)
	_tabs.visible = width < _LEAST_WIDTH_FOR_COLUMNS
	_day.visible = not _tabs.visible or _tabs.current_tab == 0
	_inputs.visible = not _tabs.visible or _tabs.current_tab == 1
	_panel.offset_left = -width


func _pixels_a_unit() -> float:
	var window := get_viewport() as Window
	if window == null or window.content_scale_mode == Window.CONTENT_SCALE_MODE_VIEWPORT:
		return 1.0
	# A window that is minimised, or is not there at all, has next to no size.
	return maxf(window.get_final_transform().get_scale().y, 0.25)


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
	var known := _grounds
	_grounds = {}
	for level: TownclockLevel in get_tree().get_nodes_in_group(TownclockLevel.GROUP):
		var viewport := level.get_viewport()
		var to_canvas := Transform2D.IDENTITY if level.is_3d() else viewport.canvas_transform
		var sketch := Sketch.new(_drawing, level, viewport.get_camera_3d(), to_canvas)
		var id := level.get_instance_id()
		_grounds[id] = known[id] if id in known else GroundLines.new(level, _town)
		sketch.draw_ground(_grounds[id])
		sketch.draw_town(_town)
		sketch.draw_drift()
