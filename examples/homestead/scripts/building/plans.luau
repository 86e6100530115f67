--!strict
-- Every blueprint, by name. client/blueprints.js offers the same.

local beds = require("../farming/beds")
local cart = require("./cart")
local claims = require("./claims")
local sites = require("../commons/sites")
local structures = require("./structures")

local by_name: { [string]: structures.Plan } = table.clone(structures.kits)
by_name.tent, by_name.bed, by_name.cart = claims.TENT, beds.PLAN, cart.PLAN
for name, plan in sites.PLANS do
	by_name[name] = plan
end

local names: { string } = {}
for name in by_name do
	table.insert(names, name)
end
table.sort(names)

return { by_name = by_name, NAMES = names }
