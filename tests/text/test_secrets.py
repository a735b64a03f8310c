"""What is masked, and what is ordinary code. Every secret here is made up."""

import subprocess
import sys

import pytest

from draft_stability.text.secrets import MASK, could_be, masked

RANDOM = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
HEX = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ('DB = "postgres://depot:§@db.invalid:6543/depot"', "FAKE-pw-1"),
        ('CACHE = "redis://:§@cache.invalid"', "swordfish"),
        ('open("mysql", "depot:§@tcp(db.invalid)/depot")', "swordfish"),
        ('DSN = "https://§@errors.invalid/1"', HEX),
        ('PASSWORD = "§"', "swordfish"),
        ('PASSPHRASE = "§"', "correct horse battery staple"),
        ("SECRET_KEY = '§'", "insecure-8f#k2m!x9q@w7z$p4v^n6b&c1j*h5g(t3r)y0u"),
        ('SECRET_KEY = (\n    "§"\n)', "super-secret-value"),
        ('API_TOKEN: Final[str] = "§"', HEX),
        ('SLACK_TOKEN = "§"', "fake-token-12345"),
        ('STRIPE_KEY = "§"', HEX),
        ("const apiKey = `§`;", "swordfish"),
        ('const DB_PASSWORD: &str = "§";', "hunter2"),
        ('var dbPassword string = "§"', "hunter2"),
        ('clientSecret := "§"', "hunter2"),
        ('char password[] = "§";', "hunter2"),
        ('#define WIFI_PASS "§"', "hunter2"),
        ("'password' => '§',", "hunter2"),
        ('config["password"] = "§"', "hunter2"),
        ('connect(user="depot", password="§")', "hunter2"),
        ('source.setPassword("§");', "hunter2"),
        ('if password == "§":', "hunter2"),
        ('os.getenv("DB_PASSWORD", "§")', "hunter2"),
        ('process.env.DB_PASSWORD || "§"', "hunter2"),
        ('{"Authorization": "Bearer §"}', "abc123def456"),
        ("export DB_PASSWORD=§", "s3cr3tPa55"),
        ('"Server=x;User Id=sa;Password=§;"', "s3cr3tPa55"),
        ('"https://api.invalid/v1?api_key=§&page=2"', HEX),
        ('login("§")', f"ghp_{RANDOM}"),
        ('login("§")', f"sk-ant-api03-{RANDOM}"),
        ("# was §", "AKIA" + "Q3EGRIJ5XNB7TW2M"),
        ('post("§")', "xoxb-" + "1234567890-1234567890-abcdefghij"),
    ],
)
def test_a_secret_is_masked_and_nothing_else(line, secret):
    text, expected = line.replace("§", secret), line.replace("§", MASK)
    assert masked(text) == masked(expected) == expected
    assert could_be(text, expected)
    assert not could_be(f"!{text}", expected)


@pytest.mark.parametrize("line", ["password: §", "db.password = §  # ours", "<secret>§</secret>"])
def test_a_setting_needs_no_quotes(line):
    assert masked(line.replace("§", "swordfish"), unquoted=True).split() == (
        line.replace("§", MASK).split()
    )


@pytest.mark.parametrize("line", ["{}", '    "{}\\n"', "# {}"])
def test_a_private_key_keeps_its_lines(line):
    body = ["A" * 64, "b" * 64, "cd12=="]
    rows = ["-----BEGIN RSA PRIVATE " + "KEY-----", *body, "-----END RSA PRIVATE KEY-----"]
    expected = [rows[0], MASK, MASK, MASK, rows[-1]]
    text = "\n".join(map(line.format, rows))
    assert masked(f"{text}\nLIMIT = 5").split("\n") == [*map(line.format, expected), "LIMIT = 5"]


@pytest.mark.parametrize(
    "line",
    [
        "PASSWORD_MIN_LENGTH = 12",
        "MAX_TOKENS=4096",
        'PASSWORD_HASHER = "pbkdf2_sha256"',
        'TOKEN_URL = "https://auth.invalid/oauth2/token"',
        'API_KEY_HEADER = "X-Api-Key"',
        'SECRET_ENV = "DEPOT_SECRET"',
        'PASSWORD = "password"',
        'ENV_API_KEY = "DEPOT_API_KEY"',
        'password = os.environ["DB_PASSWORD"]',
        "connect(password=password, token=self.token)",
        "def login(password: str, api_key: str = None):",
        'labels = {"password": "Enter your password"}',
        'fields = ("password", "username")',
        'option("--password", "-p")',
        'token = "identifier"',
        'sort_key = "created_at"',
        'url = f"postgres://{user}:{password}@{host}"',
        'api_key = "<your key>"',
        "class Base64UrlSafeEncoderV2ForHttp2Streams: ...",
        f'COMMIT = "{HEX}"',
        'HEADER = "-----BEGIN PRIVATE ' + 'KEY-----"\nLIMIT = 5',
    ],
)
def test_ordinary_code_stays(line):
    assert masked(line) == line


def test_the_library_is_loaded_late_and_leaves_warnings_alone():
    code = (
        "import sys, warnings; from draft_stability.text.secrets import masked;"
        "shown_by = warnings.showwarning; assert 'detect_secrets' not in sys.modules;"
        f"masked('{RANDOM}'); assert 'detect_secrets' in sys.modules;"
        "assert warnings.showwarning is shown_by"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
