--!strict
-- A few words that rise over a survivor, for its player alone.

local world = require("@throng")

local MAX_BYTES = 80

local Hint = world.event("Hint", { text = world.field.text(MAX_BYTES) }, {
	effects = { { kind = "text", text = "text", colour = "#fff3cf", seconds = 2 } },
})

--- For what is not the survivor's own handler. One who is away reads it on coming back.
local hints = { Tell = world.message("Tell", { text = world.field.text(MAX_BYTES) }) }

function hints.show(self: world.Entity, text: string)
	local cut = if #text > MAX_BYTES then utf8.offset(text, 0, MAX_BYTES + 1) else nil
	self:tell(Hint, { text = if cut then text:sub(1, cut - 1) else text })
end

return hints
