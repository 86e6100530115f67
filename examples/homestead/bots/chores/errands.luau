--!strict
-- Walks to something that can be gathered and gathers it, or takes a surplus to the beacon.

local api = require("@throng/bot")
local bag = require("./bag")

type Errand = { target: api.Id, is_giving: boolean, ends_at: number }
export type Memory = { errand: Errand?, think_at: number }

local BY_HAND: { [string]: boolean } =
	{ Flax = true, Branches = true, Stones = true, Bramble = true }
local TREES: { [string]: boolean } = { Oak = true, Birch = true }
local SUPPLIES = { "stick", "flint", "cord", "log" }

-- Bots keep near the beacon, so that even two of them meet.
local HOME_M = 32
local SEARCH_M = 12
local GATHER_M, GIVE_M = 2.8, 4.8
local SURPLUS, KEPT = 16, 6
local ERRAND_S = 6

local errands = {}

function errands.new(): Memory
	return { think_at = 0 }
end

local function most_supplies(held: bag.Bag): number
	local most = 0
	for _, item in SUPPLIES do
		most = math.max(most, bag.count(held, item))
	end
	return most
end

local function has_stock(bot: api.Player, source: api.Id): boolean
	local stock = bot:get(source, "Stock")
	return stock ~= nil and not stock.spent
end

local function find_source(bot: api.Player, held: bag.Bag): api.Id?
	local axe = held.largest.axe
	local can_chop = axe ~= nil and axe.durability ~= 0
	local found: api.Id? = nil
	for _, seen in bot:nearby(SEARCH_M, { limit = 40 }) do
		local is_wanted = BY_HAND[seen.prefab] or can_chop and TREES[seen.prefab]
		if is_wanted and has_stock(bot, seen.id) then
			found = seen.id
			-- Passing some over spreads a crowd out.
			if math.random() < 0.5 then
				break
			end
		end
	end
	return found
end

local function choose(bot: api.Player, held: bag.Bag): Errand?
	local beacon = bot:nearby(math.huge, { prefab = "Tower", limit = 1 })[1]
	local is_giving = beacon ~= nil
		and (most_supplies(held) >= SURPLUS or beacon.distance_m > HOME_M)
	local target = if is_giving then beacon.id else find_source(bot, held)
	if not target then
		return nil
	end
	return { target = target, is_giving = is_giving, ends_at = bot.time_s + ERRAND_S }
end

--- False once there is no more to do.
local function pursue(bot: api.Player, errand: Errand, held: bag.Bag): boolean
	local target = bot:see(errand.target)
	if not target or bot.time_s > errand.ends_at then
		return false
	elseif not errand.is_giving and not has_stock(bot, target.id) then
		return false
	elseif target.distance_m > (if errand.is_giving then GIVE_M else GATHER_M) then
		-- Sidestepping gets it round a trunk or a wall.
		local is_blocked = assert(bot:see(bot.avatar)).velocity:length() < 1
		local yaw = (target.position - bot.position):yaw()
		bot:steer({ forward = 1, right = if is_blocked then 1 else 0, yaw = yaw, sprint = true })
		return true
	end

	bot:steer({ forward = 0, right = 0 })
	if not errand.is_giving then
		bot:act("Gather", { source = target.id })
		return true
	elseif most_supplies(held) > KEPT then
		bot:act("Give", { beacon = target.id })
		return true
	end
	return false
end

--- Outside the village nothing is an entity until it is touched, so it makes for an object.
local function heading(bot: api.Player): number
	for _, object in bot:objects(2 * SEARCH_M) do
		if object.kind ~= "bush" then
			return (object.at - bot.position):yaw()
		end
	end
	return math.random() * 2 * math.pi
end

function errands.step(bot: api.Player, memory: Memory, held: bag.Bag)
	if not bot:see(bot.avatar) or memory.errand and pursue(bot, memory.errand, held) then
		return
	end
	memory.errand = nil
	if bot.time_s >= memory.think_at then
		memory.errand, memory.think_at = choose(bot, held), bot.time_s + 0.5
		if not memory.errand then
			bot:steer({ forward = 1, right = 0, yaw = heading(bot), sprint = false })
		end
	end
end

return errands
