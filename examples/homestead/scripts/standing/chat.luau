--!strict
-- Manners: set phrases for the shunned, and where strangers listen no shouting and no links.

local world = require("@throng")
local reputation = require("./reputation")

local PUBLIC: { [string]: boolean } = { nearby = true, world = true }
local SHOUT_LETTERS = 8
-- client/standing.js has a button for each.
local PHRASES = { "Hello", "Goodbye", "Yes", "No", "Thank you", "Sorry", "Help", "Follow me" }

local function as_phrase(text: string): string
	local bare = text:lower():match("^%s*(.-)[%s%p]*$")
	for _, phrase in PHRASES do
		if phrase:lower() == bare then
			return phrase
		end
	end
	return world.refuse(`Until your name is mended you can say only: {table.concat(PHRASES, ", ")}`)
end

local function is_shouted(text: string): boolean
	local _, capitals = text:gsub("%u", "")
	return capitals >= SHOUT_LETTERS and not text:find("%l")
end

world.on_chat(function(self, line)
	if reputation.of(self) <= reputation.SHUNNED then
		return as_phrase(line.text)
	elseif not PUBLIC[line.channel] then
		return line.text
	end
	if self.role == "player" and line.text:find("://", 1, true) then
		world.refuse("Share links in private")
	end
	return if is_shouted(line.text) then line.text:lower() else line.text
end)
