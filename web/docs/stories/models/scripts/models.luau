--!strict
local world = require("@throng")

-- The sample.
