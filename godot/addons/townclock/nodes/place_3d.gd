# Generated from place_2d.gd by `cargo protocol`. Do not edit it by hand.
@tool
@icon("../icons/place_3d.svg")
class_name TownclockPlace3D
extends Marker3D
## A place that schedules can name, as [code]world/place[/code].
##
## The place is named after the node. Drag it and save the scene, and NPCs go to the new position.
## Plain [Marker3D] children are its spots: the seats or beds that blocks can reserve.

## The way that NPCs face while they are here.
@export_enum("none", "up", "down", "left", "right") var facing := "none"
## Turn this on for a chair or a bed. A walk can end on it and on its spots, even on a wall or beside the
## navigation mesh, and nobody walks through.
@export var solid := false:
	set(value):
		solid = value
		update_configuration_warnings()


func _init() -> void:
	set_notify_transform(Engine.is_editor_hint())


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED or what == NOTIFICATION_PATH_RENAMED:
		update_configuration_warnings()


func _get_configuration_warnings() -> PackedStringArray:
	return TownclockBaker.problems_of(self)
