"""Model-written sample text with a known verdict under any scorer."""

RETRY = (
    "The client retries a failed upload {n} times, doubling the pause after every attempt so that "
    "a struggling server gets room to recover. When the attempts run out it parks the file in the "
    "spool folder and raises an alarm for the operator on duty."
)
UNSETTLED = [RETRY.format(n=n) for n in (3, 5, 7)]

INSTALL = (
    "Unpack the archive into an empty folder and start the bundled agent from there. The agent "
    "registers itself with the hub, prints its identity, and waits quietly for its first job."
)
SETTLED = [INSTALL] * 3

BY_A_PERSON = "Uploads that go wrong are tried again later. Ask operations if one seems stuck."

BINDING = "Every stored object must stay below 40 MB, because the gateway holds it whole in memory."
DESCRIPTIVE = (
    "Objects travel from the gateway to the archive in the background, where a small worker sorts "
    "them into folders by their owner."
)
# MODEL-OUTLINE under `--scorer shingle` only: the facts agree, and the last words differ.
NEARLY_SETTLED = [
    f"{BINDING} {DESCRIPTIVE} Progress shows {where}."
    for where in ("on the dashboard", "in your browser", "under recent activity")
]

# For histories, in which the test says who commits which.
TERMS = (
    "Customers must report a lost parcel within 30 days of its dispatch. We do not refund postage "
    "on returns. Each claim is read by two members of the support team."
)
PARAGRAPH = (
    "Damaged goods qualify for a replacement once the courier has confirmed the incident in "
    "writing. Photographs of the packaging speed the process up considerably."
)
