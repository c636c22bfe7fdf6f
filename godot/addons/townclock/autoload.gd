@icon("icons/town.svg")
class_name TownclockAutoload
extends TownclockSignals
## The game's town and its clock: the [code]Townclock[/code] autoload.
##
## It opens the town named in Project Settings, moves the clock each frame, makes the hooks' group
## calls, and emits the town's events as signals. Every method of [TownclockTown] is here too,
## and every signal of [TownclockSignals].
## [codeblock]
## Townclock.set_fact("bridge_out", true)
## if Townclock.status("mira").activity == "sleep":
##     Townclock.sleep_until("06:00")
## [/codeblock]
## Signals are emitted at the start of the frame after their cause, so a handler may call anything.

## Any event, as [method TownclockTown.take_events] describes it. It comes before the other signals.
signal event_happened(event: Dictionary)
## The clock shows another minute. However far a call has moved it, this comes once.
signal minute_changed(date: Dictionary)
## A game day has begun. It comes once for each day that passes, however the clock is moved, and never
## for a load or a new game. [param date] is as [method TownclockTown.date] gives it: for now, or for
## the start of a day that is already over.
signal day_changed(date: Dictionary)
## Time did not flow here: there was a jump, a load, a reload or a new game.
signal cut
## Edited files were read. If they have errors, the last good town goes on.
signal reloaded(succeeded: bool)

const Settings := preload("settings.gd")
const GroupCalls := preload("group_calls.gd")
const PlayerLink := preload("nodes/player_link.gd")
const ViewerLink := preload("debug/viewer_link.gd")
## The name of the hold of [method start_talk].
const TALK := "talk"
const MILLIS_A_MINUTE := 60_000
const MILLIS_A_DAY := 1440 * MILLIS_A_MINUTE
const _SECONDS_BETWEEN_FILE_CHECKS := 0.5

## How fast the clock runs, in game minutes a real second.
var minutes_per_second: float = Settings.value("clock/minutes_per_second"):
	set(value):
		if value >= 0.0 and is_finite(value):
			minutes_per_second = value
		else:
			push_error("Townclock.minutes_per_second: %s is not a number of minutes, 0 or more" % value)
## Stops the clock. So does pausing the scene tree.
var paused := false
## Whether a new or a loaded game keeps its clock stopped until a level, or any other observer, is there.
## So no time passes on a title screen. Turn it off in a game that has no levels.
var waits_for_level: bool = Settings.value("clock/waits_for_level")
## The real milliseconds of each frame that are granted to [method TownclockTown.prepare], even while
## the clock is stopped. 0 turns that off.
var prepare_millis: float = Settings.value("performance/prepare_millis"):
	set(value):
		if value >= 0.0 and is_finite(value):
			prepare_millis = value
		else:
			push_error("Townclock.prepare_millis: %s is not a number of milliseconds, 0 or more" % value)
## Whether edited files are read without a restart. It starts on only in a game run from the editor.
var hot_reload: bool = OS.has_feature("editor") and Settings.value("debug/hot_reload")
## Whether it opens the town named in Project Settings as it enters the tree.
var opens_at_start := true
## The debug overlay. It is null in a release build.
var overlay: TownclockOverlay

var _spare_millis := 0.0
var _seconds_since_file_check := 0.0
var _last_minute := -1
var _has_had_level := false
## The game milliseconds that frames have brought, as against calls.
var _flowed := 0
## How many loads, rollbacks, reloads and new games have been signalled.
var _loads := 0
## As the latest level has it.
var _player_id := "player"
var _group_calls := GroupCalls.new()


## The autoload, for scripts that must also parse in a project that lacks it. It may be null.
static func find() -> TownclockAutoload:
	return (Engine.get_main_loop() as SceneTree).root.get_node_or_null(^"Townclock")


func _init() -> void:
	threads = clampi(Settings.value("performance/threads"), 1, OS.get_processor_count())
	route_cache_mib = Settings.value("performance/route_cache_mib")
	start_at = Settings.value("clock/start_at")
	Settings.give_mods(self, true)


func _enter_tree() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	if opens_at_start and not is_open() and not open(Settings.value("town/file")):
		push_error("Townclock cannot open the town:\n" + last_error())


func _ready() -> void:
	if OS.is_debug_build():
		overlay = TownclockOverlay.new(self)
		add_child(overlay)
		add_child(ViewerLink.new(self))


func _process(delta: float) -> void:
	deliver_events()
	if hot_reload:
		_watch_files(delta)
	if not is_open():
		return
	_has_had_level = _has_had_level or not observers().is_empty()
	if not paused and not get_tree().paused and (_has_had_level or not waits_for_level):
		_spare_millis += delta * minutes_per_second * MILLIS_A_MINUTE
		var millis := int(_spare_millis)
		_spare_millis -= millis
		_flowed += millis
		advance(now() + millis)
	if prepare_millis > 0.0:
		prepare(prepare_millis)
	deliver_events()


## Moves the clock on by some game minutes, with every event on the way.
func skip(minutes: float) -> bool:
	if not absf(minutes) < 1e12:
		push_error("Townclock.skip: %s is not a number of minutes" % minutes)
		return false
	return advance(now() + roundi(minutes * MILLIS_A_MINUTE))


## Jumps to the next time that the clock shows [param time], such as [code]"06:00"[/code].
func sleep_until(time: String) -> bool:
	var waking := next_moment(time)
	return waking >= 0 and jump(waking)


