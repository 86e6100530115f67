--!strict
local test = require("@throng/test")

test.case("an alarm gives the guard a clip", function(stage)
	local guard = stage:spawn("Guard", stage:ground(10, 10))
	stage:send(guard, "Alarm")
	stage:advance(0.5)
	test.equal(stage:get(guard, "Act"), { clip = "wave" })
end)
