@tool
extends Node2D
## The puppet of an entity that has no scene yet: a dot with a name.

const Sketch := preload("../debug/sketch.gd")

var _label := ""
var _color := Color.WHITE
var _radius := 0.0


func _init(status: TownclockStatus, radius: float) -> void:
	_label = status.name
	_color = Sketch.color_of(status.id)
	_radius = radius


func _draw() -> void:
	Sketch.dot(self, Vector2.ZERO, _radius, _color)
	Sketch.write(self, _label, Sketch.box_of(_label, Vector2(0.0, -_radius * 1.25)), Color.WHITE)
