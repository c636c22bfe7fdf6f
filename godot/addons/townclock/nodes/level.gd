@tool
@icon("../icons/town.svg")
class_name TownclockLevel
extends Node
## Makes its scene one of the town's worlds. Add a [TownclockLevel2D] or a [TownclockLevel3D].
##
## In the editor, saving the scene bakes its map, places and doors to a world file. In the game, the
## level observes that world: it spawns, moves and frees a puppet for everyone in it, and the group
## calls that the scene has missed are made again, so a shop that loads at noon is open.
## [br][br]
## A puppet's scene is the first of: the [code]scene[/code] in the entity's [code]meta[/code]
## ([code]scene_2d[/code] or [code]scene_3d[/code] where it has both kinds), its own file in
## [member scene_folder], [member default_scene], and a plain stand-in.

## A puppet has entered the scene.
signal puppet_spawned(puppet: TownclockPuppet)
## A puppet is about to be freed.
signal puppet_despawned(puppet: TownclockPuppet)
## The player has come to one of this level's doors, and may go through.
signal door_entered(door: Node, body: Node)
## The player has come to a door that is shut. [param notice] is a line such as "Closed until 09:00".
signal door_refused(door: Node, body: Node, notice: String)
## This level's world has been demolished. The player belongs at [param position] in the world
## [param outside], which is empty if no door led anywhere.
signal world_removed(outside: String, position: Vector3)

const Appearances := preload("appearances.gd")
const Crowd := preload("../crowd/crowd.gd")
const LevelSync := preload("../building/level_sync.gd")
const Survey := preload("../bake/survey.gd")
const Doorway := preload("doorway.gd")
const PlayerLink := preload("player_link.gd")
const Seating := preload("seating.gd")
const Space := preload("space.gd")
const TownCheck := preload("../bake/town_check.gd")
## Every level that is running is in this group.
const GROUP := &"townclock_levels"
## A game may move the clock itself, and not in every frame.
const _SECONDS_TO_COUNT_AS_STOPPED := 0.1

## The world's id. If empty, it is the scene's file name without its ending.
@export var world := ""
## NPCs in an interior have no dot on the map.
@export var interior := false
## How much distance a cell or a unit counts for. NPCs' speeds are distances a game minute.
@export_range(0.001, 100.0, 0.001, "or_greater") var distance_scale := 1.0
## Turn this off for a world that the town's files describe themselves.
@export var bakes := true
## The scene is the inside of a building, and no world by itself. Each door that has it as its Interior
## gets a copy. Its own door, with an empty Leads To, is the way out.
@export var is_template := false:
	set(value):
		is_template = value
		update_configuration_warnings()

@export_group("Puppets")
## A folder of scenes named after their entities, such as [code]mira.tscn[/code].
@export_dir var scene_folder := ""
## The scene for entities that have none of their own.
@export var default_scene: PackedScene
## Puppets become children of this node. If empty, it is the scene's root.
@export var puppet_parent: Node
## With a focus, usually the player, only those within [member radius] of it get puppets.
@export var focus: Node
## In cells or units.
@export_range(0.0, 200.0, 0.5, "or_greater") var radius := 30.0
## One who is about to appear where the camera looks, from nowhere or by an [code]appear[/code] block, is
## held until it looks elsewhere.
@export var hides_appearances := false

@export_group("Player")
## A door that the player enters changes the scene. The player is any node in the group
## [code]townclock_player[/code]. Turn this off to do that yourself, on [signal door_entered].
@export var carries_player := true
## The id of the player's entity, if there is one. Its tags and fields are its rights at doors. If it has a
## position, the level keeps it where the player's node is, and gives it no puppet.
@export var player_id := "player"

var _town: TownclockAutoload
var _world := ""
var _mover: TownclockMover
## It is made for the first body that walks by itself.
var _crowd: Crowd
var _doorway: Doorway
var _player: PlayerLink
var _appearances: Appearances
var _seating: Seating
var _sync: LevelSync
## Whether [method update_world] was called before the level had started.
var _is_update_due := false
var _has_world := false
var _puppets: Dictionary[String, TownclockPuppet] = {}
## Those whose bodies left the tree in this frame. The whole scene may be leaving.
var _just_left: Array[TownclockPuppet] = []
var _has_focus := false
var _last_now := -1
var _seconds_still := 0.0
var _is_clock_stopped := false


