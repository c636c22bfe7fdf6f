-- Edits a copy of Millbrook with Neovim's own commands. `cargo xtask test editors` runs it, with the manual's set-up.

local function wait_until(what, holds)
  assert(vim.wait(60000, holds, 10), "gave up waiting until " .. what .. ": " .. vim.inspect(vim.diagnostic.get()))
end

local function edit(path)
  vim.cmd.edit("millbrook/" .. path)
  wait_until("the server is attached", function()
    return #vim.lsp.get_clients({ bufnr = 0, name = "townclock" }) == 1
  end)
end

-- The cursor goes to where `\zs` is.
local function find(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text) > 0, "there is no " .. text)
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "xt", false)
end

local function wait_for_codes(wanted)
  wait_until("the diagnostics are `" .. wanted .. "`", function()
    local codes = vim.tbl_map(function(diagnostic)
      return vim.fs.basename(vim.api.nvim_buf_get_name(diagnostic.bufnr)) .. " " .. diagnostic.code
    end, vim.diagnostic.get())
    return table.concat(vim.list.unique(codes), ", ") == wanted
  end)
end

local function wait_for_line(text)
  wait_until("the line has " .. text, function()
    return vim.api.nvim_get_current_line():find(text, 1, true) ~= nil
  end)
end

vim.ui.select = function(items, _, choose)
  choose(items[1], 1)
end

-- A slip after an astral letter is underlined in its place, and its quick fix mends it.
edit("npcs/mira.json")
find('\\zs"at": "bakery/oven"')
press('i"tag": "🍞", <Esc>')
find("bakery/ov\\zsen")
press("x")
wait_for_codes("mira.json unknown-name")
local slip = vim.diagnostic.get(0)[1]
assert(vim.api.nvim_get_current_line():sub(slip.col + 1, slip.end_col) == '"bakery/ovn"', vim.inspect(slip))
press("gra")
wait_for_line('"tag": "🍞", "at": "bakery/oven"')
wait_for_codes("")

-- Hover gives the walk and the visitors.
find("bakery/\\zsoven")
press("K")
wait_until("a hover shows", function()
  return vim.b.lsp_floating_preview ~= nil
end)
local hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, true)
hover = table.concat(hover, "\n")
assert(hover:find("min** from `bakery/bed` to `bakery/oven`", 1, true) and hover:find("mira: 04:00", 1, true), hover)

-- Completion works in a text that is not closed.
find('bakery/\\zscounter"')
press('df"')
wait_for_codes("mira.json syntax")
vim.o.completeopt = "menu"
vim.keymap.set("i", "<F2>", function()
  wait_until("a completion is made", function()
    return vim.api.nvim_get_current_line():find("counter", 1, true) ~= nil
  end)
end)
press("icou<C-x><C-o><F2><Esc>")
wait_for_line('"at": "bakery/counter", "activity"')
wait_for_codes("")

-- The proof's finding comes with a tried fix.
find('"id": "air", "from": "\\zs15:00')
press("R16:58<Esc>")
wait_for_codes("mira.json never-arrives")
vim.diagnostic.jump({ count = 1 })
press("gra")
wait_for_codes("")

-- Definition and rename reach files that are not open, and a mod.
find('"template": "\\zsresident')
press("<C-]>")
wait_for_line('{"id": "resident", "state"')
edit("npcs/greta.json")
find('"id": "\\zsgreta')
vim.lsp.buf.rename("gretchen")
wait_for_line('"id": "gretchen"')
vim.cmd.wall()
local manifest = vim.fn.readblob("millbrook/mods/newcomer/mod.json")
assert(manifest:find("npcs/gretchen/schedules", 1, true), manifest)
local game = vim.system({ "townclock", "run", "millbrook", "--mod", "millbrook/mods/newcomer" }, { stdin = "" }):wait()
assert(game.code == 0 and game.stderr == "", game.stderr)
wait_for_codes("")

print("All steps passed.")
