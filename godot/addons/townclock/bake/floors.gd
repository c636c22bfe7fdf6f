@tool
extends RefCounted
## Lowers a navigation mesh onto the scene's floor. Godot bakes one up to two of its cells too high.

const Scenery := preload("scenery.gd")
## In the mesh's cell heights: how far below it the floor is looked for.
const _DEPTH := 3.0
## A mesh that is no higher than this lies on the floor already.
const _FLUSH := 0.01

var _level: TownclockLevel
## By whether they are what is drawn, and not the collision shapes.
var _surfaces: Dictionary[bool, TownclockSurface] = {}


func _init(level: TownclockLevel) -> void:
	_level = level


## [param vertices] are in the town's coordinates. They stay as they are if most have no floor beneath.
func lowered(vertices: PackedVector3Array, cell_height: float) -> PackedVector3Array:
	for is_drawn: bool in [false, true]:
		var drops := Array(vertices).map(_drop.bind(is_drawn))
		var found := drops.filter(func(drop: float) -> bool: return drop <= cell_height * _DEPTH)
		if found.size() * 2 <= vertices.size():
			continue
		found.sort()
		var usual: float = found[found.size() >> 1]
		var moved := vertices.duplicate()
		for index: int in vertices.size() if usual > _FLUSH else 0:
			moved[index].y -= drops[index] if drops[index] <= cell_height * _DEPTH else usual
		return moved
	return vertices


func _drop(from: Vector3, is_drawn: bool) -> float:
	if is_drawn not in _surfaces:
		var faces := Scenery.new().faces_under(_level.scene_root(), is_drawn)
		_surfaces[is_drawn] = TownclockSurface.of(_level.town_to_global().affine_inverse() * faces)
	return _surfaces[is_drawn].drop_from(from + Vector3.UP * _FLUSH) - _FLUSH
