--!strict
local world = require("@throng")
require("./main")
local Avatar = world.find("Avatar")

-- The sample.
