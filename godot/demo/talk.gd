extends RefCounted
## What villagers say, by the dialogue pool of their present block, and the quest of the lost locket.

const DOG := "biscuit"
const LINES := {
	"at_home": "A day for staying in, I thought.",
	"bakery": "Rye, barley or plain? They were all in the oven before you woke.",
	"fair": "Best fair in years. Are you dancing?",
	"farm": "The barley won't hoe itself.",
	"fishing": "Quietly, now. They can hear you.",
	"games": "You're it! Have you seen a red kite? It came down in the north meadow.",
	"gossip": "They say the mayor counts the town's coins twice a day.",
	"kitchen": "Stew tonight. It's stew every night.",
	"market": "Come early next Saturday, before the good things go.",
	"mayor_bridge": "The whole middle span! Everyone must go round by the ford.",
	"mayor_news": "It's all on the notice board, if anyone would read it.",
	"mayor_office": "Is it about the drains? It's always about the drains.",
	"mill": "Mind your sleeves near the stones.",
	"mine": "The ladder is shorter, but I take the ramp. Knees.",
	"shop": "Rope, lamp oil, buttons. If I haven't got it, you don't need it.",
	"small_talk": "Fine weather for standing about in.",
	"tavern": "Four seats and six regulars. You do the sum.",
	"teacher": "Two pupils, and neither has done the reading.",
	"thanks": "Sit down, there's plenty. We owe you that much.",
	"watch": "All's well. It generally is.",
	"whispers": "Shh! She's looking.",
	"winter_tales": "One winter the river froze so fast that the fish were still jumping.",
}


static func with(villager: TownclockStatus, player: String) -> String:
	if villager.id == DOG:
		return "Woof!"
	if "met_player" in Townclock.fields(villager.id):
		Townclock.set_field(villager.id, "met_player", true)
	if villager.id == "ines" and "locket" in Townclock.inventory(player):
		Townclock.give("locket", "ines")
		Townclock.set_field("ines", "hearts", 2)
		Townclock.set_fact("locket_quest", "returned")
		return "My locket! Come to the square at five, and we shall thank you properly."
	if villager.id == "ines" and Townclock.fact("locket_quest") == "unheard":
		Townclock.set_fact("locket_quest", "asked")
		return "I lost my silver locket when I took Bram his lunch. It must be down the mine, by the pool."
	var errand := "I'm on my way to %s." if villager.state == "walking" else "Time to %s, as you see."
	var aside := errand % villager.activity.replace("_", " ") if villager.activity else "Good day to you."
	return LINES.get(villager.dialogue, aside)
