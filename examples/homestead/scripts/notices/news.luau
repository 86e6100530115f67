--!strict
-- Pins a line from the studio's own service to the notice board. It is off until URL is set.

local world = require("@throng")
local board = require("./board")

-- It must answer `{ "headline": "…" }`, and its host must be in `scripts.fetch_hosts`.
local URL: string? = nil
local MAX_BYTES = 200

local News = world.component("News", { headline = world.field.text(MAX_BYTES) }, { saved = true })

board.Board:on(world.timer("AskForNews", { every_s = 300 }), function(self)
	if URL then
		self:fetch({ url = URL })
	end
end)

board.Board:on(world.Fetched, function(self, fetched)
	local news = if fetched.status == 200 then world.from_json(fetched.body) else nil
	local headline = if type(news) == "table" then news.headline else nil
	if type(headline) == "string" and #headline <= MAX_BYTES then
		self:add(News, { headline = headline })
	end
end)
