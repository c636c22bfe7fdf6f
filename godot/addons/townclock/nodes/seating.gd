@tool
extends RefCounted
## Takes steered bodies onto a level's solid places and off them. Their own collisions would keep them out.

const Space := preload("space.gd")
const Survey := preload("../bake/survey.gd")
## In the town's units: the last step on a grid, the hole in a mesh, and a solid's furthest from one.
const _LAST_STEP := 0.999
const _HOLE := 0.499
const _FURTHEST := 2.0

var _level: TownclockLevel
var _town: TownclockTown
var _has_mesh := false
## In the town's coordinates, each solid place and spot.
var _solids: PackedVector3Array = []
var _content_version := -1


func _init(level: TownclockLevel, town: TownclockTown) -> void:
	_level = level
	_town = town


## Whether a position in the town's coordinates is on a solid place, or on the last step to one.
func holds(at: Vector3) -> bool:
	if _content_version != _town.content_version():
		_content_version = _town.content_version()
		_find_solids()
	var least := INF
	for solid: Vector3 in _solids if at.is_finite() else []:
		least = minf(least, _level._distance(at, solid))
	if not _has_mesh:
		return least < _LAST_STEP
	return least < _HOLE or (least <= _FURTHEST and not _town.can_stand(_level._location_at(at)))


func _find_solids() -> void:
	var survey := Survey.new(_level, true)
	_has_mesh = survey.has_mesh
	_solids = []
	for place: Dictionary in _town.places(_level.world_id()) if _level.world_id() in _town.worlds() else []:
		if place.id in survey.places and Survey.is_solid(survey.places[place.id]):
			_solids.append(place.position)
			for spot: Dictionary in _town.spots(place.at):
				_solids.append(spot.position)
