extends Node
## Millbrook: what each of the player's keys asks of the town.

const Stage := preload("stage.gd")
const Hud := preload("hud.gd")
const Site := preload("site.gd")
const Talk := preload("talk.gd")
const SAVE := "user://millbrook.save"
## The player is an entity, so her position and her inventory go into the town's save.
const PLAYER := "player"
const REACH := 1.8
const SPEEDS: Array[float] = [1.0, 5.0, 30.0]
const NIGHT := Color(0.36, 0.4, 0.66)

## The villager whom the camera follows, or an empty string.
var followed := ""
## The villager whom the player is talking to, or an empty string.
var listener := ""

@onready var stage: Stage = $Stage
@onready var hud: Hud = $Hud
@onready var _daylight: CanvasModulate = $Daylight


func _ready() -> void:
	if not Townclock.has_entity(PLAYER):
		Townclock.create({id = PLAYER, at = "town/21.5,23"})
	Townclock.story_fired.connect(func(_beat: String, line: String) -> void: hud.announce(line))
	Townclock.said.connect(hud.bubble)
	stage.refused.connect(hud.announce)
	_return_to_saved_spot()


func _process(delta: float) -> void:
	var direction := _direction() if listener.is_empty() else Vector2.ZERO
	if direction:
		followed = ""
	if followed:
		var status := Townclock.status(followed)
		if status.world == stage.level.world_id() or Stage.has_scene(status.world):
			stage.show_world(status.world, status.position)
	else:
		stage.player.walk(direction, delta)
	stage.player.visible = followed.is_empty()
	stage.is_walking = followed.is_empty()
	_light_the_day()
	hud.show_state(stage, followed, Townclock.inventory(PLAYER))


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if listener:
		_end_talk()
		return
	match event.physical_keycode:
		KEY_E:
			_talk_or_take()
		KEY_C:
			_recruit_or_dismiss()
		KEY_Q:
			_drop()
		KEY_B, KEY_N:
			_build(event.physical_keycode == KEY_N)
		KEY_F:
			_follow_next()
		KEY_M:
			hud.map.visible = not hud.map.visible
		KEY_Z:
			Townclock.sleep_until("06:00")
			hud.announce("You sleep until morning.")
		KEY_1, KEY_2, KEY_3:
			Townclock.minutes_per_second = SPEEDS[event.physical_keycode - KEY_1]
		KEY_P:
			Townclock.paused = not Townclock.paused
		KEY_F5:
			_save()
		KEY_F9:
			_load()


func _direction() -> Vector2:
	var ways := {KEY_W: Vector2.UP, KEY_A: Vector2.LEFT, KEY_S: Vector2.DOWN, KEY_D: Vector2.RIGHT}
	var direction := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	for key: Key in ways:
		if Input.is_physical_key_pressed(key):
			direction += ways[key]
	return direction.limit_length()


func _talk_or_take() -> void:
	var near := stage.nearest_puppet(REACH)
	if near == null:
		return
	var status := near.status()
	if near.id not in Townclock.npcs():
		Townclock.give(near.id, PLAYER)
		hud.announce("You pick up the %s." % status.name.to_lower())
	elif Townclock.start_talk(near.id, 0):
		listener = near.id
		hud.show_talk(status.name, Talk.with(status, PLAYER))
	else:
		hud.announce("%s will not be disturbed." % status.name)


func _end_talk() -> void:
	Townclock.end_talk(listener)
	listener = ""
	hud.show_talk("", "")


func _recruit_or_dismiss() -> void:
	var companions := Townclock.companions()
	var near := stage.nearest_puppet(REACH)
	if companions:
		Townclock.dismiss(companions[0])
		hud.announce("%s goes back to the day's business." % Townclock.status(companions[0]).name)
	elif near and Townclock.is_npc(near.id) and Townclock.recruit(near.id):
		hud.announce("%s comes with you." % near.status().name)


func _drop() -> void:
	var held := Townclock.inventory(PLAYER)
	if held and Townclock.place(held[-1], stage.level.location_of(stage.player)):
		Townclock.deliver_events()
		stage.player.toss(stage.level.puppet(held[-1]).body)


## A post goes ahead of the player. A barn's door faces south, so it goes to the north.
func _build(is_barn: bool) -> void:
	if followed or not Site.is_possible_in(stage.level):
		hud.announce("You can build only in the village.")
		return
	var site := Site.new(stage.level)
	var at := stage.player_position().round()
	var cell := Vector2i(int(at.x), int(at.y))
	if is_barn:
		hud.announce(site.toggle_barn(cell + Vector2i.UP))
	else:
		hud.announce(site.toggle_fence(cell + Vector2i(stage.player.ahead())))


## The nearest villager first, and then each in turn.
func _follow_next() -> void:
	var npcs := Townclock.npcs()
	var near := stage.nearest_puppet(INF)
	if followed.is_empty() and near and near.id in npcs:
		followed = near.id
	else:
		followed = npcs[(npcs.find(followed) + 1) % npcs.size()]
	if Townclock.overlay:
		Townclock.overlay.npc = followed


func _save() -> void:
	Townclock.place(PLAYER, stage.level.location_of(stage.player))
	# The last save stays whole until the new one is.
	var file := FileAccess.open(SAVE + ".new", FileAccess.WRITE)
	var is_saved := file != null and file.store_buffer(Townclock.save())
	if file:
		file.close()
	is_saved = is_saved and DirAccess.rename_absolute(SAVE + ".new", SAVE) == OK
	hud.announce("Saved." if is_saved else "The game could not be saved.")


func _load() -> void:
	if not FileAccess.file_exists(SAVE):
		hud.announce("There is no save yet.")
	elif Townclock.load_save(FileAccess.get_file_as_bytes(SAVE)):
		followed = ""
		_return_to_saved_spot()
		hud.announce("Loaded.")
	else:
		hud.announce(Townclock.last_error())


func _return_to_saved_spot() -> void:
	var spot := Townclock.status(PLAYER)
	if spot.world:
		stage.show_world(spot.world, spot.position)
		return
	# Saves of 0.1.0 have her position in her fields.
	var fields := Townclock.fields(PLAYER)
	stage.show_world(fields.world, Vector3(fields.x, fields.y, fields.z))


func _light_the_day() -> void:
	var date := Townclock.date(Townclock.now())
	var hour: float = date.hour + date.minute / 60.0
	var sun := smoothstep(4.5, 7.0, hour) - smoothstep(18.0, 21.0, hour)
	_daylight.color = NIGHT.lerp(Color.WHITE, maxf(sun, 0.7 if stage.level.interior else 0.0))
