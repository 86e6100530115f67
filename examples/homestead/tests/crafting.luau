--!strict
-- Recipes, stations and the time that they take.

local test = require("@throng/test")
local camp = require("./support/camp")

test.case("there are 30 items and 20 recipes, which take whatever fills a role", function(stage)
	local ada = camp.join(stage, "Ada")
	local function size(names: { [string]: any }): number
		local count = 0
		for _ in names do
			count += 1
		end
		return count
	end
	assert(size(ada:catalogue().items) >= 30 and size(ada:catalogue().recipes) >= 20)
	camp.give(stage, ada, { plank = 1, brick = 2, cloth = 1 })
	camp.craft(stage, ada, "hammer")
	camp.holds(stage, ada, { hammer = 1, plank = 0, brick = 0, cloth = 0 })
end)

test.case("a fire cooks stew, and forges a blade that outlasts flint", function(stage)
	local ada, ben = camp.join(stage, "Ada"), camp.join(stage, "Ben")
	local fire = { fire = camp.beside(stage, "Campfire") }
	camp.act(stage, ada, "Cook", fire)
	assert(camp.last_hint(stage, ada):find("fuel") ~= nil)
	camp.give(stage, ada, { stick = 3, scrap = 3, flint = 1, cloth = 1 })
	camp.give(stage, ben, { stick = 1, flint = 2, cloth = 1 })
	camp.act(stage, ada, "Cook", fire)
	camp.act(stage, ada, "craft.start", { recipe = "blade" })
	camp.act(stage, ben, "craft.start", { recipe = "axe" })
	camp.skip(stage, 15)
	camp.holds(stage, ada, { stew = 1, blade = 1 })
	camp.craft(stage, ada, "axe")
	assert(camp.stack(ada, "axe").durability > camp.stack(ben, "axe").durability)
end)

test.case("planks need a workbench, and wear the axe", function(stage)
	local ada = camp.join(stage, "Ada")
	camp.give(stage, ada, { log = 1, axe = 1 })
	local uses = camp.stack(ada, "axe").durability
	assert(not camp.try(stage, ada, "craft.start", { recipe = "plank" }).ok)
	camp.beside(stage, "Workbench")
	camp.craft(stage, ada, "plank")
	test.equal(stage:count(ada.avatar, "plank"), 2)
	test.equal(camp.stack(ada, "axe").durability, uses - 1)
end)

test.case("a cart is finished while its maker is away and the server is off", function(stage)
	local ada = camp.join(stage, "Ada")
	camp.beside(stage, "Workbench")
	camp.give(stage, ada, { plank = 12, nails = 10, cord = 2, hammer = 1 })
	camp.act(stage, ada, "craft.start", { recipe = "cart" })
	camp.holds(stage, ada, { cart = 0, plank = 0 })

	stage:leave(ada)
	stage:restart(600)
	stage:rejoin(ada)
	stage:advance(1)
	camp.holds(stage, ada, { cart = 1, plank = 0 })
end)
