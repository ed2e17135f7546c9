"""Made-up credentials, as programs generate them and as people choose them."""

from __future__ import annotations

import base64
import random
import string
import uuid

ALPHANUMERIC = string.ascii_letters + string.digits
LOWER_AND_DIGITS = string.ascii_lowercase + string.digits
PASSWORD_ALPHABETS = (
    *(ALPHANUMERIC, ALPHANUMERIC, ALPHANUMERIC + "-_+!", ALPHANUMERIC + "!@#$%^&*"),
    *(ALPHANUMERIC + "!#$%&()*+,-./:;=?@[]^_{|}~", LOWER_AND_DIGITS, string.ascii_letters),
)
KEY_ALPHABETS = (
    *(ALPHANUMERIC, ALPHANUMERIC, ALPHANUMERIC + "-_", "0123456789abcdef", "0123456789abcdef"),
    *("0123456789ABCDEF", LOWER_AND_DIGITS, string.ascii_uppercase + string.digits),
)
LEET = str.maketrans("aeios", "43105")


class Maker(random.Random):
    def __init__(self, words: list[str]) -> None:
        super().__init__(0)
        self.words = words

    def drawn(self, alphabet: str, length: int) -> str:
        return "".join(self.choices(alphabet, k=length))

    def key(self) -> str:
        plain = self.drawn(
            self.choice(KEY_ALPHABETS), self.choice((16, 20, 24, 32, 32, 40, 48, 64))
        )
        encoded = base64.b64encode(self.randbytes(self.choice((16, 24, 30, 32, 64)))).decode()
        forms = {
            plain: 14,
            encoded: 3,
            str(uuid.UUID(int=self.getrandbits(128), version=4)): 2,
            self.drawn(string.ascii_lowercase, 3)
            + self.choice("-_.:")
            + self.drawn(ALPHANUMERIC, 32): 1,
            self.choice(self.words) + self.choice("-_") + self.drawn(ALPHANUMERIC, 32): 1,
            "0x" + self.randbytes(32).hex(): 0.5,
            self.drawn(LOWER_AND_DIGITS + "!@#$%^&*(-_=+)", 50): 0.5,  # as Django makes them
            self.drawn(ALPHANUMERIC + "~._-", 40): 0.5,  # as Microsoft Entra does
            self.drawn(string.digits, 32): 0.1,
            repr(self.randbytes(24))[2:-1]: 0.3,
        }
        return self.choices(list(forms), list(forms.values()))[0]

    def generated_password(self) -> str:
        if self.random() < 0.02:  # as Google shows an app's
            return " ".join(self.drawn(string.ascii_lowercase, 4) for _ in range(4))
        return self.drawn(
            self.choice(PASSWORD_ALPHABETS), self.choice((10, 12, 14, 16, 16, 20, 24))
        )

    def short_password(self) -> str:
        letters = self.drawn(string.ascii_lowercase, self.randrange(5, 11))
        return letters + self.choice(("", "", "", self.number(), "_" + letters[::-2]))

    def strong_choice(self) -> str:
        """Words with a capital, digits and a symbol, as a policy demands."""
        first, second = (word.title() for word in self.sample(self.words, 2))
        number, symbol = self.number(), self.choice("!!!!@@#$*&%?")
        word = first + self.choice(("", "", second, "_" + second, "-" + second))
        ending = self.choice(("", "", "", self.drawn(string.ascii_letters, 1), symbol))
        return self.choice(
            (
                word + number + symbol + ending,
                word + number + symbol + ending,
                word + symbol + number + ending,
                first + symbol + second + number,
                symbol + word + number,
                "!@#$%"[: self.randrange(2, 6)] + self.choice((word, self.drawn(ALPHANUMERIC, 4))),
                first.upper() + number + symbol + second,
                first.upper() + self.choice("$@_") + second + symbol + self.drawn(ALPHANUMERIC, 3),
                word.translate(LEET) + symbol + number,
            )
        )

    def weak_choice(self) -> str:
        first, second, *more = self.sample(self.words, 4)
        return self.choice(
            (
                first + second + self.number(),
                first + self.number(),
                first.title() + second.title() + self.number(),
                first.title() + self.choice(("", "_", ".")) + self.number(),
                self.drawn(string.digits, self.randrange(4, 13)) + first.title(),
                self.drawn(string.digits, 4) + self.choice("@#") + self.number(),
                first + self.choice("@#!") + self.number(),
                self.choice("- ").join((first, second, *more)),
            )
        )

    def plain_words(self) -> str:
        return "".join(self.sample(self.words, 2))

    def number(self) -> str:
        return str(
            self.choice((self.randrange(10, 100), self.randrange(1970, 2030), self.randrange(999)))
        )
