@tool
extends "disc.gd"
## Moves one [TownclockBody2D] or [TownclockBody3D].
##
## The body is at a point of her route, plus an offset that keeps it clear of others. The point falls behind
## the town's while she waits, and then catches up. The offset and the delay both have limits, so she is never
## flung or stuck, and her day need not change.

const Contacts := preload("contacts.gd")
const Disc := preload("disc.gd")
const Gait := preload("gait.gd")
const Ground := preload("ground.gd")
const Spacing := preload("spacing.gd")
const Trail := preload("trail.gd")
const Walker := preload("walker.gd")
## If the town moves her further than this in one physics frame, the body is put there.
const LEAP := 1.0
## One who is interrupted while further behind than this stops where her body is, and the town is told.
const _LEAST_LAG := 0.1
## The furthest that she falls behind for the player, and for anything at all.
const _MOST_WAIT := 4.0
const _MOST_LAG := 12.0
## She waits so long for one in her way, and then tries so long to go round before she squeezes past.
const _SECONDS_TO_WAIT := 1.0
const _SECONDS_TO_GO_ROUND := 1.0
## She waits this far short of the player.
const _DISTANCE_TO_WAIT := 0.3
## She catches up at this many times her pace, which counts as at least so many units a second.
const _HURRY := 1.5
const _LEAST_PACE := 1.0
## The parts of a full step that she tries in turn. The second is her own pace.
const _STRIDES: Array[float] = [1.0, 1.0 / _HURRY, 0.3, 0.0]
## She counts as standing when the clock has not moved her for this long.
const _SECONDS_TO_STAND := 0.15
const _SECONDS_BETWEEN_LANES := 0.06
const _SECONDS_BETWEEN_SPOTS := 0.25
const _SECONDS_BETWEEN_SEARCHES := 2.0

var puppet: TownclockPuppet
var gait: Gait
var contacts: Contacts
var trail := Trail.new()
## Whether the town has moved her by a leap, and the body has yet to [method land].
var is_leaping := true
## Whether she has left the world, and the body is walking the rest of its trail.
var is_leaving := false
var is_gone := false
var is_standing := false
## The offset that she is making for.
var aim := Vector3.ZERO
var heading := Vector3.ZERO
## In units a second.
var pace := _LEAST_PACE
## Whether the body did not move in its last step.
var is_still := true

var _ground: Ground
var _town: TownclockAutoload
var _offset := Vector3.ZERO
## The way from her place to where she stands, if she had to go round a corner to find room.
var _detour: Array[Vector3] = []
## The town's position for her, in its own coordinates.
var _sampled := Vector3.INF
var _was_held := false
var _seconds_unmoved := 0.0
var _seconds_waited := 0.0
var _seconds_to_choose := 0.0


func _init(of: TownclockPuppet, ground: Ground) -> void:
	super(of.body, ground.unit)
	puppet = of
	gait = Gait.new(of)
	contacts = Contacts.new(self)
	_ground = ground
	_town = of._town
	leap()


## Notes where the town has her now.
func follow_town(delta: float) -> void:
	var at := _sampled if is_leaving else _town.position_in(puppet.id, puppet._world)
	var was_behind := trail.length > _LEAST_LAG
	_seconds_unmoved += delta
	if at != _sampled and at.is_finite():
		var moved := _ground.from_town(at).distance_to(_ground.from_town(_sampled))
		if not moved <= LEAP:
			leap()
			return
		_sampled = at
		# Physics may take several steps to one of the clock's.
		var seconds := _seconds_unmoved if _seconds_unmoved < _SECONDS_TO_STAND else delta
		pace = lerpf(pace, moved / seconds, 0.25)
		_seconds_unmoved = 0.0
		_end_detour()
		trail.extend(_ground.from_town(at))
	var is_held := gait.state == "interrupted" and not is_leaving and not is_leaping
	var was_moved := is_held and _ground.point_of(node).distance_to(position) > 0.001
	if is_held and (was_moved or (was_behind and not _was_held)):
		write_back()
	_was_held = is_held


## Gives up her trail for where the town has her now.
func leap() -> void:
	var at := _town.position_in(puppet.id, puppet._world)
	if at.is_finite():
		_sampled = at
		trail.reset(_ground.from_town(at))
		_detour.clear()
		position = trail.start
		is_leaping = true
		is_standing = false
		_seconds_unmoved = 0.0
		_seconds_waited = 0.0


## Ends a leap, at the nearest clear spot.
func land(walkers: Array[Walker], others: Array[Disc]) -> void:
	var spacing := Spacing.new(_ground, self)
	for other: Walker in walkers:
		if not other.is_leaping:
			spacing.avoid(other.position, radius + other.radius)
	_avoid(others, spacing)
	aim = spacing.spot(trail.start, _offset)
	if not spacing.is_clear(trail.start + aim):
		_detour = spacing.way_to_room(trail.start)
	if _detour:
		trail.reset(_detour[-1])
		aim = Vector3.ZERO
	_offset = aim
	is_leaping = false
	was_put = true
	_seconds_to_choose = 0.0
	_put_body()
	node.velocity *= 0.0
	node.reset_physics_interpolation()
	contacts.guard(others, position)
	gait.take_leap()


