@tool
@icon("../icons/puppet.svg")
class_name TownclockPuppet
extends Node
## Ties a scene to an entity of the town. Add it under the root of an NPC's or an item's scene.
##
## A [TownclockLevel] adds one to any scene that has none, so you need it only to change an option
## or to connect a signal.
## [br][br]
## It plays the first of these animations that the scene has. Walking: [code]walk[/code]. Standing:
## the one that the schedule's hooks have set, the block's activity, [code]idle[/code]. Each name is
## tried with the facing first: [code]walk_left[/code], then [code]walk_side[/code] (drawn facing
## right, and mirrored on a sprite), then [code]walk[/code].

## Its state, facing, heading, animation or visibility has changed.
signal look_changed
## A hook gives it a line to say.
signal said(line: String)

enum Movement {
	## An NPC's [TownclockBody2D] or [TownclockBody3D] walks by itself. A rigid body has [constant PHYSICS],
	## and any other [constant PLACED].
	AUTOMATIC,
	## The level puts the body where the town has it.
	PLACED,
	## Your script moves the body towards [method target_2d] or [method target_3d], and its position
	## is written back. A navigation agent in the scene is given that target. When the town moves her by
	## a leap, as in a skip, the body is put there. So it is on the last step to a solid place.
	STEERED,
	## Physics moves the body, and its position is written back. For things, not for NPCs.
	PHYSICS,
}

const Space := preload("space.gd")
const Walker := preload("../crowd/walker.gd")
## The bodies that walk by themselves are in this group.
const _WALKER_GROUP := &"_townclock_walkers"
const _ANIMATORS: Array[String] = ["AnimatedSprite2D", "AnimatedSprite3D", "AnimationPlayer"]
## In the town's coordinates. Smaller moves are not written back.
const _LEAST_MOVE := 0.001
## In the town's coordinates. A steered body is not left to walk further than this on top of her pace.
const _MOST_CATCH_UP := 1.0

## What moves the body.
@export var movement := Movement.AUTOMATIC
## An [AnimatedSprite2D], an [AnimatedSprite3D] or an [AnimationPlayer]. If empty, the scene's first.
@export var animator: Node:
	set(value):
		animator = value
		update_configuration_warnings()
## Turn this off to animate the body yourself, from [signal look_changed].
@export var animates := true
## The hooks' animations that take the place of [code]walk[/code]. Others wait until she stands.
@export var walking_animations: PackedStringArray = ["run"]
## Whether a 3D body is turned so that its front, -Z, points the way that it faces. One that your script or
## physics moves never is.
@export var turns := true

## The entity's id. It is set before the scene enters the tree.
var id := ""
## The root of the entity's scene.
var body: Node
## The level that spawned it.
var level: TownclockLevel
## As [member TownclockStatus.state]. A body that walks by itself is [code]walking[/code] just while it moves.
var state := ""
## As [member TownclockStatus.facing].
var facing := ""
## The direction of its walk in the town's coordinates, or zero when it stands.
var heading := Vector3.ZERO
## The animation that hooks have set, or empty.
var animation := ""

var _town: TownclockAutoload
var _world := ""
var _agent: Node
## Null unless the body walks by itself.
var _walker: Walker
var _playing := ""
## The animator's own speed while a stopped clock holds it in mid-stride, and otherwise NAN.
var _held_speed := NAN
## Where the town had the entity, and where the body was, at the last write-back.
var _agreed := Vector3.INF
var _reported := Vector3.INF
## The town's count of cuts when the body was last put in place.
var _cuts := 0
var _content_version := 0
## How far the clock had flowed, and whether a schedule was moving her, when [member _agreed] was noted.
var _flowed := 0
var _was_scheduled := false
var _is_npc := false
## The body's own collision mask while it is on a solid place, and otherwise -1.
var _own_mask := -1


## Finds or adds the puppet node of a new [param root]. The level calls this.
static func _attach(
	root: Node, entity: String, to: TownclockLevel, town: TownclockAutoload
) -> TownclockPuppet:
	var puppet: TownclockPuppet = _first_of(root, ["TownclockPuppet"])
	if puppet == null:
		puppet = TownclockPuppet.new()
		root.add_child(puppet)
	puppet.id = entity
	puppet.body = root
	puppet.level = to
	puppet._town = town
	puppet._world = to.world_id()
	puppet._cuts = town.cut_count()
	puppet._content_version = town.content_version()
	if puppet.animator == null:
		puppet.animator = _first_of(root, _ANIMATORS)
	var can_walk := (root is TownclockBody2D or root is TownclockBody3D) and town.is_npc(entity)
	if puppet.movement == Movement.AUTOMATIC and can_walk:
		root.add_to_group(_WALKER_GROUP)
	elif puppet.movement == Movement.AUTOMATIC:
		var is_rigid := root is RigidBody2D or root is RigidBody3D
		puppet.movement = Movement.PHYSICS if is_rigid else Movement.PLACED
	if puppet.movement == Movement.STEERED:
		puppet._agent = _first_of(root, ["NavigationAgent2D", "NavigationAgent3D"])
		puppet._is_npc = town.is_npc(entity)
	puppet._agree()
	return puppet


