@tool
@icon("../icons/level_3d.svg")
class_name TownclockLevel3D
extends TownclockLevel
## Makes a 3D scene one of the town's worlds: a network of waypoints, or of a navigation mesh.
##
## Link [TownclockWaypoint3D] nodes, name a [member navigation] region, or both. The town's
## coordinates are those of the scene's root. Places are [TownclockPlace3D] and [TownclockDoor3D]
## nodes, waypoints, and any node in the group [code]location_anchor[/code].

## A region whose baked navigation mesh becomes the network.
@export var navigation: NavigationRegion3D:
	set(value):
		navigation = value
		update_configuration_warnings()
## About how far apart the network's nodes lie along the mesh's inner edges. Closer nodes give
## straighter walks and a larger file.
@export_range(0.25, 20.0, 0.25, "or_greater", "suffix:m") var node_spacing := 2.0


## A position in the town's coordinates as a global position in the scene.
func to_scene(position: Vector3) -> Vector3:
	return town_to_global() * position


func is_3d() -> bool:
	return true


func _stand_in(status: TownclockStatus) -> Node:
	var capsule := MeshInstance3D.new()
	capsule.mesh = CapsuleMesh.new()
	capsule.position.y = 1.0
	var label := Label3D.new()
	label.text = status.name
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.position.y = 2.3
	var body := Node3D.new()
	body.add_child(capsule)
	body.add_child(label)
	return body