## The level of the scene that [param root] is the root of, or null.
static func of_scene(root: Node) -> TownclockLevel:
	if root == null or root is TownclockLevel:
		return root
	for level: Node in root.find_children("*", "TownclockLevel", true, false):
		if level.scene_root() == root:
			return level
	return null


func _enter_tree() -> void:
	if Engine.is_editor_hint():
		return
	if is_template and world.is_empty():
		if Doorway.scene_of_world(Doorway.world_ahead) == scene_root().scene_file_path:
			world = Doorway.world_ahead
	# Group calls must find the whole scene ready.
	if not scene_root().is_node_ready():
		scene_root().ready.connect(_start, CONNECT_ONE_SHOT)
	else:
		_start.call_deferred()


func _exit_tree() -> void:
	_stop()


func _process(delta: float) -> void:
	if _town == null:
		return
	_just_left.clear()
	_sync.follow_town()
	_sync.watch_world()
	if _town == null or not _has_world:
		return
	if _has_focus or is_instance_valid(focus):
		_observe()
	_player.report()
	_appearances.watch()
	_move_puppets()
	_watch_clock(delta)
	_doorway.watch()


func _get_configuration_warnings() -> PackedStringArray:
	return TownclockBaker.problems_of(self)


## The id of this level's world.
func world_id() -> String:
	return world if world else scene_root().scene_file_path.get_file().get_basename()


## The root of the scene that this level belongs to.
func scene_root() -> Node:
	if owner:
		return owner
	return self if scene_file_path or get_parent() == null else get_parent()


## An entity's puppet, or null if it has none here.
func puppet(id: String) -> TownclockPuppet:
	return _puppets.get(id)


## Every puppet in this level.
func puppets() -> Array[TownclockPuppet]:
	var all: Array[TownclockPuppet] = []
	all.assign(_puppets.values())
	return all


## Where a node stands, as a location for [method TownclockTown.place] and the like.
func location_of(node: Node) -> String:
	if node is not CanvasItem and node is not Node3D:
		push_error("TownclockLevel.location_of: %s has no position" % node)
		return ""
	return _location_at(position_of(node))


## Where a node stands, in the town's coordinates.
func position_of(node: Node) -> Vector3:
	return _from_global(Space.global_of(node).origin)


## A node's transform, in the town's coordinates.
func transform_of(node: Node) -> Transform3D:
	return town_to_global().affine_inverse() * Space.global_of(node)


## Tells the town what has been built or cleared in the running scene: tiles of the level's layers,
## obstacles, places, doors and buildings. Call it once after a batch of edits. They are then part of the
## town's save, and the level puts them back whenever the scene or the save is loaded.
## [br][br]
## If the town refuses them, it pushes an error, undoes them in the scene, and returns false. It also refuses
## while the save has something that the scene cannot show, such as a building whose scene file is gone,
## unless it [param forgets_missing].
func update_world(forgets_missing: bool = false) -> bool:
	if _town == null:
		_is_update_due = true
		return true
	return _sync.update(forgets_missing)


## Takes away all that has been built in a running level, and brings back all that has been cleared.
func reset_world() -> bool:
	if _town == null:
		push_error("TownclockLevel.reset_world: the level is not running")
		return false
	_sync.builder.show_authored()
	return update_world(true)


## Why the last [method update_world] or [method reset_world] was refused.
func last_error() -> String:
	return _sync.builder.fault if _sync else ""


## Takes the town's coordinates to the scene's global ones. In 2D, z is 0. It leaves out the half-cell shift
## of a stacked tile layout, which [method TownclockLevel2D.to_scene] has.
func town_to_global() -> Transform3D:
	return Space.global_of(scene_root())


## Takes the town's coordinates to those of the puppets' parent.
func town_to_parent() -> Transform3D:
	return Space.global_of(_parent()).affine_inverse() * town_to_global()


## Whether the world has three dimensions.
func is_3d() -> bool:
	return false


## As [method Space.shifted] takes it.
func _stagger() -> Vector2:
	return Vector2.ZERO


## The length of a cell or a unit in the scene.
func _unit() -> float:
	return town_to_global().basis.x.length()


func _to_global(position: Vector3) -> Vector3:
	return town_to_global() * Space.shifted(position, _stagger())


