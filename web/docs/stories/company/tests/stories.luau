--!strict
local test = require("@throng/test")

test.case("a player may not speak to the world, nor say darn", function(stage)
	local ada = stage:join("Ada")
	local function say(channel: string, text: string)
		return stage:act(ada, "chat.say", { channel = channel, text = text, player = "" })
	end
	test.equal(say("world", "Hello").detail, "Only staff speak to the whole world")
	assert(say("nearby", "Oh darn").ok)
	stage:advance(1)
	test.equal(stage:events(ada, "chat.said")[1].text, "Oh ****")
end)
