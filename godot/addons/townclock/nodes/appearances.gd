@tool
extends RefCounted
## Holds off those who are about to appear where the camera looks, until it looks elsewhere.

const Space := preload("space.gd")
const HOLD := "in view"
## It looks this far ahead, in real seconds, so that a slow frame does not let anyone through.
const _SECONDS_AHEAD := 0.5
## In cells or units: how far a figure may reach from its position.
const _FIGURE := 2.0

var _level: TownclockLevel
var _town: TownclockAutoload
## By NPC, the `time` and the `position` of the appearance that she is held from.
var _held: Dictionary[String, Dictionary] = {}


func _init(level: TownclockLevel, town: TownclockAutoload) -> void:
	_level = level
	_town = town


## Call it once a frame.
func watch() -> void:
	for npc: String in _held.keys():
		if not _level.hides_appearances or not _is_in_view(_held[npc].position):
			_release(npc)
	if not _level.hides_appearances:
		return
	for due: Dictionary in _town.appearances(ceili(_town.minutes_per_second * _SECONDS_AHEAD) + 1):
		var is_soon: bool = (due.time - _town.now()) / 60_000.0 <= _town.minutes_per_second * _SECONDS_AHEAD
		if is_soon and due.world == _level.world_id() and due.id not in _held and _is_in_view(due.position):
			if _town.interrupt(due.id, HOLD, -1, true):
				_held[due.id] = due


func release_all() -> void:
	for npc: String in _held.keys():
		_release(npc)


func _release(npc: String) -> void:
	_held.erase(npc)
	if _town.is_npc(npc) and HOLD in _town.holds(npc):
		_town.release(npc, HOLD)


func _is_in_view(position: Vector3) -> bool:
	var viewport := _level.get_viewport()
	var at := _level._to_global(position)
	var figure := _FIGURE * _level._unit()
	if not _level.is_3d():
		var seen := viewport.canvas_transform.affine_inverse() * viewport.get_visible_rect()
		return seen.grow(figure).has_point(Space.flatten(at))
	var camera := viewport.get_camera_3d()
	var is_inside := func(side: Plane) -> bool: return side.distance_to(at) < figure
	return camera != null and camera.get_frustum().all(is_inside)
