@tool
extends RefCounted
## The cells of a world that differ from the baked ones, as the content of a patch.
##
## In memory they are a dictionary from each cell to its cost, which is null for a wall.

const Grid := preload("../bake/grid.gd")
const Survey := preload("../bake/survey.gd")
## Cells are written in squares of this size, so that two far apart take little room.
const _SQUARE := 16


static func id_of(world: String) -> String:
	return "cells of " + world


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
				if row[x] != "?":
					cells[origin + Vector2i(x, y)] = Survey.tidy(costs[row[x]]) if row[x] in costs else null
	return cells


## It is empty if there are no cells.
static func content(world: String, cells: Dictionary) -> Dictionary:
	var boxes: Dictionary[Vector2i, Rect2i] = {}
	for cell: Vector2i in cells:
		var own := Rect2i(cell, Vector2i.ONE)
		boxes[square_of(cell)] = own.merge(boxes.get(square_of(cell), own))
	boxes.sort()
	var as_edit := func(box: Rect2i) -> Dictionary:
		return {"target": "worlds/" + world, "optional": true, "cells": _rows(cells, box)}
	return {"patch": boxes.values().map(as_edit)} if boxes else {}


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