func _to_parent(position: Vector3) -> Vector3:
	return town_to_parent() * Space.shifted(position, _stagger())


func _from_global(global: Vector3) -> Vector3:
	return Space.shifted(town_to_global().affine_inverse() * global, -_stagger())


## Between two positions in the town's coordinates, in cells or units.
func _distance(from: Vector3, to: Vector3) -> float:
	return from.distance_to(to)


func _location_at(position: Vector3) -> String:
	return "%s/%.4f,%.4f,%.4f" % [world_id(), position.x, position.y, position.z]


func _start() -> void:
	if _town or not is_inside_tree():
		return
	_world = world_id()
	# The scene that this one replaces may not have been freed yet.
	for other: TownclockLevel in get_tree().get_nodes_in_group(GROUP):
		if other._world == _world:
			other._stop()
	_town = TownclockAutoload.find()
	if _town == null:
		push_error("%s needs the Townclock autoload: enable the plugin in Project Settings" % get_path())
		return
	_town._player_id = player_id
	_player = PlayerLink.new(self, _town)
	_appearances = Appearances.new(self, _town)
	add_to_group(GROUP)
	# A scene that is kept for later still shows what was last put in it.
	if _sync == null:
		_sync = LevelSync.new(self, _town)
	_sync.builder.follow()
	# A layer makes its scene tiles at the end of the frame, too late for the calls that they have missed.
	for layer: TileMapLayer in scene_root().find_children("*", "TileMapLayer", true, false):
		layer.update_internals()
	_mover = TownclockMover.new()
	_seating = Seating.new(self, _town)
	_doorway = Doorway.new(self)
	for link: Array in _links():
		link[0].connect(link[1])
	_observe()
	_sync.watch_world()
	if _is_update_due:
		_is_update_due = false
		update_world()
	_appearances.watch()
	_town.deliver_events()
	_spawn_missing()


func _stop() -> void:
	if _town == null:
		return
	remove_from_group(GROUP)
	for link: Array in _links():
		link[0].disconnect(link[1])
	if _crowd:
		_crowd.stop()
	for id: String in _puppets.keys():
		_despawn(id)
	# A scene that is kept for later would come back with these beside its new puppets.
	for left: Variant in _just_left:
		if is_instance_valid(left) and left.body.get_parent() == _parent():
			puppet_despawned.emit(left)
			left._retire()
	_just_left.clear()
	_crowd = null
	if _town.is_observing(_observer()):
		_town.unobserve(_observer())
	_appearances.release_all()
	_town = null


func _links() -> Array[Array]:
	return [
		[door_entered, _player.board],
		[_town.spawned, _spawn],
		[_town.despawned, _despawn],
		[_town.said, _on_said],
		[_town.block_arrived, _on_block_arrived],
		[_town.displaced, _on_displaced],
		[_town.event_happened, _on_event],
		[_town.cut, _on_cut],
		[_town.reloaded, _on_reloaded],
	]


func _observer() -> String:
	return "level of " + _world


func _observe() -> void:
	_has_focus = is_instance_valid(focus)
	var centre := position_of(focus) if _has_focus else Vector3.ZERO
	# One error is enough for a world that the town lacks.
	_has_world = _town.observe(_observer(), _world, centre, radius if _has_focus else -1.0)


## By id, where the player and the bodies that walk by themselves are, in the town's coordinates.
func _bodies() -> Dictionary[String, Vector3]:
	var bodies: Dictionary[String, Vector3] = {}
	if _crowd:
		bodies = _crowd.positions()
	if _player.node() and not _town.is_npc(player_id):
		bodies[player_id] = _doorway.feet_of(_player.node())
	return bodies


func _parent() -> Node:
	return puppet_parent if is_instance_valid(puppet_parent) else scene_root()


func _move_puppets() -> void:
	_mover.update(_town, _world, town_to_parent(), _stagger())


func _watch_clock(delta: float) -> void:
	var now := _town.now() if _town else _last_now
	_seconds_still = _seconds_still + delta if now == _last_now else 0.0
	_last_now = now
	if _is_clock_stopped != (_seconds_still > _SECONDS_TO_COUNT_AS_STOPPED):
		_is_clock_stopped = not _is_clock_stopped
		for each: TownclockPuppet in puppets():
			each._hold_stride()