## Tells the town where the body of a held NPC stands, if she can stand there.
func write_back() -> void:
	var here := _ground.point_of(node)
	var is_elsewhere := here.distance_to(_ground.from_town(_sampled)) > 0.001
	if is_elsewhere and _town.holds(puppet.id) and _ground.can_stand(here):
		_town.place(puppet.id, puppet.level._location_at(_ground.to_town(here)))
		_sampled = _town.position_in(puppet.id, puppet._world)
		trail.reset(here)
		_detour.clear()
		_seconds_to_choose = 0.0
		_offset = Vector3.ZERO
		aim = Vector3.ZERO


## Whether she stands with nothing to decide, so that this frame needs no [method step].
func rests(delta: float) -> bool:
	_seconds_to_choose -= delta
	var is_settled := is_standing and _offset == aim and trail.is_empty() and puppet.state != "walking"
	return is_settled and _seconds_to_choose > 0.0 and contacts.is_idle()


## Moves the body for one physics frame. [param others] are the player and other characters who are near.
func step(walkers: Array[Walker], others: Array[Disc], delta: float) -> void:
	var before := position
	contacts.update(others, delta)
	_let_leader_pass(others)
	var stands := trail.is_empty() and (gait.state != "walking" or _seconds_unmoved > _SECONDS_TO_STAND)
	var way := level(trail.point_at(0.2) - trail.start).normalized()
	if stands != is_standing or (way and way.dot(heading) < 0.9):
		_seconds_to_choose = 0.0
	for other: Walker in walkers if stands and not is_standing else []:
		# One who stands aside on her place must move at once.
		other._seconds_to_choose = 0.0
	is_standing = stands
	heading = way if way else heading
	# She stops for nobody while that would leave her standing in another.
	var may_stop := not walkers.any(_stands_in)
	var waits := _waits_for(others, delta) and may_stop
	if _seconds_to_choose <= 0.0 and not waits:
		_seconds_to_choose = _SECONDS_BETWEEN_SPOTS if stands else _SECONDS_BETWEEN_LANES
		aim = _choose_spot(walkers, others) if stands else _choose_lane(walkers, others)
	if not waits and (not trail.is_empty() or _offset != aim):
		_move(walkers.filter(_is_behind) if may_stop else [], others if may_stop else [], delta)
	if trail.length > _MOST_LAG:
		trail.advance(trail.length - _MOST_LAG)
		_offset = _offset if _ground.is_open(node, trail.start, _offset, 0.0) else Vector3.ZERO
	_put_body()
	is_still = position == before
	contacts.guard(others, before)
	var moved := Vector3.ZERO if is_still else _ground.to_town(position) - _ground.to_town(before)
	gait.take_step(moved, not trail.is_empty(), delta)
	if not is_still or puppet.state != "walking":
		node.velocity = _ground.to_scene((position - before) / delta)
	contacts.follow_visibility(others)


func _put_body() -> void:
	position = trail.start + _offset
	var rise := _ground.rise(node, trail.start, _offset)
	position.y += 0.0 if is_nan(rise) else rise
	if node.global_position != _ground.to_scene(position):
		node.global_position = _ground.to_scene(position)


## Whether she stands still for a character who is in her way, or who touches her.
func _waits_for(others: Array[Disc], delta: float) -> bool:
	var is_in_the_way := false
	for other: Disc in others if not trail.is_empty() or _offset != aim else []:
		if _minds(other):
			var way := (aim - _offset).normalized() if is_standing else heading
			var ahead := position + way * _DISTANCE_TO_WAIT
			var gap := minf(contacts.gap(other, position), contacts.gap(other, ahead))
			is_in_the_way = is_in_the_way or gap < Contacts.TOUCH
	if is_in_the_way:
		_seconds_waited += delta
	elif others.all(func(other: Disc) -> bool: return contacts.gap(other, position) > _DISTANCE_TO_WAIT * 2):
		_seconds_waited = 0.0
	return is_in_the_way and _seconds_waited < _SECONDS_TO_WAIT and trail.length < _MOST_WAIT


## A companion is always at the player's heels, and must never be in her way.
func _let_leader_pass(others: Array[Disc]) -> void:
	for other: Disc in others:
		if contacts.gap(other, position) < LEAP and other.node.is_in_group(Contacts.Survey.PLAYER_GROUP):
			if _town.has_entity(puppet.id) and puppet.status().leader == puppet.level.player_id:
				contacts.let_pass(other)


