@tool
extends RefCounted
## Gives a body's puppet the look of what the body does. It may walk while the town has her standing, and wait
## while the town has her walking.

## Physics may take several steps to one of the clock's, and her legs must not stop between them.
const _SECONDS_TO_STOP := 0.1
## The cosine of the angle within which she counts as keeping to a direction.
const _SAME_WAY := 0.6
const _WAYS: Dictionary[String, Vector2] = {
	"right": Vector2.RIGHT, "left": Vector2.LEFT, "down": Vector2.DOWN, "up": Vector2.UP
}

## As the town has it.
var state := ""
var is_visible := true

var _puppet: TownclockPuppet
var _facing := ""
var _heading := Vector3.ZERO
var _animation := ""
## The body's direction in the town's coordinates, or zero while it stands.
var _motion := Vector3.ZERO
var _seconds_still := 0.0
var _is_behind := false
var _shown := []


func _init(puppet: TownclockPuppet) -> void:
	_puppet = puppet


## Takes the town's look, as [method TownclockMover.add] gives it.
func take_look(new_state: String, facing: String, heading: Vector3, hooked: String, shows: bool) -> void:
	state = new_state
	_facing = facing
	_heading = heading
	_animation = hooked
	is_visible = shows
	if _shown.is_empty():
		_motion = heading
	_show()


## [param moved] is in the town's coordinates. [param is_behind] is whether she has further to go.
func take_step(moved: Vector3, is_behind: bool, delta: float) -> void:
	_seconds_still = 0.0 if moved else _seconds_still + delta
	_is_behind = is_behind
	var has_arrived := state != "walking" and not is_behind and state != "interrupted"
	if moved:
		_motion = moved.normalized()
	elif has_arrived or _seconds_still > _SECONDS_TO_STOP:
		_motion = Vector3.ZERO
	_show()


## After a leap, she does what the town has her doing.
func take_leap() -> void:
	_motion = _heading
	_seconds_still = 0.0
	_is_behind = false
	_show()


func _show() -> void:
	var look := [state, _facing, Vector3.ZERO]
	if _motion and _motion.dot(_heading.normalized()) > _SAME_WAY:
		look = ["walking", _facing, _heading]
	elif _motion:
		look = ["walking", facing_of(_motion), _motion.snappedf(0.05)]
	elif state == "walking" or _is_behind:
		look = ["idle", _puppet.facing if _puppet.facing else _facing, Vector3.ZERO]
	# She is not hidden at her place before she has got there.
	look.append_array([_animation, is_visible or (_is_behind and _puppet.body.visible)])
	if state and look != _shown:
		_shown = look
		_puppet._show_look.callv(look)


## The facing for a direction in the town's coordinates. She keeps her own on a diagonal, or it would flicker.
func facing_of(direction: Vector3) -> String:
	var way := Vector2(direction.x, direction.z if _puppet.body is Node3D else direction.y).normalized()
	var best := _puppet.facing if _puppet.facing else "down"
	if way.dot(_WAYS[best]) < _SAME_WAY:
		for facing: String in _WAYS:
			best = facing if way.dot(_WAYS[facing]) > way.dot(_WAYS[best]) else best
	return best
