@tool
extends RefCounted
## Keeps one body from pushing the player, or any other character.
##
## Physics moves a character out of a body that overlaps it, and carries one along that leans on a moving
## body. So the two stop colliding whenever either could happen, until they are apart again.

const Disc := preload("disc.gd")
const Survey := preload("../bake/survey.gd")
## Two who are nearer than this may be in contact.
const TOUCH := 0.04
## A player who pushes against her for this long is let through, so that nobody blocks a door.
const _SECONDS_OF_PUSHING := 1.0

## The disc owns this, so the reference is weak.
var _owner: WeakRef
var _disc: Disc:
	get:
		return _owner.get_ref()
var _passing: Array[Disc] = []
var _seconds_pushed := 0.0
## The body's collision layers while it is hidden, and otherwise -1.
var _own_layers := -1


func _init(disc: Disc) -> void:
	_owner = weakref(disc)


func gap(other: Disc, from: Vector3) -> float:
	return Disc.distance(from, other.position) - _disc.reach - other.reach


## Whether there is nothing to [method update], or to [method follow_visibility] for.
func is_idle() -> bool:
	return _passing.is_empty() and _disc.node.visible == (_own_layers == -1)


func is_passing(other: Disc) -> bool:
	return other in _passing


func let_pass(other: Disc) -> void:
	if not is_passing(other):
		_passing.append(other)
		if other.is_physical():
			_disc.node.add_collision_exception_with(other.node)
			other.node.add_collision_exception_with(_disc.node)


## Call it before characters move, and again when she has. She was at [param before].
func guard(others: Array[Disc], before: Vector3) -> void:
	for other: Disc in others:
		var least := minf(gap(other, before), gap(other, _disc.position))
		if least < TOUCH and (before != _disc.position or _disc.was_put or other.was_put):
			let_pass(other)


## A character that leant on her in the last frame would still be carried by her last step, or her leap.
func hide_velocity() -> void:
	if _disc.node is Node2D:
		var state := PhysicsServer2D.BODY_STATE_LINEAR_VELOCITY
		PhysicsServer2D.body_set_state(_disc.node.get_rid(), state, Vector2.ZERO)
	else:
		var state := PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY
		PhysicsServer3D.body_set_state(_disc.node.get_rid(), state, Vector3.ZERO)


## Physics on a thread of its own queues changes, and a character would move before them. A question waits for
## the queue.
func flush() -> void:
	if _disc.node is Node2D:
		PhysicsServer2D.body_get_mode(_disc.node.get_rid())
	else:
		PhysicsServer3D.body_get_mode(_disc.node.get_rid())


## Call it once a physics frame, before she moves.
func update(others: Array[Disc], delta: float) -> void:
	for other: Disc in _passing.duplicate():
		if not is_instance_valid(other.node) or gap(other, _disc.position) > TOUCH * 2.0:
			_part_from(other)
	var pushers := others.filter(_is_pushing)
	_seconds_pushed = _seconds_pushed + delta if pushers else 0.0
	if _seconds_pushed > _SECONDS_OF_PUSHING:
		pushers.map(let_pass)


## Nobody bumps into one whom a hook has hidden.
func follow_visibility(others: Array[Disc]) -> void:
	var body := _disc.node
	if body.visible == (_own_layers != -1):
		var layers: int = body.collision_layer
		body.collision_layer = _own_layers if body.visible else 0
		_own_layers = -1 if body.visible else layers
		_disc.was_put = true
		guard(others, _disc.position)


## Call it before the body is freed.
func clear() -> void:
	for other: Disc in _passing.duplicate():
		_part_from(other)


func _part_from(other: Disc) -> void:
	_passing.erase(other)
	if is_instance_valid(other.node) and other.is_physical():
		_disc.node.remove_collision_exception_with(other.node)
		other.node.remove_collision_exception_with(_disc.node)


func _is_pushing(other: Disc) -> bool:
	if other.node.has_method("get_slide_collision") and other.node.is_in_group(Survey.PLAYER_GROUP):
		for index: int in other.node.get_slide_collision_count():
			if other.node.get_slide_collision(index).get_collider() == _disc.node:
				return true
	return false