func _minds(other: Disc) -> bool:
	return other.node.visible and not contacts.is_passing(other)


func _avoid(others: Array[Disc], spacing: Spacing) -> void:
	for other: Disc in others:
		if other.node.visible:
			spacing.avoid(other.position, reach + other.reach + Contacts.TOUCH)


func _choose_lane(walkers: Array[Walker], others: Array[Disc]) -> Vector3:
	if not heading:
		return aim
	var spacing := Spacing.new(_ground, self)
	for other: Walker in walkers:
		if not other._is_behind(self):
			var is_moving := not other.is_standing and not other.is_still
			var velocity := other.heading * other.pace if is_moving else Vector3.ZERO
			var point := other.trail.start + other.aim if is_moving else other.position
			spacing.avoid(point, radius + other.radius, velocity)
	# She goes round only when she has waited, since the player will often step aside.
	if _seconds_waited > 0.0:
		_avoid(others, spacing)
	return spacing.lane(trail.start, heading * maxf(pace, 0.01), aim)


## Her own place is hers unless it is another's too. One who only stands aside there must move.
func _choose_spot(walkers: Array[Walker], others: Array[Disc]) -> Vector3:
	var owners := Spacing.new(_ground, self)
	var everyone := Spacing.new(_ground, self)
	for other: Walker in walkers:
		if other.is_standing:
			everyone.avoid(other.trail.start + other.aim, radius + other.radius)
			if not other.aim and not other._detour:
				owners.avoid(other.trail.start, radius + other.radius)
	if _offset or _detour:
		_avoid(others, owners)
	if _was_held and everyone.is_clear(position):
		return _offset
	if owners.is_clear(_detour[0] if _detour else trail.start):
		_end_detour()
		return Vector3.ZERO
	# She does not back away from a player who comes up to her.
	if _offset != aim or not everyone.is_clear(position):
		_avoid(others, everyone)
	if (aim or _detour) and everyone.is_clear(trail.start + aim) and everyone.is_open(trail.start, aim):
		return aim
	var nearest := everyone.spot(trail.start, _offset if _offset else -heading)
	if everyone.is_clear(trail.start + nearest):
		return nearest
	var way := everyone.way_to_room(trail.start)
	if way.is_empty():
		_seconds_to_choose = _SECONDS_BETWEEN_SEARCHES
		return nearest
	way.slice(1).map(trail.extend)
	_detour.append_array(way)
	return Vector3.ZERO


func _end_detour() -> void:
	while _detour:
		trail.extend(_detour.pop_back())


## Takes the longest step that keeps her on the ground, off [param others], and behind those [param ahead].
func _move(ahead: Array, others: Array, delta: float) -> void:
	var full := maxf(pace, _LEAST_PACE) * _HURRY * delta
	var offset := _offset.move_toward(aim, full / _HURRY)
	var is_patient := _seconds_waited < _SECONDS_TO_WAIT + _SECONDS_TO_GO_ROUND
	var minded := others.filter(_minds) if is_patient and trail.length < _MOST_WAIT * 2.0 else []
	for stride: float in _STRIDES:
		var point := trail.point_at(full * stride)
		if minded and minded.any(_comes_up_to.bind(point + offset, Contacts.TOUCH)):
			_seconds_waited += delta if stride == 0.0 else 0.0
			continue
		if ahead and ahead.any(_comes_up_to.bind(point + offset, Spacing.GAP)):
			continue
		if _ground.is_open(node, point, offset, 0.0):
			trail.advance(full * stride)
			_offset = offset
			return
		if stride == 0.0:
			_step_towards_route(full)
		elif _offset == aim and not is_standing:
			# Her lane ends at a wall.
			aim = Vector3.ZERO


## Whether a step [param to] a point brings her nearer to another, with less than [param gap] between them.
func _comes_up_to(other: Disc, to: Vector3, gap: float) -> bool:
	var apart := distance(to, other.position)
	var least := radius + other.radius if other is Walker else reach + other.reach
	return apart < least + gap and apart < distance(position, other.position)


func _stands_in(other: Walker) -> bool:
	return other.is_still and distance(position, other.position) < radius + other.radius


## For when a corner lies between her and where she is making for.
func _step_towards_route(stride: float) -> void:
	_offset = _offset.move_toward(Vector3.ZERO, stride)
	while _offset and not _ground.can_stand(trail.start + _offset):
		_offset = _offset.move_toward(Vector3.ZERO, stride)


## Whether she walks the same way as another, and after her. Of two, only one is behind.
func _is_behind(other: Walker) -> bool:
	if is_standing or other.is_standing or heading.dot(other.heading) < 0.3:
		return false
	var lead := (other.position - position).dot(heading + other.heading)
	return lead > 0.0 if absf(lead) > 0.001 else other.get_instance_id() < get_instance_id()
