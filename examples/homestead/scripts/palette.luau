--!strict
-- The colours of what is drawn from parts. The models' are in art/shapes.mjs.

return {
	BARK = "#6b4a32",
	TIMBER = "#b98a52",
	HEARTWOOD = "#e3c28c",
	THATCH = "#d9b45b",
	STONE = "#b9b2a0",
	DARK_STONE = "#8b8a86",
	IRON = "#4b5058",
	RUST = "#a9552f",
	DARK_LEAF = "#356e47",
	LINEN = "#f3ead2",
	FLAME = "#ff8a2b",
	SPARK = "#ffe07a",
}