static func _first_of(root: Node, types: Array[String]) -> Node:
	for type: String in types:
		if root.is_class(type):
			return root
		for found: Node in root.find_children("*", type, true, false):
			return found
	return null


func _ready() -> void:
	set_physics_process(_town != null and moves_itself())
	# The agent must have its target before the body's script asks it the way.
	process_physics_priority = -1


func _physics_process(_delta: float) -> void:
	if movement == Movement.PHYSICS and _town.position_in(id, _world) != _agreed:
		snap()
	if _is_npc:
		_pass_into_solids()
	write_back()
	if _agent is NavigationAgent2D:
		_agent.target_position = target_2d()
	elif _agent:
		_agent.target_position = target_3d()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings: PackedStringArray = []
	if owner is not Node2D and owner is not Node3D:
		warnings.append("The root of a puppet's scene must be a Node2D or a Node3D.")
	if animator and not _ANIMATORS.any(animator.is_class):
		warnings.append(
			"The animator must be an AnimatedSprite2D, an AnimatedSprite3D or an AnimationPlayer."
		)
	return warnings


## Where the entity is now, and doing what.
func status() -> TownclockStatus:
	return _town.status(id)


## Whether your script or physics moves the body, and not the level.
func moves_itself() -> bool:
	return movement == Movement.STEERED or movement == Movement.PHYSICS


## The global position at which a 2D body should be now.
func target_2d() -> Vector2:
	return Space.flatten(target_3d())


## The global position at which a 3D body should be now.
func target_3d() -> Vector3:
	var at := _town.position_in(id, _world)
	return level._to_global(at) if at.is_finite() else Space.global_of(body).origin


## Puts the body where the town has it.
func snap() -> void:
	if _walker:
		level._crowd.put(_walker)
		return
	_agree()
	if _agreed.is_finite():
		Space.put(body, level._to_parent(_agreed))
		if body is RigidBody2D or body is RigidBody3D:
			_tell_physics()
		body.reset_physics_interpolation()
		_reported = level.position_of(body)


## Tells the town where the body stands: see [method TownclockTown.place]. A body that moves itself
## does so by itself.
func write_back() -> void:
	if _walker:
		_walker.write_back()
		return
	_catch_up()
	var sampled := _town.position_in(id, _world)
	var here := level.position_of(body)
	# What has been picked up must not be dropped again by a puppet that is about to go.
	var is_unmoved := sampled == _agreed and here.distance_to(_reported) < _LEAST_MOVE
	if not sampled.is_finite() or is_unmoved or _is_as_placed():
		_agree()
		return
	var location := level.location_of(body)
	if status().state != "interrupted" or _town.can_stand(location):
		_town.place(id, location)
	_agree()
	_reported = here


## Replans her walk from where the body stands, when it has been held up. Just after a skip, a
## jump or a load, it puts the body where the town has her instead.
func resync() -> bool:
	if _catch_up() or _is_as_placed():
		return true
	# She may have gone through a door that this body has yet to hear of.
	var is_done := _town.position_in(id, _world).is_finite() and _town.resync(id, level.location_of(body))
	_agree()
	return is_done


## Plays the animation that fits what it is doing now.
func animate() -> void:
	if not animates or not is_instance_valid(animator) or not _town.has_entity(id):
		return
	_hold_stride()
	var wanted: Array[String] = ["idle"]
	if state == "walking":
		wanted.assign([animation if animation in walking_animations else "", "walk", "idle"])
	elif state != "interrupted":
		wanted.assign([animation, status().activity if state == "performing" else "", "idle"])
	var side := "_side" if facing in ["left", "right"] else ""
	for base: String in wanted:
		for ending: String in ["_" + (facing if facing else "down"), side, ""]:
			if base and _play(base + ending, ending == "_side"):
				return
	# Nothing fits, and the last one must not go on: she would walk on the spot.
	if _playing:
		_playing = ""
		animator.stop()


## Takes the entity's new look. The level calls this.
func _take_look(
	new_state: String, new_facing: String, new_heading: Vector3, hooked: String, is_visible: bool
) -> void:
	var take := _walker.gait.take_look if _walker else _show_look
	take.call(new_state, new_facing, new_heading, hooked, is_visible)


func _show_look(
	new_state: String, new_facing: String, new_heading: Vector3, hooked: String, is_visible: bool
) -> void:
	state = new_state
	facing = new_facing
	heading = new_heading
	animation = hooked
	body.visible = is_visible
	if turns and body is Node3D and not moves_itself():
		_turn()
	animate()
	look_changed.emit()


