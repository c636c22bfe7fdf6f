@tool
extends RefCounted
## Has a running level follow its world as that is changed by building in the scene, a patch or a load.

const Builder := preload("builder.gd")
const Displacement := preload("displacement.gd")

var builder: Builder

var _level: TownclockLevel
var _town: TownclockAutoload
var _displacement: Displacement
## The town's counts when the scene last followed it, and when its world was last looked for.
var _followed: Array[int] = []
var _content_version := -1
var _loads := 0


func _init(level: TownclockLevel, town: TownclockAutoload) -> void:
	_level = level
	_town = town
	builder = Builder.new(level, town)
	_displacement = Displacement.new(level, town)


## As [method TownclockLevel.update_world].
func update(forgets_missing: bool) -> bool:
	var standing := _displacement.bodies_on_the_ground()
	var is_done := builder.update(forgets_missing)
	for body: Node in standing:
		_displacement.step_aside(body)
	_level._doorway.find_doors()
	return is_done


## A load, a rollback or a new game may have other things built. It is cheap if there has been none.
func follow_town() -> void:
	var counts: Array[int] = [_town.content_version(), _town.cut_count()]
	if counts != _followed:
		_followed = counts
		if builder.follow():
			_level._doorway.find_doors()


## A patch or a load may take the world away, which ends its observer, or bring it back.
func watch_world() -> void:
	var version := _town.content_version()
	if version != _content_version:
		_content_version = version
		if _town.is_open() and _level._world in _town.worlds():
			_level._observe()
			_displacement.note_exits()
		elif _level._has_world:
			_lose_world()
	_loads = _town._loads


func _lose_world() -> void:
	_level._has_world = false
	_town.deliver_events()
	# After a load or a new game, it is for the game to say where the player is.
	if is_instance_valid(_level) and _level._town and _town._loads == _loads:
		var exit := _displacement.put_out()
		_level.world_removed.emit(exit.get("world", ""), exit.get("position", Vector3.ZERO))
