@tool
extends Node
## Moves all the bodies of one level, and tells each who is near.

const Characters := preload("characters.gd")
const Disc := preload("disc.gd")
const Ground := preload("ground.gd")
const Walker := preload("walker.gd")
## A body minds those in its own square of this size, and in the eight round it.
const _SQUARE := 4.0
const _NEIGHBOURS: Array[Vector2i] = [
	Vector2i(-1, -1),
	Vector2i(0, -1),
	Vector2i(1, -1),
	Vector2i(-1, 0),
	Vector2i(0, 0),
	Vector2i(1, 0),
	Vector2i(-1, 1),
	Vector2i(0, 1),
	Vector2i(1, 1),
]
## One who leaves the world while her body is further behind than this is first seen to reach the door.
const _LEAST_WALK_OUT := 0.3

var _level: TownclockLevel
var _town: TownclockAutoload
var _ground: Ground
var _characters: Characters
var _walkers: Array[Walker] = []
var _walkers_by_square: Dictionary[Vector2i, Array] = {}
var _characters_by_square: Dictionary[Vector2i, Array] = {}
var _cuts := 0
var _content_version := 0
## The game time that calls have brought, as against frames, at the last physics frame.
var _skipped := 0
var _is_ray_stale := true


func _init(level: TownclockLevel, town: TownclockAutoload) -> void:
	_level = level
	_town = town
	_ground = Ground.new(level, town)
	_characters = Characters.new(level, _ground)
	_characters.changed.connect(func() -> void: _is_ray_stale = true)
	_cuts = town.cut_count()
	_content_version = town.content_version()
	# A body must see where the player has moved to in this frame.
	process_physics_priority = 100


func _ready() -> void:
	get_tree().physics_frame.connect(_guard_characters)


func _physics_process(delta: float) -> void:
	if delta == 0.0:
		return
	_ground.follow_scene()
	_notice_cuts()
	_skipped = _town.now() - _town._flowed
	for walker: Walker in _walkers:
		walker.follow_town(delta)
	_land()
	# A game's handler of a new look may add or free a body.
	for walker: Walker in _walkers.duplicate():
		if not is_instance_valid(walker.node) or walker.is_gone or not walker.node.can_process():
			continue
		var characters := _characters_near(walker)
		if not walker.rests(delta) or characters:
			walker.step(_walkers_near(walker), characters, delta)
		if walker.is_leaving and walker.trail.is_empty():
			_free(walker)


## By id, where each NPC's body is, in the town's coordinates.
func positions() -> Dictionary[String, Vector3]:
	var found: Dictionary[String, Vector3] = {}
	for walker: Walker in _walkers:
		if is_instance_valid(walker.node) and not walker.is_leaving and _town.is_npc(walker.puppet.id):
			found[walker.puppet.id] = _ground.to_town(_ground.point_of(walker.node))
	return found


## Takes on a puppet whose body has entered the tree, and puts it on a clear spot.
func add(puppet: TownclockPuppet) -> Walker:
	if Disc.shapes_of(puppet.body).is_empty():
		puppet.body._add_shape(Disc.USUAL_RADIUS * _ground.unit)
	var walker := Walker.new(puppet, _ground)
	_walkers.append(walker)
	_is_ray_stale = true
	puppet.body.tree_exiting.connect(_forget.bind(puppet.body.get_instance_id()))
	for other: TownclockPuppet in _level.puppets():
		keep_off(other, [walker])
	_land()
	return walker


## A thing of the town's that lies in the street must not be kicked along it.
func keep_off(thing: TownclockPuppet, walkers: Array[Walker] = _walkers) -> void:
	if thing.body is RigidBody2D or thing.body is RigidBody3D:
		for walker: Walker in walkers:
			walker.node.add_collision_exception_with(thing.body)


## Whether the body of one who has just left the world has further to walk. If so, it is freed at the door.
func walks_out(walker: Walker) -> bool:
	var has_flowed := _cuts == _town.cut_count() and _skipped == _town.now() - _town._flowed
	walker.is_leaving = (
		is_physics_processing()
		and has_flowed
		and walker.trail.length > _LEAST_WALK_OUT
		and _town.has_entity(walker.puppet.id)
	)
	if walker.is_leaving:
		# She may come back, and her new body then needs the name.
		walker.node.name += " leaving"
	else:
		_forget(walker.node.get_instance_id())
	return walker.is_leaving


