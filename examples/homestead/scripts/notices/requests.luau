--!strict
-- Requests for goods. The board holds each reward and decides who was first, and either side may be
-- away when it pays.

local world = require("@throng")
local board = require("./board")
local goods = require("../goods")
local hints = require("../survivor/hints")
local reputation = require("../standing/reputation")
local survivor = require("../survivor/state")

local field = world.field
local Board, Requests = board.Board, board.Requests

type Request = board.Request
type Brought = { by: world.Entity?, id: number, item: string, count: number }

local EACH_PLAYER, VILLAGE_OWN = 2, 2
local OPEN_S = 3 * 86_400
local POINTS = 2
local VILLAGE_WANTS = {
	{ item = "stick", count = 10, reward = 2 },
	{ item = "berries", count = 8, reward = 2 },
	{ item = "log", count = 8, reward = 4 },
	{ item = "thatch", count = 3, reward = 5 },
	{ item = "carrot", count = 4, reward = 5 },
	{ item = "brick", count = 6, reward = 8 },
}

local AT_BOARD: world.ActionOptions = { targets = { Board }, per_second = 2, durable = true }
local WHICH = { board = field.entity(), id = board.ID }

local Pin = world.action(
	"Pin",
	{ board = field.entity(), item = board.ITEM, count = board.COUNT, reward = board.REWARD },
	AT_BOARD
)
local Fulfil, Unpin =
	world.action("Fulfil", WHICH, AT_BOARD), world.action("Unpin", WHICH, AT_BOARD)
local Pinned = world.message("Pinned", {
	by = field.entity(),
	name = field.text(48),
	item = board.ITEM,
	count = board.COUNT,
	reward = board.REWARD,
})
local Brought = world.message(
	"Brought",
	{ by = field.entity(), id = board.ID, item = board.ITEM, count = board.COUNT }
)
local TornDown = world.message("TornDown", { id = board.ID })

local function find(at: world.Entity, id: number): Request?
	for _, request in at:get(Requests).open do
		if request.id == id then
			return request
		end
	end
	return nil
end

local function count_by(at: world.Entity, poster: world.Entity?): number
	local count = 0
	for _, request in at:get(Requests).open do
		count += if request.by == poster then 1 else 0
	end
	return count
end

local function lack_of_room(at: world.Entity, poster: world.Entity?): string?
	if #at:get(Requests).open >= board.MAX_REQUESTS then
		return "The board is full"
	end
	return if count_by(at, poster) >= EACH_PLAYER
		then `You have {EACH_PLAYER} requests up already`
		else nil
end

local function add(self: world.Entity, wanted: any, by: world.Entity?, name: string)
	local requests = self:get(Requests)
	requests.last_id += 1
	requests.open[#requests.open + 1] = {
		id = requests.last_id,
		by = by,
		name = name,
		item = wanted.item,
		count = wanted.count,
		reward = wanted.reward,
		expires_s = world.time_s() // 1 + OPEN_S,
	}
end

local function remove(self: world.Entity, id: number)
	local kept = {}
	for _, request in self:get(Requests).open do
		if request.id ~= id then
			table.insert(kept, request)
		end
	end
	self:get(Requests).open = kept
end

local function hand(self: world.Entity, item: string, count: number, to: world.Entity?)
	self:transact(
		if to then { move = { [item] = count }, to = to } else { consume = { [item] = count } }
	)
end

local function tell(someone: world.Entity?, text: string)
	if someone then
		someone:send(hints.Tell, { text = text })
	end
end

local function tear_down(self: world.Entity, id: number)
	local request = find(self, id)
	if request and request.name ~= "" then
		hand(self, "coin", request.reward, request.by)
	end
	remove(self, id)
end

survivor.Survivor:on(Pin, function(self, pin)
	local at: world.Entity = pin.board or world.refuse("It is gone")
	local kind, problem = world.item(pin.item), lack_of_room(at, self)
	if not kind or kind.stack == 1 or pin.item == "coin" then
		world.refuse("Ask for a material or for food")
	elseif problem then
		world.refuse(problem)
	elseif self:count("coin") < pin.reward then
		world.refuse(`You have only {self:count("coin")} coins`)
	end
	self:transact({ move = { coin = pin.reward }, to = at })
	local name = if self.name and self.name ~= "" then self.name else "Someone"
	at:send(
		Pinned,
		{ by = self, name = name, item = pin.item, count = pin.count, reward = pin.reward }
	)
end)

Board:on(Pinned, function(self, pinned)
	if lack_of_room(self, pinned.by) then
		hand(self, "coin", pinned.reward, pinned.by)
	else
		add(self, pinned, pinned.by, pinned.name)
	end
end)

survivor.Survivor:on(Fulfil, function(self, fulfil)
	local at: world.Entity = fulfil.board or world.refuse("It is gone")
	local request = find(at, fulfil.id) or world.refuse("That has been taken down")
	if request.by == self then
		world.refuse("That is your own")
	elseif self:count(request.item) < request.count then
		world.refuse(`It asks for {request.count} {goods.label(request.item)}`)
	end
	self:transact({ move = { [request.item] = request.count }, to = at })
	at:send(Brought, { by = self, id = request.id, item = request.item, count = request.count })
end)

Board:on(Brought, function(self, brought: Brought)
	local request, by = find(self, brought.id), brought.by
	if not (request and by) then
		hand(self, brought.item, brought.count, by)
		tell(by, "Someone else was first")
		return
	end
	hand(self, brought.item, brought.count, request.by)
	-- Only the village's own earn reputation, or two friends could pass one stick to and fro.
	if request.name == "" then
		self:transact({ create = { coin = request.reward }, to = by })
		by:send(reputation.Credit, { points = POINTS })
	else
		hand(self, "coin", request.reward, by)
	end
	tell(by, `+{request.reward} coin`)
	tell(request.by, `Your request has brought {request.count} {goods.label(request.item)}`)
	remove(self, request.id)
end)

survivor.Survivor:on(Unpin, function(self, unpin)
	local at: world.Entity = unpin.board or world.refuse("It is gone")
	local request = find(at, unpin.id) or world.refuse("That has been taken down")
	if request.by ~= self and not reputation.is_warden(self) then
		world.refuse("Only a warden takes down another's request")
	end
	at:send(TornDown, { id = request.id })
end)

Board:on(TornDown, function(self, torn)
	tear_down(self, torn.id)
end)

local function tidy(self: world.Entity)
	local expired = {}
	for _, request in self:get(Requests).open do
		if request.expires_s <= world.time_s() then
			table.insert(expired, request.id)
		end
	end
	for _, id in expired do
		tear_down(self, id)
	end
	if count_by(self, nil) < VILLAGE_OWN and #self:get(Requests).open < board.MAX_REQUESTS then
		add(self, VILLAGE_WANTS[self:get(Requests).last_id % #VILLAGE_WANTS + 1], nil, "")
	end
end

Board:on(world.Spawned, tidy)
Board:on(world.timer("Tidy", { every_s = 60 }), tidy)
