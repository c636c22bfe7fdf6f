@icon("icons/town.svg")
class_name TownclockAutoload
extends TownclockTown
## The game's town and its clock: the [code]Townclock[/code] autoload.
##
## It opens the town named in Project Settings, moves the clock each frame, makes the hooks' group
## calls, and emits the town's events as signals. Every method of [TownclockTown] is here too.
## [codeblock]
## Townclock.set_fact("bridge_out", true)
## if Townclock.status("mira").activity == "sleep":
##     Townclock.sleep_until("06:00")
## [/codeblock]
## Signals are emitted at the start of the frame after their cause, so a handler may call anything.

## Any event, as [method TownclockTown.take_events] describes it. It comes before the signals below.
signal event_happened(event: Dictionary)
## An entity needs a puppet. A [TownclockLevel] of that world makes one.
signal spawned(id: String, world: String)
## An entity's puppet is no longer needed.
signal despawned(id: String)
## An NPC with a puppet, or one that you follow, sets off for a block.
signal block_started(npc: String, block: String)
## She arrives at a block's place.
signal block_arrived(npc: String, block: String)
## Her block stops being in force.
signal block_ended(npc: String, block: String)
## A hook gives her a line to say.
signal said(npc: String, line: String)
## An NPC has no way to her block's place.
signal blocked(npc: String, block: String)
## An NPC got no spot at her block's place.
signal lost_seat(npc: String, block: String)
## A story beat fired. [param line] is its hook's, or empty.
signal story_fired(beat: String, line: String)
## A story beat stopped being active.
signal story_ended(beat: String)
## The clock shows another minute. However far it has moved, this comes once a frame.
signal minute_changed(date: Dictionary)
## The clock is in another game day. [param date] is as [method TownclockTown.date] gives it.
signal day_changed(date: Dictionary)
## Time did not flow here: there was a jump, a load, a reload or a new game.
signal cut
## Edited files were read. If they have errors, the last good town goes on.
signal reloaded(succeeded: bool)

const Settings := preload("settings.gd")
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
var _last_day := -1
var _events: Array[Dictionary] = []
var _delivered := 0
var _unanswered_calls: Array[Array] = []


## The autoload, for scripts that must also parse in a project that lacks it. It may be null.
static func find() -> TownclockAutoload:
	return (Engine.get_main_loop() as SceneTree).root.get_node_or_null(^"Townclock")


func _init() -> void:
	threads = clampi(Settings.value("performance/threads"), 1, OS.get_processor_count())
	route_cache_mib = Settings.value("performance/route_cache_mib")


func _enter_tree() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	if is_open() or not opens_at_start:
		return
	var start_at: String = Settings.value("clock/start_at")
	if not open(Settings.value("town/file")):
		push_error("Townclock cannot open the town:\n" + last_error())
	elif start_at:
		jump(start_at)


func _ready() -> void:
	if OS.is_debug_build():
		overlay = TownclockOverlay.new(self)
		add_child(overlay)


func _process(delta: float) -> void:
	if hot_reload:
		_watch_files(delta)
	if not is_open():
		return
	if not paused and not get_tree().paused:
		_spare_millis += delta * minutes_per_second * MILLIS_A_MINUTE
		var millis := int(_spare_millis)
		_spare_millis -= millis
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


## Emits the signals for all that has happened, now rather than in the next frame.
func deliver_events() -> void:
	# A handler may call this again, so the place in the list is kept outside the loop.
	_events.append_array(take_events())
	while _delivered < _events.size():
		_delivered += 1
		_deliver(_events[_delivered - 1])
	_events.clear()
	_delivered = 0
	if is_open():
		_announce_time()


func _deliver(event: Dictionary) -> void:
	event_happened.emit(event)
	var id: String = event.id
	match event.type:
		"spawn":
			spawned.emit(id, event.world)
		"despawn":
			despawned.emit(id)
		"hook":
			if event.say:
				said.emit(id, event.say)
			if event.group:
				_call_group(event.group, event.method)
		"block":
			var by_phase := {"start": block_started, "arrive": block_arrived, "end": block_ended}
			by_phase[event.on].emit(id, event.block)
		"blocked":
			blocked.emit(id, event.block)
		"lost-seat":
			lost_seat.emit(id, event.block)
		"story":
			story_fired.emit(id, event.say)
		"story-ended":
			story_ended.emit(id)
		"story-cycle":
			push_error("Townclock: " + event.message)
		"override-replaced":
			push_warning("Townclock: the %s override of `%s` was replaced early" % [event.source, id])
		"cut":
			cut.emit()


## Godot passes over a misspelt method in silence. An empty group is only a scene that is not loaded.
func _call_group(group: String, method: String) -> void:
	if OS.is_debug_build() and [group, method] not in _unanswered_calls:
		var nodes := get_tree().get_nodes_in_group(group)
		if nodes and not nodes.any(func(node: Node) -> bool: return node.has_method(method)):
			_unanswered_calls.append([group, method])
			push_warning("Townclock: no node in the group `%s` has a method `%s`" % [group, method])
	get_tree().call_group(group, method)


func _announce_time() -> void:
	var minute := floori(float(now()) / MILLIS_A_MINUTE)
	if minute == _last_minute:
		return
	_last_minute = minute
	var today := date(now())
	if today.game_day != _last_day:
		_last_day = today.game_day
		day_changed.emit(today)
	minute_changed.emit(today)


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
