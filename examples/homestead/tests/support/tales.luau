--!strict
-- Short ways to talk to villagers, and to play the quests that others come after.

local test = require("@throng/test")
local camp = require("./camp")
local wilds = require("./wilds")

type Player = test.Player
type Stage = test.Stage

local tales = {}

--- Goes up to a villager, wherever it is, and gives it and the view of what it says.
function tales.talk(stage: Stage, player: Player, prefab: string): (test.Id, any)
	local beacon = stage:ground(128, 128)
	if not wilds.find(player, prefab) then
		wilds.go(stage, player, beacon, 0, -10)
	end
	local seen = wilds.await_sight(stage, player, prefab)
	local npc = seen.id
	wilds.go(stage, player, seen.position + (beacon - seen.position):level():unit() * 2, 0, 0)
	assert(stage:act(player, "quests.talk", { npc = npc }).ok)
	stage:advance(0.2)
	return npc, player:view("dialogue")
end

function tales.answer(stage: Stage, player: Player, prefab: string, quest: string, step: string)
	local npc = tales.talk(stage, player, prefab)
	camp.act(stage, player, "quests.choose", { npc = npc, quest = quest, step = step })
end

--- The steps that a villager offers a player in one quest.
function tales.choices(stage: Stage, player: Player, prefab: string, quest: string): { string }
	local _, dialogue = tales.talk(stage, player, prefab)
	local steps = {}
	for _, choice in dialogue.choices do
		if choice.quest == quest then
			table.insert(steps, choice.step)
		end
	end
	return steps
end

--- The steps that the journal has as a quest's objectives.
function tales.objectives(player: Player, quest: string): { string }
	local steps = {}
	for _, entry in player:view("journal").quests do
		for _, objective in if entry.name == quest then entry.objectives else {} do
			table.insert(steps, objective.step)
		end
	end
	return steps
end

function tales.reach(stage: Stage, player: Player, place: test.Vec)
	wilds.go(stage, player, place, -20, 0)
	stage:advance(1.2)
end

function tales.cook(stage: Stage, player: Player)
	stage:move(player.avatar, stage:ground(135, 128.5))
	camp.give(stage, player, { stick = 1 })
	camp.act(stage, player, "craft.start", { recipe = "stew" })
	camp.skip(stage, 8)
end

function tales.win_supper(stage: Stage, player: Player)
	tales.answer(stage, player, "Gardener", "supper", "accept")
	tales.cook(stage, player)
	tales.reach(stage, player, wilds.MEADOW)
	tales.answer(stage, player, "Gardener", "supper", "serve")
end

return tales
