--!strict
-- Reputation: where it comes from, what it unlocks, and what a bad one costs.

local test = require("@throng/test")
local camp = require("./support/camp")

local DAY_S = 86_400

local function line(text: string): test.Values
	return { channel = "nearby", text = text }
end

test.case("thanks count once a day, from those who belong, up to a daily limit", function(stage)
	local ada, ben = camp.join(stage, "Ada"), camp.join(stage, "Ben", 2, 0)
	local function thank(who: test.Player): string?
		return camp.try(stage, ada, "Thank", { who = who.avatar }).detail
	end
	test.equal(thank(ben), "Your thanks count once you have a home, or a good name")
	camp.set_points(stage, ada, "Reputation", 1)
	assert(thank(ada))
	test.equal({ thank(ben), camp.points(stage, ben, "Reputation") }, { nil, 5 })
	camp.skip(stage, 0)
	test.equal(thank(ben), "You have thanked them today")

	stage:send(ben.avatar, "Credit", { points = 100 })
	stage:advance(0.2)
	test.equal(camp.points(stage, ben, "Reputation"), 60)
	camp.skip(stage, DAY_S)
	test.equal({ thank(ben), camp.points(stage, ben, "Reputation") }, { nil, 65 })

	stage:set(ada.avatar, "Today", { thanked = table.create(5, ada.avatar) })
	test.equal(thank(ben), "You have thanked 5 today")
end)

test.case("fast travel takes reputation and a rest, and is no way out of a fight", function(stage)
	local ada = camp.join(stage, "Ada", 0, -4)
	camp.refused(stage, ada, "Travel", { to = "green" }, "It takes 50 reputation")
	camp.set_points(stage, ada, "Reputation", 50)
	camp.refused(stage, ada, "Travel", { to = "home" }, "You have no home")
	camp.build(stage, ada, "Tent", 0, 0)
	camp.act(stage, ada, "Travel", { to = "green" })
	test.near(ada.position, stage:ground(128, 120), 0.5)
	camp.refused(stage, ada, "Travel", { to = "home" }, "You can travel again in 5 min")

	camp.skip(stage, 300)
	stage:send(ada.avatar, "Hurt", { points = 1 })
	stage:advance(0.2)
	camp.refused(stage, ada, "Travel", { to = "home" }, "You cannot get away")
	camp.skip(stage, 8)
	camp.act(stage, ada, "Travel", { to = "home" })
	test.near(ada.position, camp.spot(stage, 0, 2.7), 0.5)
end)

test.case("two rebukes leave a survivor only set phrases, until it is forgiven", function(stage)
	local ada, ben, cy = stage:join("Ada"), stage:join("Ben"), stage:join("Cy")
	local at_cy = { who = cy.avatar }
	camp.refused(stage, ada, "Rebuke", at_cy, "It takes 150 reputation")
	camp.set_points(stage, ada, "Reputation", 150)
	camp.act(stage, ada, "Rebuke", at_cy)
	camp.refused(stage, ada, "Rebuke", at_cy, "You have rebuked them today")
	camp.act(stage, cy, "chat.say", line("Mind your own business"))

	stage:set_role(ben, "moderator")
	camp.act(stage, ben, "Rebuke", at_cy)
	camp.refused(stage, cy, "chat.say", line("Hello, fools"), "you can say only")
	local whisper = { channel = "private", player = "Ada", text = "Fool" }
	camp.refused(stage, cy, "chat.say", whisper, "you can say only")
	camp.act(stage, cy, "chat.say", line("sorry!"))
	test.equal(stage:events(ada, "chat.said")[2].text, "Sorry")

	camp.skip(stage, 2 * DAY_S)
	test.equal(camp.points(stage, cy, "Reputation"), -10)
	camp.act(stage, cy, "chat.say", line("I have mended my ways"))
end)

test.case("shouting is lowered, and only staff share links in public", function(stage)
	local ada, ben = stage:join("Ada"), stage:join("Ben")
	local link = "https://example.com"
	camp.act(stage, ada, "chat.say", line("WHO HAS FLINT?"))
	camp.refused(stage, ada, "chat.say", line(link), "Share links in private")
	camp.act(stage, ada, "chat.say", { channel = "private", player = "Ben", text = link })
	stage:set_role(ada, "moderator")
	camp.act(stage, ada, "chat.say", line(link))
	local said = stage:events(ben, "chat.said")
	test.equal(
		{ #said, said[1].text, said[2].text, said[3].text },
		{ 3, "who has flint?", link, link }
	)
end)