## Puts every body in place now, if there has been a jump or a load, and says whether there has.
func catch_up() -> bool:
	if _cuts == _town.cut_count():
		return false
	_notice_cuts()
	_land()
	return true


## Puts one body where the town has it.
func put(walker: Walker) -> void:
	walker.leap()
	_land()


func stop() -> void:
	set_physics_process(false)
	_characters.stop()
	for walker: Walker in _walkers.duplicate():
		if walker.is_leaving:
			_free(walker)
	queue_free()


func _notice_cuts() -> void:
	var is_cut := _cuts != _town.cut_count()
	var is_rebuilt := _content_version != _town.content_version()
	_cuts = _town.cut_count()
	_content_version = _town.content_version()
	for walker: Walker in _walkers.duplicate() if is_cut or is_rebuilt else []:
		if walker.is_leaving:
			_free(walker)
		# A new wall may stand on the body, or on its trail.
		elif is_cut or walker.trail.length > Walker.LEAP or not _ground.can_stand(walker.position):
			walker.leap()


func _land() -> void:
	var characters := _characters.update()
	_characters_by_square = _by_square(characters, _NEIGHBOURS)
	_walkers_by_square = _by_square(_walkers, [Vector2i.ZERO])
	if _is_ray_stale:
		_is_ray_stale = false
		var bodies: Array[RID] = []
		for disc: Disc in _walkers + characters:
			if disc.is_physical():
				bodies.append(disc.node.get_rid())
		_ground.ignore(bodies)
	for walker: Walker in _walkers.filter(func(each: Walker) -> bool: return each.is_leaping):
		walker.land(_walkers_near(walker), _characters_near(walker))


## The player may have been put on a body since the last physics frame, and is about to move.
func _guard_characters() -> void:
	if not is_physics_processing():
		return
	var characters := _characters.update()
	var were_put := characters.filter(func(each: Disc) -> bool: return each.was_put)
	var discs: Array[Disc] = []
	discs.assign(were_put)
	for walker: Walker in _walkers:
		if walker.was_put or not walker.is_still:
			walker.contacts.hide_velocity()
		walker.was_put = false
		if discs:
			walker.contacts.guard(discs, walker.position)
	for disc: Disc in characters:
		disc.was_put = false
	if _walkers and characters:
		_walkers[0].contacts.flush()


func _walkers_near(walker: Walker) -> Array[Walker]:
	var near: Array[Walker] = []
	var square := _square_of(walker)
	for step: Vector2i in _NEIGHBOURS if walker.node.visible else []:
		for other: Walker in _walkers_by_square.get(square + step, []):
			if other != walker and other.node.visible and _is_near(walker, other):
				near.append(other)
	return near


func _characters_near(walker: Walker) -> Array[Disc]:
	var near: Array[Disc] = []
	for other: Disc in _characters_by_square.get(_square_of(walker), []):
		if is_instance_valid(other.node) and walker.node.visible and _is_near(walker, other):
			near.append(other)
	return near


## One who is looking for a spot minds all round her place, and not only those near her body.
func _is_near(walker: Walker, other: Disc) -> bool:
	var sight := INF if walker.is_leaping or walker.is_standing else _SQUARE
	return Disc.distance(walker.position, other.position) < sight


## Each disc is listed under the squares that are so many [param steps] from its own.
func _by_square(discs: Array, steps: Array[Vector2i]) -> Dictionary[Vector2i, Array]:
	var by_square: Dictionary[Vector2i, Array] = {}
	for disc: Disc in discs:
		for step: Vector2i in steps:
			by_square.get_or_add(_square_of(disc) + step, []).append(disc)
	return by_square


func _square_of(disc: Disc) -> Vector2i:
	return Vector2i(floori(disc.position.x / _SQUARE), floori(disc.position.z / _SQUARE))


func _free(walker: Walker) -> void:
	_forget(walker.node.get_instance_id())
	walker.node.hide()
	walker.node.queue_free()


func _forget(body_id: int) -> void:
	for walker: Walker in _walkers.duplicate():
		if walker.node.get_instance_id() == body_id:
			walker.contacts.clear()
			# It stays in the physics world until it is freed.
			walker.node.collision_layer = 0
			walker.is_gone = true
			_walkers.erase(walker)
			for square: Array in _walkers_by_square.values():
				square.erase(walker)