## A new instance of a world's scene, for a game that changes scenes itself. The inside of a building knows
## which copy it is. It is null if the world was neither baked from a scene nor built from one.
func instantiate_world(world: String) -> Node:
	var path := scene_of_world(world)
	if path.is_empty():
		push_error("Townclock.instantiate_world: the world `%s` has no scene" % world)
		return null
	var root: Node = load(path).instantiate()
	var level := TownclockLevel.of_scene(root)
	if level and level.is_template:
		level.world = world
	return root


## The file of the scene that a world was baked or built from, or an empty string.
func scene_of_world(world: String) -> String:
	return TownclockLevel.Doorway.scene_of_world(world)


## Changes to a world's scene, and puts the player's node at a position in the town's coordinates, as a door
## does. The player is any node in the group [code]townclock_player[/code].
func send_player(world: String, position: Vector3) -> bool:
	if scene_of_world(world).is_empty():
		push_error("Townclock.send_player: the world `%s` has no scene" % world)
		return false
	TownclockLevel.Doorway.send(get_tree(), {world = world, position = position})
	return true


## Stops an NPC and turns her to the player, until [method end_talk]. It is false, with no error, if her block
## refuses, as for [method TownclockTown.interrupt], or if she is in a talk already.
func start_talk(npc: String, priority: int = -1) -> bool:
	var level := _level_of_player("start_talk")
	if level == null or (is_npc(npc) and TALK in holds(npc)) or not interrupt(npc, TALK, priority):
		return false
	var puppet := level.puppet(npc)
	if puppet and puppet._walker:
		# Her body may be some way from where the town has her.
		var way := level.position_of(level._player.node()) - level.position_of(puppet.body)
		face(npc, puppet._walker.gait.facing_of(way))
	elif status(npc).world == level.world_id():
		face(npc, level._player.location())
	return true


## Lets an NPC go on with her day after [method start_talk].
func end_talk(npc: String) -> bool:
	return release(npc, TALK)


## Has an NPC follow the player, through doors and saves, until [method dismiss]. She keeps within
## [param distance], and walks up to [param top_speed] cells or units a real second at the clock's present
## speed. It is an override in her [code]quest[/code] slot. The player gets an entity if she has none.
func recruit(npc: String, distance: float = 1.5, top_speed: float = 8.0) -> bool:
	var level := _level_of_player("recruit")
	if level == null:
		return false
	if not is_npc(npc):
		push_error("Townclock.recruit: there is no NPC `%s`" % npc)
		return false
	var player := level.player_id
	if not (distance >= 0.0 and top_speed > 0.0 and is_finite(distance + top_speed)):
		push_error("Townclock.recruit: the distance must be 0 or more, and the top speed above 0")
		return false
	if not has_entity(player):
		create({id = player})
	var what := {at = {"with": player, "distance": distance}, activity = "follow"}
	if minutes_per_second > 0.0:
		what.speed = top_speed * level.distance_scale / minutes_per_second
	if status(npc).leader == player and status(npc).source == "quest":
		dismiss(npc)
	return place(player, level._player.location()) and set_override(npc, "quest", what)


## Sends a companion back to her day. It clears her [code]quest[/code] slot, and is false if that was empty.
func dismiss(npc: String) -> bool:
	return clear_override(npc, "quest")


## The ids of those who now follow the player, by [method recruit] or by a schedule.
func companions() -> PackedStringArray:
	return Array(npcs()).filter(func(npc: String) -> bool: return status(npc).leader == _player_id)


## Emits the signals for all that has happened, now rather than in the next frame.
func deliver_events() -> void:
	# One at a time, so that a handler's save holds the rest, and its load drops them.
	var event := take_event()
	while event:
		_deliver(event)
		event = take_event()
	if is_open():
		_announce_minute()


func _level_of_player(caller: String) -> TownclockLevel:
	var level := PlayerLink.level_in(get_tree())
	if level == null:
		push_error("Townclock.%s: no running level has a node in the group `townclock_player`" % caller)
	return level


func _deliver(event: Dictionary) -> void:
	event_happened.emit(event)
	if event.type == "group-reset":
		_group_calls.reset(get_tree(), event.group)
	_emit_signals_of(event)
	match event.type:
		"hook":
			if event.group:
				_group_calls.make(get_tree(), event)
		"story-cycle":
			push_error("Townclock: " + event.message)
		"override-replaced":
			var names := [event.source, event.id]
			push_warning("Townclock: the %s override of `%s` was replaced early" % names)
		"day-changed":
			day_changed.emit(date(now() if now() < event.time + MILLIS_A_DAY else event.time))
		"cut":
			if event.cause in ["open", "new_game", "load_save"]:
				_has_had_level = false
			if event.cause in ["open", "reload"]:
				_report_skipped_mods()
			_loads += int(event.cause != "jump")
			cut.emit()


func _report_skipped_mods() -> void:
	for skipped: Dictionary in skipped_mods():
		push_error("Townclock: " + skipped.text)


func _announce_minute() -> void:
	var minute := floori(float(now()) / MILLIS_A_MINUTE)
	if minute != _last_minute:
		_last_minute = minute
		minute_changed.emit(date(now()))


func _watch_files(delta: float) -> void:
	_seconds_since_file_check += delta
	if _seconds_since_file_check < _SECONDS_BETWEEN_FILE_CHECKS:
		return
	_seconds_since_file_check = 0.0
	if files_changed():
		var succeeded := reload()
		if not succeeded:
			push_error("Townclock keeps the last good town:\n" + last_error())
		reloaded.emit(succeeded)
