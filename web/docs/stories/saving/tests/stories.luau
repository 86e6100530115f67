--!strict
local test = require("@throng/test")

test.case("a crop grows while the server is off", function(stage)
	local ada = stage:join("Ada")
	local crop = stage:spawn("Crop", ada.position)
	stage:advance(1)
	stage:restart(3600)
	stage:advance(2)
	test.equal(stage:get(crop, "Growth"), { stage = 1 })
end)

test.case("a player can boast", function(stage)
	assert(stage:act(stage:join("Ada"), "Boast").ok)
end)
