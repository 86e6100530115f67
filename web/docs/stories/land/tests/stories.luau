--!strict
local test = require("@throng/test")

test.case(
	"a sapling turns into a pine, which digging clears as it lowers the ground",
	function(stage)
		local ada = stage:join("Ada")
		stage:advance(2)
		assert(stage:act(ada, "Dig").ok)
		stage:advance(1)
		test.equal(#ada:objects(3), 0)

		stage:send(stage:spawn("Sapling", ada.position + test.vec(2, 0, 0)), "Grow")
		stage:advance(1)
		test.equal({ #ada:objects(3, "pine"), #stage:all("Sapling") }, { 1, 0 })

		local before = stage:ground(ada.position.x, ada.position.z)
		assert(stage:act(ada, "Dig").ok)
		stage:advance(1)
		test.equal(#ada:objects(3), 0)
		assert(stage:ground(before.x, before.z).y < before.y - 0.25)
	end
)
