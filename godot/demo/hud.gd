extends CanvasLayer
## The clock, the keys, speech and the map.

const Stage := preload("stage.gd")
const SECONDS_SHOWN := 4.0

var _bubbles: Dictionary[String, Label] = {}
var _notice_fade: Tween

@onready var map: Control = $Screen/Map
@onready var _clock: Label = $Screen/Clock
@onready var _notice: Label = $Screen/Notice
@onready var _talk: Label = $Screen/Talk


func show_state(stage: Stage, followed: String, held: PackedStringArray) -> void:
	var date := Townclock.date(Townclock.now())
	var lines: PackedStringArray = ["{time}   {weekday}, {season} {day}".format(date)]
	lines.append(stage.level.world_id().capitalize() + (" (paused)" if Townclock.paused else ""))
	if followed:
		var status := Townclock.status(followed)
		var doing := status.activity.replace("_", " ") if status.activity else status.state
		lines.append("Following %s: %s" % [status.name, doing])
	for id: String in held:
		lines.append("Carrying: " + Townclock.status(id).name)
	_clock.text = "\n".join(lines)
	_clock.reset_size()
	map.player = stage.player_position() if stage.level.world_id() == map.WORLD else Vector3.INF
	for npc: String in _bubbles:
		var puppet := stage.level.puppet(npc)
		var label := _bubbles[npc]
		label.visible = puppet != null
		if puppet:
			label.position = stage.player.screen_above(puppet.body) - label.size * Vector2(0.5, 1.0)


func announce(text: String) -> void:
	_notice.text = text
	_notice.visible = not text.is_empty()
	if _notice_fade:
		_notice_fade.kill()
	_notice_fade = create_tween()
	_notice_fade.tween_callback(_notice.hide).set_delay(SECONDS_SHOWN)


func bubble(npc: String, line: String) -> void:
	if npc in _bubbles:
		return
	var label := Label.new()
	label.text = line
	label.hide()
	$Screen.add_child(label)
	_bubbles[npc] = label
	create_tween().tween_callback(_burst.bind(npc)).set_delay(SECONDS_SHOWN)


func show_talk(speaker: String, line: String) -> void:
	_talk.text = "%s\n%s" % [speaker, line]
	_talk.visible = not speaker.is_empty()


func _burst(npc: String) -> void:
	_bubbles[npc].queue_free()
	_bubbles.erase(npc)
