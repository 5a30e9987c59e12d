"""Prints a JWT a line, for as many buyers as the argument says. It signs with USHER_JWT_SECRET."""

import base64
import hmac
import json
import os
import sys
import time


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def token_of(number: int) -> str:
    claims = {"sub": f"buyer-{number}", "device": f"phone-{number}", "exp": int(time.time()) + 3600}
    parts = ({"alg": "HS256", "typ": "JWT"}, claims)
    signed = ".".join(encode(json.dumps(part).encode()) for part in parts)
    signature = hmac.digest(os.environ["USHER_JWT_SECRET"].encode(), signed.encode(), "sha256")
    return f"{signed}.{encode(signature)}"


if __name__ == "__main__":
    print("\n".join(map(token_of, range(int(sys.argv[1])))))
