--!strict
-- Finds a neighbour, offers one thing, and takes whatever comes in return.

local api = require("@throng/bot")
local bag = require("./bag")

type Deal = { with: string, opened_at: number, offer_at: number, confirm_at: number }
export type Memory = { pause_s: number, ask_at: number, answer_at: number, deal: Deal? }

local RANGE_M = 8
local ANSWER_WITHIN_S = 0.7
local RETRY_S = 0.5
local OFFER_WITHIN_S = 1
-- Long enough for a person to pick something.
local PATIENCE_S = 10

local barter = {}

--- After a trade, it asks for no other for about `pause_s`.
function barter.new(pause_s: number): Memory
	return { pause_s = pause_s, ask_at = 0, answer_at = 0 }
end

local function spare_of(held: bag.Bag): bag.Stack?
	local stack = held.stacks[math.random(math.max(#held.stacks, 1))]
	return if stack and not stack.durability then stack else nil
end

local function haggle(bot: api.Player, deal: Deal, open: any, held: bag.Bag)
	local waited_s = bot.time_s - deal.opened_at
	if waited_s > PATIENCE_S or held.fullness >= 1 then
		bot:act("trade.cancel")
	elseif #open.mine == 0 and waited_s < OFFER_WITHIN_S then
		local spare = spare_of(held)
		if spare and bot.time_s >= deal.offer_at then
			bot:act("trade.offer", { stacks = { { stack = spare.id, count = 1 } } })
			deal.offer_at = bot.time_s + RETRY_S
		end
	elseif not open.i_confirmed and (#open.theirs > 0 or waited_s >= OFFER_WITHIN_S) then
		if bot.time_s >= deal.confirm_at then
			bot:act("trade.confirm", { version = open.version })
			deal.confirm_at = bot.time_s + RETRY_S
		end
	end
end

local function is_numbered(bot: api.Player, avatar: api.Id): boolean
	local name = bot:get(avatar, "Name")
	return name ~= nil and string.find(name.text, "%d$") ~= nil
end

-- Bots have numbered names, and ask only their own kind. A person who asks is still answered.
local function neighbour_of(bot: api.Player): api.Id?
	local others = bot:nearby(RANGE_M, { prefab = "Survivor", limit = 5 })
	local first = math.random(5)
	for index = 1, #others do
		local other = others[(first + index) % #others + 1].id
		if other ~= bot.avatar and is_numbered(bot, other) == is_numbered(bot, bot.avatar) then
			return other
		end
	end
	return nil
end

local function asker_of(bot: api.Player, asked_by: { { id: string } }): api.Id?
	local asker = asked_by[math.random(math.max(#asked_by, 1))]
	local seen = asker and bot:see(bot:entity(asker.id))
	return if seen and seen.distance_m <= RANGE_M + 1 then seen.id else nil
end

--- True while the bot should stand still and leave its bag alone.
function barter.step(bot: api.Player, memory: Memory, held: bag.Bag): boolean
	local view = bot:view("trade")
	local open = view and view.open
	if open then
		local deal = memory.deal
		if not deal or deal.with ~= open.with.id then
			deal = { with = open.with.id, opened_at = bot.time_s, offer_at = 0, confirm_at = 0 }
		end
		memory.deal = deal
		haggle(bot, assert(deal), open, held)
		return true
	elseif memory.deal then
		memory.deal, memory.ask_at = nil, bot.time_s + memory.pause_s * (0.5 + math.random())
		return false
	elseif held.fullness >= 1 or bot.time_s < memory.answer_at then
		return false
	end

	-- Asking withdraws the last request, so one that goes unanswered needs no cancelling.
	local partner = view and asker_of(bot, view.asked_by)
	if not partner and bot.time_s >= memory.ask_at and #held.stacks > 0 then
		partner, memory.ask_at = neighbour_of(bot), bot.time_s + RETRY_S
	end
	if partner then
		bot:act("trade.ask", { player = partner })
		memory.answer_at = bot.time_s + RETRY_S * (0.5 + 0.5 * math.random())
		memory.ask_at = math.max(memory.ask_at, bot.time_s + ANSWER_WITHIN_S)
	end
	return false
end

return barter
