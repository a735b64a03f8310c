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
