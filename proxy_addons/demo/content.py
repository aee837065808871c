"""What the demo site says. The town is made up."""

NEWS = {
    "Top stories": [
        "Swing bridge reopens after a winter of repairs",
        "Council backs a night bus to the hospital",
        "Record herring catch lands at North Quay",
    ],
    "Business": [
        "Rope works takes on its first apprentices in years",
        "Market hall rents are frozen until spring",
        "Boatyard wins an order for two pilot launches",
    ],
    "Sport": [
        "Rowing club takes the estuary cup by a length",
        "Late goal keeps the town side in the league",
        "Entries open for the lighthouse half marathon",
    ],
    "Culture": [
        "Customs house turns into a summer cinema",
        "Sea shanty festival adds a third stage",
        "Library shows its oldest charts of the bay",
    ],
    "Tides and weather": [
        "High water today at 06:42 and 19:05",
        "Fresh westerly wind, clearing by the afternoon",
        "The week ahead for sailors and swimmers",
    ],
}

STORY = (
    "The news was confirmed on Monday, after weeks in which little else was talked about along the quay. "
    "Those who have followed the matter say that it is the result of steady work, and that more is to come.",
    "Not everyone expected it. A year ago the plans looked unlikely to survive the first storm of autumn, and "
    "the harbour office had quietly put them aside. What changed was the weather, and a good deal of patience.",
    "The next steps will be set out at an open meeting in the market hall. Everyone is welcome, and the ferry "
    "will run an extra crossing so that people from the island can get home afterwards.",
)

# Products, with their prices in cents.
SHOP = {
    "Coffee": {"Lighthouse dark roast": 890, "Morning tide blend": 760, "Decaf driftwood": 820},
    "Smokehouse": {"Oak smoked herring": 540, "Peppered mackerel": 610, "Hot smoked salmon": 1250},
    "Rainwear": {"Yellow oilskin jacket": 8900, "Wool watch cap": 2200, "Deck boots": 5400},
}

PRODUCT_STORY = (
    "Made on the quay, in small batches, by people who have done it for years and are in no hurry. Whatever can be "
    "had in the town is bought in the town, and the rest comes in by the morning boat.",
    "It is packed by hand in paper and card, and sent out on the day that you order. Parcels for the island go with "
    "the afternoon ferry, and can be fetched from the shed on the pier.",
)

REVIEWS = (
    "It came the next morning, wrapped in last week's paper, and was just what I had hoped for. I have since sent "
    "one to my sister on the island, who says the same.",
    "We have had ours from the harbour shop for years. We tried another from the city once, when the bridge was "
    "shut, and were glad to come back to this.",
    "Bought as a present and then kept. The second one did reach the person that it was meant for, though it was "
    "a close thing, and I may need a third.",
    "The people at the shop took the time to answer all my questions, and never once made me feel that I was "
    "holding up the queue, which I was.",
    "Plain, honest and well made, like most things from the quay. It does what it says, and I expect to be saying "
    "so again at this time next year.",
    "I was not sure at first, having been let down elsewhere. A month on, I cannot think what I did before, and "
    "the neighbours have begun to ask where it came from.",
)

# Routes, with the minute past the hour at which they leave.
TRAVEL = {
    "Buses": {"Line 1 to the hospital": 5, "Line 4 to the dunes": 20, "Night bus": 45},
    "Trains": {"Coast line": 12, "Inland express": 38},
    "Ferries": {"South Pier ferry": 10, "Island ferry": 25, "North Quay ferry": 40},
}

# Venues by what they offer, each with the three things that it shows on a day.
EVENTS = {
    "Film": {
        "Customs house": ["The keeper of the light", "Nets and knots", "A winter on the island"],
        "Pier pavilion": ["Gulls", "The last crossing", "Low water"],
    },
    "Music": {
        "Rope works": ["Shanty choir", "Two fiddles", "Open stage"],
        "Market hall": ["Harbour brass", "Tea dance", "Songs of the bay"],
    },
}
EVENT_DAYS = ("Thursday", "Friday", "Saturday", "Sunday")

SERVICES = [
    "Bins and recycling",
    "Parking permits",
    "Moorings",
    "Schools",
    "Libraries",
    "Planning",
    "Jobs",
    "Health centres",
    "Swimming baths",
    "Allotments",
    "Lost property",
    "Council meetings",
]

# Each day of the history has its crossword, and the last is today's.
CROSSWORDS = range(401, 416)
CLUES = ("Where boats sleep (7)", "It turns twice a day (4)", "Light work, at night (6)", "A herring, smoked (6)")

# The last two have come since the visitor looked.
NOTICES = (
    ("Monday 08:10", "Found on the slipway: one yellow boot, left foot, a child's size. It is on the bollard."),
    ("Monday 17:42", "Crew wanted for Sunday's race. No experience needed, but you will get wet."),
    ("Tuesday 09:05", "The allotments have more rhubarb than they know what to do with. Bring a bag."),
    ("Tuesday 12:31", "Does anyone know who mends concertinas? Mine has lost its top note."),
    ("Wednesday 07:55", "Lift offered to the hospital on Fridays, leaving the market hall at nine."),
    ("Wednesday 19:20", "The choir needs two more basses before the festival, or one loud one."),
    ("Thursday 06:48", "Thank you to whoever found the boot. Its owner has stopped hopping."),
    ("Thursday 10:15", "A seal has taken up residence at South Pier. Please keep dogs on a lead."),
)
NEW_NOTICES = 2

# The chapters of a long read, each with its year. All have the paragraphs of `STORY`.
CHAPTERS = {
    "The first pier": 1784,
    "The herring years": 1842,
    "The railway comes": 1871,
    "The great storm": 1903,
    "The swing bridge": 1936,
    "Boats for pleasure": 1978,
}
