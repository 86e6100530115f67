--!strict
-- The numbers that set the game's pace. Save a change, and the running match has it.

local world = require("@throng")

return {
	-- With "everyone" the server casts no sight lines, and a modified client can see through walls.
	soldiers_visible = "in_sight" :: world.Visibility,

	round = { length_s = 300, break_s = 10, goal_per_point = 120 },
	private = { min_players = 2, max_players = 12 },
	point = { radius_m = 8, capture_s = 8, most_helpers = 3 },
	reward = { kill = 100, assist = 40, capture = 150 },

	soldier = { health = 100, respawn_s = 4, shield_s = 2, recover_after_s = 5, heal_per_s = 20 },
	hip = { speed = 1, view_m = 80, full_damage_m = 25 },
	sights = { speed = 0.55, view_m = 120, full_damage_m = 120 },

	rifle = {
		damage = 22,
		head_damage = 50,
		far_share = 0.7,
		range_m = 120,
		cooldown_s = 0.13,
		magazine = 24,
		reload_s = 1.6,
	},
	rocket = { carried = 2, m_per_s = 42, radius_m = 5.5, damage = 160 },
	grenade = { carried = 2, m_per_s = 17, fuse_s = 2.2, radius_m = 7, damage = 170 },
}