## Frees the body. The level calls this.
func _retire() -> void:
	# A rigid body keeps the last of its fall, unless the town has moved it since.
	if movement == Movement.PHYSICS and _town.position_in(id, _world) == _agreed:
		write_back()
	set_physics_process(false)
	var walks_out := _walker != null and level._crowd.walks_out(_walker)
	_walker = null
	if walks_out:
		return
	body.hide()
	body.queue_free()


## On a solid place a steered body collides with nothing, and is carried.
func _pass_into_solids() -> void:
	var is_on_one := level._seating.holds(_town.position_in(id, _world))
	if "collision_mask" in body and is_on_one == (_own_mask == -1):
		var mask: int = body.collision_mask
		body.collision_mask = 0 if is_on_one else _own_mask
		_own_mask = mask if is_on_one else -1
	if is_on_one:
		# The body's own script has yet to move it in this frame.
		_carry.call_deferred()


## While she is held the game may lead her away, so the body is only kept from falling.
func _carry() -> void:
	if not body.is_inside_tree():
		return
	var target := target_3d()
	if not _is_scheduled():
		var own := Space.global_of(body).origin
		target = Vector3(own.x, target.y, own.z) if body is Node3D else own
	Space.put(body, Space.global_of(body.get_parent()).affine_inverse() * target)
	if body is CharacterBody3D:
		body.velocity.y = 0.0


func _agree() -> void:
	_agreed = _town.position_in(id, _world)
	_flowed = _town._flowed
	_was_scheduled = _is_scheduled()


## Whether the body is where the level put it. That has its offset, which the town must not be told of.
func _is_as_placed() -> bool:
	var sampled := _town.position_in(id, _world)
	if movement != Movement.PLACED or not sampled.is_finite():
		return false
	return level.position_of(body).distance_to(sampled + _town.offset_of(id)) < _LEAST_MOVE


func _is_scheduled() -> bool:
	return _is_npc and _town.has_entity(id) and _town.holds(id).is_empty()


## Whether the town has moved a steered entity other than by walking in real time: by a skip, a
## door, or a call such as [method TownclockTown.place].
func _has_leapt() -> bool:
	var sampled := _town.position_in(id, _world)
	if movement != Movement.STEERED or sampled == _agreed or not sampled.is_finite():
		return false
	var slack := _MOST_CATCH_UP if _is_scheduled() else _LEAST_MOVE
	if _was_scheduled or _is_scheduled():
		var minutes := float(_town._flowed - _flowed) / TownclockAutoload.MILLIS_A_MINUTE
		slack += minutes * _town.speed(id) / level.distance_scale
	return level._distance(sampled, _agreed) > slack


## Whether a patch has just closed the ground under a body that moves itself. It may lag behind its
## entity, which is then not displaced.
func _is_built_over() -> bool:
	var version := _town.content_version()
	var is_new := version != _content_version
	_content_version = version
	return is_new and movement == Movement.STEERED and not _town.can_stand(level.location_of(body))


## Puts the body in place if there has been a cut or a leap, and says whether there has. Physics runs
## before any signal comes, and a body that is left behind must not drag its entity back.
func _catch_up() -> bool:
	if _walker:
		return level._crowd.catch_up()
	if not _is_built_over() and _cuts == _town.cut_count() and not _has_leapt():
		return false
	_cuts = _town.cut_count()
	snap()
	if body is RigidBody2D or body is RigidBody3D:
		body.linear_velocity *= 0.0
		body.angular_velocity *= 0.0
	return true


## The physics server would put a moving body back where it had it.
func _tell_physics() -> void:
	if not body.is_inside_tree():
		return
	if body is RigidBody2D:
		PhysicsServer2D.body_set_state(
			body.get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM, body.global_transform
		)
	else:
		PhysicsServer3D.body_set_state(
			body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM, body.global_transform
		)


## Stops a walker's legs while the clock is stopped. The level calls this.
func _hold_stride() -> void:
	var holds := level._is_clock_stopped and state == "walking" and animates and movement == Movement.PLACED
	if holds != is_nan(_held_speed) or not is_instance_valid(animator) or "speed_scale" not in animator:
		return
	var speed: float = animator.speed_scale
	animator.speed_scale = 0.0 if holds else _held_speed
	_held_speed = speed if holds else NAN


func _turn() -> void:
	var ways := {"up": Vector3.FORWARD, "down": Vector3.BACK, "left": Vector3.LEFT, "right": Vector3.RIGHT}
	var way: Vector3 = level.town_to_parent().basis * (heading if heading else ways.get(facing, Vector3.ZERO))
	if way.x or way.z:
		body.rotation.y = atan2(-way.x, -way.z)


func _play(clip: String, is_sideways: bool) -> bool:
	var is_player := animator is AnimationPlayer
	var clips: Object = animator if is_player else animator.get("sprite_frames")
	if clips == null or not clips.has_animation(clip):
		return false
	if not is_player:
		animator.flip_h = is_sideways and facing == "left"
	# An animation that has run to its end stays there.
	if clip != _playing:
		_playing = clip
		animator.play(clip)
	return true
