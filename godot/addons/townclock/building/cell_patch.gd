@tool
extends RefCounted
## The cells of a world that differ from the baked ones, as the content of a patch.
##
## In memory they are a dictionary from each cell to its cost, which is null for a wall. On a 3D mesh a cell
## is a [Vector3i], whose z is the height of its floor in hundredths.

const Grid := preload("../bake/grid.gd")
const Survey := preload("../bake/survey.gd")
## Cells are written in squares of this size, so that two far apart take little room.
const _SQUARE := 16


static func id_of(world: String) -> String:
	return "cells of " + world


static func key_of(cell: Vector2i, height: float) -> Vector3i:
	return Vector3i(cell.x, cell.y, roundi(height * 100.0))


static func height_of(key: Variant) -> float:
	return key.z / 100.0 if key is Vector3i else 0.0


## The corner of the square that holds a cell.
static func square_of(cell: Vector2i) -> Vector2i:
	return cell - Vector2i(posmod(cell.x, _SQUARE), posmod(cell.y, _SQUARE))


## The cells that the town's patch of a world has.
static func read(town: TownclockTown, world: String) -> Dictionary:
	var cells := {}
	if id_of(world) not in town.patches():
		return cells
	for edit: Dictionary in JSON.parse_string(town.patch_content(id_of(world))).patch:
		var costs: Dictionary = edit.cells.get("costs", {}).merged({".": 1})
		var origin := Vector2i(edit.cells.origin[0], edit.cells.origin[1])
		for y: int in edit.cells.rows.size():
			var row: String = edit.cells.rows[y]
			for x: int in row.length():
				var key: Variant = origin + Vector2i(x, y)
				if "height" in edit.cells:
					key = key_of(key, edit.cells.height)
				if row[x] != "?":
					cells[key] = Survey.tidy(costs[row[x]]) if row[x] in costs else null
	return cells


## It is empty if there are no cells.
static func content(world: String, cells: Dictionary) -> Dictionary:
	# A grid's one floor has no height.
	var floors := {}
	for key: Variant in cells:
		floors.get_or_add([key.z] if key is Vector3i else [], {})[Vector2i(key.x, key.y)] = cells[key]
	floors.sort()
	var edits := []
	for height: Array in floors:
		for box: Rect2i in _boxes(floors[height]):
			var part := _rows(floors[height], box)
			if height:
				part.height = Survey.tidy(height[0] / 100.0)
			edits.append({"target": "worlds/" + world, "optional": true, "cells": part})
	return {"patch": edits} if edits else {}


static func _boxes(cells: Dictionary) -> Array:
	var boxes: Dictionary[Vector2i, Rect2i] = {}
	for cell: Vector2i in cells:
		var own := Rect2i(cell, Vector2i.ONE)
		boxes[square_of(cell)] = own.merge(boxes.get(square_of(cell), own))
	boxes.sort()
	return boxes.values()


static func _rows(cells: Dictionary, box: Rect2i) -> Dictionary:
	var letters := {false: "?", null: "#", 1: "."}
	var costs := {}
	var rows: Array[String] = []
	for y: int in range(box.position.y, box.end.y):
		var row := ""
		for x: int in range(box.position.x, box.end.x):
			var cost: Variant = cells.get(Vector2i(x, y), false)
			if cost not in letters:
				letters[cost] = Grid.COST_LETTERS[costs.size() % Grid.COST_LETTERS.length()]
				costs[letters[cost]] = cost
			row += letters[cost]
		rows.append(row)
	var part := {"origin": [box.position.x, box.position.y], "rows": rows}
	return part.merged({"costs": costs}) if costs else part