## Those whom another observer already covered had their events before this level began.
func _spawn_missing() -> void:
	if _town == null:
		return
	for id: String in _town.puppet_ids(_world):
		_spawn(id, _world)
	_move_puppets()


func _spawn(id: String, in_world: String) -> void:
	# The event may be older than the clock, and she may have gone again.
	if in_world != _world or id in _puppets or not _town.position_in(id, _world).is_finite():
		return
	if _player.stands_for(id):
		return
	var status := _town.status(id)
	var body := _make_body(status)
	var new_puppet := TownclockPuppet._attach(body, id, self, _town)
	body.name = id.validate_node_name()
	body.add_to_group(Survey.PUPPET_GROUP)
	Space.put(body, _to_parent(status.position))
	_puppets[id] = new_puppet
	var is_placed := new_puppet.movement == TownclockPuppet.Movement.PLACED
	_mover.add(id, body if is_placed else null, new_puppet._take_look)
	body.tree_exiting.connect(_on_body_exiting.bind(id, new_puppet))
	_parent().add_child(body)
	_join_crowd(new_puppet)
	puppet_spawned.emit(new_puppet)


func _join_crowd(new_puppet: TownclockPuppet) -> void:
	if new_puppet.body.is_in_group(TownclockPuppet._WALKER_GROUP) and new_puppet.body.is_inside_tree():
		if _crowd == null:
			_crowd = Crowd.new(self, _town)
			add_child(_crowd, false, INTERNAL_MODE_BACK)
		new_puppet._walker = _crowd.add(new_puppet)
	elif _crowd:
		_crowd.keep_off(new_puppet)


func _despawn(id: String) -> void:
	var leaving := puppet(id)
	if leaving:
		puppet_despawned.emit(leaving)
		_forget(id, leaving)
		leaving._retire()


## The game may free a body itself, and bodies may leave the tree before their level does.
func _on_body_exiting(id: String, leaving: TownclockPuppet) -> void:
	if puppet(id) == leaving:
		_just_left.append(leaving)
		_forget(id, leaving)


func _forget(id: String, leaving: TownclockPuppet) -> void:
	if puppet(id) == leaving:
		_puppets.erase(id)
		_mover.remove(id)


func _make_body(status: TownclockStatus) -> Node:
	var kind := "Node3D" if is_3d() else "Node2D"
	var scene := _scene_of(status)
	var body := scene.instantiate() if scene else null
	if body and body.is_class(kind):
		return body
	if body:
		push_error(
			(
				"Townclock: the root of %s, the scene of `%s`, must be a %s"
				% [scene.resource_path, status.id, kind]
			)
		)
		body.free()
	return _stand_in(status)


func _scene_of(status: TownclockStatus) -> PackedScene:
	var named: Variant = status.meta.get("scene_3d" if is_3d() else "scene_2d", status.meta.get("scene"))
	if named:
		var fault := TownCheck.fault_of_puppet_scene(_town, named)
		var scene: PackedScene = null if fault else load(named)
		if scene:
			return scene
		fault = fault if fault else "does not load"
		push_error("Townclock: the scene of `%s` %s: %s" % [status.id, fault, named])
	var own := scene_folder.path_join(status.id + ".tscn")
	return load(own) if scene_folder and ResourceLoader.exists(own) else default_scene


func _stand_in(_status: TownclockStatus) -> Node:
	return Node2D.new()


func _on_said(npc: String, line: String) -> void:
	if npc in _puppets:
		_puppets[npc].said.emit(line)


## One activity may follow another with no walk between.
func _on_block_arrived(npc: String, _block: String) -> void:
	if npc in _puppets:
		_puppets[npc].animate()


func _on_displaced(id: String, _from_world: String) -> void:
	if id in _puppets:
		_puppets[id].snap()


## The group calls that follow a load must find what it has built.
func _on_event(event: Dictionary) -> void:
	if event.type == "hook" and _town:
		_sync.follow_town()


func _on_cut() -> void:
	_appearances.release_all()
	_sync.follow_town()
	for each: TownclockPuppet in puppets():
		each._catch_up()
		each.animate()
	_move_puppets()


## The edit may have added this level's world.
func _on_reloaded(succeeded: bool) -> void:
	if succeeded and not _town.is_observing(_observer()):
		_observe()
