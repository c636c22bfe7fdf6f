@tool
extends RefCounted
## Keeps a running level's scene and its world alike, both ways.
##
## What is built in the scene becomes patches and a [Record], each a difference from the authored scene.
## Cells and each new building have patches of their own, which the town takes without reading itself
## again. When the town has another record, as after a load, the scene is changed to match.

const BuildingPatches := preload("building_patches.gd")
const CellChanges := preload("cell_changes.gd")
const CellPatch := preload("cell_patch.gd")
const NodeEdits := preload("node_edits.gd")
const PlacePatch := preload("place_patch.gd")
const Record := preload("record.gd")
const SquareChanges := preload("square_changes.gd")
const TileEdits := preload("tile_edits.gd")
const Survey := preload("../bake/survey.gd")

## Why the last [method update] was refused.
var fault := ""

var _level: TownclockLevel
var _town: TownclockTown
var _world := ""
## What the scene has been made to show, and the same as the town had it.
var _shown := Record.new()
var _shown_text := ""
## Another instance of the scene, outside the tree. It is made only for a level in which something is built.
var _authored: Survey
var _authored_root: Node
var _baked := {}
var _tiles: TileEdits
var _nodes: NodeEdits
## Null in a level with no grid.
var _cells: CellChanges
## Null in a level with no mesh.
var _squares: SquareChanges


func _init(level: TownclockLevel, town: TownclockTown) -> void:
	_level = level
	_town = town
	_world = level.world_id()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _authored_root:
		_authored_root.free()


## Makes the scene show what the town has, and says whether that changed it.
func follow() -> bool:
	var text := Record.text_of(_town, _world)
	if text == _shown_text or not _load_authored():
		return false
	_shown_text = text
	_show(_shown, Record.new(text))
	if _missing():
		push_error("Townclock cannot show all that was built in `%s`: %s" % [_world, _missing()])
	return true


## Makes the town have what the scene shows. If it is refused, the scene goes back to what the town has.
func update(forgets_missing: bool) -> bool:
	follow()
	fault = ""
	if _world not in _town.worlds():
		return _refuse("the town has no such world")
	if not _load_authored():
		return _refuse("its scene has no file to compare it with")
	var survey := _survey()
	if NodeEdits.name_the_unnamed(survey):
		survey = _survey()
	var record := Record.new()
	record.tiles = _tiles.read()
	record.nodes = _nodes.read(survey)
	if _missing() and not forgets_missing:
		_refuse("it would undo what the scene cannot show (%s); pass true to allow that" % _missing())
	elif _commit(survey, record, forgets_missing):
		_shown = record
		_shown_text = record.to_text()
		_tiles.missing = []
		_nodes.missing = []
		Record.store(_town, _world, _shown_text)
		return true
	_show(record, _shown)
	return false


## Takes all that has been built out of the scene, for the next [method update] to find.
func show_authored() -> void:
	follow()
	if _load_authored():
		_nodes.show(_shown.nodes, {})
		_tiles.show(_shown.tiles, {})


func _load_authored() -> bool:
	var path := _level.scene_root().scene_file_path
	if _authored == null and path and ResourceLoader.exists(path):
		_authored_root = load(path).instantiate()
		var level := TownclockLevel.of_scene(_authored_root)
		if level == null:
			_authored_root.free()
			_authored_root = null
			return false
		level.world = _world
		_authored = Survey.new(level, true)
		_tiles = TileEdits.new(_level, _authored)
		_nodes = NodeEdits.new(_level, _authored)
		if level is TownclockLevel2D and level.grid_layer():
			_cells = CellChanges.new(_authored, _tiles)
	return _authored != null


## A world stays of the kind that it was baked as.
func _survey() -> Survey:
	var survey := Survey.new(_level, true)
	survey.has_mesh = _authored.has_mesh
	return survey


func _show(old: Record, new: Record) -> void:
	_nodes.show(old.nodes, new.nodes)
	_tiles.show(old.tiles, new.tiles)
	if _cells:
		_cells.note(_survey(), old, new)
	_shown = new


func _missing() -> String:
	var all := _tiles.missing + _nodes.missing
	return "there is no " + ", ".join(all) if all else ""


func _refuse(why: String) -> bool:
	fault = why
	push_error("TownclockLevel.update_world: `%s` stays as it was: %s" % [_world, why])
	return false


