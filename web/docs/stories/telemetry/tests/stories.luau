--!strict
local test = require("@throng/test")

test.case("a handler may record the event", function(stage)
	assert(stage:act(stage:join("Ada"), "Win").ok)
end)
