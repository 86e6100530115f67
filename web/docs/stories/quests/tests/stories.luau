--!strict
-- Plays the quest that docs/quests.md shows.

local test = require("@throng/test")

test.case("three wolves beaten and a word with the shepherd earn five coins, once", function(stage)
	local ada, shepherd = stage:join("Ada"), stage:all("Shepherd")[1]
	local function choose(step: string): boolean
		return stage:act(ada, "quests.choose", { npc = shepherd, quest = "pelts", step = step }).ok
	end
	local function beat_wolf()
		local wolf = stage:spawn("Wolf", ada.position + test.vec(5, 0, 0))
		stage:send(wolf, "Beaten", { by = ada.avatar })
		stage:advance(1)
	end

	stage:move(ada.avatar, assert(stage:position(shepherd)) + test.vec(2, 0, 0))
	assert(stage:act(ada, "quests.talk", { npc = shepherd }).ok)
	stage:advance(0.5)
	test.equal(ada:view("dialogue").choices[1].text, "I will.")
	assert(choose("accept"))

	beat_wolf()
	beat_wolf()
	local objective = ada:view("journal").quests[1].objectives[1]
	test.equal({ objective.text, objective.done }, { "Drive off three wolves", 2 } :: { any })
	assert(not choose("report"))

	beat_wolf()
	assert(choose("report"))
	stage:restart()
	assert(not choose("report"))
	test.equal(stage:count(ada.avatar, "coin"), 5)
	test.equal(ada:view("journal").quests[1].stage, "won")
end)
