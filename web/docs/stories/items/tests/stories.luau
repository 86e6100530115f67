--!strict
local test = require("@throng/test")

test.case("a stick and two flints make an axe, which chops three sticks", function(stage)
	local ada = stage:join("Ada")
	assert(not stage:act(ada, "Chop").ok)
	stage:give(ada.avatar, { stick = 1, flint = 2 })
	assert(stage:act(ada, "craft.start", { recipe = "axe", stacks = {} }).ok)
	stage:advance(6)
	assert(stage:act(ada, "Chop").ok)
	test.equal(stage:count(ada.avatar, "stick"), 3)
end)
