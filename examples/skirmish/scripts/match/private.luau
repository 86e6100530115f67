--!strict
-- Private matches. Each is a fresh copy of the town, with its own match, points and roster.

local world = require("@throng")
local tuning = require("../tuning").private

world.lobby("Private", { min_players = tuning.min_players, max_players = tuning.max_players })
