--!strict
-- Common buildings: starting one, raising it together, and what each does for those near.

local test = require("@throng/test")
local camp = require("./support/camp")

local function project(stage: test.Stage, site: test.Id): test.Values
	return assert(stage:get(site, "Project"))
end

test.case(
	"the well rises in phases from two survivors' goods and labour, even in their absence",
	function(stage)
		local ada, ben = stage:join("Ada"), stage:join("Ben")
		local site = camp.visit(stage, ada, "WellSite")
		local at_site = { site = site }
		camp.visit(stage, ben, "WellSite")
		camp.refused(stage, ada, "Supply", at_site, "It needs 10 flint")
		camp.act(stage, ada, "Work", at_site)
		camp.act(stage, ben, "Work", at_site)
		stage:advance(1)
		test.equal(
			project(stage, site),
			{ phase = 1, needs = { flint = 10 }, labour_s = 15, workers = 2 }
		)

		-- Both give at once, and what is over comes back.
		stage:give(ada.avatar, { flint = 7, stick = 8 })
		camp.give(stage, ben, { flint = 7, cord = 3 })
		ada:act("Supply", at_site)
		ben:act("Supply", at_site)
		stage:advance(1)
		test.equal(stage:count(ada.avatar, "flint") + stage:count(ben.avatar, "flint"), 4)
		camp.refused(stage, ada, "Supply", at_site, "needs only labour")

		-- Two need half the time of one.
		camp.skip(stage, 6)
		test.equal(assert(ben:get(site, "Project")).phase, 2)
		camp.act(stage, ada, "Supply", at_site)
		stage:leave(ada)
		camp.skip(stage, 10)
		camp.act(stage, ben, "Supply", at_site)
		stage:leave(ben)
		stage:restart(60)

		stage:rejoin(ada)
		camp.skip(stage, 0)
		camp.skip(stage, 0)
		test.equal({ #stage:all("WellSite"), #stage:all("Well") }, { 0, 1 })
		assert(camp.points(stage, ada, "Reputation") >= 6 and not stage:get(ada.avatar, "Job"))
		camp.set_points(stage, ada, "Stamina", 0)
		camp.act(stage, ada, "Drink", { well = stage:all("Well")[1] })
		test.equal(camp.points(stage, ada, "Stamina"), 100)
	end
)
