--!strict
-- Using an item builds it, digs with it or eats it.

local world = require("@throng")
local build = require("../building/build")
local dig = require("../building/dig")
local hints = require("./hints")
local structures = require("../building/structures")
local survivor = require("./state")
local vigour = require("./vigour")

survivor.Survivor:on(world.Used, function(self, used)
	local problem: string? = nil
	if structures.by_item[used.item] then
		problem = build.attempt(self, used.item)
	elseif used.item == "spade" then
		problem = dig.attempt(self)
	else
		vigour.eat(self, used.item, used.quality)
	end
	if problem then
		hints.show(self, problem)
	end
end)