func _commit(survey: Survey, record: Record, forgets_missing: bool) -> bool:
	if _baked.is_empty():
		_baked = TownclockBaker.describe(_authored, false)
		_squares = SquareChanges.new(_authored) if _authored.ground else null
	if _authored.has_mesh and _squares == null:
		return _refuse(" ".join(_problems_of(_authored)))
	survey.ground = _authored.ground
	var old_cells := CellPatch.read(_town, _world)
	var cells := _squares.find(survey) if _squares else old_cells.duplicate()
	# Baking each of ten barns again for each fence post would be slow.
	survey.baked_interiors = _authored.baked_interiors
	var now := TownclockBaker.describe(survey, false)
	var problems := _problems_of(survey).filter(
		func(problem: String) -> bool: return problem not in _problems_of(_authored)
	)
	if problems:
		return _refuse(" ".join(problems))
	if _cells:
		_cells.update(cells, survey, _shown, record, forgets_missing)
	var unfit := _new_places_off_the_ground(now, cells)
	if unfit:
		return _refuse("nobody could stand at `%s`" % "` or `".join(unfit))
	var taken := PlacePatch.taken_names(_town, _baked, now, _places_of_buildings())
	if taken:
		return _refuse("the town already has a place `%s`" % "` and `".join(taken))
	var patches := BuildingPatches.split_off(survey, _baked, now, PlacePatch.names_set(_town, _world))
	patches[PlacePatch.id_of(_world)] = PlacePatch.content(_town, _baked, now)
	for id: String in patches:
		if patches[id]:
			record.digests[id] = JSON.stringify(patches[id]).md5_text()
	for world: String in survey.interiors:
		if survey.interiors[world] != _authored.interiors.get(world):
			record.interiors[world] = survey.interiors[world]

	var gone := _worlds_within(_authored.interiors.merged(_shown.interiors, true), survey.interiors)
	var steps := []
	for world: String in gone:
		steps += _steps_between(Record.new(Record.text_of(_town, world)), Record.new(), {})
	var cells_by_then := old_cells
	if record.digests != _shown.digests:
		# A new door needs its ground first, and nobody is to be moved by a wall that is then refused.
		cells_by_then = _with_openings(old_cells, cells)
		if cells_by_then != old_cells:
			steps.append([CellPatch.id_of(_world), CellPatch.content(_world, cells_by_then)])
		steps += _steps_between(_shown, record, patches)
	if cells != cells_by_then:
		steps.append([CellPatch.id_of(_world), CellPatch.content(_world, cells)])
	if not _take_steps(steps):
		return false
	for world: String in gone:
		_set_patch(CellPatch.id_of(world), {})
		Record.store(_town, world, "")
	return true


## The patch of places may name any building, so it is set after those that come and before those that go.
func _steps_between(old: Record, new: Record, patches: Dictionary) -> Array:
	var leaving := old.digests.keys().filter(func(id: String) -> bool: return id not in patches)
	leaving.reverse()
	var differs := func(id: String) -> bool: return old.digests.get(id) != new.digests.get(id)
	return (patches.keys() + leaving).filter(differs).map(
		func(id: String) -> Array: return [id, patches.get(id, {})]
	)


func _places_of_buildings() -> Array:
	var places := []
	for id: String in _shown.digests:
		if id != PlacePatch.id_of(_world) and id in _town.patches():
			places += BuildingPatches.places_of(JSON.parse_string(_town.patch_content(id)))
	return places


func _problems_of(survey: Survey) -> Array:
	var all := []
	for node: Node in survey.problems:
		for problem: String in survey.problems[node]:
			all.append("%s: %s" % [survey.level.scene_root().get_path_to(node), problem])
	return all


## The town would move such a place, or close such a door, as it does those that a wall is built over.
func _new_places_off_the_ground(now: Dictionary, cells: Dictionary) -> Array:
	var closed := func(place: String) -> bool:
		var found: Variant = now.worlds[0].places[place]
		var at: Array = found.at if found is Dictionary else found
		if found is Dictionary and "solid" in found:
			return false
		return _squares.is_closed(at, cells) if _squares else cells.get(Vector2i(at[0], at[1]), 1) == null
	var known := _town.places(_world).map(func(place: Dictionary) -> String: return place.id)
	var is_new := func(place: String) -> bool: return place not in known
	return now.worlds[0].places.keys().filter(is_new).filter(closed) if _cells or _squares else []


## The interiors that do not stay, each after those that were built inside it.
func _worlds_within(interiors: Dictionary, staying: Dictionary) -> Array:
	var worlds := []
	for world: String in interiors:
		if interiors[world] != staying.get(world):
			worlds += _worlds_within(Record.new(Record.text_of(_town, world)).interiors, {}) + [world]
	return worlds


func _with_openings(old: Dictionary, new: Dictionary) -> Dictionary:
	var cells := old.duplicate()
	for cell: Variant in old.merged(new):
		if new.get(cell) != null:
			cells[cell] = new[cell]
		elif cell not in new and old[cell] == null:
			cells.erase(cell)
	return cells


## Sets each patch in turn, or none of them. A step is a patch's id and its content.
func _take_steps(steps: Array) -> bool:
	var undoing := []
	for step: Array in steps:
		var before: String = _town.patch_content(step[0]) if step[0] in _town.patches() else "{}"
		if not _set_patch(step[0], step[1]):
			fault = _town.last_error()
			for undo: Array in undoing:
				_set_patch(undo[0], JSON.parse_string(undo[1]))
			return false
		undoing.push_front([step[0], before])
	return true


func _set_patch(id: String, content: Dictionary) -> bool:
	if content:
		return _town.patch(id, content)
	# One that a load has set aside is not listed, and must not come back.
	return (id in _town.patches() or _town.patch(id, {})) and _town.unpatch(id)
